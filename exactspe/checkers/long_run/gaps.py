"""Policy gaps and action gaps.

They are those of "Issues Concerning the Realizability of Blackwell Optimal Policies in
Reinforcement Learning", Section 5.1.
"""

from exactspe.checkers.context import Context
from exactspe.checkers.registry import State, Stationary, Topic, claim_function
from exactspe.model.mdp import certainly
from exactspe.numbers.real import INF, ZERO, Real, greatest, least


@claim_function(Topic.LONG_RUN, uses_discount=True)
def policy_gap(context: Context, p: Stationary, s: State) -> Real:
    """The least |V(p, s) − V(q, s)| over the pure policies `q` with `q[s] != p[s]`."""
    rivals = [action for action in context.model.all_actions[s] if action != p.choices[s]]
    return context.engine.policy_gap(p, s, rivals) if rivals else INF


@claim_function(Topic.LONG_RUN, uses_discount=True)
def action_gap(context: Context, p: Stationary, s: State) -> Real:
    """V(p, s) less the best `Q` of an action that `p` does not take there."""
    others = [action for action in context.model.all_actions[s] if action not in p.support(s)]
    if not others:
        return INF
    return context.value(p, certainly(s)) - greatest(context.q(p, s, action) for action in others)


@claim_function(Topic.LONG_RUN, uses_discount=True)
def max_action_gap(context: Context, p: Stationary) -> Real:
    """The greatest spread of `Q(p, s, ·)` over the states."""
    deciding = context.model.deciding_states
    spreads = (greatest(q) - least(q) for q in (context.all_q(p, state) for state in deciding))
    return greatest([ZERO, *spreads])
