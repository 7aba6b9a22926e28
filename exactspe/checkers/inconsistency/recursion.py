"""The r-function, the adjusted recursion, and the monotonicity relation.

They are Definition 4.2, equation 14 and relation 16 of "Reinventing Policy Iteration under Time
Inconsistency".
"""

from exactspe.checkers.context import Context
from exactspe.checkers.findings import HOLDS, Finding, Witness, first_failure
from exactspe.checkers.registry import (
    Count,
    Horizon,
    Offered,
    State,
    Stationary,
    Topic,
    claim_function,
)
from exactspe.errors import InputError
from exactspe.model.mdp import certainly
from exactspe.model.policy import followed_by
from exactspe.numbers.printing import describe
from exactspe.numbers.real import Real, is_zero, total


@claim_function(Topic.INCONSISTENCY, uses_discount=True)
def r_function(context: Context, p: Stationary, s: State, a: Offered, tau: Count, m: Count) -> Real:
    """φ(m − tau) times the expected reward at time `m`, if `a` is taken in `s` at time `tau` and
    `p` is followed after it (Definition 4.2).
    """
    if m < tau:
        raise InputError("r_function needs tau <= m")
    action = context.model.actions[s][a]
    reward = [action.reward, *context.engine.rewards(p, action.successors, m - tau)][-1]
    return context.discount.weight(m - tau) * reward


@claim_function(Topic.INCONSISTENCY, uses_discount=True)
def adjustment(context: Context, p: Stationary, s: State, a: Offered, t: Count, T: Horizon) -> Real:
    """The term Δr of equation 14: how much more the rewards from time t + 1 to `T` count for the
    next self than for this one. `T` may be `inf`.
    """
    engine, successors = context.engine, context.model.actions[s][a].successors
    if T is None:
        return engine.value(p, successors) - engine.value(p, successors, delay=1)
    rewards = engine.rewards(p, successors, max(0, T - t))
    weight = context.discount.weight
    paid = ((delay, reward) for delay, reward in enumerate(rewards) if not is_zero(reward))
    return total((weight(delay) - weight(delay + 1)) * reward for delay, reward in paid)


@claim_function(Topic.INCONSISTENCY, uses_discount=True)
def adjusted_Q(context: Context, p: Stationary, s: State, a: Offered, t: Count, T: Horizon) -> Real:
    """The right side of equation 14, truncated at `T`, which may be `inf`."""
    action = context.model.actions[s][a]
    unadjusted = context.discount.weight(0) * action.reward + context.value(p, action.successors)
    return unadjusted - adjustment(context, p, s, a, t, T)


@claim_function(Topic.INCONSISTENCY, uses_discount=True)
def monotone(context: Context, p: Stationary, q: Stationary, d: Stationary, n: Count) -> Finding:
    """Relation 16: if one step of `q` before `p` is as good as `p` at every state, it still is
    after `n` decisions of `d`.
    """
    model, changed = context.model, followed_by(q, 1, p)

    def no_worse(delay: int, state: int) -> Finding:
        left, right = (
            context.value(followed_by(d, delay, b), certainly(state)) for b in (changed, p)
        )
        name = model.states[state]
        return Finding(
            left >= right,
            lambda: Witness(
                f"the change is no loss at any state now, but seen from state {name} with "
                f"delay {delay} it gives {describe(left)} in place of {describe(right)}",
                {"state": name, "delay": delay, "left": left, "right": right},
            ),
        )

    states = range(len(model.states))
    if not first_failure(states, lambda state: no_worse(0, state)):
        return HOLDS
    return first_failure(states, lambda state: no_worse(n, state))
