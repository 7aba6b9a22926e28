"""The limit on the work behind each picture and calculation of a report."""

from collections.abc import Callable, Iterable

from exactspe.budget import limited
from exactspe.errors import ExactspeError, LimitReached
from exactspe.reports.document import Block, Paragraph

MAX_WORK = 5
"""Millions of steps, for a picture or a table."""


def attempt(
    what: str, build: Callable[[], Iterable[Block]], max_work: float = MAX_WORK
) -> list[Block]:
    """The blocks, or a sentence that says why `what` is left out."""
    try:
        with limited(max_work):
            return list(build())
    except LimitReached:
        return [Paragraph(f"{what} is left out: it passes the report's limit on work.")]
    except ExactspeError as reason:
        return [Paragraph(f"{what} is left out: {reason}.")]
