"""The short calculation of one value: the rewards times their weights, or G and its value."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from flint import fmpq, fmpq_poly

from exactspe.checkers.context import Context
from exactspe.claims.evaluation.values import as_number
from exactspe.claims.instance import Instance
from exactspe.language.terms import DelayFormula
from exactspe.model.discount import Discount
from exactspe.model.mdp import Distribution, certainly
from exactspe.numbers.real import ZERO, Infinity, Real, is_zero
from exactspe.reports import maths
from exactspe.reports.document import Block, Code, Equation, Math, Paragraph, Table, Text, joined
from exactspe.reports.maths import factor, fraction, indexed, number, row, signed_sum, valued
from exactspe.reports.refutations.sides import Side
from exactspe.solvers.evaluation.generating import generating_function
from exactspe.solvers.evaluation.laurent import laurent_coefficients
from exactspe.solvers.evaluation.stream import Stream
from exactspe.solvers.evaluation.value import stream_value

_MOST_TERMS, _FIRST_TERMS, _LONGEST_PATH = 12, 5, 16
_MOST_EQUATIONS, _MOST_VALUES = 5, 24
_STATES_FOR_G, _STEPS_FOR_G = 30, 2_000


def weights(discount: Discount, instance: Instance | None = None) -> Math:
    """The formula for φ, or its first values. `instance` is where a formula's text is found."""
    if discount.k is not None:
        return row("φ ( t ) =", fraction("1", row("1 +", signed_sum([(discount.k, row("t"))]))))
    if discount.delta is not None:
        decay = maths.power(maths.bracketed(number(discount.delta)), "t")
        if discount.is_consistent:
            return row("φ ( t ) =", decay if discount.is_summable else "1")
        return row(
            "φ ( 0 ) = 1 , φ ( t ) =", factor(discount.beta), decay if discount.is_summable else ""
        )
    written = instance.written_discount if instance else None
    if instance is not None and written is not None and isinstance(written.term, DelayFormula):

        def named(name: str) -> Math:
            return row("t") if name == "t" else factor(as_number(instance.parameter(name), name))

        with suppress(maths.NotTypeset):
            return row("φ ( t ) =", maths.expression(written.term.formula, named))
    count = _FIRST_TERMS if discount.length is None else discount.length + 1
    first = (row(number(discount.weight(t)), ",") for t in range(min(count, _MOST_TERMS)))
    return row("φ =", *first, "…")


def worked_value(side: Side, value: Real) -> Iterator[Block]:
    stream, discount = side.stream, side.context.discount
    if (paid := _all_paid(stream, discount)) is None:
        yield from _unending(side, stream, value)
        return
    names = side.path(_LONGEST_PATH)
    lead: list[Text] = ["For ", side.text, ", "]
    if len(names) > 1:
        lead += ["the path is ", joined([Code(name) for name in names], " → "), ", and "]
    if not paid:
        yield Paragraph([lead, "no reward counts, so the value is 0."])
        return
    rewards = joined([row(indexed("r", str(t)), "=", number(reward)) for t, reward in paid])
    only = "the only reward that counts is " if len(paid) == 1 else "the rewards that count are "
    yield Paragraph(
        [lead, only if names else only.replace("reward", "expected reward"), rewards, ":"]
    )
    terms = [row(factor(reward), "·", factor(discount.weight(t))) for t, reward in paid]
    products = row(terms[0], *(row("+", term) for term in terms[1:]))
    yield Equation([row(_weighed(paid), "=", products, "="), valued(value)])


def _weighed(paid: list[tuple[int, Real]]) -> Math:
    return signed_sum((reward, row(f"φ ( {t} )")) for t, reward in paid)


def _all_paid(stream: Stream, discount: Discount) -> list[tuple[int, Real]] | None:
    """The delays and rewards that count, if they are few."""
    if not (stream.ends or discount.length is not None):
        return None
    rewards = islice(stream.rewards(), discount.length)
    paid = list(islice(((t, r) for t, r in enumerate(rewards) if not is_zero(r)), _MOST_TERMS + 1))
    return paid if len(paid) <= _MOST_TERMS else None


def _unending(side: Side, stream: Stream, value: Real) -> Iterator[Block]:
    discount, function = side.context.discount, closed_g(stream)
    first = [row(number(reward), ",") for reward in stream.first(_FIRST_TERMS)]
    lead: list[Text] = [
        "For ",
        side.text,
        ", the expected rewards are ",
        joined(first, " "),
        " …",
    ]
    formula = _value_from_g(discount, stream) if function is not None else None
    if function is None or formula is None:
        yield from _without_g(side, stream, lead, value)
        return
    closed = quotient(*function, "z")
    equations = list(_equations(side.context, stream, closed))
    series = row(
        "G ( z ) =", maths.between("∑", "t = 0", "∞"), indexed("r", "t"), maths.power("z", "t")
    )
    found = " follows from one equation for each state:" if equations else " is:"
    yield Paragraph([lead, " Their generating function ", series, found])
    yield from equations or [Equation(row("G ( z ) =", closed))]
    yield Paragraph("Weighing each reward by φ then gives:")
    if isinstance(value, Infinity):
        yield Equation(
            [valued(value), ", since G has a pole at 1 and the weights have no finite sum."]
        )
    else:
        yield Equation([row(formula, "="), valued(value)])


