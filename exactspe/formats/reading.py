"""The conditions of reading, which comes before any claim and has its own limit on work."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

from exactspe.budget import limited
from exactspe.errors import InputError, LimitReached

MAX_READING_WORK = 20
MAX_CONSTANT_WORK = 1


@contextmanager
def limited_reading(max_work: int = MAX_READING_WORK) -> Iterator[None]:
    """Input that takes more work is bad input: there is no claim yet to call undecided."""
    try:
        with limited(max_work):
            yield
    except LimitReached:
        raise InputError(
            f"reading it passes the limit of {max_work} million steps of work"
        ) from None


@contextmanager
def collector_paused() -> Iterator[None]:
    """A large file makes many objects and no cycles. Searching them takes most of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
