"""Where a report may be written, and the format that its extension chooses."""

from collections.abc import Collection
from pathlib import Path

from exactspe.errors import InputError
from exactspe.formats.outputs import check_output

_FORMATS = {".html": "html", ".htm": "html", ".md": "md", ".markdown": "md", ".tex": "tex"}


def format_of(path: Path) -> str:
    if path.suffix.lower() not in _FORMATS:
        raise InputError("a report's name must end in .html, .md or .tex", file=str(path))
    return _FORMATS[path.suffix.lower()]


def check_destination(path: Path, inputs: Collection[Path] = ()) -> None:
    """Raise `InputError` if a report could not be written there, or would replace an input."""
    format_of(path)
    check_output(path, inputs)
