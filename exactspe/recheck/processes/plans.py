"""Plans, which may depend on the delay as well as on the state, by backward induction."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache

from ..arithmetic import polynomials as p
from ..arithmetic.enclosures import Enclosure, enclose
from ..arithmetic.functions import Enclosed, power
from ..arithmetic.polynomials import ONE, ZERO, Number, sign
from ..arithmetic.reals import INF, Infinity, compare, greatest, level_of
from ..arithmetic.roots import roots
from ..outcomes import Uncertified, spend
from .chains import chain_of
from .discounts import Discount
from .graphs import leading_to_cycles
from .model import Allowed, Model, Move, expected
from .optima import bellman, best_ending, best_value, stopping
from .values import value

Table = Callable[[str, int], Number]
"""What being in a state after a delay is worth now."""


def move_value(discount: Discount, move: Move, delay: int, table: Table) -> Number:
    later = p.dot((chance, table(state, delay + 1)) for state, chance in move.to.items())
    return discount.weight(delay) * move.reward + later if move.reward else later


def induction(model: Model, phi: Discount, allowed: Allowed, end: float, final: Table) -> Table:
    """The best plan of allowed actions, if `final` gives the values from the delay `end` on."""

    @cache
    def table(state: str, delay: int) -> Number:
        spend(2 + 3 * len(allowed[state]))
        if delay >= end or not allowed[state]:
            return final(state, delay) if allowed[state] else ZERO
        moves = model.moves[state]
        return greatest([move_value(phi, moves[a], delay, table) for a in allowed[state]])

    return table


def ceiling(model: Model, discount: Discount) -> Table:
    """A bound on every plan's value, after the discount's head.

    Weights that fall are an average of ways to stop, so the best way to stop bounds them.
    """

    def bound(state: str, delay: int) -> Number:
        if not discount.falls:
            return INF
        if not sign(weight := discount.weight(delay)):
            return ZERO
        if discount.terms and all(delta != 1 for _, delta, _ in discount.terms):
            terms = [(c * power(x, Fraction(delay)), x) for c, x, _ in discount.terms]
            return p.dot((c, best_value(model, delta, state)) for c, delta in terms)
        return weight * best_ending(stopping(model, "stopping", model.moves))[state]

    return bound


class BestPlans:
    """`table` is exact. From the delay `settled` on, the best actions change no more."""

    def __init__(self, model: Model, discount: Discount) -> None:
        self.model, self.discount = model, discount
        self.settled: Number = INF
        head, rate, final = len(discount.head), discount.rate, None
        if not (discount.terms or discount.formula):
            self.settled, final = head, lambda s, t: ZERO
        elif not leading_to_cycles(model.neighbours(model.everything)):
            self.settled = len(model.moves)
            self.table = induction(
                model, discount, model.everything, float("inf"), lambda s, t: ZERO
            )
            return
        elif rate is not None and not discount.is_overtaking:
            self.settled, final = head, lambda s, t: discount.weight(t) * _best(model, rate, s)
        elif discount.falls and all(x == 1 for _, x, _ in discount.terms) and self._is_plain():
            best = bellman(model, model.almost_one.value)
            self.settled = max(head, model.remember("settled", lambda: _settling_delay(model)))
            final = lambda s, t: value(model, discount, best, {s: ONE}, t)  # noqa: E731
        if final:
            self.table = induction(model, discount, model.everything, self.settled, final)
        else:
            self.table = cache(self._enclosed)

    def _is_plain(self) -> bool:
        return not self.discount.formula and self.model.level == level_of()

    def _bounds(self, state: str, delay: int, steps: int) -> list[Number]:
        model, discount = self.model, self.discount
        end = delay + len(discount.head) + 2 * len(model.moves) + steps
        above, below = ceiling(model, discount), ceiling(model.negated, discount)
        finals: list[Table] = [lambda s, t: -below(s, t), above]
        return [induction(model, discount, model.everything, end, x)(state, delay) for x in finals]

    def _enclosed(self, state: str, delay: int) -> Number:
        low, high = self._bounds(state, delay, 2)
        if Infinity in (type(low), type(high)):
            raise Uncertified("under this discount, best plans need rewards that die out")

        def bounds(bits: int) -> Enclosure:
            return Enclosure.hull(*(enclose(x, bits) for x in self._bounds(state, delay, bits)))

        level = max(self.model.level, self.discount.level)
        return Enclosed(level, bounds).value if compare(low, high) else low


def _best(model: Model, rate: Number, state: str) -> Number:
    if (found := best_value(model, rate, state)) is None:
        raise Uncertified("the undiscounted sum of a plan's rewards may oscillate")
    return found


def _settling_delay(model: Model) -> int:
    """A delay from which, under any hyperbolic discount, just Blackwell-optimal actions are best.

    At delay d, an action whose advantage is A(z) gains a multiple of the integral of z^(e-1) A(z)
    over [0, 1], for some e >= d. If A <= M up to x, A <= 0 after it, and A <= -c on [y, w], that is
    at most (M x^e - c (w^e - y^e))/e. Once this is negative, it stays so as e grows.
    """
    z, delay = model.almost_one, 1
    values = chain_of(model, bellman(model, z.value)).values(z.value)
    moves = [(s, move) for s, offered in model.moves.items() for move in offered.values()]
    largest = max(abs(move.reward) for _, move in moves)
    for state, (reward, to, _) in moves:
        advantage = reward + z.value * expected(to, values) - values.get(state, ZERO)
        top, bottom = z.parts(advantage)
        if not (crossings := roots(top, ZERO, ONE)):
            continue
        bits = next(bits for bits in range(16, 10**6, 16) if enclose(crossings[-1], bits).high < 1)
        x = Fraction(enclose(crossings[-1], bits).high)
        y, w = (x + (1 - x) * Fraction(n, 16) for n in (12, 15))
        c = -p.at(top, y) / p.at(bottom, y) / 2
        while roots(p.plus(top, bottom, c), y, w):
            c /= 4
        while 2 * largest / (1 - x) * p.paid(x**delay) >= c * (w**delay - y**delay):
            delay += 1 + delay // 8
    return delay
