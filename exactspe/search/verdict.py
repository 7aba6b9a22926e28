"""From a conjecture to its verdict."""

from dataclasses import replace

from exactspe.budget import OutOfTime, Progress, timed
from exactspe.checkers.findings import Fact
from exactspe.claims.judging import witness_of
from exactspe.claims.results import ClaimResult
from exactspe.errors import InputError, Undecided
from exactspe.model.mdp import listed
from exactspe.search.conjecture import Conjecture, Standing
from exactspe.search.counterexample import counterexample_text, model_lines
from exactspe.search.family import model_of
from exactspe.search.scanning import Scan
from exactspe.search.shrinking import shrink
from exactspe.search.sketch import Sketch
from exactspe.specs.case import Verdict

DEFAULT_TRIES = 2000


class SearchInterrupted(KeyboardInterrupt):
    """Ctrl-C, with what the search had found by then."""

    def __init__(self, result: ClaimResult) -> None:
        super().__init__()
        self.result = result


def search(
    conjecture: Conjecture,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    timeout: float | None = None,
) -> ClaimResult:
    """Look for a counterexample, and shrink it. Raises `InputError` for a bad claim."""
    scan = Scan(conjecture, conjecture.family.tries or DEFAULT_TRIES)
    smallest = None
    try:
        with timed(timeout) as clock:
            scan.run(jobs, scheduler, progress)
            if (smallest := _counterexample(scan)) is not None:
                if progress is not None:
                    progress(f"line {conjecture.claim.line}: shrinking a counterexample", 1)
                for smaller in shrink(conjecture, smallest):
                    smallest = smaller
        return _result(scan, smallest, stopped=str(clock.stopped or "") if clock else "")
    except OutOfTime as reason:
        return _result(scan, smallest, stopped=str(reason))
    except KeyboardInterrupt:
        result = _result(scan, smallest or _counterexample(scan), stopped="interrupted")
        raise SearchInterrupted(result) from None


def _counterexample(scan: Scan) -> Sketch | None:
    if scan.last is None:
        return None
    (sketch, trial), conjecture = scan.last, scan.conjecture
    if trial.standing is Standing.BAD_INPUT:
        model = ", ".join(model_lines(model_of(conjecture.family, sketch)))
        raise InputError(
            f"{trial.reason} (in the model {{{model}}}; "
            "if the claim is not meant for such models, leave them out with `assume` or `shape`)",
            file=conjecture.case.file,
            line=conjecture.claim.line,
        )
    return sketch


def _result(scan: Scan, sketch: Sketch | None, *, stopped: str = "") -> ClaimResult:
    counts: dict[str, Fact] = {
        "tried": scan.tried,
        "met_assumption": scan.met,
        "undecided": scan.undecided,
        "exhausted": scan.is_exhaustive,
        "seed": None if scan.is_listed else scan.conjecture.family.seed,
    }
    result = ClaimResult(scan.conjecture.claim, Verdict.UNDECIDED, details={"search": counts})
    if sketch is not None:
        cut = f", and not fully shrunk: {stopped}" if stopped else ""
        return _refuted(scan.conjecture, sketch, result, f"found after {_effort(scan)}{cut}")
    if stopped:
        return replace(result, reason=f"{stopped}, with no counterexample in {_effort(scan)}")
    if not scan.confirmed:
        fault = "could be decided" if scan.met or scan.undecided else "met the assumption"
        return replace(result, reason=f"no model {fault}, in {_effort(scan)}{_scope(scan)}")
    reason = f"no counterexample in {_effort(scan)}{_scope(scan)}"
    return replace(result, verdict=Verdict.UNREFUTED, reason=reason)


def _refuted(conjecture: Conjecture, sketch: Sketch, result: ClaimResult, how: str) -> ClaimResult:
    """The claim is decided once more, here, so that no verdict rests on a worker's word."""
    try:
        refutation = conjecture.refutation(sketch)
    except Undecided:
        refutation = None
    if refutation is None:
        return replace(result, reason="a counterexample did not hold when it was decided again")
    witness = witness_of(refutation, conjecture.max_work).within(
        f"in a model with {_counted(len(sketch), 'state')}",
        {"model": counterexample_text(conjecture, refutation.instance)},
    )
    return replace(
        result, verdict=Verdict.REFUTED, witness=witness, reason=how, instance=refutation.instance
    )


def _effort(scan: Scan) -> str:
    conjecture = scan.conjecture
    drawn = "" if scan.is_listed else f" drawn from seed {conjecture.family.seed}"
    needed = sorted(conjecture.needed_labels - {"s0", "a0"})
    having = f", which includes having {listed(needed)}" if needed else ""
    return (
        f"{_counted(scan.tried, 'model')}{drawn} "
        f"({scan.met:,} met the assumption{having}; {scan.undecided:,} undecided)"
    )


def _scope(scan: Scan) -> str:
    if scan.is_exhaustive:
        return "; that is the whole family, up to renaming"
    text = "; the family was not exhausted"
    if not scan.is_finished:
        text += f", and the search gave up when {scan.too_hard:,} models had reached a limit"
    return text + (f"; the first undecided model: {scan.first_doubt}" if scan.undecided else "")


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
