"""Which parameter of the discount a sweep varies, and over what."""

from dataclasses import dataclass, replace

from exactspe.claims.evaluation.evaluator import Evaluator
from exactspe.claims.instance import Instance
from exactspe.errors import InputError
from exactspe.language import terms
from exactspe.language.discounts import DISCOUNTS
from exactspe.language.kinds import NUMBER
from exactspe.language.resolution import term_of
from exactspe.language.syntax import Expression, parse
from exactspe.language.writing import text_of
from exactspe.numbers.real import INF, ONE, ZERO, Infinity, Real
from exactspe.regions.line.cells import Interval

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


def sweep_range(
    instance: Instance, over: str | None, lower: str | None, upper: str | None
) -> SweepRange:
    """By default, the discount's one named parameter, or else its first, or else gamma."""
    chosen = _parameter(instance, over)
    interval = chosen.interval
    if lower is not None:
        interval = replace(interval, lower=_end(instance, lower), lower_closed=True)
    if upper is not None:
        end = _end(instance, upper)
        is_outside = isinstance(end, Infinity) or (chosen.is_exponential and end == 1)
        interval = replace(interval, upper=end, upper_closed=not is_outside)
    if interval.is_empty() or isinstance(interval.lower, Infinity):
        raise InputError(f"the range of {chosen.parameter} is empty, or has no lower end")
    return replace(chosen, interval=interval)


def _end(instance: Instance, text: str) -> Real:
    return Evaluator(instance).number(term_of(parse(text), instance.strict_names, NUMBER))


def _parameter(instance: Instance, over: str | None) -> SweepRange:
    source, written = instance.discount_source, instance.written_discount
    term = written and written.term
    slots: dict[str, str] = {}
    if isinstance(term, terms.NamedDiscount) and (kind := term.name) in DISCOUNTS:
        pairs = zip(DISCOUNTS[kind].places, term.arguments, strict=True)
        slots = {place.name: text_of(argument) for place, argument in pairs}
    if source is not None and term is not None:
        used = terms.parameters_in(term)
        named = [name for name in used if not instance.has_parameter(name)] or used
        if over is None and len(named) == 1:
            over = named[0]
        if over in used:
            assert over is not None
            domain = next(
                (_DOMAINS[slot] for slot, text in slots.items() if text == over), _POSITIVE
            )
            return SweepRange(over, source, domain)
        if over is None and isinstance(term, terms.DelayFormula):
            raise InputError(f"say which parameter of {source.text} to vary, with --over")
    slot = next(iter(slots), "gamma") if over is None else _ALIASES.get(over, over)
    name = slot
    while name in instance.case.parameters or (name in slots.values() and slots.get(slot) != name):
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
