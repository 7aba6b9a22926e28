"""The numbers and formulas of a spec, and what is needed to work them out."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, Protocol, TypeAlias

from flint import fmpq

from exactspe.budget import spend
from exactspe.errors import InputError, shortened
from exactspe.language.kinds import LABEL, NUMBER, TRUTH, Kind, common
from exactspe.language.syntax import Expression
from exactspe.model.mdp import Model
from exactspe.numbers.real import ZERO, Real

Amount: TypeAlias = fmpq | Expression
Slots: TypeAlias = Sequence[tuple[str, Kind]]
"""The names that a formula may use, in the order in which it is given their values."""
Compiled: TypeAlias = Callable[[Sequence[Any]], Any]
"""Takes and gives an `int`, a `Real`, a `bool`, a word, or a sequence of those."""


class Evaluating(Protocol):
    """The parameters in force. `claims.instance.Instance` is the one there is."""

    reward_model: str | None

    def has_parameter(self, name: str) -> bool: ...

    def constant(self, expression: Expression, *, is_rational: bool = False) -> Real: ...

    def formula(
        self, expression: Expression, slots: Slots, words: Collection[str], kind: Kind
    ) -> tuple[Compiled, Kind]:
        """The expression, which must be of this kind, as a function; and the kind that it has."""


def value_of(amount: Amount | None, values: Evaluating, *, is_rational: bool = False) -> Real:
    if isinstance(amount, Expression):
        return values.constant(amount, is_rational=is_rational)
    return ZERO if amount is None else amount


def values_of(
    amounts: Mapping[str, Amount], values: Evaluating, *, is_rational: bool = False
) -> dict[str, Real]:
    found = {name: value_of(one, values, is_rational=is_rational) for name, one in amounts.items()}
    pay_for_sum([value for value in found.values() if isinstance(value, fmpq)])
    return found


def count_of(amount: Amount, values: Evaluating, what: str) -> int:
    value = value_of(amount, values)
    if not isinstance(value, fmpq) or value.q != 1:
        raise InputError(f"{what} must be a whole number")
    return int(value.p)


def by_state(
    model: Model, expression: Expression, values: Evaluating, kind: Kind
) -> Callable[[int], Any]:
    """A formula in the variables of a model's states, as a function of a state's number."""
    used = [name for name in model.variables if name in expression.names]
    columns = [model.variables[name] for name in used]
    slots = [(name, kind_of_values(model.variables[name])) for name in used]
    compiled, _ = values.formula(expression, slots, model.words, kind)

    def at(state: int) -> Any:
        spend(2, "reading a state's variables")
        try:
            return compiled([column[state] for column in columns])
        except InputError as error:
            cause = f"in state {shortened(model.states[state])}: {error.cause}"
            raise InputError(cause, line=expression.line, file=error.file) from None

    return at


def kind_of_values(values: Collection[Any]) -> Kind:
    types = set(map(type, values[:1] if isinstance(values, range) else values))
    return common(TRUTH if one is bool else LABEL if one is str else NUMBER for one in types)


def pay_for_copies(value: Real, count: int) -> None:
    if isinstance(value, fmpq) and is_large(value):
        spend(count * value.height_bits() // 64, "reading large numbers")


def is_large(value: fmpq) -> bool:
    """A large number is paid for each time that it is used, so it is not remembered."""
    return value.height_bits() > 256


def pay_for_sum(values: Sequence[fmpq]) -> None:
    """Unrelated denominators multiply, so that a long row can cost the square of its length."""
    if len(values) > 8:
        bits = sum(denominator.bit_length() for denominator in {value.q for value in values})
        spend(len(values) * bits // 1024, "adding up a row")
