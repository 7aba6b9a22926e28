"""Policy gaps and action gaps.

They are those of "Issues Concerning the Realizability of Blackwell Optimal Policies in
Reinforcement Learning", Section 5.1.
"""

from exactspe.budget import spend
from exactspe.checkers.context import Context
from exactspe.checkers.optimality import optimum
from exactspe.checkers.registry import State, Stationary, Topic, claim_function
from exactspe.model.graphs import distances
from exactspe.model.mdp import certainly, with_actions
from exactspe.numbers.real import INF, ZERO, Real, greatest, least, sign


@claim_function(Topic.LONG_RUN, uses_discount=True)
def policy_gap(context: Context, p: Stationary, s: State) -> Real:
    """The least |V(p, s) − V(q, s)| over the pure policies `q` with `q[s] != p[s]`.

    A set of rivals whose values all lie on one side of p's needs one or two optimisations. Any
    other set is split, since the question is then as hard as subset sum.
    """
    model, start = context.model, certainly(s)
    rivals = [action for action in model.all_actions[s] if action != p.choices[s]]
    if not rivals:
        return INF
    if context.enumerates:
        from exactspe.checkers import enumeration

        return enumeration.policy_gap(context, p, s)
    own = context.value(p, start)
    gap: Real = INF
    pending = [with_actions(model.all_actions, s, rivals)]
    while pending and sign(gap) > 0:
        spend(100 + 3 * model.size, "searching for the nearest rival policy")
        allowed = pending.pop()
        part = model.restricted(allowed)
        highest = optimum(context.on(part), start)
        if own >= highest:
            gap = least([gap, own - highest])
        elif own <= (lowest := -optimum(context.on(part.negated), start)):
            gap = least([gap, lowest - own])
        else:
            state = next(u for u in distances(part.neighbours, [s]) if len(allowed[u]) > 1)
            pending += [with_actions(allowed, state, [action]) for action in allowed[state]]
    return gap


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
