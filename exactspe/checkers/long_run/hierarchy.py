"""Gain, bias, and the hierarchy of n-discount optimality.

Write V = sum of c(n) (1 - gamma)^n over n >= -1. A policy is n-discount optimal when, at every
state, its coefficients up to c(n) are lexicographically as great as any policy's.
"""

from collections.abc import Callable
from typing import Any

from exactspe.checkers.context import Context
from exactspe.checkers.findings import HOLDS, Finding, Witness, policy_text
from exactspe.checkers.registry import Order, Start, State, Stationary, Topic, claim_function
from exactspe.model.mdp import certainly
from exactspe.model.policy import Policy
from exactspe.numbers.printing import describe
from exactspe.numbers.real import Real


@claim_function(Topic.LONG_RUN)
def gain(context: Context, p: Stationary, s: Start) -> Real:
    """The long-run average reward: c₋₁, where V = Σ cₙ(1−γ)ⁿ over n ≥ −1."""
    return context.engine.laurent(p, s, -1)


@claim_function(Topic.LONG_RUN)
def optimal_gain(context: Context, s: Start) -> Real:
    """The greatest gain."""
    return gain(context, context.engine.sensitive_optimal(-1), s)


@claim_function(Topic.LONG_RUN)
def bias(context: Context, p: Stationary, s: Start) -> Real:
    """The total excess of the rewards over the gain: c₀."""
    return context.engine.laurent(p, s, 0)


@claim_function(Topic.LONG_RUN)
def laurent(context: Context, p: Stationary, s: State, n: Order) -> Real:
    """The coefficient cₙ. Puterman expands in (1−γ)/γ, so his later coefficients differ."""
    return context.engine.laurent(p, certainly(s), n)


@claim_function(Topic.LONG_RUN)
def discount_optimal(context: Context, p: Stationary, n: Order) -> Finding:
    """`p` is `n`-discount optimal."""
    # Values are rational functions of degree at most the number of states, so that many decide.
    last = min(n, len(context.model.states))
    return same_coefficients(context, p, context.engine.sensitive_optimal(last), last)


def same_coefficients(context: Context, policy: Policy, best: Policy, last: int) -> Finding:
    """Whether the policy matches a better one through the order `last`, at every state."""
    model, engine = context.model, context.engine
    for order in range(-1, last + 1):
        for state, name in enumerate(model.states):
            own, top = (engine.laurent(p, certainly(state), order) for p in (policy, best))
            if own != top:
                term = {-1: "gain", 0: "bias"}.get(order, f"Laurent coefficient of order {order}")
                facts = {"state": name, "order": order, "left": own, "right": top}
                return Finding(False, _shortfall(context, policy, best, term, facts))
    return HOLDS


def _shortfall(
    context: Context, policy: Policy, best: Policy, term: str, facts: dict[str, Any]
) -> Callable[[], Witness]:
    model = context.model
    changed = [s for s, choice in enumerate(best.choices) if choice != policy.choices[s]]
    return lambda: Witness(
        f"at state {facts['state']}, the policy's {term} is {describe(facts['left'])}, and with "
        f"{policy_text(model, best, changed)} it is {describe(facts['right'])}",
        {**facts, "policy": policy.table(model), "rival": best.table(model)},
    )


@claim_function(Topic.LONG_RUN)
def gain_optimal(context: Context, p: Stationary) -> Finding:
    """`discount_optimal(p, -1)`."""
    return discount_optimal(context, p, -1)


@claim_function(Topic.LONG_RUN)
def bias_optimal(context: Context, p: Stationary) -> Finding:
    """`discount_optimal(p, 0)`."""
    return discount_optimal(context, p, 0)
