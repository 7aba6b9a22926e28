"""The functions of the claim language that need no model."""

from collections.abc import Callable
from dataclasses import dataclass

from flint import fmpq

from exactspe.budget import spend
from exactspe.claims.kinds import Value, as_number, members_of, whole_number
from exactspe.errors import InputError, LimitReached
from exactspe.model.policy_set import PolicySet
from exactspe.numbers import functions
from exactspe.numbers.crossings import roots_between
from exactspe.numbers.real import Real, greatest, least, total

MAX_RANGE = 1_000_000


@dataclass(frozen=True)
class Builtin:
    """`most` is None if the function takes any number of arguments."""

    call: Callable[..., Value]
    fewest: int = 1
    most: int | None = 1


def _of_a_number(name: str, function: Callable[[Real], Real]) -> Builtin:
    return Builtin(lambda value: function(as_number(value, f"the argument of {name}")))


def _of_numbers(name: str, function: Callable[[list[Real]], Real], most: int | None) -> Builtin:
    def call(*values: Value) -> Value:
        items = members_of(values[0], f"a lone argument of {name}") if len(values) == 1 else values
        numbers = [as_number(item, f"each item of {name}") for item in items]
        spend(2 * len(numbers), f"working out {name}")
        return function(numbers)

    return Builtin(call, most=most)


def _length(value: Value) -> Value:
    if isinstance(value, PolicySet):
        return fmpq(value.count())
    return fmpq(len(list(members_of(value, "the argument of len"))))


def _range(*values: Value) -> Value:
    bounds = [number for value in values if (number := whole_number(value)) is not None]
    if len(bounds) < len(values) or bounds[2:] == [0]:
        raise InputError("range takes whole numbers, and a step that is not 0")
    numbers = range(*bounds)
    if numbers[MAX_RANGE:]:
        raise LimitReached(f"a range passes the limit of {MAX_RANGE} members")
    spend(len(numbers), "listing a range")
    return [fmpq(number) for number in numbers]


def _root(coefficients: Value, lower: Value, upper: Value) -> Value:
    listed = members_of(coefficients, "the first argument of root")
    numbers = [as_number(item, "each coefficient of root") for item in listed]
    ends = [as_number(end, "each end given to root") for end in (lower, upper)]
    roots = roots_between(numbers[::-1], *ends)
    if len(roots) != 1:
        raise InputError(
            f"root needs exactly one root between its ends, and there are {len(roots)}"
        )
    return roots[0]


BUILTINS = {
    **{
        name: _of_a_number(name, getattr(functions, name))
        for name in ("sqrt", "log", "exp", "atan")
    },
    "abs": _of_a_number("abs", lambda value: -value if value < 0 else value),
    "min": _of_numbers("min", least, None),
    "max": _of_numbers("max", greatest, None),
    "sum": _of_numbers("sum", total, 1),
    "len": Builtin(_length),
    "range": Builtin(_range, most=3),
    "root": Builtin(_root, 3, 3),
}
