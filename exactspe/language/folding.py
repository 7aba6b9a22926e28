"""The value of plain arithmetic, for a reader that needs a number before there is a case."""

import operator
from collections.abc import Callable

from flint import fmpq

from exactspe.errors import InputError, shortened
from exactspe.language import terms
from exactspe.language.syntax import parse
from exactspe.numbers import functions
from exactspe.numbers.real import Real, divide

ARITHMETIC: dict[str, Callable[[Real, Real], Real]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": divide,
    "^": functions.power,
}
_FUNCTIONS: dict[tuple[str, int], Callable[..., Real]] = {
    **{(name, 1): getattr(functions, name) for name in ("sqrt", "log", "exp")},
    **{(function.__name__, 2): function for function in (min, max)},
    ("abs", 1): abs,
}


def rational_of(text: str) -> fmpq:
    """The number, which must be rational.

    >>> rational_of("2 * 10^-3")
    1/500
    """
    if not isinstance(value := number_of(text), fmpq):
        raise InputError(f"`{shortened(text)}` is not a rational number")
    return value


def number_of(text: str) -> Real:
    def folded(term: terms.Term) -> Real:
        match term:
            case terms.Numeral():
                return term.value
            case terms.Unary("-" | "+" as sign, operand):
                return folded(operand) * (-1 if sign == "-" else 1)
            case terms.Operation(word, left, right) if word in ARITHMETIC:
                return functions.bounded(ARITHMETIC[word](folded(left), folded(right)))
            case terms.Call(name, arguments, ()) if (name, len(arguments)) in _FUNCTIONS:
                return _FUNCTIONS[name, len(arguments)](*map(folded, arguments))
        raise InputError(f"`{shortened(text)}` must be a plain number, with no parameter")

    return folded(parse(text).tree)
