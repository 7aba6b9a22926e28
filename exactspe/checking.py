"""Checking case files: the one path that the command line, pytest and the API all take."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from exactspe.budget import DEFAULT_MAX_WORK, Progress
from exactspe.checkers.context import Engine
from exactspe.claims.case import Claim
from exactspe.claims.judging import judge, validate_case
from exactspe.claims.results import CaseResult, ClaimResult
from exactspe.claims.world import World
from exactspe.errors import InputError
from exactspe.formats.case_file import SUFFIX, read_case


@dataclass(frozen=True)
class Options:
    engine: Engine = "flint"
    max_work: float = DEFAULT_MAX_WORK
    progress: Progress | None = None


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


def open_case(path: Path, engine: Engine = "flint") -> World:
    """Read a case file and check its meaning, or raise `InputError`."""
    if path.is_dir():
        raise InputError(f"this folder holds no *{SUFFIX} file", file=str(path))
    world = World(read_case(path), engine)
    validate_case(world)
    return world


def check_claim(claim: Claim, world: World, options: Options) -> ClaimResult:
    return judge(claim, world, options.max_work, options.progress)


def check_file(path: Path, options: Options) -> CaseResult:
    """Every claim's result. Bad input is reported in the result, and is not raised."""
    try:
        world = open_case(path, options.engine)
    except InputError as error:
        return CaseResult(str(path), None, errors=[error])
    results, errors = [], []
    for claim in world.case.claims:
        try:
            results.append(check_claim(claim, world, options))
        except InputError as error:
            errors.append(error)
    return CaseResult(str(path), world.case, results, errors)
