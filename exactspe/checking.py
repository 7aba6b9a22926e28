"""Checking case files: the one path that the command line, pytest and the API all take."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from exactspe.budget import DEFAULT_MAX_WORK, Progress, timed
from exactspe.claims.instance import Instance
from exactspe.claims.judging import judge, validate_case
from exactspe.claims.notes import wording_notes
from exactspe.claims.results import CaseResult, ClaimResult
from exactspe.errors import InputError, located
from exactspe.formats.case.reader import SUFFIX, read_case
from exactspe.search.conjecture import Conjecture
from exactspe.search.family import check_family
from exactspe.search.verdict import SearchInterrupted, search
from exactspe.solvers.engine import EngineName
from exactspe.specs.case import Claim, Family, Verdict

if TYPE_CHECKING:
    from exactspe.certificates.lean.project import Project


@dataclass(frozen=True)
class Options:
    """`tries` and `seed` replace a family's own. With `jobs` None, a search uses every core.

    `timeout` is in seconds, for each claim. With `verify`, the re-checker sees each verdict. With
    `keeps_evidence`, a proof keeps what the engines worked out, for a certificate. `lean` is
    given a theorem for each verdict.
    """

    engine: EngineName = "flint"
    max_work: float = DEFAULT_MAX_WORK
    progress: Progress | None = None
    tries: int | None = None
    seed: int | None = None
    jobs: int | None = None
    scheduler: str | None = None
    timeout: float | None = None
    verify: bool = False
    keeps_evidence: bool = False
    lean: "Project | None" = None


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with the file's results so far. The claims that were left are undecided."""

    def __init__(self, result: CaseResult) -> None:
        super().__init__()
        self.result = result


def case_files(paths: Iterable[Path]) -> list[Path]:
    """The files named, and the case files in the folders named. A folder with none stays."""
    files: list[Path] = []
    for path in paths:
        inside = sorted(path.rglob(f"*{SUFFIX}")) if path.is_dir() else []
        visible = [
            f for f in inside if not any(p.startswith(".") for p in f.relative_to(path).parts)
        ]
        files += visible or [path]
    return list(dict.fromkeys(files))


def open_case(path: Path, engine: EngineName = "flint") -> Instance:
    """Read a case file and check its meaning, or raise `InputError`."""
    if path.is_dir():
        raise InputError(f"this folder holds no *{SUFFIX} file", file=str(path))
    instance = Instance(read_case(path), engine)
    if (family := instance.case.family) is not None:
        with located(file=instance.case.file, line=family.line):
            check_family(family)
        for claim in instance.case.claims:
            _conjecture(claim, instance, family, Options()).check_names()
    validate_case(instance)
    return instance


def check_claim(claim: Claim, instance: Instance, options: Options) -> ClaimResult:
    if instance.case.family is None:
        result = _judged_in_time(claim, instance, options)
    else:
        conjecture = _conjecture(claim, instance, instance.case.family, options)
        workers = options.jobs, options.scheduler
        result = search(conjecture, *workers, options.progress, options.timeout)
    if options.verify and result.verdict in (Verdict.PROVED, Verdict.REFUTED):
        from exactspe.certificates.writing import verification_of  # Loads the re-checker.

        result = replace(result, verification=verification_of(result, instance, options.max_work))
    if options.lean is not None:
        with timed(options.timeout):
            result = options.lean.with_theorem(result, instance, options.max_work)
    if result.verdict is Verdict.PROVED and not options.keeps_evidence:
        result = replace(result, instance=None)
    return replace(result, notes=[*result.notes, *wording_notes(claim, instance)])


def _judged_in_time(claim: Claim, instance: Instance, options: Options) -> ClaimResult:
    with timed(options.timeout) as clock:
        result = judge(claim, instance, options.max_work, options.progress)
    if clock is not None and clock.stopped and result.verdict is Verdict.UNDECIDED:
        return replace(result, reason=str(clock.stopped))
    return result


def _conjecture(claim: Claim, instance: Instance, family: Family, options: Options) -> Conjecture:
    seed = family.seed if options.seed is None else options.seed
    family = replace(family, tries=options.tries or family.tries, seed=seed)
    case = replace(instance.case, claims=(claim,))
    return Conjecture(case, family, claim, instance.engine, options.max_work)


def check_file(
    path: Path, options: Options, watch: Callable[[CaseResult], object] = lambda _: None
) -> CaseResult:
    """Every claim's result. Bad input is reported in the result, and is not raised.

    `watch` is shown the results so far, before each claim is begun.
    """
    try:
        instance = open_case(path, options.engine)
    except InputError as error:
        return CaseResult(str(path), None, errors=[error])
    results: list[ClaimResult] = []
    errors: list[InputError] = []
    result = CaseResult(str(path), instance.case, results, errors)
    try:
        for claim in instance.case.claims:
            watch(result)
            try:
                results.append(check_claim(claim, instance, options))
            except InputError as error:
                errors.append(error)
    except KeyboardInterrupt as interrupt:
        if isinstance(interrupt, SearchInterrupted):
            results.append(interrupt.result)
        for claim in instance.case.claims[len(results) + len(errors) :]:
            results.append(ClaimResult(claim, Verdict.UNDECIDED, reason="interrupted"))
        raise Interrupted(result) from None
    return result
