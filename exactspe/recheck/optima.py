"""Equilibria, best policies, Bellman's principle, Blackwell optimality, and shortest ways."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from . import polynomials as p
from .model import Allowed, Model, Move, Policy, Row, expected, leading_to, reach, require_bound
from .outcomes import every, require, spend
from .polynomials import ONE, ZERO, Poly
from .reals import Infinity, Real, compare, root
from .values import Discount, chain_of, numerator, q, value


def spe(model: Model, discount: Discount, policy: Policy) -> bool:
    """No action beats one that the policy may take. If exponential, this is Bellman's test."""
    moves = model.moves
    pairs = (
        (moves[s][a], moves[s][b]) for s in policy for a in policy[s] for b in moves[s] if a != b
    )
    return every(pairs, lambda pair: compare(*(q(model, discount, policy, x) for x in pair)) >= 0)


def plan_bound(model: Model, discount: Discount, allowed: Allowed, horizon: int) -> Row:
    """Bounds on the value of every allowed policy, by backward induction from phi(horizon) U.

    U bounds every total of rewards weighed by delta^t, and phi(t)/delta^t never rises after t = 0.
    """
    bound = model.vector(model.ask("potential", discount=discount))
    moves = {s: [model.moves[s][a] for a in allowed[s]] or [Move(ZERO, {})] for s in bound}
    require_bound(bound, ((s, move) for s in moves for move in moves[s]), discount.delta)
    require(horizon >= 1, "a horizon must be at least 1")
    later = {state: p.paid(discount.weight(horizon) * x) for state, x in bound.items()}
    for weight in map(discount.weight, reversed(range(horizon))):
        spend(len(moves))
        later = {s: max(weight * r + expected(to, later) for r, to in moves[s]) for s in moves}
    return later


def _leaves(tree: Any, allowed: Allowed) -> Iterator[tuple[Allowed, Any]]:
    """Sets of policies that cover the allowed ones, split by the action at one state at a time."""
    spend(len(allowed))
    if not isinstance(tree, dict):
        yield allowed, tree
        return
    state, branches = tree["state"], tree["branches"]
    require(branches and set(branches) == set(allowed.get(state, ())), "a tree misses an action")
    for action, branch in branches.items():
        yield from _leaves(branch, {**allowed, state: [action]})


def choices_from(model: Model, allowed: Allowed, start: Row) -> list[str]:
    return [state for state in reach(model.neighbours(allowed), start) if len(allowed[state]) > 1]


def optimum(model: Model, discount: Discount, start: Row) -> Real:
    best = model.policy(model.ask("best", discount=discount, start=start))
    worth, fault = value(model, discount, best, start), "the offered policy is not shown to be best"
    if discount.is_exponential:
        require(spe(model, discount, best), fault)
    elif worth != Infinity(1, diverges=True):
        tree = model.ask("rivals", discount=discount, start=start)
        for allowed, leaf in _leaves(tree, model.everything):
            if isinstance(leaf, int):
                bounds = plan_bound(model, discount, allowed, leaf)
                is_bounded = start.keys() <= bounds.keys()
                require(is_bounded and compare(expected(start, bounds), worth) <= 0, fault)
                continue
            require(not choices_from(model, allowed, start), "a leaf leaves a choice open")
            rival = next(model.pure_policies(allowed))
            if any(rival[s] != best[s] for s in reach(model.neighbours(rival), start)):
                require(compare(value(model, discount, rival, start), worth) <= 0, fault)
    return worth


def attains(model: Model, discount: Discount, policy: Policy, start: Row) -> bool:
    if not choices_from(model, model.everything, start):
        return True
    own = value(model, discount, policy, start)
    # One better policy refutes it, whether or not that is the best.
    offered = model.policy(model.ask("best", discount=discount, start=start))
    is_unbeaten = compare(own, value(model, discount, offered, start)) >= 0
    return is_unbeaten and compare(own, optimum(model, discount, start)) >= 0


def optimal(model: Model, discount: Discount, policy: Policy) -> bool:
    if discount.is_exponential:
        return spe(model, discount, policy)
    return every(policy, lambda state: attains(model, discount, policy, {state: ONE}))


def bpo(model: Model, discount: Discount, start: Row) -> bool:
    if discount.is_exponential and discount.delta:
        return True  # A loss at a state that can be reached is then a loss at the start.
    answer = model.ask("violation", discount=discount, start=start)
    policy, state = model.policy(answer["policy"]), answer["state"]
    require(state in reach(model.neighbours(policy), start), f"state {state} is not reached")
    require(attains(model, discount, policy, start), "the policy is not best from the start")
    require(not attains(model, discount, policy, {state: ONE}), f"it is still best at {state}")
    return False


def _losses(model: Model) -> dict[tuple[str, str], Poly]:
    """D (Q - V) under a discount z and a Blackwell-optimal policy, for actions where it is not 0.

    The policy is optimal just where none is positive, so it must be negative just below 1.
    """
    tops, bottom = chain_of(model, model.policy(model.ask("blackwell"))).series
    losses = {}
    for state, offered in model.moves.items():
        for action, move in offered.items():
            if f := p.plus(numerator(move, tops, bottom), tops[state], -ONE):
                require(
                    p.near_one(f)[1] < 0, f"near 1, {action} at {state} beats the offered policy"
                )
                losses[state, action] = f
    return losses


def blackwell(model: Model, policy: Policy) -> bool:
    return not any(action in policy[state] for state, action in _losses(model))


def gamma_star(model: Model) -> Real:
    """The last point in (0, 1) at which an action's loss changes sign, or else 0."""
    answer = model.ask("gamma_star")
    if isinstance(answer, str):
        low = high = p.rational(answer)
        f: Poly = (-low, ONE)
    else:
        f, low, high = (
            p.read(answer["polynomial"]),
            *map(p.rational, (answer["low"], answer["high"])),
        )
    x = root(f, low, high)
    require(
        0 <= low <= high < 1 and (low == high or not isinstance(x, Fraction)), "gamma* is astray"
    )
    is_met = x == 0
    for (state, action), loss in _losses(model).items():
        later = p.count_roots(loss, low, ONE, odd=True)
        if later or not p.at(loss, low):
            common = p.remainders(f, p.with_each_root_once(loss, odd=True))[-1]
            at_x = p.count_roots(common, low, high)
            require(later == at_x, f"{action} at state {state} crosses too near 1 for this gamma*")
            is_met = is_met or at_x > 0 or not p.at(common, low)
    require(is_met, "no action crosses at this gamma*")
    return x


def diameter(model: Model) -> Real:
    """If every state can reach every other without the risk of an end, arrival can be sure.

    With a cost for each step, Bellman's equation for the least time then has one solution.
    """
    rows = {s: [to for _, to in on.values() if to] for s, on in model.moves.items()}
    edges = {state: [u for row in on for u in row] for state, on in rows.items()}
    if any(len(leading_to(edges, [target])) < len(rows) for target in rows):
        return Infinity(1, diverges=True)
    longest = ZERO
    for target in rows:
        times = model.vector(model.ask("hitting", target={target: ONE}), rows)
        for s, time in times.items():
            least = 0 if s == target else 1 + min(expected(row, times) for row in rows[s])
            require(time == least, f"the time from state {s} does not satisfy its equation")
        longest = max(longest, *times.values())
    return longest
