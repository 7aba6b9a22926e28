"""The limit on work.

Every loop whose length depends on the input calls `spend`. Work is counted, not timed, so a
verdict is the same on every machine. One step is about one operation on small rationals. A user
may add a limit by the clock, which is looked at whenever work is counted.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

from exactspe.errors import LimitReached, Undecided

T = TypeVar("T")
STEPS_PER_UNIT = 1_000_000
DEFAULT_MAX_WORK = 60
_STEPS_BETWEEN_REPORTS = 200_000

Progress = Callable[[str, float], None]
"""Told what is being worked on, and the share of the limit that is used."""


class OutOfWork(LimitReached):
    """The limit that was reached is the one on work, which the user can raise."""


class OutOfTime(LimitReached):
    """The limit that was reached is the user's own, by the clock."""


class Clock:
    """`stopped` is set once the time has been found to be up, whoever then caught the error."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.deadline = time.monotonic() + seconds
        self.stopped: OutOfTime | None = None

    def check(self) -> None:
        if time.monotonic() > self.deadline:
            self.stopped = OutOfTime(
                f"the clock ran out: the time limit is {self.seconds:g} s (raise it with --timeout)"
            )
            raise self.stopped


_clock: ContextVar[Clock | None] = ContextVar("clock", default=None)


@contextmanager
def timed(seconds: float | None) -> Iterator[Clock | None]:
    """Allow so many seconds to all the `limited` blocks within this one. None adds no limit."""
    token = _clock.set(_clock.get() if seconds is None else Clock(seconds))
    try:
        yield _clock.get()
    finally:
        _clock.reset(token)


def current_clock() -> Clock | None:
    """For work that counts no steps as it goes, such as another program's."""
    return _clock.get()


class _Budget:
    def __init__(self, max_work: float, progress: Progress | None) -> None:
        self.max_work = max_work
        self.steps = max_work * STEPS_PER_UNIT
        self.progress = progress
        self.clock = _clock.get()
        self.spent = 0
        self.next_report = _STEPS_BETWEEN_REPORTS


_current: ContextVar[_Budget | None] = ContextVar("budget", default=None)


@contextmanager
def limited(max_work: float = DEFAULT_MAX_WORK, progress: Progress | None = None) -> Iterator[None]:
    """Allow the block `max_work` million steps. Outside any such block, work is unlimited."""
    token = _current.set(_Budget(max_work, progress))
    try:
        yield
    except RecursionError:
        raise LimitReached("the expression is nested too deeply to evaluate") from None
    finally:
        _current.reset(token)


def within_limit(
    compute: Callable[[], T],
    max_work: float,
    progress: Progress | None = None,
    timeout: float | None = None,
) -> T | Undecided:
    """The result, with a limit on work of its own; or else why it is undecided."""
    with timed(timeout) as clock:
        try:
            with limited(max_work, progress):
                return compute()
        except Undecided as reason:
            return (clock and clock.stopped) or reason


@dataclass(frozen=True)
class Limits:
    """What each part of an answer may take."""

    max_work: float = DEFAULT_MAX_WORK
    progress: Progress | None = None
    timeout: float | None = None

    @property
    def is_default(self) -> bool:
        return self.max_work == DEFAULT_MAX_WORK

    def attempt(self, compute: Callable[[], T], share: float = 1) -> T | Undecided:
        return within_limit(compute, self.max_work * share, self.progress, self.timeout)


@contextmanager
def at_most(steps: float) -> Iterator[None]:
    """Allow the block only so many of the steps that are left. What it spends still counts."""
    budget = _current.get()
    if budget is None:
        with limited(steps / STEPS_PER_UNIT):
            yield
        return
    whole = budget.steps
    budget.steps = min(whole, budget.spent + steps)
    try:
        yield
    finally:
        budget.steps = whole


def spent() -> int:
    """The steps that the innermost `limited` block has taken."""
    return 0 if (budget := _current.get()) is None else budget.spent


def spend(steps: int, task: str) -> None:
    """Count work that is about to be done, and refuse it if it would pass the limit."""
    budget = _current.get()
    if budget is None:
        return
    if budget.clock is not None:
        budget.clock.check()
    if budget.spent + steps > budget.steps:
        raise OutOfWork(
            f"the work limit was reached while {task} "
            f"(it is {budget.max_work:g} million steps; raise it with --max-work)"
        )
    budget.spent += steps
    if budget.progress is not None and budget.spent >= budget.next_report:
        budget.next_report = budget.spent + _STEPS_BETWEEN_REPORTS
        budget.progress(task, budget.spent / budget.steps)
