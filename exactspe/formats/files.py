"""Writing a file whole, or not at all."""

from pathlib import Path
from tempfile import TemporaryDirectory

from exactspe.errors import InputError


def write_whole(path: Path, text: str) -> None:
    """Replace the file in one step, so that a failure leaves what was there."""
    try:
        with TemporaryDirectory(dir=path.parent, prefix=".exactspe-") as folder:
            draft = Path(folder, "draft")
            draft.write_text(text, encoding="utf-8", newline="\n")
            draft.replace(path)
    except OSError as error:
        raise InputError(f"cannot write it: {error.strerror}", file=str(path)) from None


def write_new(path: Path, text: str) -> None:
    """Create the file, which must not exist yet."""
    try:
        with path.open("x", encoding="utf-8", newline="\n") as file:
            file.write(text)
    except FileExistsError:
        raise InputError("it exists already, and is left as it is", file=str(path)) from None
    except OSError as error:
        raise InputError(f"cannot write it: {error.strerror}", file=str(path)) from None
