"""Bellman's principle of optimality, for pure stationary policies.

It holds from a start when every policy that is best there is also best at each state that it can
reach ("Reinventing Policy Iteration under Time Inconsistency", equation 1).
"""

from exactspe.checkers.context import Context
from exactspe.checkers.evaluation import certain_path
from exactspe.checkers.findings import HOLDS, Finding, Witness, first_failure, policy_text
from exactspe.checkers.optimality import best_from, has_choice
from exactspe.checkers.registry import Start, Topic, claim_function
from exactspe.model.graphs import distances
from exactspe.model.mdp import Allowed, Distribution, Model, certainly, support
from exactspe.model.policy import Policy
from exactspe.numbers.printing import describe
from exactspe.numbers.real import Infinity, Real
from exactspe.solvers.evaluation.chain import chain_of
from exactspe.solvers.optimal.undiscounted import total_optimum


@claim_function(Topic.INCONSISTENCY, uses_discount=True)
def bpo(context: Context, s: Start) -> Finding:
    """Bellman's principle: every policy that attains `optimum(s)` attains the optimum at each
    state it can reach from `s`. The witness is a violation at the earliest delay.
    """
    model = context.model
    if not has_choice(model, s) or (not context.enumerates and _obeys_bellman(context, s)):
        return HOLDS
    visits = sorted(
        (delay, state, allowed)
        for allowed in best_from(context, s, ties=True).ties
        for state, delay in distances(model.neighbours_under(allowed), support(s)).items()
    )

    def still_best(visit: tuple[int, int, Allowed]) -> Finding:
        delay, state, allowed = visit
        value = context.value(Policy.first_of(allowed), certainly(state))
        if (
            not has_choice(model, certainly(state))
            or value >= best_from(context, certainly(state)).value
        ):
            return HOLDS
        return Finding(False, lambda: _violation(context, s, allowed, delay, state, value))

    return first_failure(visits, still_best)


def _obeys_bellman(context: Context, start: Distribution) -> bool:
    """Whether every later loss is also a loss from the start, as it is under these discounts."""
    discount = context.discount
    if not discount.is_consistent:
        return False
    if discount.is_summable:
        return discount.never_vanishes
    values = total_optimum(context.model).values
    reached = (values[state] for state in distances(context.model.neighbours, support(start)))
    return all(value is not None and not isinstance(value, Infinity) for value in reached)


def _violation(
    context: Context, start: Distribution, allowed: Allowed, delay: int, state: int, value: Real
) -> Witness:
    model = context.model
    committed = _passing_through(model, allowed, start, state)
    preferred = best_from(context, certainly(state))
    kept, changed = (_continuation(model, p, state) for p in (committed, preferred.policy))
    return Witness(
        f"at delay {delay}, in state {model.states[state]}, the policy that was best at the start "
        f"goes on {kept}, worth {describe(value)} from there, "
        f"but going on {changed} is worth {describe(preferred.value)}",
        {
            "delay": delay,
            "state": model.states[state],
            "left": value,
            "right": preferred.value,
            "policy": committed.table(model),
            "rival": preferred.policy.table(model),
            "optimum": best_from(context, start).value,
        },
    )


def _passing_through(model: Model, allowed: Allowed, start: Distribution, state: int) -> Policy:
    """A policy of the product that can reach the state as early as any."""
    delays = distances(model.neighbours_under(allowed), support(start))
    policy = Policy.first_of(allowed)
    while delays[state]:
        state, action = next(
            (source, action)
            for source, delay in delays.items()
            if delay == delays[state] - 1
            for action in allowed[source]
            if state in support(model.actions[source][action].successors)
        )
        policy = policy.switched(state, action)
    return policy


def _continuation(model: Model, policy: Policy, state: int) -> str:
    visited, is_random = certain_path(model, policy, state)
    reached = distances(chain_of(model, policy).neighbours, [state])
    choices = f"with {policy_text(model, policy, reached)}"
    if is_random or not 1 < len(visited) <= 20:
        return choices
    return f"{choices} along {' > '.join(visited)}"
