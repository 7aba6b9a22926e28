"""The pytest plugin: each claim of each `*.case.yaml` is one test.

It is loaded by every pytest run, so the checker is imported only when a case file is found.
"""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from exactspe.budget import DEFAULT_MAX_WORK
from exactspe.errors import InputError

if TYPE_CHECKING:
    from exactspe.claims.case import Claim
    from exactspe.claims.world import World


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("exactspe")
    group.addoption(
        "--exactspe-engine",
        choices=["flint", "sympy"],
        default="flint",
        help="The fast engine (flint), or the reference that tries every policy (sympy).",
    )
    group.addoption(
        "--exactspe-max-work",
        type=float,
        default=DEFAULT_MAX_WORK,
        metavar="MILLIONS",
        help="The steps that one claim may take before it is undecided.",
    )


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> CaseFile | None:
    if not file_path.name.endswith(".case.yaml"):
        return None
    return CaseFile.from_parent(parent, path=file_path)


class _Surprise(Exception):
    """A verdict other than the expected one."""


class CaseFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        from exactspe.checking import open_case

        try:
            world = open_case(self.path, self.config.getoption("exactspe_engine"))
        except InputError as error:
            # A failing test, since a collection error would stop the other files from running.
            yield BadFile.from_parent(self, name="bad input", error=error)
            return
        for claim in world.case.claims:
            name = f"line {claim.line}: {' '.join(claim.text.split())}"
            item = ClaimItem.from_parent(self, name=name, claim=claim, world=world)
            item.extra_keyword_matches.update(filter(None, [claim.source, claim.expected.value]))
            yield item


class _PlainItem(pytest.Item):
    line: int | None

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, (InputError, _Surprise)):
            return str(excinfo.value)
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, (self.line or 1) - 1, f"{self.path.name}, {self.name}"


class BadFile(_PlainItem):
    def __init__(self, *, error: InputError, **node: Any) -> None:
        super().__init__(**node)
        self.error = error
        self.line = error.line

    def runtest(self) -> None:
        raise self.error


class ClaimItem(_PlainItem):
    def __init__(self, *, claim: Claim, world: World, **node: Any) -> None:
        super().__init__(**node)
        self.claim = claim
        self.world = world
        self.line = claim.line

    def runtest(self) -> None:
        from exactspe.checking import Options, check_claim

        options = Options(self.world.engine, self.config.getoption("exactspe_max_work"))
        result = check_claim(self.claim, self.world, options)
        if not result.is_expected:
            lines = [
                f"{result.verdict}, but expected to be {self.claim.expected}",
                f"  claim: {self.claim.text}",
                f"  at:    {self.path}, line {self.line}",
                *([f"  from:  {self.claim.source}"] if self.claim.source else []),
                *([f"  why:   {result.explanation}"] if result.explanation else []),
            ]
            raise _Surprise("\n".join(lines))
