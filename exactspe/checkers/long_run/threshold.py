"""Blackwell optimality, and the exact discount factor from which it holds."""

from exactspe.checkers.context import Context
from exactspe.checkers.findings import HOLDS, Finding, Witness
from exactspe.checkers.long_run.hierarchy import same_coefficients
from exactspe.checkers.registry import Amount, Labels, Stationary, Topic, claim_function
from exactspe.model.discount import exponential
from exactspe.model.policy import Policy
from exactspe.model.policy_set import PolicySet
from exactspe.numbers.printing import describe
from exactspe.numbers.real import Real, greatest, sign


@claim_function(Topic.LONG_RUN)
def blackwell_policies(context: Context) -> PolicySet:
    """The set of pure policies for which `blackwell` holds."""
    return PolicySet([context.engine.blackwell_optimal().actions])


def blackwell_policy(context: Context) -> Policy:
    """One of them. They all have the same values."""
    return context.engine.blackwell_optimal().policy


@claim_function(Topic.LONG_RUN)
def blackwell(context: Context, p: Stationary) -> Finding:
    """`p` is optimal for all γ close enough to 1."""
    taken = PolicySet([p.as_allowed()])
    if (taken & blackwell_policies(context)).count() == taken.count():
        return HOLDS
    # Two different values of degree n differ within their first 2n coefficients.
    last = 2 * len(context.model.states)
    return Finding(
        False, lambda: same_coefficients(context, p, blackwell_policy(context), last).explain()
    )


@claim_function(Topic.LONG_RUN)
def gamma_star(context: Context) -> Real:
    """The least γ in [0, 1) from which on a Blackwell-optimal policy is optimal: an exact
    algebraic number.
    """
    return context.engine.remember("gamma*", lambda: context.engine.threshold(strict=False))


@claim_function(Topic.LONG_RUN)
def gamma_strict(context: Context) -> Real:
    """The infimum of the γ above which only Blackwell-optimal policies are optimal. It exceeds
    `gamma_star()` where a rival only touches.
    """
    return context.engine.remember("strict", lambda: context.engine.threshold(strict=True))


@claim_function(Topic.LONG_RUN)
def myopic(context: Context, g: Amount) -> Finding:
    """`g < gamma_star()`."""
    exponential(g)
    threshold = gamma_star(context)
    return Finding(
        g < threshold,
        lambda: Witness(f"gamma* is {describe(threshold)}", {"left": g, "right": threshold}),
    )


@claim_function(Topic.LONG_RUN)
def blackwell_regret(context: Context, p: Stationary, g: Amount) -> Real:
    """V(β) − V(p) from `start`, at γ = max(γ*, `g`), for a Blackwell-optimal β."""
    exponential(g)
    judged = context.under(exponential(greatest([gamma_star(context), g])))
    start = context.model.start
    return judged.value(blackwell_policy(context), start) - judged.value(p, start)


@claim_function(Topic.LONG_RUN)
def pivots(context: Context) -> Labels:
    """The states at which an action that no Blackwell-optimal policy takes is optimal at γ*, so
    that the policy gap to it tends to 0. There are none if γ* = 0.
    """
    model, threshold = context.model, gamma_star(context)
    if sign(threshold) == 0:
        return Labels()
    taken, ties = context.engine.blackwell_optimal().actions, context.engine.ties_with_blackwell

    return Labels(
        name
        for state, name in enumerate(model.states)
        if any(
            a not in taken[state] and ties(state, a, threshold) for a in model.all_actions[state]
        )
    )
