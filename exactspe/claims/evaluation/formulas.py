"""A term as a function of some variables, for the many states of a model that rules give.

Plain arithmetic and logic become closures over Python's own values. Any other term goes to the
evaluator, once for each combination of the variables that it uses.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any

from flint import fmpq

from exactspe.checkers.findings import Finding
from exactspe.claims.evaluation.evaluator import Evaluator
from exactspe.claims.evaluation.mathematics import BUILTINS
from exactspe.claims.evaluation.scope import Scope
from exactspe.claims.evaluation.values import Value, ValueSet, members_of, whole_number
from exactspe.errors import InputError
from exactspe.language import terms
from exactspe.language.kinds import NUMBER
from exactspe.language.terms import Term
from exactspe.numbers.functions import bounded
from exactspe.numbers.real import as_real, divide
from exactspe.specs.amounts import Compiled

_SMALL = 2**256


def _product(left: Any, right: Any) -> Any:
    result = left * right
    return result if type(result) is int and -_SMALL < result < _SMALL else bounded(result)


def _remainder(left: Any, right: Any) -> Any:
    if type(left) is type(right) is int and right:
        return left % right
    return _native(BUILTINS["mod"].call(value_of(left), value_of(right)))


_BINARY: dict[str, Callable[[Any, Any], Any]] = {
    "mod": _remainder,
    "+": operator.add,
    "-": operator.sub,
    "*": _product,
    "/": lambda left, right: divide(as_real(left), as_real(right)),
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "min": min,
    "max": max,
}


def compiled(term: Term, slots: Sequence[str], scope: Scope) -> Compiled:
    """The function takes a value for each slot. Of two slots with one name, the later counts."""
    places = {name: place for place, name in enumerate(slots)}

    def function_of(term: Term) -> Compiled:
        match term:
            case terms.Variable(name):
                return operator.itemgetter(places[name])
            case terms.Numeral():
                constant = _native(term.value)
                return lambda case: constant
            case terms.Call("range", arguments) if len(arguments) < 3:
                ends = list(map(function_of, arguments))
                return lambda case: range(*[_whole(end(case)) for end in ends])
        if not (used := {p.name for p in term.walk() if isinstance(p, terms.Variable)} & {*places}):
            return _remembered(term, {}, scope)
        match term:
            case (
                terms.Operation(word, left, right)
                | terms.Comparison((word,), (left, right))
                | terms.Call(word, (left, right))
            ) if word in _BINARY and left.kind == right.kind == NUMBER:
                apply, first, second = _BINARY[word], function_of(left), function_of(right)
                if isinstance(right, terms.Numeral):
                    number = _native(right.value)
                    return lambda case: apply(first(case), number)
                if isinstance(left, terms.Numeral):
                    number = _native(left.value)
                    return lambda case: apply(number, second(case))
                return lambda case: apply(first(case), second(case))
            case terms.Call("abs" | "floor" | "ceil" as word, (operand,)):
                first, call = function_of(operand), BUILTINS[word].call
                return lambda case: _native(call(value_of(first(case))))
            case terms.Unary("not", operand):
                first = function_of(operand)
                return lambda case: not first(case)
            case terms.Unary("-", operand):
                first = function_of(operand)
                return lambda case: -first(case)
            case terms.Logic(word, operands):
                join, parts = all if word == "and" else any, list(map(function_of, operands))
                return lambda case: join(part(case) for part in parts)
            case terms.Conditional():
                then, test, otherwise = map(function_of, term.parts)
                return lambda case: then(case) if test(case) else otherwise(case)
        return _remembered(term, {name: places[name] for name in used}, scope)

    return function_of(term)


def _remembered(term: Term, places: dict[str, int], scope: Scope) -> Compiled:
    known: dict[Any, Any] = {}
    key_of = operator.itemgetter(*places.values()) if places else len

    def value(case: Sequence[Any]) -> Any:
        if (key := key_of(case)) not in known:
            variables = {name: value_of(case[place]) for name, place in places.items()}
            known[key] = _native(Evaluator(scope, variables).value(term))
        return known[key]

    return value


def value_of(native: Any) -> Value:
    if isinstance(native, int):
        return Finding(native) if isinstance(native, bool) else fmpq(native)
    value: Value = list(map(value_of, native)) if type(native) is tuple else native
    return value


def _native(value: Value) -> Any:
    """A value that can be a key."""
    if isinstance(value, (list, ValueSet)):
        return tuple(map(_native, members_of(value, "")))
    if isinstance(value, Finding):
        return value.holds
    return value if (whole := whole_number(value)) is None else whole


def _whole(value: Any) -> int:
    if (whole := value if type(value) is int else whole_number(value)) is None:
        raise InputError("range takes whole numbers, and a step that is not 0")
    return whole
