"""The optimum over pure stationary policies, and the policies that attain it."""

from collections.abc import Sequence

from exactspe.checkers.context import Context
from exactspe.checkers.findings import HOLDS, Finding, Witness, first_failure, policy_text
from exactspe.checkers.registry import Start, Stationary, Topic, claim_function
from exactspe.model.graphs import distances
from exactspe.model.mdp import Distribution, Model, certainly, support
from exactspe.model.policy import Policy
from exactspe.numbers.printing import describe
from exactspe.numbers.real import Infinity, Real
from exactspe.solvers.evaluation.chain import chain_of
from exactspe.solvers.optimal.policy_iteration import discounted_optimal
from exactspe.solvers.optimal.stationary_search import Best, best_stationary
from exactspe.solvers.optimal.undiscounted import total_optimum


@claim_function(Topic.VALUES, uses_discount=True)
def optimum(context: Context, s: Start) -> Real:
    """The greatest `V` at `s` over pure stationary policies."""
    return best_from(context, s).value


@claim_function(Topic.VALUES, uses_discount=True)
def optimal(context: Context, p: Stationary) -> Finding:
    """`p` attains the optimum at every state."""
    model, discount = context.model, context.discount
    states: Sequence[int] = range(len(model.states))
    if discount.gamma is not None and not context.enumerates:
        # The policy falls short only where it can come to take an action that is not optimal.
        best = discounted_optimal(model, discount.gamma).actions
        faulty = [s for s in states if any(action not in best[s] for action in p.support(s))]
        if not faulty:
            return HOLDS
        states = sorted(chain_of(model, p).leading_to(faulty))
    return first_failure(states, lambda state: attains(context, p, state))


def attains(context: Context, policy: Policy, state: int) -> Finding:
    """Whether the policy is worth the optimum at the state."""
    model, start = context.model, certainly(state)
    value = context.value(policy, start)
    if isinstance(value, Infinity) and not has_choice(model, start):
        return HOLDS
    best = best_from(context, start)

    def explain() -> Witness:
        reached = distances(chain_of(model, best.policy).neighbours, [state])
        changed = [s for s in reached if best.policy.choices[s] != policy.choices[s]]
        return Witness(
            f"at state {model.states[state]}, the policy is worth {describe(value)}, and one with "
            f"{policy_text(model, best.policy, changed)} is worth {describe(best.value)}",
            {
                "state": model.states[state],
                "left": value,
                "right": best.value,
                "policy": policy.table(model),
                "rival": best.policy.table(model),
            },
        )

    # A mixed policy can beat every pure one, and it has then attained their optimum.
    return Finding(value >= best.value, explain)


def has_choice(model: Model, start: Distribution) -> bool:
    """Whether a state with two actions can be reached."""
    return any(len(model.actions[s]) > 1 for s in distances(model.neighbours, support(start)))


def best_from(context: Context, start: Distribution, *, ties: bool = False) -> Best:
    """The optimum and a policy that attains it; with `ties`, every way of attaining it."""

    def compute() -> Best:
        if context.enumerates:
            from exactspe.checkers import enumeration

            return enumeration.best(context, start, ties=ties)
        policy = None if ties else everywhere_optimal(context, start)
        if policy is not None:
            return Best(context.value(policy, start), policy)
        return best_stationary(context.model, context.discount, start, ties=ties)

    if len(start) > 1:
        return compute()
    key = "best", context.engine, context.discount.key, start[0][0], ties
    return context.model.remember(key, compute)


def everywhere_optimal(context: Context, start: Distribution) -> Policy | None:
    """One policy that is optimal from every state of `start`, where Bellman's equation gives it."""
    discount = context.discount
    if not discount.is_consistent:
        return None
    if discount.gamma is not None:
        return discounted_optimal(context.model, discount.gamma).policy
    solution = total_optimum(context.model)
    values = [solution.values[state] for state in support(start)]
    directions = {value.direction for value in values if isinstance(value, Infinity)}
    is_clear = all(value is not None for value in values) and len(directions) < 2
    return solution.policy if is_clear else None
