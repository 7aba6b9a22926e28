"""The value of a policy: the sum of phi(t) r(t), where r(t) is its expected reward at delay t."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from . import model as m
from . import polynomials as p
from .model import Model, Move, Policy, Row, expected
from .outcomes import Uncertified, require, spend
from .polynomials import ONE, ZERO, Poly
from .reals import Infinity, Real, Sum, add, log, multiply, total


class Discount(NamedTuple):
    """phi(0) = 1, and then phi(t) = beta delta^t / (1 + kt). If k > 0, beta and delta are 1."""

    beta: Fraction = ONE
    delta: Fraction = ONE
    k: Fraction = ZERO

    def weight(self, delay: int) -> Fraction:
        p.spend_on(delay * self.delta.denominator.bit_length())
        return p.paid(self.beta * self.delta**delay / (1 + self.k * delay)) if delay else ONE

    @property
    def is_exponential(self) -> bool:
        return self.beta == 1 and self.delta < 1


class Chain:
    """The Markov chain of a policy, with rewards r and transitions P."""

    def __init__(self, model: Model, policy: Policy) -> None:
        self.model, self.policy = model, policy
        moves = {s: [(x, model.moves[s][a]) for a, x in row.items()] for s, row in policy.items()}
        self.rewards = {s: p.dot((x, move.reward) for x, move in on) for s, on in moves.items()}
        self.rows = {s: m.mixed((x, move.to) for x, move in on) for s, on in moves.items()}
        self.paying = m.leading_to(self.rows, [s for s, reward in self.rewards.items() if reward])
        self.unending = m.leading_to_cycles({state: self.rows[state] for state in self.paying})
        exits = [s for s, row in self.rows.items() if s not in self.paying or m.mass(row) < 1]
        # From a state that is not lasting, the chain leaves the paying states with probability 1.
        self.lasting = m.leading_to(self.rows, self.paying - m.leading_to(self.rows, exits))
        self.dying = [state for state in self.rows if state not in self.lasting]
        self._ahead: list[tuple[Row, Row]] = []

    def advance(self, weights: Row) -> Row:
        return m.mixed((share, self.rows[s]) for s, share in weights.items() if s in self.paying)

    def solution(self, gamma: Fraction) -> Row:
        """V = r + gamma P V, by substitution. For gamma < 1 there is no other solution.

        For gamma = 1 there is no other on the dying states that is 0 where nothing more is paid.
        """
        answer = self.model.ask("values", policy=self.policy, gamma=gamma)
        values = self.model.vector(answer, self.rows if gamma < 1 else self.dying)
        for s, value in values.items():
            onward = self.rewards[s] + gamma * expected(self.rows[s], values)
            holds = value == onward and (s in self.paying or not value)
            require(holds, f"the value at state {s} does not satisfy its equation")
        return values

    def ahead(self, steps: int) -> tuple[Row, Row]:
        """P^steps r and P^steps B on the dying states, where B >= 0 bounds the sum of |r(t)|."""
        if not self._ahead:
            bound = self.model.vector(self.model.ask("tail", policy=self.policy), self.dying)
            m.require_bound(bound, ((s, Move(abs(self.rewards[s]), self.rows[s])) for s in bound))
            self._ahead.append((self.rewards, bound))
        while len(self._ahead) <= steps:
            r, b = ({s: expected(self.rows[s], x) for s in self.dying} for x in self._ahead[-1])
            self._ahead.append((r, b))
        return self._ahead[steps]

    @cached_property
    def series(self) -> tuple[dict[str, Poly], Poly]:
        """The sum of r(t) z^t is N/D, the only solution of G = r + zPG. D > 0 on [0, 1)."""
        answer = self.model.ask("series", policy=self.policy)
        tops = {state: p.read(top) for state, top in answer["numerators"].items()}
        bottom = p.read(answer["denominator"])
        is_positive = p.at(bottom, ZERO) > 0 and not p.count_roots(bottom, ZERO, ONE)
        require(is_positive and set(tops) == set(self.rows), "a generating function is malformed")
        for s, row in self.rows.items():
            holds = tops[s] == numerator(Move(self.rewards[s], row), tops, bottom)
            require(holds, f"the generating function at state {s} does not satisfy its equation")
        return tops, bottom


def numerator(move: Move, tops: dict[str, Poly], bottom: Poly) -> Poly:
    """That of the generating function of making the move, and then following the chain."""
    result = p.plus((), bottom, move.reward)
    for state, share in move.to.items():
        result = p.plus(result, (ZERO, *tops[state]), share)
    return result


def chain_of(model: Model, policy: Policy) -> Chain:
    return model.remember(policy, lambda: Chain(model, policy))


def value(model: Model, discount: Discount, policy: Policy, start: Row) -> Real:
    chain = chain_of(model, policy)
    return q(model, discount, policy, Move(expected(start, chain.rewards), chain.advance(start)))


def q(model: Model, discount: Discount, policy: Policy, move: Move) -> Real:
    """The worth of making the move, and following the policy after it."""
    chain, (reward, weights) = chain_of(model, policy), move
    if discount.delta == 1 and not chain.lasting.isdisjoint(weights):
        # Rewards are their long-run average, a periodic part of average 0, and a part that decays.
        # The average is not 0 just if G has a pole at 1, and the weights then make the sum diverge.
        top, bottom = numerator(move, *chain.series), chain.series[1]
        if top and p.near_one(top)[0] < p.near_one(bottom)[0]:
            return Infinity(p.near_one(top)[1], diverges=True)
        raise Uncertified("the rewards do not die out, and their average is 0")
    if not discount.k:
        values = model.remember((policy, discount.delta), lambda: chain.solution(discount.delta))
        return reward + discount.weight(1) * expected(weights, values)
    tails = {Tail(chain, s, discount): x for s, x in weights.items() if s in chain.unending}
    weights, delay = {s: x for s, x in weights.items() if s not in chain.unending}, 1
    while weights:
        reward += discount.weight(delay) * expected(weights, chain.rewards)
        weights, delay = chain.advance(weights), delay + 1
    return Sum(reward, dict(tails.items())) if tails else reward


@dataclass(frozen=True)
class Tail:
    """The hyperbolic worth of being in a dying state at delay 1."""

    chain: Chain
    state: str
    discount: Discount

    def enclose(self, terms: int) -> tuple[Fraction, Fraction]:
        """A partial sum, give or take the next weight times a bound on all later rewards."""
        weight, ahead = self.discount.weight, self.chain.ahead
        partial = p.dot((weight(t + 1), ahead(t)[0][self.state]) for t in range(terms))
        error = weight(terms + 1) * ahead(terms)[1][self.state]
        return partial - error, partial + error

    def simplified(self, whole: Sum) -> Real:
        """Worth is linear, so all the tails under one discount are the worth of one stream."""
        top: Poly = ()
        bottom: Poly = (ONE,)
        rest: Real = whole
        with suppress(Uncertified):
            for atom, share in whole.terms.items():
                if isinstance(atom, Tail) and atom.discount == self.discount:
                    series = atom.chain.series
                    f, g = numerator(Move(ZERO, {atom.state: share}), *series), series[1]
                    if g != bottom:
                        top, f, bottom = p.times(top, g), p.times(f, bottom), p.times(bottom, g)
                    top, rest = p.plus(top, f), add(rest, Sum(ZERO, {atom: -share}))
            return add(rest, integral(self.chain.model, top, bottom, self.discount.k))
        return whole


def integral(model: Model, top: Poly, bottom: Poly, k: Fraction) -> Real:
    """The hyperbolic worth of rewards that die out, from their generating function G.

    With k = a/b, the sum of r(t)/(1 + kt) is the integral of b u^(b-1) G(u^a) over [0, 1]. The
    evidence is an antiderivative, f/g + the sum of c log h, which is differentiated here.
    """
    rewards, remainder = p.divided(top, bottom)
    if not remainder:
        return p.dot((reward, 1 / (1 + k * t)) for t, reward in enumerate(rewards))
    answer = model.ask("integral", numerator=top, denominator=bottom, k=k)
    f, g = p.read(answer["numerator"]), p.read(answer["denominator"])
    logs = [(p.rational(term["factor"]), p.read(term["of"])) for term in answer["logs"]]
    for h in (g, *(h for _, h in logs)):
        is_regular = p.at(h, ZERO) and p.at(h, ONE) and not p.count_roots(h, ZERO, ONE)
        require(is_regular, "an antiderivative has a singularity between 0 and 1")
    above = p.plus(p.times(p.derivative(f), g), p.times(f, p.derivative(g)), -ONE)
    below = p.times(g, g)
    for factor, h in logs:
        above = p.plus(p.times(above, h), p.times(below, p.derivative(h)), factor)
        below = p.times(below, h)
    spend(k.numerator + k.denominator)
    to_the_a, to_the_b = ((ZERO,) * n + (ONE,) for n in (k.numerator, k.denominator))
    integrand = p.times(p.derivative(to_the_b), p.composed(top, to_the_a))
    holds = p.times(above, p.composed(bottom, to_the_a)) == p.times(integrand, below)
    require(holds, "an antiderivative does not have the right derivative")
    rises = [multiply(factor, log(p.at(h, ONE) / h[0])) for factor, h in logs]
    return total([p.at(f, ONE) / p.at(g, ONE) - p.at(f, ZERO) / g[0], *rises])
