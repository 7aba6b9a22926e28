"""The assumptions of "Reinventing Policy Iteration under Time Inconsistency"."""

from exactspe.budget import spend
from exactspe.checkers.context import Context
from exactspe.checkers.findings import HOLDS, Finding, Witness, fails, first_failure, policy_text
from exactspe.checkers.inconsistency.horizons import horizon, reach_time, tail_value
from exactspe.checkers.registry import (
    Count,
    Offered,
    Start,
    State,
    Stationary,
    Topic,
    claim_function,
)
from exactspe.errors import InputError
from exactspe.model.graphs import Neighbours, distances, end_component_actions, states_on_cycles
from exactspe.model.mdp import certainly, support
from exactspe.model.policy import Policy
from exactspe.model.policy_set import policies_from
from exactspe.numbers.printing import describe
from exactspe.numbers.real import ZERO, Infinity, greatest, integer_of, is_zero
from exactspe.solvers.engine import Oscillates


@claim_function(Topic.INCONSISTENCY)
def boundary_only(context: Context) -> Finding:
    """Only states whose one action ends the process pay a reward (Definition A.1)."""
    model = context.model
    for state, offered in zip(model.states, model.actions, strict=True):
        for action in offered:
            ends = not any(model.actions[target] for target in support(action.successors))
            paid = action.payoffs or (action.reward,)
            if any(reward != 0 for reward in paid) and not (len(offered) == 1 and ends):
                note = f"state {state} is not a boundary state, and its action {action.name} pays"
                return fails(note, state=state, action=action.name)
    return HOLDS


@claim_function(Topic.INCONSISTENCY, uses_discount=True)
def values_converge(context: Context) -> Finding:
    """From every state, every policy's late rewards count as little as one likes (Assumption
    3.2).
    """
    model, discount = context.model, context.discount
    if discount.is_summable:
        return HOLDS
    repeated = end_component_actions(model, model.all_actions)
    rewarded = (model.actions[s][a].reward for s, actions in enumerate(repeated) for a in actions)
    if not states_on_cycles(model) or (discount.never_rises and all(map(is_zero, rewarded))):
        return HOLDS

    ordinary = context.under(discount.ordinary)

    def converges(case: tuple[int, Policy]) -> Finding:
        state, policy = case
        try:
            if not isinstance(ordinary.value(policy, certainly(state)), Infinity):
                return HOLDS
            fault = "diverges"
        except Oscillates:
            fault = "oscillates"
        name = model.states[state]
        note = f"from state {name}, the sum for {policy_text(model, policy)} {fault}"
        return fails(note, state=name, policy=policy.table(model))

    states = range(len(model.states))
    cases = ((s, policy) for s in states for policy in policies_from(model, certainly(s)))
    return first_failure(cases, converges)


@claim_function(Topic.INCONSISTENCY, reads_rewards=False)
def reaches_all(context: Context, s: Start) -> Finding:
    """`s` can reach every state (Assumption 3.3, with `s` as its s₀)."""
    reached = distances(context.model.neighbours, support(s))
    missed = (name for state, name in enumerate(context.model.states) if state not in reached)
    name = next(missed, None)
    return HOLDS if name is None else fails(f"state {name} cannot be reached", state=name)


@claim_function(Topic.INCONSISTENCY, uses_discount=True)
def tails_negligible(context: Context) -> Finding:
    """Assumption 3.4, with Assumptions 3.2 and 3.3: at a state met at delay t, the rewards after
    the start's horizon count for as little as one likes, as that horizon's ε tends to 0.

    If the horizon grows without bound, that follows from Assumption 3.2. If it stops at a T, what
    lies beyond T must be worth exactly 0 to every self that the policy can meet.
    """
    model = context.model
    if len(model.start) > 1:
        raise InputError("tails_negligible() needs one start state, and start is a distribution")
    for finding in (reaches_all(context, model.start), values_converge(context)):
        if not finding:
            return finding
    last = greatest([reach_time(context) + 1, horizon(context, model.start[0][0], ZERO)])
    if isinstance(last, Infinity):
        return HOLDS
    return first_failure(
        policies_from(model, model.start), lambda p: _worthless_after(context, p, integer_of(last))
    )


def _worthless_after(context: Context, policy: Policy, last: int) -> Finding:
    model = context.model
    met, neighbours = set(support(model.start)), policy.neighbours(model)
    for delay in range(last + 1):
        for state in sorted(met):
            tail = tail_value(context, policy, state, last - delay + 1)
            if tail != 0:
                name = model.states[state]
                note = (
                    f"under {policy_text(model, policy)}, state {name} is met at delay {delay}, "
                    f"and the rewards after delay {last} are worth {describe(tail)} to it"
                )
                return fails(note, state=name, delay=delay, left=tail, policy=policy.table(model))
        met = _one_step(neighbours, met)
    return HOLDS


@claim_function(Topic.INCONSISTENCY, reads_rewards=False)
def relevant(
    context: Context, p: Stationary, s: State, a: Offered, t: Count, origin: Start
) -> Finding:
    """The pair is "relevant at `t` under `p`" (Assumption B.1), with `origin` as its s₀."""
    model, neighbours = context.model, p.neighbours(context.model)
    first = [
        (state, number)
        for state in support(origin)
        if state not in distances(neighbours, neighbours[state])
        for number, action in enumerate(model.actions[state])
        if state not in support(action.successors)
    ]
    met = {target for u, b in first for target in support(model.actions[u][b].successors)}
    for _ in range(t - 1):
        met = _one_step(neighbours, met)
    name, action = model.states[s], context.action_name(s, a)
    holds = (s, a) in first if t == 0 else s in met and a in p.support(s)
    verb = "is" if holds else "is not"
    note = f"{action} at state {name} {verb} relevant at {t}"
    return Finding(holds, lambda: Witness(note, {"state": name, "action": action, "delay": t}))


def _one_step(neighbours: Neighbours, states: set[int]) -> set[int]:
    spend(5 + len(states), "following a policy")
    return {target for state in states for target in neighbours[state]}
