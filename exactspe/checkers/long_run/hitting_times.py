"""Hitting times, and the diameter."""

from exactspe.budget import spend
from exactspe.checkers.context import Context
from exactspe.checkers.registry import State, Stationary, Topic, claim_function
from exactspe.numbers.real import ZERO, Infinity, Real, greatest


@claim_function(Topic.LONG_RUN, reads_rewards=False)
def hitting_time(context: Context, s: State, u: State, p: Stationary | None = None) -> Real:
    """The least expected number of steps from `s` to `u`, or that under `p`. It is 0 if they are
    the same, and `inf` if `u` may be missed.
    """
    return context.engine.hitting_time(s, u, p)


@claim_function(Topic.LONG_RUN, reads_rewards=False)
def diameter(context: Context) -> Real:
    """The greatest `hitting_time(s, u)` over all pairs of states. It may be `inf`."""

    def compute() -> Real:
        states = range(len(context.model.states))
        longest: Real = ZERO
        for target in states:
            spend(3 * len(states), "finding hitting times")
            longest = greatest([longest, *(hitting_time(context, s, target) for s in states)])
            if isinstance(longest, Infinity):
                break
        return longest

    return context.engine.remember("diameter", compute)
