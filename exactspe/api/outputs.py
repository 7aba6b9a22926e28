"""The files that a check may write, for the command, pytest and the API alike."""

import os
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from exactspe.budget import DEFAULT_MAX_WORK
from exactspe.claims.results import CaseResult
from exactspe.errors import InputError
from exactspe.formats.outputs import check_output, is_among
from exactspe.reports import check_destination, write_check_report

if TYPE_CHECKING:
    from exactspe.certificates.lean.project import Project


@dataclass(frozen=True)
class Outputs:
    """Where each is to go, if it is wanted."""

    report: Path | None = None
    certificate: Path | None = None
    lean: Path | None = None

    @staticmethod
    def at(*paths: str | os.PathLike[str] | None) -> "Outputs":
        return Outputs(*(None if path is None else Path(path) for path in paths))

    def __bool__(self) -> bool:
        return bool(self._paths)

    @property
    def _paths(self) -> list[Path]:
        return [path for path in (self.report, self.certificate, self.lean) if path is not None]

    @cached_property
    def project(self) -> "Project | None":
        """What gathers the theorems for `lean`."""
        if self.lean is None:
            return None
        from exactspe.certificates.lean.project import Project

        return Project()

    def check(self, inputs: Collection[Path] = ()) -> None:
        """Raise `InputError` if one of them could not be written, or would replace an input."""
        if self.report is not None:
            check_destination(self.report, inputs)
        if self.certificate is not None:
            check_output(self.certificate, inputs)
        if self.lean is not None and self.project is not None:
            self.project.check(self.lean)
        paths = self._paths
        for index, path in enumerate(paths):
            if is_among(path, paths[:index]):
                raise InputError("two outputs have this one name", file=str(path))

    def write(
        self,
        results: Sequence[CaseResult],
        max_work: float = DEFAULT_MAX_WORK,
        *,
        was_stopped: bool = False,
    ) -> list[str]:
        """Write them. Only a complete check replaces an older one; say why of each that stays."""
        self.check([file for result in results for file in result.files])
        shortfall = "the check was stopped" if was_stopped else _shortfall(results)
        kept = []
        for path, write in self._writers(results, max_work):
            if shortfall and os.path.isfile(path / "Main.lean" if path is self.lean else path):
                kept.append(f"{path} is left as it was, since {shortfall}")
            else:
                write()
        return kept

    def _writers(
        self, results: Sequence[CaseResult], max_work: float
    ) -> Iterator[tuple[Path, Callable[[], object]]]:
        if self.report is not None:
            yield self.report, partial(write_check_report, self.report, results)
        if self.certificate is not None:
            from exactspe.certificates.writing import write_certificate

            yield self.certificate, partial(write_certificate, self.certificate, results, max_work)
        if self.lean is not None and self.project is not None:
            inputs = [file for result in results for file in result.files]
            yield self.lean, partial(self.project.write, self.lean, inputs)


def _shortfall(results: Sequence[CaseResult]) -> str | None:
    if not any(result.claims for result in results):
        return "nothing was checked"
    return "some input is bad" if any(result.errors for result in results) else None
