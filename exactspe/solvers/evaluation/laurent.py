"""The Laurent series of a chain's values at gamma = 1.

With e = 1 - gamma and V = sum of c(n) e^n over n >= -1, the equation V = r + gamma P V reads
(I - P) c(-1) = 0, (I - P) c(0) = r - c(-1), and (I - P) c(n) = -P c(n-1). The long-run average of
c(-1) is that of r, and that of every later c(n) is 0. So c(-1) is the gain, and c(0) the bias.
"""

from exactspe.numbers.real import ONE, ZERO, Real
from exactspe.solvers.evaluation.chain import Chain, expectation
from exactspe.solvers.linear.scaled import Scaled
from exactspe.solvers.linear.systems import STATES_FOR_SCIPY, solve_scaled


class _Expansion:
    def __init__(self, chain: Chain) -> None:
        self._chain = chain
        # Stopping at one state of each recurrent class leaves a chain that always ends.
        paying = (part for part in chain.recurrent_classes if part[0] in chain.paying)
        self._anchors = {_often_visited(chain, part) for part in paying}
        rows = [
            () if state in self._anchors or state not in chain.paying else row
            for state, row in enumerate(chain.rows)
        ]
        self._stopped = Chain(rows, chain.rewards)
        steps = self._until_anchor(Scaled([ONE] * len(rows))) if self._anchors else []
        self._round_trips = {s: 1 + expectation(chain.rows[s], steps) for s in self._anchors}
        self._coefficients = [self._average(Scaled(chain.rewards))]

    def coefficient(self, order: int) -> Scaled:
        while len(self._coefficients) < order + 2:
            last = self._coefficients[-1]
            if len(self._coefficients) == 1:
                excess = Scaled(self._chain.rewards) - last
            else:
                tops = [-expectation(row, last.tops) for row in self._chain.rows]
                excess = Scaled(tops, last.bottom)
            relative = self._until_anchor(excess)
            self._coefficients.append(relative - self._average(relative))
        return self._coefficients[order + 1]

    def _until_anchor(self, values: Scaled) -> Scaled:
        paid = [ZERO if state in self._anchors else top for state, top in enumerate(values.tops)]
        return solve_scaled(self._stopped, paid).over(values.bottom)

    def _average(self, values: Scaled) -> Scaled:
        """The long-run average from each state, of values that are 0 where nothing more is paid."""
        averages: list[Real] = [ZERO] * len(values)
        if not self._anchors:
            return Scaled(averages)
        collected = self._until_anchor(values)
        for anchor, round_trip in self._round_trips.items():
            row = self._chain.rows[anchor]
            averages[anchor] = (values[anchor] + expectation(row, collected)) / round_trip
        return solve_scaled(self._stopped, averages)


def _often_visited(chain: Chain, part: list[int]) -> int:
    """Where the likeliest moves lead. A rare anchor would make the system nearly singular."""
    state, seen = part[0], set()
    while len(part) >= STATES_FOR_SCIPY and chain.is_rational and state not in seen:
        seen.add(state)
        state = max(chain.rows[state], key=lambda entry: entry[1])[0]
    return state


def laurent_coefficients(chain: Chain, order: int) -> Scaled:
    """c(order) at every state, for an order of -1 or more."""
    return chain.remember("expansion", lambda: _Expansion(chain)).coefficient(order)
