"""`limit(expr, g, x)`: the limit of a value as the discount's parameter tends to a point."""

import ast
from collections.abc import Callable
from contextlib import suppress

from exactspe.checkers.findings import Witness
from exactspe.claims.scope import Scope
from exactspe.errors import InputError
from exactspe.language.syntax import Expression, source_of
from exactspe.model.discount import OutsideDomain
from exactspe.numbers.cells import beside, limit_of
from exactspe.numbers.printing import describe
from exactspe.numbers.real import Infinity, Real, ball
from exactspe.numbers.sums import Sum, closed


class NoLimit(InputError):
    """The two sides disagree. A claim on the limit is refuted; anywhere else it is bad input."""

    def __init__(self, explain: Callable[[], Witness]) -> None:
        super().__init__("the limit does not exist")
        self.explain = explain


def limit(
    node: ast.Call, scope: Scope, point: Real, evaluate: Callable[[Scope, str, ast.expr], Real]
) -> Real:
    """From both sides, or from within where the point is an end of the discount's domain."""
    expression, name = node.args[0], ast.unparse(node.args[1])
    under = (
        Expression(source_of(node.keywords[0].value), node.keywords[0].value)
        if node.keywords
        else None
    )

    def near(parameter: Real) -> Real:
        value = closed(evaluate(scope.bind(name, parameter, under), name, expression))
        if isinstance(value, Sum):
            # An unsummed series may still hold the parameter. It then has no enclosure.
            ball(value, 32)
        return value

    limits = []
    for side in (-point.direction,) if isinstance(point, Infinity) else (-1, 1):
        with suppress(OutsideDomain):
            limits.append(limit_of(beside(point, side, near), point, side))
    if not limits:
        raise InputError(f"the discount is not defined for {name} near {describe(point)}")
    if len(limits) == 2 and limits[0] != limits[1]:
        raise NoLimit(
            lambda: Witness(
                f"{source_of(expression)} has no limit as {name} tends to {describe(point)}: it "
                f"tends to {describe(limits[0])} from below, "
                f"and to {describe(limits[1])} from above",
                {"left": limits[0], "right": limits[1], "parameters": {name: point}},
            )
        )
    return limits[0]
