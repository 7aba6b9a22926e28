"""The sets of a model, and the values, streams and paths of its policies."""

from exactspe.budget import spend
from exactspe.checkers.context import Context
from exactspe.checkers.registry import (
    ActionNames,
    AnyBehaviour,
    Count,
    Labels,
    Offered,
    Start,
    State,
    Stationary,
    Topic,
    claim_function,
)
from exactspe.errors import InputError
from exactspe.model.mdp import Model, certainly, support
from exactspe.model.policy import Behaviour, Plan, Policy, followed_by, policy_by_delay
from exactspe.model.policy_set import PolicySet
from exactspe.numbers.real import ZERO, Real, best_indices


@claim_function(Topic.VALUES, reads_rewards=False)
def states(context: Context) -> Labels:
    """The set of states."""
    return Labels(context.model.states)


@claim_function(Topic.VALUES, reads_rewards=False)
def actions(context: Context, s: State) -> ActionNames:
    """The set of actions on offer at `s`."""
    return ActionNames(action.name for action in context.model.actions[s])


@claim_function(Topic.VALUES, reads_rewards=False)
def policies(context: Context) -> PolicySet:
    """The set of pure stationary policies. Its `len` is exact even where it cannot be listed."""
    return PolicySet([context.model.all_actions])


@claim_function(Topic.VALUES, uses_discount=True, reads_rewards=False)
def phi(context: Context, n: Count) -> Real:
    """The weight of a reward at delay `n`."""
    return context.discount.weight(n)


@claim_function(Topic.VALUES, uses_discount=True)
def V(context: Context, p: AnyBehaviour, s: Start) -> Real:
    """The sum over t of φ(t) times the expected reward at t. It may be `inf` or `-inf`."""
    return context.value(p, s)


@claim_function(Topic.VALUES, uses_discount=True)
def Q(context: Context, p: AnyBehaviour, s: State, a: Offered) -> Real:
    """The value of taking `a` once, and following `p` after it."""
    return context.q(p, s, a)


@claim_function(Topic.VALUES)
def stream(context: Context, p: AnyBehaviour, s: State, n: Count) -> list[Real]:
    """The list of the first `n` expected rewards."""
    return context.engine.rewards(p, certainly(s), n)


@claim_function(Topic.VALUES, reads_rewards=False)
def chance(context: Context, p: AnyBehaviour, s: State, u: State, t: Count) -> Real:
    """The probability that following `p` from `s` is at `u` after exactly `t` steps."""
    return dict(context.engine.distribution(p, certainly(s), t)).get(u, ZERO)


@claim_function(Topic.VALUES, reads_rewards=False)
def path(context: Context, p: AnyBehaviour, s: Start) -> list[str]:
    """The states visited, up to the end or just before the first repeat. No move may be random."""
    if len(s) > 1:
        raise InputError("path() needs one state to begin from, and start is a distribution")
    visited, is_random = certain_path(context.model, p, s[0][0])
    if is_random:
        raise InputError(f"there is no one path: the move from state {visited[-1]} is random")
    return visited


def certain_path(model: Model, behaviour: Behaviour, state: int) -> tuple[list[str], bool]:
    """The path as far as it is certain, and whether it stops at a random move."""
    visited = {state: None}
    for policy in policy_by_delay(behaviour):
        spend(3, "following a path")
        moves = [support(model.actions[state][a].successors) for a in policy.support(state)]
        is_random = any(len(move) > 1 or move != moves[0] for move in moves)
        if is_random or not any(moves) or moves[0][0] in visited:
            break
        state = moves[0][0]
        visited[state] = None
    return [model.states[state] for state in visited], is_random


@claim_function(Topic.VALUES, reads_rewards=False)
def switch(context: Context, p: Stationary, s: State, a: Offered) -> Policy:
    """`p`, but with `a` at `s`."""
    return p.switched(s, a)


@claim_function(Topic.VALUES, reads_rewards=False)
def then(context: Context, d: Stationary, n: Count, p: AnyBehaviour) -> Plan:
    """Follow `d` for `n` decisions, then `p`. It can be given to `V`, `Q`, `stream` and `path`."""
    return followed_by(d, n, p)


@claim_function(Topic.VALUES, uses_discount=True)
def best_actions(context: Context, p: AnyBehaviour, s: State) -> ActionNames:
    """The set of actions with the greatest `Q(p, s, ·)`."""
    return ActionNames(context.action_name(s, action) for action in best_choices(context, p, s))


def best_choices(context: Context, behaviour: Behaviour, state: int) -> list[int]:
    """The numbers of the best actions. A lone action is best whatever it is worth."""
    offered = context.model.all_actions[state]
    return best_indices(context.all_q(behaviour, state)) if len(offered) > 1 else list(offered)
