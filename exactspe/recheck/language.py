"""Reading and evaluating the claim language.

A value is a number, a bool, a label (a str), a policy, a list or a frozenset.
"""

from __future__ import annotations

import ast
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from typing import TYPE_CHECKING, Any, cast

from . import optima, reals, values
from .model import Model, Policy
from .outcomes import Rejected, Uncertified, every, require, some, spend
from .polynomials import DECIMAL, ONE, ZERO, decimal, poly, text
from .reals import Infinity, Real, compare, fraction, multiply
from .values import Discount

if TYPE_CHECKING:
    from .claims import Instance

CONSTANTS = {"inf": Infinity(1), "True": True, "true": True, "False": False, "false": False}
ORDERS = {ast.Lt: [-1], ast.LtE: [-1, 0], ast.Gt: [1], ast.GtE: [0, 1]}
_OPERATOR = r"\*\*|[<>=!]=|[-+*/^()\[\]{},<>=]|(?:and|or|not|in|for|if|else)\b"
_TOKEN = rf"""('[^']*'|"[^"]*")|({_OPERATOR})|((?>{DECIMAL})(?![\w.])|\w+)|(\S)"""


def parse(source: str) -> ast.expr:
    """Python's parser sees only operators and placeholders. A number stays a `Name`, as text."""
    spend(1 + 2 * len(source))
    words: list[str] = []
    skeleton = []
    for label, operator, word, stray in re.findall(_TOKEN, unicodedata.normalize("NFC", source)):
        if stray or word != unicodedata.normalize("NFKC", word):
            raise Uncertified(f"{stray or word!r} is not read here")
        skeleton.append(f"({label[1:-1]!a})" if label else operator or f"_{len(words)}")
        words.append(word)
    try:
        tree = ast.parse(" ".join("**" if x == "^" else x for x in skeleton), mode="eval").body
    except (SyntaxError, MemoryError):
        raise Rejected(f"`{source[:80]}` is not an expression") from None
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            node.id = words[int(node.id[1:])]
        elif isinstance(node, ast.keyword) and node.arg:
            node.arg = words[int(node.arg[1:])]
    return tree


def of_kind(kind: Any, value: Any) -> Any:
    require(isinstance(value, kind), "a value is of the wrong kind for its place")
    return value


def members(value: Any) -> list[Any]:
    spend(len(of_kind(list | frozenset, value)))
    return value if isinstance(value, list) else sorted(value, key=str)


def _policies(model: Model) -> Iterator[Policy]:
    return model.pure_policies(model.everything)


# Each takes the model and then: d the discount, p a policy, s a state, a an action of that state,
# and S a state that defaults to the start.
FUNCTIONS: dict[str, tuple[str, Callable[..., Any]]] = {
    "V": ("dpS", values.value),
    "Q": ("dpsa", lambda m, d, p, s, a: values.q(m, d, p, m.moves[s][a])),
    "switch": ("psa", lambda m, p, s, a: Policy(p | {s: {a: ONE}})),
    "states": ("", lambda m: frozenset(m.moves)),
    "policies": ("", lambda m: frozenset(_policies(m))),
    "spe": ("dp", optima.spe),
    "equilibria": ("d", lambda m, d: frozenset(p for p in [*_policies(m)] if optima.spe(m, d, p))),
    "optimum": ("dS", optima.optimum),
    "optimal": ("dp", optima.optimal),
    "bpo": ("dS", optima.bpo),
    "blackwell": ("p", optima.blackwell),
    "gamma_star": ("", optima.gamma_star),
    "diameter": ("", optima.diameter),
}


