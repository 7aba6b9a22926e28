"""The nearest value to a policy's among its rivals.

A set of rivals whose values all lie on one side of the policy's needs one or two optimisations. Any
other set is split, since the question is then as hard as subset sum.
"""

from collections.abc import Sequence

from exactspe.budget import spend
from exactspe.model.discount import Discount
from exactspe.model.graphs import distances
from exactspe.model.mdp import Model, certainly, with_actions
from exactspe.model.policy import Policy
from exactspe.numbers.real import INF, Real, least, sign
from exactspe.solvers.evaluation.stream import stream_from
from exactspe.solvers.evaluation.value import stream_value
from exactspe.solvers.optimal.stationary_search import best_stationary


def policy_gap(
    model: Model, discount: Discount, policy: Policy, state: int, rivals: Sequence[int]
) -> Real:
    start = certainly(state)
    own = stream_value(stream_from(model, policy, start), discount)
    gap: Real = INF
    pending = [with_actions(model.all_actions, state, rivals)]
    while pending and sign(gap) > 0:
        spend(100 + 3 * model.size, "searching for the nearest rival policy")
        allowed = pending.pop()
        part = model.restricted(allowed)
        if own >= (highest := best_stationary(part, discount, start).value):
            gap = least([gap, own - highest])
        elif own <= (lowest := -best_stationary(part.negated, discount, start).value):
            gap = least([gap, lowest - own])
        else:
            split = next(s for s in distances(part.neighbours, [state]) if len(allowed[s]) > 1)
            pending += [with_actions(allowed, split, [action]) for action in allowed[split]]
    return gap
