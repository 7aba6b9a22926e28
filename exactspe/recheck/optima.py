"""Best stationary policies, equilibria, and Bellman's principle.

A statement about all pure policies is shown on a tree that splits them by their action at one state
after another. At a leaf, they are either evaluated or bounded by backward induction.
"""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from .model import Allowed, Model, Move, Policy, Row, expected, reach, require_bound
from .outcomes import Uncertified, every, require, spend
from .polynomials import ONE, ZERO
from .reals import Infinity, Real, add, compare, greatest, multiply, sign, total
from .values import Context, Plan

Bounds = dict[str, dict[str, Real]]


def best_actions(context: Context, plan: Policy | Plan, state: str) -> list[str]:
    offered = context.model.everything[state]
    if len(offered) < 2:
        return offered
    q = [context.q(plan, state, action) for action in offered]
    top = greatest(q)
    first = next(index for index, value in enumerate(q) if value is top)
    return [a for index, a in enumerate(offered) if index == first or not compare(q[index], top)]


def spe(context: Context, policy: Policy) -> bool:
    offered = context.model.everything
    pairs = ((s, a, b) for s, row in policy.items() for a in row for b in offered[s] if a != b)
    return every(
        pairs, lambda x: compare(context.q(policy, x[0], x[1]), context.q(policy, x[0], x[2])) >= 0
    )


def potential(context: Context, direction: int) -> Row:
    """U such that, from a delay T >= 1 on, direction times the worth is at most phi(T) U.

    U >= r + delta P U for every action, so the rewards telescope, and what is left over does not
    help if delta < 1 or U >= 0. Without discounting, U may be negative where the actions that lose
    nothing against it make finitely many visits: a policy that keeps losing is worth -inf.
    """
    model, discount = context.model, context.discount()
    delta = ONE if discount.delta is None else discount.delta
    if not discount.falls or not isinstance(delta, Fraction):
        raise Uncertified("the policies are not bounded under this discount")
    answer = model.ask("potential", discount=discount, direction=direction)
    bound = model.vector(answer["bound"])
    moves = [
        (state, Move(direction * reward, to))
        for state in bound
        for reward, to in model.moves[state].values() or [Move(ZERO, {})]
    ]
    require_bound(bound, moves, delta)
    if delta == 1 and any(x < 0 for x in bound.values()):
        visits = model.vector(answer.get("visits", {}), bound)
        require(discount.delta == 1 and min(visits.values()) >= 0, "a bound is negative")
        tight = [(s, to) for s, (r, to) in moves if bound[s] == r + expected(to, bound)]
        require_bound(visits, ((s, Move(ONE * (bound[s] < 0), to)) for s, to in tight))
    return bound


def q_bounds(context: Context, allowed: Allowed, horizon: int, direction: int = 1) -> Bounds:
    """Upper bounds on direction times Q, for every policy that takes only the allowed actions."""
    model, discount = context.model, context.discount()
    bound = model.remember((discount.name, direction), lambda: potential(context, direction))
    require(horizon >= 1, "a horizon must be at least 1")
    spend(horizon)
    weight = discount.weight(horizon)
    later = {state: multiply(weight, x) for state, x in bound.items()}

    def q(state: str, action: str) -> Real:
        reward, to = model.moves[state][action]
        onward = total(multiply(chance, later[target]) for target, chance in to.items())
        return add(multiply(weight, direction * reward), onward)

    for delay in range(horizon - 1, 0, -1):
        weight = discount.weight(delay)
        later = {s: greatest([q(s, a) for a in allowed[s]] or [ZERO]) for s in bound}
    weight = discount.weight(0)
    return {state: {a: q(state, a) for a in model.moves[state]} for state in bound}


def leaves(tree: Any, allowed: Allowed) -> Iterator[tuple[Allowed, int | None]]:
    """Sets of policies that cover the allowed ones, each with a horizon if it is bounded."""
    spend(len(allowed))
    if not isinstance(tree, dict):
        yield allowed, tree if isinstance(tree, int) else None
        return
    state, branches = tree["state"], tree["branches"]
    require(branches and set(branches) == set(allowed.get(state, ())), "a tree misses an action")
    for action, branch in branches.items():
        yield from leaves(branch, {**allowed, state: [action]})


