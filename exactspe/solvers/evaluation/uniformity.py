"""When all the policies of a product yield the same streams.

Take any one of them. If at every state that can be reached each allowed action gives that policy's
own stream, then by induction on the delay every policy of the product does.
"""

from collections.abc import Iterable

from exactspe.model.graphs import distances, reversed_edges
from exactspe.model.mdp import Action, Allowed, Model
from exactspe.model.policy import Policy
from exactspe.numbers.real import is_zero
from exactspe.solvers.evaluation.chain import Chain, chain_of
from exactspe.solvers.evaluation.lumping import same_stream


def interchangeable(chain: Chain, left: Action, right: Action, *, quickly: bool = False) -> bool:
    """Whether the two actions are seen to give the same stream, when the chain follows."""
    return is_zero(left.reward - right.reward) and same_stream(
        chain, left.successors, right.successors, quickly=quickly
    )


def unsettled_states(model: Model, allowed: Allowed, among: Iterable[int]) -> set[int]:
    """The states whose stream may depend on which allowed actions are taken at those `among`."""
    chain = chain_of(model, Policy.first_of(allowed))
    sources = reversed_edges(model.neighbours_under(allowed))
    unsettled: set[int] = set()
    for state in among:
        if len(allowed[state]) > 1 and state not in unsettled:
            first, *others = (model.actions[state][action] for action in allowed[state])
            if not all(interchangeable(chain, first, other) for other in others):
                unsettled.update(distances(sources, [state]))
    return unsettled
