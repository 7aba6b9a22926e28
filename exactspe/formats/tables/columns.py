"""Long columns, cut into rows of which few are different."""

from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from exactspe.model.interning import Integers, Interned, numbered

T = TypeVar("T")


def firsts_of(lengths: Any) -> Integers:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def distinct_rows(keys: NDArray[Any], firsts: Integers) -> Interned[int]:
    """For each row, the first one that has the same keys.

    >>> list(distinct_rows(np.array([5, 6, 7, 5, 6]), np.array([0, 2, 3, 5])))
    [0, 1, 0]
    """
    data, seen = keys.tobytes(), dict[bytes, int]()
    bounds = pairwise((firsts * keys[:1].nbytes).tolist())
    same = [seen.setdefault(data[start:end], row) for row, (start, end) in enumerate(bounds)]
    rows, codes = numbered(np.array(same, np.int64))
    return Interned(rows.tolist(), codes)


def by_rows(
    keys: NDArray[Any], firsts: Integers, read: Callable[[int], Iterable[T]]
) -> Interned[T]:
    """What `read` makes of each row's entries. It is given one row of each kind."""
    rows = distinct_rows(keys, firsts)
    entries = Interned.of(entry for row in rows.table for entry in read(row))
    lengths = np.diff(firsts)
    shifts = firsts_of(lengths[rows.table])[rows.codes] - firsts[:-1]
    return entries.at(np.arange(len(keys)) + np.repeat(shifts, lengths))


def used(column: Interned[T]) -> Interned[T]:
    """The same column, without the values that no entry has."""
    kept, codes = numbered(column.codes)
    return Interned([column.table[code] for code in kept.tolist()], codes)


def extended(column: Interned[T], more: list[T]) -> Interned[T]:
    added = Interned.of(more)
    codes = np.concatenate([column.codes, added.codes + len(column.table)])
    return Interned([*column.table, *added.table], codes).merged()


def repeats(groups: Integers, members: Integers) -> Integers:
    """The places at which a group has a member once more."""
    keys = groups.astype(np.int64) * (int(members.max(initial=0)) + 2) + members
    order = np.argsort(keys, kind="stable")
    places: Integers = order[1:][np.diff(keys[order]) == 0]
    return places
