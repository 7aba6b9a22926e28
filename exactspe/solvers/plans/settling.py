"""The delay from which, under any hyperbolic discount, best plans take Blackwell-optimal actions.

At delay d, an action whose advantage is A(z) gains a positive multiple of the integral of
z^(e-1) A(z) over [0, 1], where e = d + 1/k. Bound A above by a step function that is at least 0 up
to A's last root, and at most 0 after it. Raising e moves weight to the right, so once that
function's integral is negative it stays so for every greater e, and so for every k.
"""

from itertools import pairwise

from flint import arb, arb_poly, fmpq, fmpq_poly

from exactspe.budget import spend
from exactspe.model.mdp import Model
from exactspe.numbers.crossings import unit_roots
from exactspe.numbers.rationals import rational_hull
from exactspe.numbers.real import ONE, ZERO, Real, greatest, working_precision
from exactspe.solvers.evaluation.chain import chain_of
from exactspe.solvers.evaluation.generating import advantages, generating_functions
from exactspe.solvers.optimal.policy_iteration import blackwell_optimal

_Step = tuple[arb, arb, arb]


def settling_delay(model: Model) -> int:
    """A delay from which every other action is strictly worse. The model must be rational."""
    policy = blackwell_optimal(model).policy
    denominator = generating_functions(chain_of(model, policy)).denominator
    largest = greatest(abs(action.reward) for offered in model.actions for action in offered)
    assert isinstance(denominator, fmpq_poly)
    assert isinstance(largest, fmpq)
    delay = 1
    for advantage in (one for row in advantages(model, policy) for one in row):
        assert isinstance(advantage, fmpq_poly)
        if roots := unit_roots(advantage):
            delay = _settled_from(delay, advantage, denominator, roots[-1][0], largest)
    return delay


def _settled_from(
    delay: int, numerator: fmpq_poly, denominator: fmpq_poly, root: Real, largest: fmpq
) -> int:
    parts, bits = 8, 128
    while True:
        with working_precision(bits):
            turn = rational_hull(root, bits)[1]
            steps = [] if turn >= 1 else _steps(numerator, denominator, turn, largest, parts)
            if any(height < 0 for _, _, height in steps):
                while not sum(h * (b**delay - a**delay) for a, b, h in steps) < 0:
                    spend(10 * len(steps), "finding where best plans settle")
                    delay += 1 + delay // 8
                return delay
        parts, bits = 2 * parts, 2 * bits
        spend(bits, "finding where best plans settle")


def _steps(
    numerator: fmpq_poly, denominator: fmpq_poly, turn: fmpq, largest: fmpq, parts: int
) -> list[_Step]:
    """The ends and height of each step, which are finest around the last root."""
    width = (1 - turn) / parts
    cuts = [turn + width * index for index in range(parts)]
    while cuts[0] > 0:
        cuts.insert(0, max(ZERO, cuts[0] - max(width, (turn - cuts[0]) / 4)))
    spend(len(cuts) * (30 + 2 * numerator.degree()), "finding where best plans settle")
    steps = []
    for lower, upper in pairwise(cuts):
        around = arb_poly([arb((lower + upper) / 2), arb(1)])
        offset = arb(0, arb((upper - lower) / 2).upper())
        value = arb_poly(numerator)(around)(offset) / arb_poly(denominator)(around)(offset)
        # No two values can differ by more than this, whatever the enclosure says.
        height = arb(2 * largest / (ONE - upper)).upper()
        if value.is_finite():
            height = height.min(value.upper())
        steps.append(
            (arb(lower), arb(upper), height.min(arb(0)) if lower >= turn else height.max(arb(0)))
        )
    return steps
