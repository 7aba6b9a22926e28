"""Blackwell optimality, and the exact discount factor from which it holds.

Under a Blackwell-optimal policy, each action's advantage is a rational function of gamma that is 0,
or negative near 1. The policy is optimal exactly where none is positive. So gamma* is the greatest
root in (0, 1) at which one changes sign; a root of even order only ties.
"""

from exactspe.checkers.context import Context
from exactspe.checkers.findings import HOLDS, Finding, Witness
from exactspe.checkers.hierarchy import same_coefficients
from exactspe.checkers.registry import Amount, Labels, Stationary, Topic, claim_function
from exactspe.model.discount import exponential
from exactspe.model.mdp import Model, certainly
from exactspe.model.policy import Policy
from exactspe.model.policy_set import PolicySet
from exactspe.numbers.crossings import is_unit_root, unit_roots
from exactspe.numbers.printing import describe
from exactspe.numbers.real import ZERO, Real, greatest, sign
from exactspe.solvers.evaluation.generating import advantages
from exactspe.solvers.optimal.policy_iteration import blackwell_optimal


@claim_function(Topic.LONG_RUN)
def blackwell_policies(context: Context) -> PolicySet:
    """The set of pure policies for which `blackwell` holds."""
    if context.enumerates:
        from exactspe.checkers import enumeration

        return PolicySet.of(enumeration.blackwell_policies(context.model)).merged()
    return PolicySet([blackwell_optimal(context.model).actions])


def blackwell_policy(context: Context) -> Policy:
    """One of them. They all have the same values."""
    if context.enumerates:
        return next(iter(blackwell_policies(context)))
    return blackwell_optimal(context.model).policy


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
    if context.enumerates:
        from exactspe.checkers.enumeration import crossings

        return context.model.remember(
            "sympy gamma*",
            lambda: greatest(
                [ZERO, *(root for root, order in crossings(context.model) if order % 2)]
            ),
        )
    return context.model.remember("gamma*", lambda: _greatest_root(context.model, crossing=True))


@claim_function(Topic.LONG_RUN)
def gamma_strict(context: Context) -> Real:
    """The infimum of the γ above which only Blackwell-optimal policies are optimal. It exceeds
    `gamma_star()` where a rival only touches.
    """
    if context.enumerates:
        from exactspe.checkers.enumeration import last_tie

        return greatest([gamma_star(context), last_tie(context.model)])
    return context.model.remember("strict", lambda: _greatest_root(context.model, crossing=False))


def _greatest_root(model: Model, *, crossing: bool) -> Real:
    highest: Real = ZERO
    for row in advantages(model, blackwell_optimal(model).policy):
        for advantage in row:
            for root, multiplicity in unit_roots(advantage, above=highest):
                if multiplicity % 2 or not crossing:
                    highest = root
    return highest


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
    policy, (taken,) = blackwell_policy(context), blackwell_policies(context).products
    at_threshold = context.under(exponential(threshold))

    def ties(state: int, action: int) -> bool:
        if not context.enumerates:
            return is_unit_root(advantages(model, policy)[state][action], threshold)
        own = at_threshold.value(policy, certainly(state))
        return bool(at_threshold.q(policy, state, action) == own)

    return Labels(
        name
        for state, name in enumerate(model.states)
        if any(a not in taken[state] and ties(state, a) for a in model.all_actions[state])
    )
