"""The evidence for statements about all policies: bounds on their worth, and trees of cases."""

from math import prod
from typing import Any

from exactspe.certificates.conversions import to_fmpq, vector_json
from exactspe.model.graphs import distances, reversed_edges
from exactspe.model.mdp import Action, Model
from exactspe.numbers.real import ZERO, Real
from exactspe.recheck import model as plain
from exactspe.recheck import optima
from exactspe.recheck.reals import compare
from exactspe.recheck.values import Discount, value
from exactspe.solvers.evaluation.chain import chain_of
from exactspe.solvers.evaluation.discounted import discounted_values
from exactspe.solvers.evaluation.laurent import laurent_coefficients
from exactspe.solvers.optimal.policy_iteration import discounted_optimal, sensitive_optimal

_POLICIES_WORTH_LISTING = 8
_STOP = Action("", ZERO, ())


def potential(model: Model, discount: Discount) -> dict[str, str]:
    """The least bound on the rewards that `optima.plan_bound` accepts."""
    if discount.delta < 1:
        delta = to_fmpq(discount.delta)
        chain = chain_of(model, discounted_optimal(model, delta).policy)
        return vector_json(model, enumerate(discounted_values(chain, delta)))
    stopping = Model(model.states, tuple((*offered, _STOP) for offered in model.actions))
    return vector_json(model, _best_totals(stopping).items())


def _best_totals(model: Model) -> dict[int, Real]:
    """The best bias, at the states that can reach none whose best gain is other than 0."""
    chain = chain_of(model, sensitive_optimal(model, 0).policy)
    endless = (state for state, gain in enumerate(laurent_coefficients(chain, -1)) if gain != 0)
    unbounded = distances(reversed_edges(model.neighbours), endless)
    return {s: bias for s, bias in enumerate(laurent_coefficients(chain, 0)) if s not in unbounded}


def rivals_tree(model: plain.Model, discount: Discount, start: plain.Row) -> Any:
    """Split the policies until each part is one policy, or is bounded by the best one's value."""
    best = model.policy(model.ask("best", discount=discount, start=start))
    worth, size = value(model, discount, best, start), len(model.moves)

    def tree(allowed: plain.Allowed) -> Any:
        if not (open_states := optima.choices_from(model, allowed, start)):
            return "evaluate"
        if prod(len(allowed[state]) for state in open_states) > _POLICIES_WORTH_LISTING:
            for horizon in (1, size // 2 + 1, 2 * size):
                bounds = optima.plan_bound(model, discount, allowed, horizon)
                if (
                    start.keys() <= bounds.keys()
                    and compare(plain.expected(start, bounds), worth) <= 0
                ):
                    return horizon
        state = open_states[0]
        return {
            "state": state,
            "branches": {a: tree({**allowed, state: [a]}) for a in allowed[state]},
        }

    return tree(model.everything)
