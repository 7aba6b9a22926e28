"""One side of a comparison: some behaviour from some start, whose stream a reader can follow."""

from dataclasses import dataclass
from itertools import islice

from exactspe.budget import spend
from exactspe.checkers.context import Context
from exactspe.model.discount import Geometric
from exactspe.model.mdp import Distribution, certainly
from exactspe.model.policy import NO_ACTION, Behaviour, Policy, followed_by, policy_by_delay
from exactspe.numbers.real import ONE, ZERO
from exactspe.reports.document import Code, Text
from exactspe.solvers.evaluation.chain import chain_of
from exactspe.solvers.evaluation.stream import Stream, stream_from
from exactspe.solvers.optimal.stationary_search import everywhere_optimal
from exactspe.solvers.plans.planning import best_plans


@dataclass(frozen=True)
class Side:
    """`delay` is how far off the start is, for one who weighs the rewards from before it."""

    name: str
    context: Context
    behaviour: Behaviour
    start: Distribution
    delay: int = 0
    told: Text | None = None
    """The name as a sentence has it, where that is not the plain `name`."""

    @property
    def stream(self) -> Stream:
        own = stream_from(self.context.model, self.behaviour, self.start)
        return Stream((ZERO,) * self.delay + own.prefix, own.chain, own.weights)

    @property
    def first_policy(self) -> Policy:
        return next(policy_by_delay(self.behaviour))

    @property
    def text(self) -> Text:
        return self.name if self.told is None else self.told

    def path(self, longest: int) -> list[str]:
        """The states visited, if they are certain and the process soon ends."""
        model, weights, names = self.context.model, self.start, []
        for policy in islice(policy_by_delay(self.behaviour), longest + 1):
            if len(weights) != 1 or weights[0][1] != 1:
                break
            names.append(model.states[weights[0][0]])
            weights = chain_of(model, policy).rows[weights[0][0]]
        return [] if weights else names


def from_state(name: str, context: Context, behaviour: Behaviour, state: int) -> Side:
    label = context.model.states[state]
    told: Text = [f"{name} from ", Code(label)]
    return Side(f"{name} from {label}", context, behaviour, certainly(state), told=told)


def after_action(
    context: Context, behaviour: Behaviour, state: int, action: int, delay: int = 0
) -> Side:
    """Take the action once, and behave so after it."""
    once = followed_by(next(policy_by_delay(behaviour)).switched(state, action), 1, behaviour)
    taken, label = context.action_name(state, action), context.model.states[state]
    told: Text = [Code(taken), " at ", Code(label)]
    return Side(f"{taken} at {label}", context, once, certainly(state), delay, told)


def best_plan_from(context: Context, delay: int) -> Behaviour:
    """A plan that takes best actions from the delay on."""
    model, discount = context.model, context.discount
    plans = best_plans(model, discount)

    def policy_at(moment: int) -> Policy:
        spend(model.size, "writing out a plan")
        return Policy(
            plans.actions(moment, state)[0] if len(offered) > 1 else 0 if offered else NO_ACTION
            for state, offered in enumerate(model.actions)
        )

    lasting = None
    if discount.delta is not None:
        lasting = everywhere_optimal(model, Geometric(ONE, discount.delta), ())
    plan: Behaviour = lasting or policy_at(plans.settled)
    for moment in reversed(range(delay, plans.settled)):
        plan = followed_by(policy_at(moment), 1, plan)
    return plan
