"""Which parameter of the discount a sweep varies, and over what."""

import ast
from dataclasses import dataclass, replace

from exactspe.claims.discounts import NAMED_DISCOUNTS, is_unknown_phi
from exactspe.claims.evaluator import Evaluator
from exactspe.claims.world import World
from exactspe.errors import InputError
from exactspe.language.syntax import Expression, parse
from exactspe.numbers.cells import Interval
from exactspe.numbers.real import INF, ONE, ZERO, Infinity, Real

_ALIASES = {"γ": "gamma", "g": "gamma", "β": "beta", "δ": "delta"}
_POSITIVE = Interval(ZERO, INF)
_DOMAINS = {
    "gamma": Interval(ZERO, ONE, lower_closed=True),
    "k": _POSITIVE,
    "beta": Interval(ZERO, ONE, lower_closed=True, upper_closed=True),
    "delta": Interval(ZERO, ONE, lower_closed=True),
}
_FRESH = {"gamma": "exponential(gamma)", "k": "hyperbolic(k)"}


@dataclass(frozen=True)
class SweepRange:
    """`discount` has the name `parameter` in it."""

    parameter: str
    discount: Expression
    interval: Interval

    @property
    def is_exponential(self) -> bool:
        return self.discount.text.startswith("exponential")


def sweep_range(world: World, over: str | None, lower: str | None, upper: str | None) -> SweepRange:
    """By default, the discount's one named parameter, or else its first, or else gamma."""
    chosen = _parameter(world, over)
    interval = chosen.interval
    if lower is not None:
        interval = replace(interval, lower=_end(world, lower), lower_closed=True)
    if upper is not None:
        end = _end(world, upper)
        is_outside = isinstance(end, Infinity) or (chosen.is_exponential and end == 1)
        interval = replace(interval, upper=end, upper_closed=not is_outside)
    if interval.is_empty() or isinstance(interval.lower, Infinity):
        raise InputError(f"the range of {chosen.parameter} is empty, or has no lower end")
    return replace(chosen, interval=interval)


def _end(world: World, text: str) -> Real:
    tree = parse(text).tree
    world.vocabulary.check(tree, frozenset(), world.model.names)
    return Evaluator(world).number(tree)


def _parameter(world: World, over: str | None) -> SweepRange:
    source = world.discount_source
    node = None if source is None or is_unknown_phi(source.tree) else source.tree
    slots: dict[str, str] = {}
    if isinstance(node, ast.Call) and (kind := ast.unparse(node.func)) in NAMED_DISCOUNTS:
        slots = dict(
            zip(
                NAMED_DISCOUNTS[kind][1].split(", "),
                (ast.unparse(part).replace(" / ", "/") for part in node.args),
                strict=True,
            )
        )
    if source is not None and node is not None:
        free = world.vocabulary.free_in_discount(node, frozenset())
        named = free or sorted(source.names & set(world.case.parameters))
        if over is None and len(named) == 1:
            over = named[0]
        if over in {*free, *source.names & set(world.case.parameters)}:
            assert over is not None
            domain = next(
                (_DOMAINS[slot] for slot, text in slots.items() if text == over), _POSITIVE
            )
            return SweepRange(over, source, domain)
        if over is None and not slots and "t" in source.names:
            raise InputError(f"say which parameter of {source.text} to vary, with --over")
    slot = next(iter(slots), "gamma") if over is None else _ALIASES.get(over, over)
    name = slot
    while name in world.case.parameters or (name in slots.values() and slots.get(slot) != name):
        name += "_"
    if slot in slots:
        arguments = ", ".join(name if key == slot else text for key, text in slots.items())
        return SweepRange(name, parse(f"{kind}({arguments})"), _DOMAINS[slot])
    if slot not in _FRESH:
        raise InputError(
            f"the discount has no parameter {over}: --over takes gamma, k, a name in the "
            "discount, or beta or delta of quasi_hyperbolic(beta, delta)"
        )
    return SweepRange(name, parse(_FRESH[slot].replace(f"({slot})", f"({name})")), _DOMAINS[slot])
