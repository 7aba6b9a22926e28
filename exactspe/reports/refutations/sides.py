"""One side of a comparison: some behaviour from some start, whose stream a reader can follow."""

from dataclasses import dataclass

from exactspe.budget import spend
from exactspe.checkers.context import Context
from exactspe.checkers.evaluation import certain_path
from exactspe.checkers.optimality import everywhere_optimal
from exactspe.model.discount import Geometric
from exactspe.model.mdp import Distribution, certainly
from exactspe.model.policy import NO_ACTION, Behaviour, Plan, Policy, followed_by
from exactspe.numbers.real import ONE, ZERO
from exactspe.values.planning import best_plans
from exactspe.values.stream import Stream, stream_from


@dataclass(frozen=True)
class Side:
    """`delay` is how far off the start is, for one who weighs the rewards from before it."""

    name: str
    context: Context
    behaviour: Behaviour
    start: Distribution
    delay: int = 0

    @property
    def stream(self) -> Stream:
        own = stream_from(self.context.model, self.behaviour, self.start)
        return Stream((ZERO,) * self.delay + own.prefix, own.chain, own.weights)

    @property
    def first_policy(self) -> Policy:
        return _first_policy(self.behaviour)

    @property
    def path(self) -> list[str]:
        """The states visited, if they are certain and the process ends there."""
        model = self.context.model
        if len(self.start) > 1:
            return []
        names, is_random = certain_path(model, self.behaviour, self.start[0][0])
        ends = not any(action.successors for action in model.actions[model.index[names[-1]]])
        return names if ends and not is_random else []


def _first_policy(behaviour: Behaviour) -> Policy:
    if isinstance(behaviour, Plan):
        return behaviour.stages[0][0] if behaviour.stages else behaviour.final
    return behaviour


def after_action(
    context: Context, behaviour: Behaviour, state: int, action: int, name: str = "", delay: int = 0
) -> Side:
    """Take the action once, and behave so after it."""
    once = followed_by(_first_policy(behaviour).switched(state, action), 1, behaviour)
    name = name or f"{context.action_name(state, action)} at {context.model.states[state]}"
    return Side(name, context, once, certainly(state), delay)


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
    if isinstance(discount, Geometric):
        lasting = everywhere_optimal(context.under(Geometric(ONE, discount.delta)), ())
    plan: Behaviour = lasting or policy_at(plans.settled)
    for moment in reversed(range(delay, plans.settled)):
        plan = followed_by(policy_at(moment), 1, plan)
    return plan