def choices_from(model: Model, allowed: Allowed, start: Row) -> list[str]:
    return [state for state in reach(model.neighbours(allowed), start) if len(allowed[state]) > 1]


def is_within(context: Context, allowed: Allowed, start: Row, horizon: int, value: Real) -> bool:
    q = q_bounds(context, allowed, horizon)
    if not start.keys() <= q.keys():
        return False
    tops = (
        multiply(x, greatest([q[s][a] for a in allowed[s]] or [ZERO])) for s, x in start.items()
    )
    return compare(total(tops), value) <= 0


def favourite(context: Context, start: Row) -> Policy:
    """The pure policy that is offered as the best. Only `optimum` shows that it is."""
    model, discount = context.model, context.discount()
    if discount.is_exponential:
        key = "best", discount.name
        return model.remember(key, lambda: model.policy(model.ask("best", discount=discount)))
    return model.policy(model.ask("best", discount=discount, start=start))


def optimum(context: Context, start: Row) -> Real:
    model, discount = context.model, context.discount()
    best = favourite(context, start)
    value = context.value(best, start)
    if discount.is_exponential:
        holds = model.remember(("Bellman", discount.name), lambda: spe(context, best))
        require(holds, "the policy offered as optimal breaks Bellman's inequalities")
    elif value != Infinity(1, diverges=True):
        tree = model.ask("rivals", discount=discount, start=start)
        for allowed, horizon in leaves(tree, model.everything):
            if horizon is not None:
                holds = is_within(context, allowed, start, horizon, value)
            else:
                require(not choices_from(model, allowed, start), "a leaf leaves a choice open")
                rival = next(model.pure_policies(allowed))
                is_same = all(rival[s] == best[s] for s in reach(model.neighbours(rival), start))
                holds = is_same or compare(context.value(rival, start), value) <= 0
            require(holds, "the policy offered as optimal is not shown to be so")
    return value


def attains(context: Context, policy: Policy, start: Row) -> bool:
    if not context.discount().is_exponential and not choices_from(
        context.model, context.model.everything, start
    ):
        return True
    own, offered = (context.value(one, start) for one in (policy, favourite(context, start)))
    return compare(own, offered) >= 0 and compare(own, optimum(context, start)) >= 0


def optimal(context: Context, policy: Policy) -> bool:
    if context.discount().is_exponential:
        return spe(context, policy)  # Bellman's optimality equation.
    return every(policy, lambda state: attains(context, policy, {state: ONE}))


def bpo(context: Context, start: Row) -> bool:
    model, discount = context.model, context.discount()
    if discount.is_exponential and sign(discount.weight(1)):
        return True  # A loss at a state that can be reached is then a loss at the start.

    def stays_best(policy: Policy) -> bool:
        return not attains(context, policy, start) or every(
            reach(model.neighbours(policy), start), lambda s: attains(context, policy, {s: ONE})
        )

    if (answer := model.find("violation", discount=discount, start=start)) is None:
        return every(model.pure_policies(model.everything), stays_best)
    policy, state = model.policy(answer["policy"]), answer["state"]
    require(state in reach(model.neighbours(policy), start), f"state {state} is not reached")
    require(attains(context, policy, start), "the committed policy is not best from the start")
    require(not attains(context, policy, {state: ONE}), f"the policy is still best at {state}")
    return False


def unbeaten(context: Context, allowed: Allowed, horizon: int) -> Allowed:
    """The allowed actions, but for those that another beats under every allowed policy."""
    upper, negated = (q_bounds(context, allowed, horizon, direction) for direction in (1, -1))
    return allowed | {
        s: [a for a in allowed[s] if all(sign(add(upper[s][a], x)) >= 0 for x in rivals.values())]
        for s, rivals in negated.items()
        if s in upper
    }


def equilibria(context: Context) -> list[Policy]:
    model = context.model
    found = []
    tree = model.ask("equilibria", discount=context.discount())
    for allowed, horizon in leaves(tree, model.everything):
        candidates = allowed if horizon is None else unbeaten(context, allowed, horizon)
        if all(candidates[state] or not allowed[state] for state in allowed):
            found += [one for one in model.pure_policies(candidates) if spe(context, one)]
    return found
