"""The horizons of "Reinventing Policy Iteration under Time Inconsistency", Section 3.2."""

from exactspe.budget import spend
from exactspe.checkers.context import Context
from exactspe.checkers.registry import Amount, State, Topic, claim_function
from exactspe.errors import InputError
from exactspe.model.graphs import components, distances, states_on_cycles
from exactspe.model.mdp import Model, certainly, support
from exactspe.model.policy_set import policies_from
from exactspe.numbers.real import INF, ZERO, Infinity, Real, as_real, sign
from exactspe.solvers.evaluation.chain import Chain
from exactspe.solvers.evaluation.stream import Stream, stream_from


@claim_function(Topic.INCONSISTENCY)
def reach_time(context: Context) -> Real:
    """The least T within which `start` can reach every state."""
    delays = distances(context.model.neighbours, support(context.model.start))
    return as_real(max(delays.values())) if len(delays) == len(context.model.states) else INF


@claim_function(Topic.INCONSISTENCY, uses_discount=True)
def horizon(context: Context, s: State, eps: Amount) -> Real:
    """The least T such that the rewards after delay T move no policy's `V(·, s)` by more than
    `eps`.
    """
    if sign(eps) < 0:
        raise InputError("horizon(s, eps) needs eps >= 0")
    model = context.model
    must_vanish = sign(eps) == 0 and context.discount.never_vanishes
    if must_vanish and not states_on_cycles(model) and _one_signed(model):
        return as_real(_last_payment(model, s))
    streams: list[Stream] = []
    for policy in policies_from(model, certainly(s)):
        stream = stream_from(model, policy, certainly(s))
        if must_vanish and not stream.ends and _leaves_a_tail(stream):
            return INF
        if not stream.dies_out and isinstance(context.worth(stream), Infinity):
            return INF
        streams.append(stream)
    delay = 0
    while True:
        moved = (
            i for i, one in enumerate(streams) if abs(context.worth(one.after(delay + 1))) > eps
        )
        if (index := next(moved, None)) is None:
            return as_real(delay)
        spend(100 + 10 * delay, "looking for a horizon")
        # The stream that was too long at this delay is the likeliest to be so at the next.
        streams.insert(0, streams.pop(index))
        delay += 1


def _one_signed(model: Model) -> bool:
    return len({sign(a.reward) for offered in model.actions for a in offered} - {0}) < 2


def _leaves_a_tail(stream: Stream) -> bool:
    """Whether the rewards never end and all have one sign, so that no tail is worth 0."""
    signs = [as_real(sign(reward)) for reward in stream.chain.rewards]
    plain = Stream((), Chain(stream.chain.rows, signs), stream.weights)
    reached = plain.chain.paying_from(plain.weights)
    return not plain.ends and len({signs[state] for state in reached} - {ZERO}) < 2


def _last_payment(model: Model, origin: int) -> int:
    """The greatest delay at which a reward can come, in a model with no cycle."""
    latest: dict[int, int] = {}
    for (state,) in components(model.neighbours):
        delays = [1 + latest[target] for target in model.neighbours[state] if target in latest]
        if delays or any(action.reward != ZERO for action in model.actions[state]):
            latest[state] = max(delays, default=0)
    return latest.get(origin, 0)
