"""Notes on the numbers that an import changed: one for each if they are few, or else a summary."""

from itertools import islice

from flint import fmpq

from exactspe.errors import shortened
from exactspe.numbers.printing import approximately
from exactspe.numbers.real import ZERO

_MOST_LISTED = 6


class Changes:
    """Changes of one kind. `summary` has places for their `count`, the `first` and the `largest`.

    >>> changes = Changes("{count} were halved, as when {first}; the largest change is {largest}")
    >>> halves = [changes.add(str(2 * n), fmpq(2 * n), fmpq(n)) for n in range(1, 8)]
    >>> changes.notes
    ('7 were halved, as when 2 became 1; the largest change is 7',)
    """

    def __init__(self, summary: str, each: str = "{0} became {1}") -> None:
        self._summary, self._each = summary, each
        self._changes: dict[tuple[str, str], None] = {}
        self._largest = ZERO

    def add(self, text: str, old: fmpq, new: fmpq) -> fmpq:
        """The new value."""
        if new != old:
            self._changes[text, str(new)] = None
            self._largest = max(self._largest, abs(new - old))
        return new

    @property
    def notes(self) -> tuple[str, ...]:
        few = islice(self._changes, _MOST_LISTED)
        lines = tuple(self._each.format(*map(shortened, change)) for change in few)
        if (count := len(self._changes)) <= _MOST_LISTED:
            return lines
        largest = self._largest if self._largest.q == 1 else approximately(self._largest, 3)
        return (self._summary.format(count=count, first=lines[0], largest=largest),)
