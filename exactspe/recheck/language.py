"""Evaluating the claim language.

A value is a number, a bool, a label (a str), a policy, a plan, a list or a set.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache, cached_property
from itertools import pairwise
from typing import Any, Protocol, cast

from . import reals
from .functions import FUNCTIONS, Set, set_of
from .model import Model, Policy
from .outcomes import Rejected, Uncertified, every, require, some, spend
from .polynomials import ONE, ZERO, X, decimal, poly, slope
from .reals import INF, Cell, Infinity, Ratio, Real, compare, multiply, sign, text
from .syntax import is_number, names_in
from .values import Context, Discount, Plan, exponential, geometric, hyperbolic

CONSTANTS = {"inf": INF, "True": True, "true": True, "False": False, "false": False}
_ALIASES = {"φ": "phi", "ln": "log"}
_ARITHMETIC: dict[type, Callable[[Real, Real], Real]] = {
    ast.Add: reals.add,
    ast.Sub: reals.subtract,
    ast.Mult: multiply,
    ast.Div: reals.divide,
    ast.Pow: reals.power,
}
_ORDERS: dict[type, tuple[int, ...]] = {
    ast.Lt: (-1,),
    ast.LtE: (-1, 0),
    ast.Gt: (1,),
    ast.GtE: (0, 1),
}


class Scope(Protocol):
    """A case, with the names that its claim's `for` has bound. `claims.World` is one."""

    @cached_property
    def model(self) -> Model: ...

    @cached_property
    def discount(self) -> Discount: ...

    def unknown_phi(self) -> Discount: ...

    def defined(self, name: str) -> Any: ...


def of_kind(kind: Any, value: Any, wanted: str) -> Any:
    require(isinstance(value, kind), f"{wanted} is needed, and something else is given")
    return value


def number(value: Any) -> Real:
    return cast(Real, of_kind(Real, value, "a number"))


def fraction(value: Any) -> Fraction:
    if not isinstance(exact := number(value), Fraction):
        raise Uncertified("a number here must be a plain rational")
    return exact


def whole(value: Any, least: float = -float("inf")) -> int:
    require(fraction(value).denominator == 1 and value >= least, "a whole number is out of place")
    return int(value)


def members(value: Any) -> Iterator[Any]:
    for member in of_kind(list | Set, value, "a list or a set"):
        spend(1)
        yield member


def holds_labels(value: Any) -> bool:
    if isinstance(value, list):
        return any(map(holds_labels, members(value)))
    return value.of_labels if isinstance(value, Set) else isinstance(value, str)


def _range(*values: Any) -> list[Fraction]:
    require(1 <= len(values) <= 3 and values[2:] != (0,), "range is called wrongly")
    return [Fraction(n) for n in members(Set(lambda: range(*map(whole, values)), 0))]


def _builtin(name: str, values: list[Any]) -> Any:
    match name, values:
        case "sqrt", [x]:
            return reals.power(number(x), ONE / 2)
        case "log", [x]:
            return reals.log(number(x))
        case "abs", [x]:
            return multiply(x, -ONE) if sign(number(x)) < 0 else x
        case "min" | "max", [first, *others]:
            listed = list(map(number, values if others else members(first)))
            return reals.greatest(listed, 1 if name == "max" else -1)
        case "sum", [items]:
            return reals.total(map(number, members(items)))
        case "len", [items]:
            return Fraction(items.size if isinstance(items, Set) else len(list(members(items))))
        case "range", _:
            return _range(*values)
        case "root", [coefficients, low, high]:
            f = poly(reversed(list(map(fraction, members(coefficients)))))
            return reals.root(f, fraction(low), fraction(high))
    raise Uncertified(f"{name}(...) is not among the functions that can be certified")


