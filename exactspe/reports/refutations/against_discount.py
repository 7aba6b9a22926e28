"""Two sides of a refutation, drawn against the parameter of the discount."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from exactspe.budget import limited
from exactspe.errors import Undecided
from exactspe.model.discount import (
    Discount,
    exponential,
    hyperbolic,
    quasi_hyperbolic,
)
from exactspe.numbers.real import INF, ONE, ZERO, Infinity, Real, order
from exactspe.regions.line.cells import Interval, cover
from exactspe.reports.attempts import MAX_WORK
from exactspe.reports.document import Block, Figure, Text, joined
from exactspe.reports.maths import valued
from exactspe.reports.pictures.curves import Curve, as_float, axis_over, curves_picture
from exactspe.reports.pictures.marks import brief
from exactspe.reports.refutations.sides import Side
from exactspe.solvers.evaluation.value import stream_value

_UNIT = Interval(ZERO, ONE, lower_closed=True)


def against_discount(
    sides: Sequence[Side], discount: Discount | None, *, is_wanted: bool
) -> Iterator[Block]:
    """With no discount, against γ. Unless it `is_wanted`, only where the sides change places."""
    family: Callable[[Real], Discount]
    if discount is not None and discount.k is not None:
        name, family, interval, own = "k", hyperbolic, Interval(ZERO, INF), discount.k
    elif (
        discount is not None
        and (delta := discount.delta) is not None
        and not discount.is_consistent
    ):
        name, interval, own = "β", Interval(ZERO, ONE, upper_closed=True), discount.beta
        family = lambda beta: quasi_hyperbolic(beta, delta)  # noqa: E731
    elif discount is None or discount.gamma is not None:
        name, family, interval = "γ", exponential, _UNIT
        own = INF if discount is None or discount.gamma is None else discount.gamma
    else:
        return
    left, right = (side.stream for side in sides)
    ties = None
    if name != "k" or (left.ends and right.ends):
        ties = _ties(
            interval, lambda x: order(stream_value(left, family(x)), stream_value(right, family(x)))
        )
    if not (ties or is_wanted):
        return
    landmarks = [(tie, brief(tie, 16)) for tie in ties or ()]
    if not isinstance(own, Infinity) and own not in (ties or ()):
        landmarks.append((own, "witness"))
    axis = axis_over(name, interval, landmarks)
    # Rewards that last have a value that grows without bound as gamma nears 1.
    is_scaled = name == "γ" and not (left.dies_out and right.dies_out)
    heights = [
        [
            as_float(stream_value(stream, family(x)) * (1 - x if is_scaled else ONE))
            for x in axis.points
        ]
        for stream in (left, right)
    ]
    scale = "(1 − γ) × " * is_scaled
    values = [Curve(side.name, line) for side, line in zip(sides, heights, strict=True)]
    gap = Curve("gap", [a - b for a, b in zip(*heights, strict=True)])
    caption: list[Text] = [f"The two values against {name}, and the gap by which "]
    caption += [sides[0].text, " is ahead. "]
    if ties:
        caption += [
            f"They are equal at {name} = ",
            joined([valued(tie) for tie in ties], "; "),
            ".",
        ]
    elif ties is None:
        caption.append("The points at which they are equal are not worked out.")
    pictures = [
        curves_picture(axis, values, f"{scale}value"),
        curves_picture(axis, [gap], f"{scale}gap"),
    ]
    yield Figure(pictures, caption)


def _ties(interval: Interval, compare: Callable[[Real], int]) -> list[Real] | None:
    """The inner points at which the sides are equal, unless those cannot all be found."""
    with suppress(Undecided), limited(MAX_WORK / 5):
        cells = list(cover(interval, compare))
        if not any(isinstance(cell.result, Undecided) for cell in cells):
            is_always = all(cell.result == 0 for cell in cells)
            points = [cell.lower for cell in cells if cell.is_point and cell.result == 0]
            return sorted(
                x for x in points if interval.lower < x < interval.upper and not is_always
            )
    return None
