"""The optimum over pure stationary policies, and the policies that attain it."""

from exactspe.checkers.context import Context
from exactspe.checkers.findings import HOLDS, Finding, Witness, first_failure, policy_text
from exactspe.checkers.registry import Start, Stationary, Topic, claim_function
from exactspe.model.graphs import distances
from exactspe.model.mdp import Distribution, Model, certainly, support
from exactspe.model.policy import Policy
from exactspe.numbers.printing import describe
from exactspe.numbers.real import Infinity, Real
from exactspe.solvers.engine import Best


@claim_function(Topic.VALUES, uses_discount=True)
def optimum(context: Context, s: Start) -> Real:
    """The greatest `V` at `s` over pure stationary policies."""
    return best_from(context, s).value


@claim_function(Topic.VALUES, uses_discount=True)
def optimal(context: Context, p: Stationary) -> Finding:
    """`p` attains the optimum at every state."""
    return first_failure(context.engine.may_fall_short(p), lambda state: attains(context, p, state))


@claim_function(Topic.VALUES, uses_discount=True)
def least_value(context: Context, s: Start) -> Real:
    """The least `V` at `s` over pure stationary policies."""
    return -optimum(context.on(context.model.negated), s)


def attains(context: Context, policy: Policy, state: int) -> Finding:
    """Whether the policy is worth the optimum at the state."""
    model, start = context.model, certainly(state)
    value = context.value(policy, start)
    if isinstance(value, Infinity) and not has_choice(model, start):
        return HOLDS
    best = best_from(context, start)

    def explain() -> Witness:
        reached = distances(best.policy.neighbours(model), [state])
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
    engine = context.engine
    if len(start) > 1:
        return engine.best(start, ties=ties)
    key = "best", context.discount.key, start[0][0], ties
    return engine.remember(key, lambda: engine.best(start, ties=ties))
