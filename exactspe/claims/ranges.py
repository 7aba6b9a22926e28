"""The ranges of `for`: a list, or an interval of the reals."""

import ast
from collections.abc import Collection
from dataclasses import dataclass

from exactspe.claims.evaluator import CONSTANTS, Evaluator
from exactspe.errors import InputError, shortened
from exactspe.language.syntax import Expression, is_number
from exactspe.numbers.cells import Interval
from exactspe.numbers.real import INF, NEG_INF


@dataclass(frozen=True)
class Range:
    """Either `members` is given, or one or both ends are, each with whether it is included."""

    name: str
    source: Expression
    members: ast.expr | None = None
    lower: tuple[ast.expr, bool] | None = None
    upper: tuple[ast.expr, bool] | None = None

    @property
    def parts(self) -> list[ast.expr]:
        ends = [end[0] for end in (self.lower, self.upper) if end is not None]
        return ends if self.members is None else [self.members]

    @property
    def is_written_out(self) -> bool:
        """Whether it depends on nothing, so that an empty one can only be a slip."""
        return self.source.names <= {self.name, "range", "inf"}

    def interval(self, evaluator: Evaluator) -> Interval:
        (lower, lower_closed), (upper, upper_closed) = (
            (missing, False) if end is None else (evaluator.number(end[0]), end[1])
            for end, missing in ((self.lower, NEG_INF), (self.upper, INF))
        )
        return Interval(lower, upper, lower_closed, upper_closed)


def read_ranges(sources: Collection[Expression], parameters: Collection[str]) -> list[Range]:
    ranges: list[Range] = []
    for source in sources:
        bound = [earlier.name for earlier in ranges]
        ranges.append(_read_range(source, bound, parameters))
    return ranges


def _read_range(source: Expression, bound: list[str], parameters: Collection[str]) -> Range:
    node = source.tree
    if isinstance(node, ast.Compare) and len(node.ops) <= 2:
        operands = [node.left, *node.comparators]
        if len(node.ops) == 1 and isinstance(node.ops[0], ast.In):
            if (name := _variable(node.left, bound)) is not None:
                return Range(name, source, members=operands[1])
        elif all(isinstance(op, (ast.Gt, ast.GtE)) for op in node.ops) or all(
            isinstance(op, (ast.Lt, ast.LtE)) for op in node.ops
        ):
            free = {i: n for i, part in enumerate(operands) if (n := _variable(part, bound))}
            # In `eps < g`, the variable is the name that is not already a parameter.
            places = (
                [1] if len(operands) == 3 else sorted(free, key=lambda i: free[i] in parameters)
            )
            if places and places[0] in free:
                return _interval(source, node, places[0], free[places[0]])
    raise InputError(
        f"`for: {shortened(source.text)}` is not a range over a new name, "
        "such as `0 <= g < 1`, `k > 0` or `H in range(1, 9)`",
        line=source.line,
    )


def _variable(node: ast.expr, bound: list[str]) -> str | None:
    if isinstance(node, ast.Name) and not is_number(node) and node.id not in (*bound, *CONSTANTS):
        return node.id
    return None


def _interval(source: Expression, node: ast.Compare, place: int, name: str) -> Range:
    operands = [node.left, *node.comparators]
    closed = [isinstance(op, (ast.LtE, ast.GtE)) for op in node.ops]
    before = (operands[place - 1], closed[place - 1]) if place else None
    after = (operands[place + 1], closed[place]) if place < len(closed) else None
    rises = isinstance(node.ops[0], (ast.Lt, ast.LtE))
    return Range(name, source, lower=before if rises else after, upper=after if rises else before)
