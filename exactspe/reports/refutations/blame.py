"""The comparisons and calls within a claim that settle it."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from exactspe.checkers.context import Context
from exactspe.checkers.registry import CLAIM_FUNCTIONS
from exactspe.claims import calls
from exactspe.claims.evaluator import Evaluator, function_name, target_of
from exactspe.claims.kinds import members_of
from exactspe.errors import unless_undecided

_Comprehension = ast.ListComp | ast.SetComp | ast.GeneratorExp


@dataclass(frozen=True)
class Part:
    """A node, with the variables in force there, and whether it is true."""

    node: ast.expr
    evaluator: Evaluator
    holds: bool


@dataclass(frozen=True)
class Call:
    """A call of a claim function, with its arguments as the checker gets them."""

    name: str
    node: ast.Call
    context: Context
    arguments: tuple[Any, ...]
    words: dict[str, str]

    def result(self, context: Context | None = None) -> Any:
        function = CLAIM_FUNCTIONS[self.name]
        return function.call(context or self.context, *self.arguments, **self.words)


def decisive_parts(part: Part) -> Iterator[Part]:
    """One part where one is enough, such as the first false operand of `and`; else all of them."""
    node, evaluator = part.node, part.evaluator
    operands: Iterable[tuple[ast.expr, Evaluator]]
    match node:
        case ast.UnaryOp(op=ast.Not()):
            yield from decisive_parts(Part(node.operand, evaluator, not part.holds))
            return
        case ast.IfExp():
            branch = node.body if evaluator.truth(node.test) else node.orelse
            operands, needs_all = [(branch, evaluator)], True
        case ast.BoolOp():
            operands = [(value, evaluator) for value in node.values]
            needs_all = isinstance(node.op, ast.And)
        case ast.Compare(ops=[_, _, *_]):
            links = zip(node.ops, pairwise([node.left, *node.comparators]), strict=True)
            operands = [(ast.Compare(a, [op], [b]), evaluator) for op, (a, b) in links]
            needs_all = True
        case ast.Call(func=ast.Name(id="all" | "any" as name), args=[inner]) if isinstance(
            inner, _Comprehension
        ):
            operands = ((inner.elt, bound) for bound in _instances(inner.generators, evaluator))
            needs_all = name == "all"
        case _:
            yield part
            return
    for operand, scope in operands:
        if _truth(operand, scope) == part.holds:
            yield from decisive_parts(Part(operand, scope, part.holds))
            if needs_all != part.holds:
                return


def _truth(node: ast.expr, evaluator: Evaluator) -> bool | None:
    return getattr(unless_undecided(lambda: evaluator.truth(node)), "holds", None)


def _instances(clauses: list[ast.comprehension], evaluator: Evaluator) -> Iterator[Evaluator]:
    if not clauses:
        yield evaluator
        return
    for item in members_of(evaluator.value(clauses[0].iter), "what follows `in`"):
        inner = Evaluator(evaluator.scope, {**evaluator.variables, target_of(clauses[0]): item})
        if all(_truth(condition, inner) for condition in clauses[0].ifs):
            yield from _instances(clauses[1:], inner)


def calls_in(node: ast.AST, evaluator: Evaluator) -> Iterator[Call]:
    """The outermost calls of claim functions, apart from those that have no one value."""
    if isinstance(node, ast.Call) and (name := function_name(node)) in CLAIM_FUNCTIONS:

        def record(context: Context, *arguments: Any, **words: str) -> Call:
            return Call(name, node, context, arguments, words)

        found: Any = calls.call(replace(CLAIM_FUNCTIONS[name], call=record), node, evaluator)
        yield found
    elif isinstance(node, ast.IfExp):
        yield from calls_in(node.body if evaluator.truth(node.test) else node.orelse, evaluator)
    elif not isinstance(node, _Comprehension) and not (
        isinstance(node, ast.Call) and function_name(node) == "limit"
    ):
        for child in ast.iter_child_nodes(node):
            yield from calls_in(child, evaluator)
