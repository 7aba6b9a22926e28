"""The value of a stream of expected rewards r(0), r(1), ...: the sum of phi(t) r(t)."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from . import polynomials as p
from .model import (
    Model,
    Move,
    Policy,
    Row,
    expected,
    leading_to,
    leading_to_cycles,
    mass,
    mixed,
    require_bound,
)
from .outcomes import Uncertified, require, spend
from .polynomials import ONE, ZERO, Poly
from .reals import (
    Atom,
    Infinity,
    Real,
    Sum,
    add,
    compare,
    count_roots,
    divide,
    log,
    multiply,
    power,
    sign,
    text,
    total,
    value_at,
)


@dataclass(frozen=True)
class Discount:
    """Discounts with one name are the same.

    `falls` is whether phi is shown never to rise, nor to be negative, from delay 1 on.
    `delta` is set if phi is 1, beta*delta, beta*delta^2, ...; `k` if it is 1/(1 + kt), with k > 0;
    and `length` if it is 0 from that delay on.
    """

    name: str
    weight: Callable[[int], Real] = field(compare=False)
    falls: bool = True
    beta: Real = ONE
    delta: Real | None = None
    k: Real | None = None
    length: int | None = None

    @property
    def is_exponential(self) -> bool:
        return self.delta is not None and self.beta == 1 and compare(self.delta, ONE) < 0


def geometric(beta: Real, delta: Real) -> Discount:
    inside = all(sign(x) >= 0 and compare(x, ONE) <= 0 for x in (beta, delta))
    require(inside, "a discount factor must lie between 0 and 1")
    beta, delta = (beta, delta) if sign(beta) else (ONE, ZERO)
    return Discount(
        f"quasi_hyperbolic({text(beta)}, {text(delta)})",
        lambda t: multiply(beta, power(delta, Fraction(t))) if t else ONE,
        beta=beta,
        delta=delta,
    )


def exponential(gamma: Real) -> Discount:
    require(compare(gamma, ONE) < 0, "exponential(gamma) needs gamma < 1")
    return geometric(ONE, gamma)


def hyperbolic(k: Real) -> Discount:
    require(sign(k) >= 0 and not isinstance(k, Infinity), "hyperbolic(k) needs a finite k >= 0")
    if not sign(k):
        return geometric(ONE, ONE)
    return Discount(
        f"hyperbolic({text(k)})", lambda t: divide(ONE, value_at((ONE, t * ONE), k)), k=k
    )


class Chain:
    """The Markov chain of a policy, with rewards r and transitions P."""

    def __init__(self, model: Model, policy: Policy) -> None:
        self.model, self.policy = model, policy
        self.rewards: Row = {}
        self.rows: dict[str, Row] = {}
        for state, shares in policy.items():
            moves = [(share, model.moves[state][action]) for action, share in shares.items()]
            self.rewards[state] = p.dot((share, move.reward) for share, move in moves)
            self.rows[state] = mixed((share, move.to) for share, move in moves)
        self.paying = leading_to(self.rows, [s for s, reward in self.rewards.items() if reward])
        self.unending = leading_to_cycles({state: self.rows[state] for state in self.paying})
        exits = [s for s, row in self.rows.items() if s not in self.paying or mass(row) < 1]
        # From a state that is not lasting, the chain leaves the paying states with probability 1.
        self.lasting = leading_to(self.rows, self.paying - leading_to(self.rows, exits))
        self.dying = [state for state in self.rows if state not in self.lasting]
        self._solutions: dict[Fraction, Row] = {}
        self._ahead: list[tuple[Row, Row]] = []

    def advance(self, weights: Row) -> Row:
        return mixed((share, self.rows[state]) for state, share in weights.items())

    def solution(self, gamma: Fraction) -> Row:
        """V = r + gamma P V, by substitution. For gamma < 1 there is no other solution.

        For gamma = 1 there is no other among the dying states that is 0 where nothing is paid.
        """
        if gamma not in self._solutions:
            answer = self.model.ask("values", policy=self.policy, gamma=gamma)
            values = self.model.vector(answer, self.rows if gamma < 1 else self.dying)
            for s, value in values.items():
                onward = self.rewards[s] + gamma * expected(self.rows[s], values)
                holds = value == onward and (s in self.paying or not value)
                require(holds, f"the value at state {s} does not satisfy its equation")
            self._solutions[gamma] = values
        return self._solutions[gamma]

    def ahead(self, steps: int) -> tuple[Row, Row]:
        """P^steps r and P^steps B on the dying states, where B >= 0 bounds the sum of |r(t)|."""
        if not self._ahead:
            bound = self.model.vector(self.model.ask("tail", policy=self.policy), self.dying)
            require(all(x >= 0 for x in bound.values()), "a bound on a tail is negative")
            require_bound(bound, ((s, Move(abs(self.rewards[s]), self.rows[s])) for s in bound))
            self._ahead.append((self.rewards, bound))
        while len(self._ahead) <= steps:
            r, b = ({s: expected(self.rows[s], x) for s in self.dying} for x in self._ahead[-1])
            self._ahead.append((r, b))
        return self._ahead[steps]

    @cached_property
    def series(self) -> tuple[dict[str, Poly], Poly]:
        """The sum of r(t) z^t is N/D, the only solution of G = r + zPG. D > 0 on [0, 1)."""
        answer = self.model.ask("series", policy=self.policy)
        tops = {s: p.poly(map(p.rational, top)) for s, top in answer["numerators"].items()}
        bottom = p.poly(map(p.rational, answer["denominator"]))
        is_positive = p.at(bottom, ZERO) > 0 and not count_roots(bottom, ZERO, ONE)
        require(is_positive and set(tops) == set(self.rows), "a generating function is malformed")
        for s, row in self.rows.items():
            holds = tops[s] == numerator([self.rewards[s]], row, tops, bottom)
            require(holds, f"the generating function at state {s} does not satisfy its equation")
        return tops, bottom


def numerator(
    prefix: Iterable[Fraction], weights: Row, tops: dict[str, Poly], bottom: Poly
) -> Poly:
    result: Poly = ()
    for state, share in weights.items():
        result = p.plus(result, tops[state], share)
    for reward in reversed(list(prefix)):
        result = p.plus((ZERO, *result), bottom, reward)
    return result


def chain_of(model: Model, policy: Policy) -> Chain:
    return model.remember(policy.name, lambda: Chain(model, policy))


class Plan(NamedTuple):
    first: Policy
    decisions: int
    rest: Policy | Plan


@dataclass(frozen=True)
class Stream:
    """The rewards in `prefix`, and then those of the chain from the states in `weights`."""

    prefix: list[Fraction]
    chain: Chain
    weights: Row

    def rewards(self) -> Iterator[Fraction]:
        yield from self.prefix
        weights = self.weights
        while weights := {s: x for s, x in weights.items() if s in self.chain.paying}:
            yield expected(weights, self.chain.rewards)
            weights = self.chain.advance(weights)

    def series(self) -> tuple[Poly, Poly]:
        return numerator(self.prefix, self.weights, *self.chain.series), self.chain.series[1]


def stream_of(model: Model, plan: Policy | Plan, weights: Row, *prefix: Fraction) -> Stream:
    rewards = list(prefix)
    while isinstance(plan, Plan):
        spend(plan.decisions)
        chain = chain_of(model, plan.first)
        for _ in range(plan.decisions):
            rewards.append(expected(weights, chain.rewards))
            weights = chain.advance(weights)
        plan = plan.rest
    return Stream(rewards, chain_of(model, plan), weights)


def weighed(rewards: Iterable[Fraction], discount: Discount) -> Real:
    return total(multiply(discount.weight(t), r) if r else r for t, r in enumerate(rewards))


def worth(stream: Stream, discount: Discount) -> Real:
    chain, weights, delay = stream.chain, stream.weights, len(stream.prefix)
    delta, is_lasting = discount.delta, not chain.lasting.isdisjoint(weights)
    if discount.length is not None:
        return weighed(islice(stream.rewards(), discount.length), discount)
    if not isinstance(delta, Fraction) and chain.unending.isdisjoint(weights):
        return weighed(stream.rewards(), discount)
    if delta is not None and compare(delta, ONE) == 0:
        delta = ONE
    if is_lasting and (delta == 1 or discount.k is not None):
        top, bottom = stream.series()
        # A chain's rewards are their average, a periodic part of average 0, and a part that decays.
        if gain := laurent(top, bottom, -1)[0]:
            return Infinity(p.signum(gain), diverges=True)
        if (exact := integral(chain.model, top, bottom, discount)) is not None:
            return exact
    if delta is not None and not (is_lasting and delta == 1):
        if not delay:
            later = Stream([expected(weights, chain.rewards)], chain, chain.advance(weights))
            return worth(later, discount)
        if isinstance(delta, Fraction):
            value: Real = expected(weights, chain.solution(delta))
        else:
            value = divide(*(value_at(f, delta) for f in Stream([], chain, weights).series()))
        return add(weighed(stream.prefix, discount), multiply(discount.weight(delay), value))
    if is_lasting or not discount.falls:
        raise Uncertified("the rewards never end, and no bound on their tail is shown")
    parts = (
        Sum(ZERO, {Tail(chain, state, delay, discount): share})
        if state in chain.unending
        else worth(Stream([ZERO] * delay, chain, {state: share}), discount)
        for state, share in weights.items()
    )
    return add(weighed(stream.prefix, discount), total(parts))


@dataclass(frozen=True)
class Tail(Atom):
    """The worth of a dying state that is reached after a delay, under a discount that falls."""

    chain: Chain
    state: str
    delay: int
    discount: Discount

    def enclose(self, terms: int) -> tuple[Fraction, Fraction]:
        """A partial sum, give or take the next weight times a bound on all later rewards."""
        *early, last = map(self._weight, range(terms + 1))
        partial = p.dot((w, self.chain.ahead(t)[0][self.state]) for t, w in enumerate(early))
        error = last * self.chain.ahead(terms)[1][self.state]
        return partial - error, partial + error

    def _weight(self, steps: int) -> Fraction:
        if not isinstance(weight := self.discount.weight(self.delay + steps), Fraction):
            raise Uncertified("where the rewards never end, the discount must be rational")
        return weight

    def simplified(self, whole: Sum) -> Real:
        """Worth is linear, so all the tails under one discount are the worth of one stream."""
        top: Poly = ()
        bottom: Poly = (ONE,)
        rest: Real = whole.constant
        for atom, share in whole.terms.items():
            if isinstance(atom, Tail) and atom.discount == self.discount:
                f, g = Stream([ZERO] * atom.delay, atom.chain, {atom.state: share}).series()
                if g != bottom:
                    top, f, bottom = p.times(top, g), p.times(f, bottom), p.times(bottom, g)
                top = p.plus(top, f)
            else:
                rest = add(rest, Sum(ZERO, {atom: share}))
        exact = integral(self.chain.model, top, bottom, self.discount)
        return whole if exact is None else add(rest, exact)


def integral(model: Model, top: Poly, bottom: Poly, discount: Discount) -> Real | None:
    """The exact worth of a stream of average 0, if its generating function G gives one.

    With k = a/b, the sum of r(t)/(1 + kt) is the integral of b u^(b-1) G(u^a) over [0, 1]. The
    evidence is an antiderivative, f/g + the sum of c log h, which is differentiated here.
    """
    rewards, remainder = p.divided(top, bottom)
    if not remainder:
        return weighed(rewards, discount)
    if not isinstance(k := discount.k, Fraction):
        return None
    if (answer := model.find("integral", numerator=top, denominator=bottom, k=k)) is None:
        return None
    spend(k.numerator + k.denominator)
    stretch, monomial = ((ZERO,) * n + (ONE,) for n in (k.numerator, k.denominator))
    f, g = (p.poly(map(p.rational, answer[part])) for part in ("numerator", "denominator"))
    logs = [(p.rational(x["factor"]), p.poly(map(p.rational, x["of"]))) for x in answer["logs"]]
    for h in (g, *(h for _, h in logs)):
        is_regular = p.at(h, ZERO) and p.at(h, ONE) and not count_roots(h, ZERO, ONE)
        require(is_regular, "an antiderivative has a singularity between 0 and 1")
    above, below = p.slope(f, g), p.times(g, g)
    for factor, h in logs:
        above = p.plus(p.times(above, h), p.times(below, p.derivative(h)), factor)
        below = p.times(below, h)
    integrand = p.times(p.derivative(monomial), p.composed(top, stretch))
    holds = p.times(above, p.composed(bottom, stretch)) == p.times(integrand, below)
    require(holds, "an antiderivative does not have the right derivative")
    ends = [multiply(factor, log(p.at(h, ONE) / h[0])) for factor, h in logs]
    return total([p.at(f, ONE) / p.at(g, ONE) - p.at(f, ZERO) / g[0], *ends])


def laurent(top: Poly, bottom: Poly, last: int) -> list[Fraction]:
    """The coefficients of (1 - z)^n, from n = -1 to `last`. The pole at 1 is at worst simple."""
    top, bottom = (ZERO, *p.composed(top, (ONE, -ONE))), p.composed(bottom, (ONE, -ONE))
    while not bottom[0]:
        top, bottom = top[1:], bottom[1:]
    coefficients = []
    for _ in range(last + 2):
        coefficients.append(p.at(top[:1], ZERO) / bottom[0])
        top = p.plus(top, bottom, -coefficients[-1])[1:]
    return coefficients


class Context(NamedTuple):
    """A model, and the discount in force, which is read only if it is needed."""

    model: Model
    discount: Callable[[], Discount]

    def value(self, plan: Policy | Plan, start: Row) -> Real:
        return worth(stream_of(self.model, plan, start), self.discount())

    def q(self, plan: Policy | Plan, state: str, action: str) -> Real:
        reward, to = self.model.moves[state][action]
        return worth(stream_of(self.model, plan, to, reward), self.discount())
