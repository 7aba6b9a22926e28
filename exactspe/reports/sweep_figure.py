"""A sweep drawn: values and gaps against its parameter."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from math import isnan, nan

from flint import fmpq

from exactspe.analysis import wording
from exactspe.analysis.sweeping import Breakpoint, Sweep
from exactspe.checkers.context import Context
from exactspe.errors import Undecided, unless_undecided
from exactspe.model.graphs import distances
from exactspe.model.mdp import Model, support
from exactspe.model.policy import Policy
from exactspe.model.policy_set import PolicySet
from exactspe.numbers.real import Real
from exactspe.reports.document import (
    Block,
    Figure,
)
from exactspe.reports.pictures.curves import Axis, Curve, as_float, axis_over, curves_picture, holds
from exactspe.reports.pictures.marks import SERIES, brief
from exactspe.solvers.evaluation.chain import chain_of
from exactspe.solvers.evaluation.stream import stream_from


def sweep_figure(sweep: Sweep, changing: list[int], noun: str) -> Iterator[Block]:
    model, axis = sweep.instance.model, _axis(sweep)
    behaviours = _behaviours(sweep)
    if len(axis.points) < 2 or not behaviours:
        return
    drawn = behaviours[: len(SERIES)]
    lasts = any(not stream_from(model, alike[0], model.start).dies_out for alike in drawn)
    is_scaled = sweep.range.is_exponential and lasts
    found = [_policies_at(sweep, point) for point in axis.points]
    contexts = [sweep.instance_at(point).context for point in axis.points]
    scales = [float(1 - point) if is_scaled else 1.0 for point in axis.points]

    def curve(alike: list[Policy]) -> Curve:
        policy, reached = alike[0], _reached(model, alike[0])
        label = wording.choices_text(
            model, policy.as_allowed(), filter(reached.__contains__, changing)
        )
        values = (_height(partial(context.value, policy, model.start)) for context in contexts)
        heights = [scale * value for scale, value in zip(scales, values, strict=True)]
        in_force = [any(one in policies for one in alike) for policies in found]
        return Curve(label or "the policy", heights, in_force)

    gaps = [
        scale * _least_gap(context, policies)
        for context, policies, scale in zip(contexts, found, scales, strict=True)
    ]
    scaled = f"(1 − {axis.name}) × " * is_scaled
    pictures = [curves_picture(axis, list(map(curve, drawn)), f"{scaled}value from the start")]
    caption = f"A policy's value is drawn heavy where it is an {noun}."
    if len(behaviours) > len(drawn):
        caption += f" Only the first {len(drawn)} of {len(behaviours)} behaviours are drawn."
    if not all(map(isnan, gaps)):
        pictures.append(curves_picture(axis, [Curve("gap", gaps)], f"{scaled}least action gap"))
        caption += (
            f" The gap is the least that another action loses against an {noun}, at any state."
        )
    yield Figure(
        pictures, caption + " Dashed upright lines are the breakpoints." * bool(axis.landmarks)
    )


def _axis(sweep: Sweep) -> Axis:
    def label(point: Breakpoint) -> str:
        if point.lower is point.upper:
            return brief(point.lower, 16)
        return f"≈ {as_float((point.lower + point.upper) / 2):.3g}"

    landmarks = [(point.lower, label(point)) for point in sweep.breakpoints]
    axis = axis_over(sweep.range.parameter, sweep.range.interval, landmarks)
    # A lone point with ties of its own would be a spike in each curve.
    lone = [p.interval.lower for p in sweep.pieces if p.interval.lower == p.interval.upper]
    return replace(axis, points=[point for point in axis.points if point not in lone])


def _reached(model: Model, policy: Policy) -> dict[int, int]:
    return distances(chain_of(model, policy).neighbours, support(model.start))


def _behaviours(sweep: Sweep) -> list[list[Policy]]:
    """A policy from each product, with those together that do the same from the start."""
    model = sweep.instance.model
    alike: dict[object, list[Policy]] = {}
    for piece in sweep.pieces:
        if isinstance(piece.result, PolicySet) and piece.interval.lower < piece.interval.upper:
            for policy in map(Policy.first_of, piece.result.products):
                key = frozenset((state, policy.choices[state]) for state in _reached(model, policy))
                alike.setdefault(key, []).append(policy)
    return list(alike.values())


def _policies_at(sweep: Sweep, point: fmpq) -> PolicySet:
    result = next(piece.result for piece in sweep.pieces if holds(piece.interval, point))
    return result if isinstance(result, PolicySet) else PolicySet()


def _height(compute: Callable[[], Real]) -> float:
    value = unless_undecided(compute)
    return nan if isinstance(value, Undecided) else as_float(value)


def _least_gap(context: Context, policies: PolicySet) -> float:
    """Among the actions that the first product leaves out."""
    if not policies.products:
        return nan
    allowed = policies.products[0]
    policy, gaps = Policy.first_of(allowed), []
    for state, offered in enumerate(context.model.all_actions):
        if len(allowed[state]) < len(offered):
            q = [_height(partial(context.q, policy, state, action)) for action in offered]
            gaps += [q[allowed[state][0]] - q[a] for a in offered if a not in allowed[state]]
    return min((gap for gap in gaps if not isnan(gap)), default=nan)
