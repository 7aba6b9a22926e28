"""Distracting long-horizon problems, and the gamma from which optimal policies are gain optimal.

The class is that of "Issues Concerning the Realizability of Blackwell Optimal Policies in
Reinforcement Learning", Section 5. The diameter D is finite. Just two actions pay, and each stays
where it is: r_d at a state s_d, and R_max > r_d > 0 at a state s_H that is D steps from s_d.
"""

from dataclasses import dataclass

from exactspe.checkers.context import Context
from exactspe.checkers.findings import Finding, Witness, fails
from exactspe.checkers.long_run.hierarchy import gain
from exactspe.checkers.long_run.hitting_times import diameter, hitting_time
from exactspe.checkers.long_run.partition import optimal_partition
from exactspe.checkers.long_run.threshold import blackwell_policy
from exactspe.checkers.registry import Topic, claim_function
from exactspe.errors import InputError, Undecided
from exactspe.model.mdp import Allowed, certainly, support
from exactspe.numbers.printing import describe
from exactspe.numbers.real import ZERO, Infinity, Real


@dataclass(frozen=True)
class Distraction:
    low_state: int
    high_state: int
    low_reward: Real
    high_reward: Real


def _classify(context: Context) -> Distraction | str:
    """The model's two rewards, or why it is outside the class."""
    model = context.model
    paying = [(s, a) for s, offered in enumerate(model.actions) for a in offered if a.reward != 0]
    if len(paying) != 2:
        return f"exactly two actions must pay, and {len(paying)} do"
    for state, action in paying:
        if support(action.successors) != [state]:
            return f"{action.name} pays at state {model.states[state]}, and does not stay there"
    (low, small), (high, large) = sorted(paying, key=lambda pair: pair[1].reward)
    if low == high or not ZERO < small.reward < large.reward:
        return "the two rewards must be positive, unequal, and at different states"
    if isinstance(span := diameter(context), Infinity):
        return "the diameter is infinite"
    if (distance := hitting_time(context, low, high)) != span:
        return (
            f"the diameter is {describe(span)}, and the way from state {model.states[low]} "
            f"to state {model.states[high]} takes only {describe(distance)}"
        )
    return Distraction(low, high, small.reward, large.reward)


def _member(context: Context) -> Distraction:
    found = _classify(context)
    if isinstance(found, str):
        raise InputError(f"the model is not a distracting long-horizon problem: {found}")
    return found


@claim_function(Topic.LONG_RUN)
def distracting(context: Context) -> Finding:
    """The model is a distracting long-horizon problem: only two actions pay, each stays put, and
    the larger reward is a whole diameter away from the smaller.
    """
    found = _classify(context)
    if isinstance(found, str):
        return fails(found)
    facts = {"D": diameter(context), "r_d": found.low_reward, "R_max": found.high_reward}
    return Finding(
        True, lambda: Witness(", ".join(f"{k} = {describe(v)}" for k, v in facts.items()), facts)
    )


@claim_function(Topic.LONG_RUN)
def r_d(context: Context) -> Real:
    """The smaller reward of a distracting problem, whose D is `diameter()`."""
    return _member(context).low_reward


@claim_function(Topic.LONG_RUN)
def R_max(context: Context) -> Real:
    """The larger reward of a distracting problem."""
    return _member(context).high_reward


@claim_function(Topic.LONG_RUN)
def s_d(context: Context) -> str:
    """The state that pays `r_d()`."""
    return context.model.states[_member(context).low_state]


@claim_function(Topic.LONG_RUN)
def s_H(context: Context) -> str:
    """The state that pays `R_max()`."""
    return context.model.states[_member(context).high_state]


@claim_function(Topic.LONG_RUN)
def gamma_gain(context: Context) -> Real:
    """The infimum of the γ above which every optimal policy is gain optimal."""
    for piece in reversed(optimal_partition(context)):
        if isinstance(piece.result, Undecided):
            raise piece.result
        if not _all_gain_optimal(context, piece.result):
            return piece.interval.upper
    return ZERO


def _all_gain_optimal(context: Context, allowed: Allowed) -> bool:
    costs = context.on(context.model.restricted(allowed).negated)
    best, worst = blackwell_policy(context), blackwell_policy(costs)
    starts = map(certainly, range(len(allowed)))
    return all(gain(context, best, start) == -gain(costs, worst, start) for start in starts)
