"""The files that a check may write, for the command, pytest and the API alike."""

import os
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from exactspe.budget import DEFAULT_MAX_WORK
from exactspe.claims.results import CaseResult
from exactspe.errors import InputError
from exactspe.formats.outputs import check_output, is_among
from exactspe.reports import check_destination, write_check_report


@dataclass(frozen=True)
class Outputs:
    """Where each is to go, if it is wanted."""

    report: Path | None = None
    certificate: Path | None = None

    @staticmethod
    def at(*paths: str | os.PathLike[str] | None) -> "Outputs":
        return Outputs(*(None if path is None else Path(path) for path in paths))

    def __bool__(self) -> bool:
        return any(vars(self).values())

    def check(self, inputs: Collection[Path] = ()) -> None:
        """Raise `InputError` if one of them could not be written, or would replace an input."""
        if self.report is not None:
            check_destination(self.report, inputs)
        if self.certificate is not None:
            check_output(self.certificate, inputs)
        paths = [path for path in vars(self).values() if path is not None]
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
            if shortfall and (os.path.isfile(path) or os.path.isdir(path)):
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


def _shortfall(results: Sequence[CaseResult]) -> str | None:
    if not any(result.claims for result in results):
        return "nothing was checked"
    return "some input is bad" if any(result.errors for result in results) else None
