"""The greatest total reward over pure stationary policies, without enumeration.

Where the best gain is not 0 the optimum is infinite. Where it is 0, the optimum is the best bias,
provided that no policy of gain 0 has a sum that oscillates. A bias-optimal policy never just
postpones its reward for ever, which a merely greedy one may.
"""

from dataclasses import dataclass

from exactspe.model.graphs import distances, end_component_actions, reversed_edges
from exactspe.model.mdp import Allowed, Model
from exactspe.model.policy import Policy
from exactspe.numbers.real import Infinity, Real, sign
from exactspe.solvers.evaluation.chain import chain_of
from exactspe.solvers.evaluation.laurent import laurent_coefficients
from exactspe.solvers.optimal.policy_iteration import advantage_series, sensitive_optimal


@dataclass(frozen=True)
class TotalOptimum:
    """A policy that attains `values`. Those are None where a sum that matters might oscillate."""

    policy: Policy
    values: list[Real | None]


def total_optimum(model: Model) -> TotalOptimum:
    return model.remember("total optimum", lambda: _solve(model))


def _solve(model: Model) -> TotalOptimum:
    policy = sensitive_optimal(model, 0).policy
    chain = chain_of(model, policy)
    gains, biases = laurent_coefficients(chain, -1), laurent_coefficients(chain, 0)
    series = advantage_series(model, policy, 0)

    def tied_through(length: int) -> Allowed:
        return tuple(
            tuple(a for a, row in enumerate(rows) if all(term == 0 for term in row[:length]))
            for rows in series
        )

    # A policy with the best gain takes only actions that tie in gain, and in its recurrent classes
    # only actions that tie in bias too. Unless one of those pays, its rewards die out.
    repeated = end_component_actions(model, tied_through(2))
    restless = [
        state
        for state, actions in enumerate(repeated)
        if any(model.actions[state][action].reward != 0 for action in actions)
    ]
    doubtful = distances(reversed_edges(model.neighbours_under(tied_through(1))), restless)
    values: list[Real | None] = []
    for state, (gain, bias) in enumerate(zip(gains, biases, strict=True)):
        if direction := sign(gain):
            values.append(Infinity(direction, divergent=True))
        else:
            values.append(None if state in doubtful else bias)
    return TotalOptimum(policy, values)
