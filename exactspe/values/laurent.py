"""The Laurent series of a chain's values at gamma = 1.

With e = 1 - gamma and V = sum of c(n) e^n over n >= -1, the equation V = r + gamma P V reads
(I - P) c(-1) = 0, (I - P) c(0) = r - c(-1), and (I - P) c(n) = -P c(n-1). The long-run average of
c(-1) is that of r, and that of every later c(n) is 0. So c(-1) is the gain, and c(0) the bias.
"""

from collections.abc import Sequence

from exactspe.numbers.real import ONE, ZERO, Real
from exactspe.values.chain import Chain, expectation
from exactspe.values.linear import solve


class _Expansion:
    def __init__(self, chain: Chain) -> None:
        self._chain = chain
        # Stopping at one state of each recurrent class leaves a chain that always ends.
        self._anchors = {part[0] for part in chain.recurrent_classes if part[0] in chain.paying}
        rows = [
            () if state in self._anchors or state not in chain.paying else row
            for state, row in enumerate(chain.rows)
        ]
        self._stopped = Chain(rows, chain.rewards)
        self._steps = self._until_anchor([ONE] * len(rows)) if self._anchors else []
        self._coefficients = [self._average(chain.rewards)]

    def coefficient(self, order: int) -> list[Real]:
        while len(self._coefficients) < order + 2:
            last = self._coefficients[-1]
            if len(self._coefficients) == 1:
                excess = [r - gain for r, gain in zip(self._chain.rewards, last, strict=True)]
            else:
                excess = [-expectation(row, last) for row in self._chain.rows]
            relative = self._until_anchor(excess)
            offsets = self._average(relative)
            self._coefficients.append([a - b for a, b in zip(relative, offsets, strict=True)])
        return self._coefficients[order + 1]

    def _until_anchor(self, values: Sequence[Real]) -> list[Real]:
        paid = [ZERO if state in self._anchors else value for state, value in enumerate(values)]
        return solve(self._stopped, paid)

    def _average(self, values: Sequence[Real]) -> list[Real]:
        """The long-run average from each state, of values that are 0 where nothing more is paid."""
        averages: list[Real] = [ZERO] * len(values)
        if not self._anchors:
            return averages
        collected = self._until_anchor(values)
        for anchor in self._anchors:
            row = self._chain.rows[anchor]
            round_trip = 1 + expectation(row, self._steps)
            averages[anchor] = (values[anchor] + expectation(row, collected)) / round_trip
        return solve(self._stopped, averages)


def laurent_coefficients(chain: Chain, order: int) -> list[Real]:
    """c(order) at every state, for an order of -1 or more."""
    return chain.remember("expansion", lambda: _Expansion(chain)).coefficient(order)
