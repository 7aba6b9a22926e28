"""Where a report may be written, and the format that its extension chooses."""

import os
from collections.abc import Iterable
from pathlib import Path

from exactspe.errors import InputError

_FORMATS = {".html": "html", ".htm": "html", ".md": "md", ".markdown": "md", ".tex": "tex"}


def format_of(path: Path) -> str:
    if path.suffix.lower() not in _FORMATS:
        raise InputError("a report's name must end in .html, .md or .tex", file=str(path))
    return _FORMATS[path.suffix.lower()]


def check_destination(path: Path, inputs: Iterable[str | None] = ()) -> None:
    """Raise `InputError` if a report could not be written there, or would replace an input."""
    format_of(path)
    if os.path.isdir(path):
        fault = "it is a folder"
    elif not os.path.isdir(path.parent):
        fault = f"there is no folder {path.parent}"
    elif not os.access(path.parent, os.W_OK):
        fault = f"the folder {path.parent} is read-only"
    elif any(file and os.path.realpath(file) == os.path.realpath(path) for file in inputs):
        fault = "it is one of the inputs"
    else:
        return
    raise InputError(f"cannot write the report: {fault}", file=str(path))