def _value_from_g(discount: Discount, stream: Stream) -> Math | None:
    if discount.k is not None:
        is_one = isinstance(discount.k, fmpq) and discount.k == 1
        point = row("x") if is_one else maths.power("x", number(discount.k))
        return row(maths.between("∫", "0", "1"), "G (", point, ")", maths.SPACE, "d x")
    if discount.delta is None:
        return None
    at_delta = row("G", maths.bracketed(number(discount.delta)))
    if discount.is_consistent:
        return at_delta
    now = factor(stream.first(1)[0])
    return row(now, "+", factor(discount.beta), maths.bracketed(row(at_delta, "−", now)))


def _equations(context: Context, stream: Stream, closed: Math) -> Iterator[Block]:
    """The linear system behind G, with one unknown for each state that can still pay."""
    chain, names = stream.chain, context.model.states
    states = chain.paying_from(stream.weights)
    if len(states) > _MOST_EQUATIONS or len(stream.prefix) > _FIRST_TERMS:
        return

    def unknown(state: int) -> Math:
        return indexed("G", str(states.index(state) + 1))

    def right_side(now: tuple[Real, ...], later: Distribution) -> Text:
        terms: list[Text] = [maths.polynomial(now, "z")] if any(now) else []
        for state, chance in later:
            if state in states:
                weight = maths.polynomial([*[ZERO] * len(now), chance], "z")
                terms.append([[weight, maths.SPACE] if now or chance != 1 else "", unknown(state)])
        return joined(terms, row("+")) or row("0")

    for state in states:
        own = right_side((chain.rewards[state],), chain.rows[state])
        yield Equation([unknown(state), row("="), own, " for state ", Code(names[state])])
    yield Equation([row("G ( z ) ="), right_side(stream.prefix, stream.weights), row("=", closed)])


def _without_g(side: Side, stream: Stream, lead: Text, value: Real) -> Iterator[Block]:
    context, discount = side.context, side.context.discount
    first = [(t, r) for t, r in enumerate(stream.first(_FIRST_TERMS)) if not is_zero(r)]
    yield Paragraph([lead, " Their sum has no short form to redo by hand:"])
    start = (
        row(_weighed(first), "+ ⋯")
        if first
        else row(maths.between("∑", "t = 0", "∞"), "φ ( t )", indexed("r", "t"))
    )
    yield Equation([row(start, "="), valued(value)])
    states = stream.chain.paying_from(stream.weights)
    if discount.delta is not None and discount.is_consistent and len(states) <= _MOST_VALUES:
        rows = [
            [
                Code(context.model.states[s]),
                valued(stream_value(Stream((), stream.chain, certainly(s)), context.discount)),
            ]
            for s in states
        ]
        rule = row("V = r +", signed_sum([(discount.delta, row("P V"))]))
        yield Table(["State", "Value"], rows, ["The policy's values can be checked in ", rule, "."])


def closed_g(stream: Stream) -> tuple[fmpq_poly, fmpq_poly] | None:
    """G in lowest terms, if it is short enough to read."""
    chain = stream.chain
    states = chain.paying_from(stream.weights)
    is_certain = all(len(chain.rows[state]) <= 1 for state in states)
    if len(states) > (_STEPS_FOR_G if is_certain else _STATES_FOR_G):
        return None
    top, bottom = generating_function(stream)
    if not (isinstance(top, fmpq_poly) and isinstance(bottom, fmpq_poly)):
        return None
    return in_lowest_terms(top, bottom)


def in_lowest_terms(top: fmpq_poly, bottom: fmpq_poly) -> tuple[fmpq_poly, fmpq_poly] | None:
    """The quotient with whole coefficients, or None if it is too long to read."""
    common = top.gcd(bottom)
    top, bottom = top // common, bottom // common
    top, bottom = top / bottom[0], bottom / bottom[0]
    if bottom.degree() > 0:
        whole = top.denom().lcm(bottom.denom())
        top, bottom = top * whole, bottom * whole
    sizes = [len("...".join(str(c) for c in part.coeffs() if c)) for part in (top, bottom)]
    return (top, bottom) if max(sizes) <= 64 else None


def quotient(top: fmpq_poly, bottom: fmpq_poly, variable: str) -> Math:
    above, below = (maths.polynomial(part.coeffs(), variable) for part in (top, bottom))
    return above if bottom.degree() == 0 else fraction(above, below)


def worked_series(side: Side, last: int) -> Iterator[Block]:
    """The value as a function of γ, and its expansion at 1 up to the order `last`."""
    stream = side.stream
    terms: list[tuple[Real, Math | None]] = []
    for order in range(-1, min(last, _MOST_TERMS) + 1):
        values = laurent_coefficients(stream.chain, order)
        coefficient = sum((share * values[state] for state, share in stream.weights), fmpq(0))
        step = (
            maths.power("( 1 − γ )", maths.decimal(fmpq(order))) if order != 1 else row("( 1 − γ )")
        )
        terms.append((coefficient, step if order else None))
    function = closed_g(stream)
    closed = row(quotient(*function, "γ"), "=") if function else ""
    yield Paragraph(
        [
            "For ",
            side.text,
            ", expand the value at γ = 1. Its gain has order −1, and its bias order 0:",
        ]
    )
    yield Equation(row("V ( γ ) =", closed, signed_sum(terms), "+ ⋯"))
