"""The one guard for every file that a run writes.

No output replaces a case file, a model file or a file that the run reads. Ask `check_output` before
the work, so that a slip costs no time; `write_output` asks again.
"""

import os
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path

from exactspe.errors import InputError
from exactspe.formats.files import write_whole

_INPUT_SUFFIXES = (".yaml", ".yml", ".csv", ".tsv", ".drn", ".prism", ".nm", ".pm", ".jani")
# A case file may have any name, and may be JSON. After its comments comes one of its keys.
_CASE_OPENING = re.compile(
    rb"(?:\xef\xbb\xbf|\s|#[^\r\n]*|%YAML[^\r\n]*|---|\{)*+"
    rb"""["']?(?:format|title|parameters|model|family|discount|policies|claims)["']?\s*:"""
)
_OPENING_BYTES = 1_000_000


def check_output(path: Path, inputs: Collection[Path] = ()) -> None:
    """Raise `InputError` if the file could not be written, or would take the place of an input."""
    if fault := _fault(path, inputs):
        raise InputError(f"it is not written: {fault}", file=str(path))


def write_output(path: Path, content: str | bytes, inputs: Collection[Path] = ()) -> None:
    check_output(path, inputs)
    write_whole(path, content)


def check_folder(folder: Path) -> None:
    """Raise `InputError` if the folder could neither be written in nor made."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if fault := _folder_fault(nearest):
        raise InputError(f"it is not written: {fault}", file=str(folder))


def write_folder(
    folder: Path, files: Mapping[str, str | bytes], inputs: Collection[Path] = ()
) -> None:
    """Write the files, named relative to the folder, or none if one is refused. Others stay."""
    for name in files:
        path = folder / name
        check_folder(path.parent)
        if os.path.lexists(path):
            check_output(path, inputs)
    for name, content in files.items():
        try:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot write there: {error.strerror}", file=str(folder)) from None
        write_whole(folder / name, content)


def is_among(path: Path, files: Collection[Path]) -> bool:
    """Whether it is one of the files, under any name or link."""
    for file in files:
        with suppress(OSError):
            if os.path.realpath(file) == os.path.realpath(path) or file.samefile(path):
                return True
    return False


def _fault(path: Path, inputs: Collection[Path]) -> str | None:
    if os.path.isdir(path):
        return "it is a folder"
    if is_among(path, inputs):
        return "it is one of the inputs"
    if os.path.isfile(path) and _holds_a_model(path):
        return "it would replace a case file or a model; name another file"
    if os.path.exists(path) and not os.path.isfile(path):
        return None
    return _folder_fault(path.parent)


def _folder_fault(folder: Path) -> str | None:
    if not os.path.isdir(folder):
        return f"there is no folder {folder}"
    return None if os.access(folder, os.W_OK) else f"the folder {folder} is read-only"


def _holds_a_model(path: Path) -> bool:
    if any(name.suffix.lower() in _INPUT_SUFFIXES for name in (path, path.resolve())):
        return True
    try:
        with path.open("rb") as file:
            return _CASE_OPENING.match(file.read(_OPENING_BYTES)) is not None
    except OSError as error:
        cause = f"it is not written: what it holds cannot be read: {error.strerror}"
        raise InputError(cause, file=str(path)) from None
