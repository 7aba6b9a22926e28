"""Blackwell optimality, its thresholds, and hitting times.

Under an exponential discount z, a policy is optimal exactly where no advantage Q - V is positive.
Each advantage is a polynomial in z over a denominator that is positive on [0, 1).
"""

from fractions import Fraction
from typing import NamedTuple

from . import polynomials as p
from .model import Allowed, Model, Policy, Row, algebraic, expected, leading_to, mass
from .outcomes import require, spend
from .polynomials import ONE, ZERO, Poly
from .reals import (
    INF,
    Ratio,
    Real,
    Root,
    compare,
    count_roots,
    greatest,
    sign,
    sign_beside,
    value_at,
)
from .values import chain_of, laurent, numerator


class Blackwell(NamedTuple):
    """A Blackwell-optimal policy, the actions that tie with it, and the others' advantages."""

    policy: Policy
    allowed: Allowed
    advantages: list[tuple[str, Poly]]


def blackwell(model: Model) -> Blackwell:
    def verified() -> Blackwell:
        policy = model.policy(model.ask("blackwell"))
        tops, bottom = chain_of(model, policy).series
        found = Blackwell(policy, {state: [] for state in model.moves}, [])
        for state, offered in model.moves.items():
            for action, (reward, to) in offered.items():
                if advantage := p.plus(numerator([reward], to, tops, bottom), tops[state], -ONE):
                    fault = f"near 1, {action} at state {state} beats the offered Blackwell policy"
                    require(sign_beside(advantage, ONE, -1) < 0, fault)
                    found.advantages.append((state, advantage))
                else:
                    found.allowed[state].append(action)
        return found

    return model.remember("blackwell", verified)


def threshold(model: Model, kind: str) -> Real:
    """The last root in (0, 1) of any advantage, or else 0. `gamma_star` counts only crossings."""
    odd = kind == "gamma_star"
    x = algebraic(model.ask(kind))
    require(sign(x) >= 0 and compare(x, ONE) < 0, f"{kind} is not in [0, 1)")
    below = x.point.low if isinstance(x, Ratio) and isinstance(x.point, Root) else x
    assert isinstance(below, Fraction)
    is_met = not sign(x)
    for state, f in blackwell(model).advantages:
        if not p.at(f, below) or p.may_vanish(f, below, ONE):
            require(not count_roots(f, x, ONE, odd=odd), f"state {state} has a root above {kind}")
            is_met = is_met or (sign_beside(f, x, -1) > 0 if odd else not sign(value_at(f, x)))
    require(is_met, f"no advantage has its root at {kind}")
    return x


def discount_optimal(model: Model, policy: Policy, order: int) -> bool:
    """Whether its Laurent series agree with a Blackwell-optimal policy's, up to the order."""
    chains = [chain_of(model, one) for one in (policy, blackwell(model).policy)]
    # Two different values of degree n differ within their first 2n coefficients.
    last = min(order, 2 * len(policy))
    own, best = ([laurent(c.series[0][s], c.series[1], last) for s in policy] for c in chains)
    return own == best


def hitting_time(model: Model, state: str, target: str, policy: Policy | None = None) -> Real:
    key = "hitting", target, policy.name if policy else None
    spend(1)
    return model.remember(key, lambda: _hitting_times(model, target, policy))[state]


def diameter(model: Model) -> Real:
    return greatest([hitting_time(model, s, target) for target in model.moves for s in model.moves])


def is_distracting(model: Model) -> bool:
    """Just two actions pay, each stays put, and the larger is a diameter from the smaller."""
    moves = ((s, move) for s, offered in model.moves.items() for move in offered.values())
    paying = sorted((move.reward, s, list(move.to)) for s, move in moves if move.reward)
    if len(paying) != 2 or any(to != [state] for _, state, to in paying):
        return False
    (small, low, _), (large, high, _) = paying
    return (
        0 < small < large
        and low != high
        and hitting_time(model, low, high) == diameter(model) != INF
    )


def _hitting_times(model: Model, target: str, policy: Policy | None) -> dict[str, Real]:
    """With a cost for each step, Bellman's equation has one solution where arrival can be sure."""
    rows: dict[str, list[Row]] = {
        state: [chain_of(model, policy).rows[state]] if policy else [m.to for m in moves.values()]
        for state, moves in model.moves.items()
        if state != target
    }
    sure, earlier = set(model.moves), set[str]()
    while sure != earlier:
        rows = {s: [r for r in on if mass(r) == 1 and r.keys() <= sure] for s, on in rows.items()}
        edges = {state: [u for row in on for u in row] for state, on in rows.items()}
        sure, earlier = leading_to(edges, [target]), sure
    subjects = {"policy": policy} if policy else {}
    times = model.vector(model.ask("hitting", target=target, **subjects), sure)
    for state, time in times.items():
        least = ZERO if state == target else 1 + min(expected(row, times) for row in rows[state])
        require(time == least, f"the hitting time from state {state} does not satisfy its equation")
    return {state: times.get(state, INF) for state in model.moves}