@dataclass(frozen=True)
class Evaluator:
    """`bound` holds the variables of `for` and of comprehensions. Constants have no model."""

    scope: Scope
    bound: dict[str, Any] = field(default_factory=dict)
    has_model: bool = True

    def binding(self, name: str, value: Any) -> Evaluator:
        spend(2 + len(self.bound) // 16)
        return replace(self, bound={**self.bound, name: value})

    def number(self, node: ast.expr) -> Real:
        return number(self.value(node))

    def truth(self, node: ast.expr) -> bool:
        return bool(of_kind(bool, self.value(node), "a truth value"))

    def value(self, node: ast.expr) -> Any:
        spend(2)
        match node:
            case ast.Name(id=name):
                return self._name(name)
            case ast.Constant(value=str(label)):
                return self._declared(label)
            case ast.Call(func=ast.Name(id=name)):
                return self._call(_ALIASES.get(name, name), node)
            case ast.BinOp():
                return self._operation(node)
            case ast.UnaryOp(op=ast.Not()):
                return not self.truth(node.operand)
            case ast.UnaryOp(op=op):
                return multiply(self.number(node.operand), -ONE if type(op) is ast.USub else ONE)
            case ast.Compare():
                return self._chain(node)
            case ast.BoolOp(op=op):
                return (every if isinstance(op, ast.And) else some)(node.values, self.truth)
            case ast.IfExp():
                return self.value(node.body if self.truth(node.test) else node.orelse)
            case ast.Subscript():
                return self._subscript(self.value(node.value), node.slice)
            case ast.List():
                return list(map(self.value, node.elts))
            case ast.Set():
                return self._distinct(self._peers(node.elts, list(map(self.value, node.elts))))
            case ast.Dict(keys=[]):
                return set_of([])
            case ast.ListComp() | ast.GeneratorExp() | ast.SetComp():
                items = [inner.value(node.elt) for inner in self._instances(node.generators)]
                return self._distinct(items) if isinstance(node, ast.SetComp) else items
        raise Rejected("an expression is not in the claim language")

    def _name(self, name: str) -> Any:
        if is_number(name):
            return decimal(name)
        if name in self.bound:
            return self.bound[name]
        if (value := self.scope.defined(name)) is not None:
            return value
        if name != "inf" and self.has_model and name in self.scope.model.labels:
            return name
        if name in ("pi", "π"):
            raise Uncertified("pi is not among the numbers that can be certified")
        require(name in CONSTANTS, f"the name {name} is not defined")
        return CONSTANTS[name]

    def _declared(self, value: Any) -> str:
        label = value if isinstance(value, str) else text(Fraction(whole(value)))
        require(self.has_model and label in self.scope.model.labels, f"there is no label {label}")
        return label

    def _label(self, node: ast.expr) -> str:
        """Where a state or an action is wanted, a name that is not a variable is that label."""
        if isinstance(node, ast.Name) and node.id not in self.bound:
            is_padded = is_number(node.id) and node.id not in self.scope.model.labels
            return self._declared(decimal(node.id) if is_padded else node.id)
        return self._declared(self.value(node))

    def _peers(self, nodes: list[ast.expr], values: list[Any]) -> list[Any]:
        """Values that are compared. If one holds labels, the others' bare names are labels."""

        def as_labels(node: ast.expr, value: Any) -> Any:
            if isinstance(node, ast.List | ast.Set):
                items = [as_labels(item, self.value(item)) for item in node.elts]
                return items if isinstance(node, ast.List) else self._distinct(items)
            is_bare = isinstance(node, ast.Name) and node.id not in self.bound
            return self._label(node) if is_bare else value

        return list(map(as_labels, nodes, values)) if any(map(holds_labels, values)) else values

    def _equal(self, a: Any, b: Any) -> bool:
        spend(1 + (len(a) // 8 if isinstance(a, Policy) else 0))
        if isinstance(a, str) or isinstance(b, str):
            return self._declared(a) == self._declared(b)
        if isinstance(a, Real):
            return compare(a, number(b)) == 0
        require(type(a) is type(b), "things of different kinds are compared")
        if isinstance(a, list):
            return len(a) == len(b) and every(zip(a, b, strict=True), lambda x: self._equal(*x))
        if isinstance(a, Plan):
            raise Uncertified("plans are not compared")
        return a.size == b.size and self._within(a, b) if isinstance(a, Set) else bool(a == b)

    def _contains(self, items: Any, item: Any) -> bool:
        return some(members(items), lambda member: self._equal(item, member))

    def _within(self, small: Set, large: Set) -> bool:
        return every(small, lambda item: self._contains(large, item))

    def _distinct(self, items: Iterable[Any], *, of_labels: bool = False) -> Set:
        listed = list(items)
        if of_labels or any(isinstance(item, str) for item in listed):
            return set_of(dict.fromkeys(map(self._declared, listed)), of_labels=True)
        kept: list[Any] = []
        for item in listed:
            kept += [] if self._contains(kept, item) else [item]
        return set_of(kept, of_labels=any(map(holds_labels, kept)))

    def _operation(self, node: ast.BinOp) -> Any:
        a, b, op = self.value(node.left), self.value(node.right), type(node.op)
        if op in _ARITHMETIC and not (op is ast.Sub and isinstance(a, Set)):
            return _ARITHMETIC[op](number(a), number(b))
        a, b = (of_kind(Set, x, "a set") for x in self._peers([node.left, node.right], [a, b]))
        if op is ast.BitOr:
            return self._distinct([*a, *b], of_labels=a.of_labels or b.of_labels)
        kept = [item for item in a if self._contains(b, item) == (op is ast.BitAnd)]
        return self._distinct(kept, of_labels=a.of_labels or b.of_labels)

    def _chain(self, node: ast.Compare) -> bool:
        nodes, value = [node.left, *node.comparators], cache(self.value)

        def link(index: int) -> bool:
            pair, op = nodes[index : index + 2], type(node.ops[index])
            a, b = self._peers(pair, list(map(value, pair)))
            if op in (ast.Eq, ast.NotEq):
                return self._equal(a, b) == (op is ast.Eq)
            if op in (ast.In, ast.NotIn):
                return self._contains(b, a) == (op is ast.In)
            if not (isinstance(a, Set) and isinstance(b, Set)):
                return compare(number(a), number(b)) in _ORDERS[op]
            small, large = (a, b) if -1 in _ORDERS[op] else (b, a)
            return self._within(small, large) and (0 in _ORDERS[op] or a.size != b.size)

        return every(range(len(node.ops)), link)

    def _subscript(self, items: Any, index: ast.expr) -> Any:
        if isinstance(items, list):
            place = whole(self.value(index), -len(items))
            require(place < len(items), "an index is outside its list")
            return items[place]
        shares = of_kind(Policy, items, "a policy or a list").get(self._label(index))
        require(shares, "a policy has no action there")
        if len(shares) > 1:
            raise Uncertified("a mixture of actions is not compared")
        return next(iter(shares))

    def _instances(self, clauses: list[ast.comprehension]) -> Iterator[Evaluator]:
        if not clauses:
            yield self
            return
        name = of_kind(ast.Name, clauses[0].target, "one name after `for`").id
        for member in members(self.value(clauses[0].iter)):
            inner = self.binding(name, member)
            if every(clauses[0].ifs, inner.truth):
                yield from inner._instances(clauses[1:])

    def _call(self, name: str, node: ast.Call) -> Any:
        kinds, function = FUNCTIONS.get(name, ("", None))
        if [keyword.arg for keyword in node.keywords] not in ([], ["under"] * kinds.count("*")):
            raise Uncertified(f"{name}(...) is not certified with these keywords")
        if name in ("all", "any") and len(node.args) == 1:
            quantifier, (items,) = every if name == "all" else some, node.args
            if isinstance(items, ast.GeneratorExp | ast.ListComp | ast.SetComp):
                return quantifier(self._instances(items.generators), lambda x: x.truth(items.elt))
            return quantifier(members(self.value(items)), lambda x: of_kind(bool, x, "a truth"))
        if function is None:
            known = ("sqrt", "log", "abs", "min", "max", "sum", "len", "range", "root")
            return _builtin(name, list(map(self.value, node.args)) if name in known else [])
        require(self.has_model, f"{name}(...) is not a constant")
        kinds, model = kinds.rstrip("*"), self.scope.model
        require(
            len(kinds.rstrip("SP")) <= len(node.args) <= len(kinds), f"{name} is called wrongly"
        )
        arguments: list[Any] = []
        for kind, argument in zip(kinds, node.args, strict=False):
            arguments.append(self._argument(kind, argument, arguments))
        if kinds[len(arguments) :] == "S":
            arguments.append(model.start)
        discount = cache(
            lambda: self.discount(node.keywords[0].value) if node.keywords else self.scope.discount
        )
        return function(Context(model, discount), *arguments)

    def _argument(self, kind: str, node: ast.expr, earlier: list[Any]) -> Any:
        if kind in "sSa":
            label, moves = self._label(node), self.scope.model.moves
            require(
                label in (moves[earlier[-1]] if kind == "a" else moves), f"{label} is misplaced"
            )
            return {label: ONE} if kind == "S" else label
        if kind in "no":
            return whole(self.value(node), 0 if kind == "n" else -1)
        if kind == "x":
            return self.number(node)
        spend(len(self.scope.model.moves) // 8)
        return of_kind(Policy | Plan if kind == "b" else Policy, self.value(node), "a policy")

    def discount(self, node: ast.expr) -> Discount:
        match node:
            case ast.Name(id="undiscounted"):
                return geometric(ONE, ONE)
            case ast.Call(func=ast.Name(id="exponential"), args=[gamma], keywords=[]):
                return exponential(self.number(gamma))
            case ast.Call(func=ast.Name(id="hyperbolic"), args=[k], keywords=[]):
                return hyperbolic(self.number(k))
            case ast.Call(func=ast.Name(id="quasi_hyperbolic"), args=[beta, delta], keywords=[]):
                return geometric(self.number(beta), self.number(delta))
            case ast.Call(func=ast.Name(id="phi" | "φ"), args=[ast.Name(id="t")], keywords=[]):
                return self.scope.unknown_phi()
            case ast.List():
                return listed_discount(list(map(self.number, node.elts)))
            case ast.BinOp(op=ast.Pow(), left=base, right=ast.Name(id="t")):
                is_fixed = "t" not in names_in(base)
                if is_fixed and sign(rate := self.number(base)) >= 0 >= compare(rate, ONE):
                    return geometric(ONE, rate)
        require("t" in names_in(node), "a discount is neither a named one nor a formula in t")
        return self._formula(node)

    def _formula(self, node: ast.expr) -> Discount:
        @cache
        def weight(delay: int) -> Real:
            return _weight(self.binding("t", Fraction(delay)).number(node))

        # The name must tell this discount from all others, so it holds its variables' values.
        used = sorted(names_in(node) & self.bound.keys() - {"t"})
        if not all(isinstance(self.bound[name], Real) for name in used):
            raise Uncertified("a formula for the discount may use only variables that are numbers")
        name = ", ".join([ast.unparse(node), *(f"{x} = {text(self.bound[x])}" for x in used)])
        try:
            delays = Cell("t", ZERO, INF)
            phi = self.binding("t", Ratio(X, (ONE,), delays)).number(node)
            if not (isinstance(phi, Ratio) and phi.point is delays):
                return Discount(name, weight, falls=isinstance(phi, Fraction) and phi >= 0)
            if phi.top == phi.bottom[:1] and len(phi.bottom) == 2 and weight(0) == 1:
                return hyperbolic(phi.bottom[1] / phi.top[0])
            return Discount(
                name, weight, falls=sign(phi) > 0 > delays.sign(slope(phi.top, phi.bottom))
            )
        except (Uncertified, Rejected):
            return Discount(name, weight, falls=False)


def _weight(value: Real) -> Real:
    require(sign(value) >= 0 and not isinstance(value, Infinity), "a weight is out of range")
    return value


def listed_discount(weights: list[Real]) -> Discount:
    padded = [*map(_weight, weights), ZERO]
    return Discount(
        f"[{', '.join(map(text, weights))}]",
        lambda delay: padded[min(delay, len(weights))],
        falls=all(compare(a, b) >= 0 for a, b in pairwise(padded[1:])),
        length=len(weights),
    )