@dataclass(frozen=True)
class Evaluator:
    """`bound` holds the variables of `for`, `all` and `any`. Constants have no model."""

    instance: Instance
    bound: dict[str, Any]
    has_model: bool = True

    def number(self, node: ast.expr) -> Real:
        return cast(Real, of_kind(Real, self.value(node)))

    def rational(self, node: ast.expr) -> Fraction:
        return fraction(self.number(node))

    def truth(self, node: ast.expr) -> bool:
        return bool(of_kind(bool, self.value(node)))

    def value(self, node: ast.expr) -> Any:
        spend(3)
        match node:
            case ast.Name(id=name):
                return self._name(name)
            case ast.Constant(value=label):
                return self._declared(label)
            case ast.Call(func=ast.Name(id=name)) if name in FUNCTIONS and self.has_model:
                return self._call(name, node)
            case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
                return self._builtin(name, arguments)
            case ast.BinOp(left=a, op=ast.Add() | ast.Sub() as op, right=b):
                other = multiply(ONE if isinstance(op, ast.Add) else -ONE, self.number(b))
                return reals.add(self.number(a), other)
            case ast.BinOp(left=a, op=ast.Mult(), right=b):
                return multiply(self.number(a), self.number(b))
            case ast.BinOp(left=a, op=ast.Div(), right=b):
                return multiply(self.number(a), reals.power(self.rational(b), -ONE))
            case ast.BinOp(left=a, op=ast.Pow(), right=b):
                return reals.power(self.rational(a), self.rational(b))
            case ast.UnaryOp(op=ast.Not(), operand=a):
                return not self.truth(a)
            case ast.UnaryOp(op=op, operand=a):
                return multiply(-ONE if isinstance(op, ast.USub) else ONE, self.number(a))
            case ast.BoolOp(op=op, values=parts):
                return (every if isinstance(op, ast.And) else some)(parts, self.truth)
            case ast.Compare(left=left, ops=ops, comparators=others):
                links, known = zip([left, *others], ops, others, strict=False), cache(self.value)
                return every(
                    links, lambda x: self._holds(x[0], known(x[0]), x[1], x[2], known(x[2]))
                )
            case ast.List(elts=items):
                return list(map(self.value, items))
            case ast.Set(elts=items) if all(isinstance(self.value(x), Policy) for x in items):
                return frozenset(map(self.value, items))
            case ast.Subscript(value=a, slice=b) if isinstance(policy := self.value(a), Policy):
                if len(shares := policy.get(self._label(b), {})) == 1:
                    return next(iter(shares))
        raise Uncertified(f"`{ast.unparse(node)[:80]}` is not among what can be certified")

    def _name(self, name: str) -> Any:
        if re.fullmatch(DECIMAL, name):
            return decimal(name)
        if name in self.instance.parameters and (name in CONSTANTS or name[0].isdigit()):
            raise Uncertified(f"{name} reads as a constant, and is a parameter here; rename it")
        if (
            value := self.bound[name] if name in self.bound else self.instance.defined(name)
        ) is not None:
            return value
        if name != "inf" and self.has_model and name in self.instance.model.labels:
            return name
        if name in ("pi", "π"):
            raise Uncertified("pi is not among what can be certified")
        require(name in CONSTANTS, f"the name {name} is not defined")
        return CONSTANTS[name]

    def _declared(self, value: Any) -> str:
        is_whole = isinstance(value, Fraction) and value.denominator == 1
        label: str = text(value) if is_whole else of_kind(str, value)
        require(
            self.has_model and label in self.instance.model.labels, f"there is no label {label}"
        )
        return label

    def _label(self, node: ast.expr) -> str:
        """Where a state or an action is wanted, a name that is not a variable is that label."""
        if isinstance(node, ast.Name) and node.id not in self.bound:
            is_padded = (
                node.id.isascii()
                and node.id.isdigit()
                and node.id not in self.instance.model.labels
            )
            return self._declared(decimal(node.id) if is_padded else node.id)
        return self._declared(self.value(node))

    def _holds(self, left: ast.expr, a: Any, op: ast.cmpop, right: ast.expr, b: Any) -> bool:
        if type(op) in ORDERS and not isinstance(a, frozenset):
            return compare(of_kind(Real, a), of_kind(Real, b)) in ORDERS[type(op)]
        if isinstance(op, ast.Eq | ast.NotEq):
            if isinstance(a, str) or isinstance(b, str):
                a, b = self._label(left), self._label(right)
            elif isinstance(a, Real):
                a, b = compare(a, of_kind(Real, b)), 0
            # Lists, and sets of labels, are left out: they would turn bare names into labels.
            inside = (x for side in (a, b) if isinstance(side, frozenset) for x in members(side))
            if type(a) is type(b) is not list and all(isinstance(x, Policy) for x in inside):
                return bool(a == b) == isinstance(op, ast.Eq)
        raise Uncertified("this comparison is not among what can be certified")

    def _builtin(self, name: str, arguments: list[ast.expr]) -> Any:
        match name, arguments:
            case "sqrt", [x]:
                return reals.power(self.rational(x), ONE / 2)
            case "log", [x]:
                return reals.log(self.rational(x))
            case "root", [ast.List(elts=coefficients), low, high]:
                f = poly(map(self.rational, reversed(coefficients)))
                return reals.root(f, self.rational(low), self.rational(high))
            case "len", [items]:
                return Fraction(len(members(self.value(items))))
            case "range", [_] | [_, _]:
                ends = list(map(self.rational, arguments))
                require(all(x.denominator == 1 for x in ends), "range takes whole numbers")
                spend(sum(abs(x.numerator) for x in ends))
                return list(map(Fraction, range(*map(int, ends))))
            case "all" | "any", [ast.GeneratorExp(elt=test, generators=[clause])]:
                variable = of_kind(ast.Name, clause.target).id
                listed = members(self.value(clause.iter))
                inners = (replace(self, bound={**self.bound, variable: x}) for x in listed)
                chosen = (inner for inner in inners if every(clause.ifs, inner.truth))
                return (every if name == "all" else some)(chosen, lambda inner: inner.truth(test))
        raise Uncertified(f"{name}(...) is not among what can be certified")

    def _call(self, name: str, node: ast.Call) -> Any:
        (kinds, function), model = FUNCTIONS[name], self.instance.model
        wanted, fault = kinds.lstrip("d"), f"{name} is called wrongly"
        require(len(wanted.rstrip("S")) <= len(node.args) <= len(wanted), fault)
        require([x.arg for x in node.keywords] in ([], ["under"] * kinds.count("d")), fault)
        spend(len(model.moves))
        arguments: list[Any] = []
        if "d" in kinds:
            under = self.discount(node.keywords[0].value) if node.keywords else None
            arguments.append(under or self.instance.discount())
        for kind, argument in zip(wanted, node.args, strict=False):
            if kind == "p":
                arguments.append(of_kind(Policy, self.value(argument)))
                continue
            label = self._label(argument)
            require(label in (model.moves[arguments[-1]] if kind == "a" else model.moves), fault)
            arguments.append({label: ONE} if kind == "S" else label)
        return function(model, *arguments, *[model.start] * (len(kinds) - len(arguments)))

    def discount(self, node: ast.expr) -> Discount:
        match node:
            case ast.Name(id="undiscounted"):
                return Discount()
            case ast.Call(func=ast.Name(id="exponential"), args=[x], keywords=[]):
                require(0 <= (gamma := self.rational(x)) < 1, "gamma must lie in [0, 1)")
                return Discount(delta=gamma)
            case ast.Call(func=ast.Name(id="hyperbolic"), args=[x], keywords=[]):
                require((k := self.rational(x)) >= 0, "k must not be negative")
                return Discount(k=k)
            case ast.Call(func=ast.Name(id="quasi_hyperbolic"), args=[x, y], keywords=[]):
                beta, delta = self.rational(x), self.rational(y)
                require(0 <= beta <= 1 and 0 <= delta <= 1, "beta and delta must lie in [0, 1]")
                return Discount(beta, delta) if beta else Discount(delta=ZERO)
        raise Uncertified("only the named discounts are certified")
