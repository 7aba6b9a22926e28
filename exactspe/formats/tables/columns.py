"""Long columns, cut into rows of which few are different."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from exactspe.model.interning import Integers, Interned, numbered

T = TypeVar("T")
_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)


def firsts_of(lengths: Any) -> Integers:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def distinct_rows(keys: NDArray[Any], firsts: Integers) -> Interned[int]:
    """For each row, itself or an earlier one that has the same keys: nearly always the first.

    >>> list(distinct_rows(np.array([5, 6, 7, 5, 6]), np.array([0, 2, 3, 5])))
    [0, 1, 0]
    """
    lengths, places = np.diff(firsts), np.arange(len(keys))
    # A hash proposes the row, and comparing the keys decides.
    within = (places - np.repeat(firsts[:-1], lengths)).astype(np.uint64)
    bits = keys.astype(float).view(np.uint64)
    mixed = (bits ^ bits >> 32) * _SCRAMBLE + within
    sums = np.concatenate([np.zeros(1, np.uint64), np.cumsum((mixed ^ mixed >> 31) ** 3)])
    _, first, kind = np.unique(np.diff(sums[firsts]), return_index=True, return_inverse=True)
    own = np.arange(len(lengths))
    same = np.where(lengths[first[kind]] == lengths, first[kind], own)
    differs = keys != keys[places + np.repeat(firsts[same] - firsts[:-1], lengths)]
    unlike = np.repeat(own, lengths)[differs]
    same[unlike] = unlike
    rows, codes = numbered(same)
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
