"""The kinds of terms, and the signatures of the functions that take and give them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum

from exactspe.errors import InputError


@dataclass(frozen=True)
class Kind:
    """`name` is as a message gives it. A list or a set has the kind of its items in `of`."""

    name: str
    of: Kind | None = None

    @property
    def item(self) -> Kind:
        return self.of or ANY

    def holds(self, kind: Kind) -> bool:
        return self == kind or (self.of is not None and self.of.holds(kind))

    def may_be(self, *kinds: Kind) -> bool:
        """Whether it can be one of these, whatever its items are."""
        return self == ANY or any(self.name == kind.name for kind in kinds)


ANY = Kind("anything")
"""For the items of an empty or a mixed list. Only their values can tell."""

NUMBER = Kind("a number")
TRUTH = Kind("a truth value")
LABEL = Kind("a label")
POLICY = Kind("a policy")
PLAN = Kind("a plan made by then()")
LIST = Kind("a list", ANY)
SET = Kind("a set", ANY)


def list_of(item: Kind) -> Kind:
    return Kind(LIST.name, item)


def set_of(item: Kind) -> Kind:
    return Kind(SET.name, item)


def common(kinds: Iterable[Kind]) -> Kind:
    distinct = set(kinds)
    return distinct.pop() if len(distinct) == 1 else ANY


def clash(left: Kind, right: Kind) -> tuple[Kind, Kind] | None:
    """The kinds, or those of their items, that cannot be compared. An integer may be a label."""
    if ANY in (left, right) or {left, right} == {LABEL, NUMBER}:
        return None
    return clash(left.item, right.item) if left.name == right.name else (left, right)


class Takes(Enum):
    """What a function takes in one place, as a message says it."""

    POLICY = "a policy"
    BEHAVIOUR = "a policy, or the result of then()"
    STATE = "a state"
    START = "a state, by default the start"
    STATES = "a state, or a set of states"
    ACTION = "an action of the state before it"
    COUNT = "a whole number, 0 or more"
    ORDER = "a whole number, -1 or more"
    HORIZON = "a whole number, 0 or more, or inf"
    NUMBER = "a number"
    NUMBERS = "a number, or a list or a set of them"
    COLLECTION = "a list or a set"
    WORD = "a word"
    DISCOUNT = "a discount"

    @property
    def is_label(self) -> bool:
        return self in (Takes.STATE, Takes.START, Takes.ACTION)

    @property
    def kinds(self) -> tuple[Kind, ...]:
        if self.is_label:
            return LABEL, NUMBER
        return {
            Takes.POLICY: (POLICY,),
            Takes.BEHAVIOUR: (POLICY, PLAN),
            Takes.STATES: (LABEL, NUMBER, LIST, SET),
            Takes.NUMBERS: (NUMBER, LIST, SET),
            Takes.COLLECTION: (LIST, SET),
        }.get(self, (NUMBER,))


@dataclass(frozen=True)
class Place:
    """One parameter of a function."""

    name: str
    takes: Takes
    is_optional: bool = False
    is_keyword: bool = False

    def __str__(self) -> str:
        text = self.name + "=" * self.is_keyword
        return f"[{text}]" if self.is_optional else text


UNDER = Place("under", Takes.DISCOUNT, is_optional=True, is_keyword=True)


@dataclass(frozen=True, kw_only=True)
class Signature:
    """With `repeats`, the one place takes any number of arguments."""

    name: str
    places: tuple[Place, ...]
    result: Kind
    uses_discount: bool = False
    repeats: bool = False

    @property
    def positional(self) -> list[Place]:
        return [place for place in self.places if not place.is_keyword]

    @property
    def keywords(self) -> dict[str, Place]:
        places = (*self.places, *[UNDER] * self.uses_discount)
        return {place.name: place for place in places if place.is_keyword}

    @property
    def signature(self) -> str:
        return f"{self.name}({', '.join(map(str, self.places))}{', ...' * self.repeats})"

    def check(self, count: int, keywords: list[str]) -> None:
        """Raise `InputError` unless it takes so many arguments, and these keywords."""
        most = len(self.positional)
        fewest = sum(not place.is_optional for place in self.positional)
        if count < fewest or (count > most and not self.repeats):
            wanted = f"{fewest}" + (" or more" if self.repeats else f" to {most}" * (most > fewest))
            plural = "s" * (wanted != "1")
            raise InputError(f"{self.signature} takes {wanted} argument{plural}, not {count}")
        for keyword in keywords:
            if keyword not in self.keywords or keywords.count(keyword) > 1:
                is_under = keyword == "under" and not self.uses_discount
                reason = ", since it does not use the discount" * is_under
                raise InputError(f"{self.name} does not take {keyword}= here{reason}")
        for name, place in self.keywords.items():
            if not place.is_optional and name not in keywords:
                raise InputError(f"{self.signature} needs {name}=")
