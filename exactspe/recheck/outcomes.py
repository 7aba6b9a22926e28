"""The ways in which a check can end short of success, and the limit on its work."""

from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")


class Rejected(Exception):
    """Something in the certificate is false, or has no meaning."""


class WrongVerdict(Rejected):
    """The evidence holds, and shows the opposite verdict."""


class Meaningless(Rejected):
    """An expression has no value."""


class OutsideDomain(Meaningless):
    """A discount is not defined for these parameters."""


class NoLimit(Meaningless):
    """A limit does not exist, so a comparison with it is false."""


class Uncertified(Exception):
    """The evidence shows neither that this is true nor that it is false."""


class Work:
    left = float("inf")


def spend(steps: int) -> None:
    Work.left -= min(steps, 10**30)
    if not Work.left >= 0:
        raise Uncertified("the work limit was reached; raise it with --max-work")


def require(condition: object, fault: str) -> None:
    if not condition:
        raise Rejected(fault)


def needs(condition: object, fault: str) -> None:
    if not condition:
        raise Meaningless(fault)


def every(items: Iterable[T], test: Callable[[T], bool]) -> bool:
    """`all`, in three values: one false item settles it, even after an uncertified one."""
    doubt = None
    for item in items:
        spend(1)
        try:
            if not test(item):
                return False
        except Uncertified as reason:
            doubt = doubt or reason
    if doubt:
        raise doubt
    return True


def some(items: Iterable[T], test: Callable[[T], bool]) -> bool:
    return not every(items, lambda item: not test(item))
