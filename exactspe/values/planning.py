"""Best plans, which may depend on the delay as well as on the state.

Under a geometric discount, the best actions are the same at every delay after the first. Under a
hyperbolic one, the weight at delay d is an average of z^d over z in [0, 1], which gathers at 1 as
d grows. So from some delay on the best actions are the Blackwell-optimal ones, and backward
induction from there is exact.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from flint import arb, arb_poly, ctx, fmpq, fmpq_poly

from exactspe.budget import spend
from exactspe.errors import Undecided
from exactspe.model.discount import Discount, Finite, Geometric, Hyperbolic
from exactspe.model.mdp import Distribution, Model, certainly
from exactspe.numbers.crossings import unit_roots
from exactspe.numbers.rationals import rational_between
from exactspe.numbers.real import ONE, ZERO, Real, best_indices, greatest, is_zero, total
from exactspe.values.bounds import depth, geometric_optimum, reward_ceilings
from exactspe.values.chain import chain_of
from exactspe.values.generating import advantages, generating_functions
from exactspe.values.induction import GeometricTable, Induction, PlanTable
from exactspe.values.optimal import blackwell_optimal
from exactspe.values.stream import Stream
from exactspe.values.worth import worth


@dataclass(frozen=True)
class BestPlans:
    """The exact table, and the best actions from delay `settled` on, where they change no more."""

    table: PlanTable
    settled: int
    settled_actions: Sequence[Sequence[int]] | None = None
    _actions: dict[tuple[int, int], list[int]] = field(default_factory=dict)

    def value(self, start: Distribution) -> Real:
        return total(chance * greatest(self.table.q(0, s) or [ZERO]) for s, chance in start)

    def actions(self, delay: int, state: int) -> Sequence[int]:
        """The actions that a best plan may take at the state, if it is there after the delay."""
        if delay >= self.settled and self.settled_actions is not None:
            return self.settled_actions[state]
        key = min(delay, self.settled), state
        if key not in self._actions:
            self._actions[key] = best_indices(self.table.q(*key))
        return self._actions[key]


def best_plans(model: Model, discount: Discount) -> BestPlans:
    return model.remember(("best plans", discount.key), lambda: _best_plans(model, discount))


def _best_plans(model: Model, discount: Discount) -> BestPlans:
    if isinstance(discount, Geometric):
        return _geometric(model, discount)
    induction = Induction(model, discount)
    horizon = len(discount.weights) if isinstance(discount, Finite) else depth(model)
    if horizon is not None:
        table = induction.table(model.all_actions, max(horizon, 1), [ZERO] * len(model.states))
        return BestPlans(table, horizon, model.all_actions)
    if not (isinstance(discount, Hyperbolic) and model.is_rational):
        return _within_horizon(model, discount, induction)
    blackwell = blackwell_optimal(model)
    horizon = model.remember("settling delay", lambda: _settling_delay(model))
    spend(horizon * model.size, "planning by backward induction")
    chain = chain_of(model, blackwell.policy)
    states = range(len(model.states))
    final = [worth(Stream((ZERO,) * horizon, chain, certainly(s)), discount) for s in states]
    return BestPlans(induction.table(model.all_actions, horizon, final), horizon, blackwell.actions)


def _geometric(model: Model, discount: Geometric) -> BestPlans:
    optimum = geometric_optimum(model, discount)

    def exact(state: int) -> Real:
        if (value := optimum(state)) is None:
            raise Undecided("the undiscounted sum of a plan's rewards may oscillate")
        return value

    return BestPlans(GeometricTable(model, discount, exact), 1)


def _within_horizon(model: Model, discount: Discount, induction: Induction) -> BestPlans:
    """Credit all that lies past a horizon generously, and see that no best plan gets that far."""
    horizon = 2 * len(model.states) + 2
    if discount.never_rises and not is_zero(last := discount.weight(horizon)):
        ceilings, floors = reward_ceilings(model), reward_ceilings(model.negated)
        table = induction.table(model.all_actions, horizon, [last * c for c in ceilings])
        plans = BestPlans(table, horizon, model.all_actions)
        reached = set(range(len(model.states)))
        for delay in range(horizon):
            taken = (model.actions[s][a] for s in reached for a in plans.actions(delay, s))
            reached = {target for action in taken for target, _ in action.successors}
        if all(is_zero(ceilings[state]) and is_zero(floors[state]) for state in reached):
            return plans
    raise Undecided("under this discount, best plans are found only where their rewards end")


def _settling_delay(model: Model) -> int:
    """A delay from which every other action is strictly worse than the Blackwell-optimal ones.

    At delay d an advantage A is worth a positive multiple of the integral of z^(e-1) A(z), where
    e = d + 1/k. If A <= M on [0, x], A <= 0 above x, and A <= -m on [y, w], that is negative once
    M x^e < m (w^e - y^e), which then holds for every greater e, and so for every k.
    """
    policy = blackwell_optimal(model).policy
    denominator = generating_functions(chain_of(model, policy)).denominator
    assert isinstance(denominator, fmpq_poly)
    largest = greatest(abs(action.reward) for offered in model.actions for action in offered)
    delay = 1
    for advantage in (one for row in advantages(model, policy) for one in row):
        assert isinstance(advantage, fmpq_poly)
        if roots := unit_roots(advantage):
            x = rational_between(roots[-1][0], (3 * roots[-1][0] + 1) / 4)
            ceiling = 2 * largest / (1 - x)
            assert isinstance(ceiling, fmpq)
            delay = max(delay, _delay_for(advantage, denominator, x, ceiling))
    return delay


def _delay_for(numerator: fmpq_poly, denominator: fmpq_poly, x: fmpq, ceiling: fmpq) -> int:
    upper = (x + 3 * ONE) / 4
    width, bits = (upper - x) / 2, 64
    while True:
        spend(50 + bits, "finding where best plans settle")
        with ctx.workprec(bits):
            stretch = arb(upper - width).union(arb(upper))
            margin = -arb_poly(numerator)(stretch) / arb_poly(denominator)(stretch)
            if margin > 0:
                delay = 1
                while not ceiling * arb(x / upper) ** delay < margin.lower() * (
                    1 - arb(1 - width / upper) ** delay
                ):
                    delay += 1 + delay // 8
                    spend(20, "finding where best plans settle")
                return delay
        width, bits = width / 4, bits + 16
