"""An equilibrium that mixes two actions at one state, where no pure one exists.

Where values are rational in the probability, it is found exactly. Elsewhere it is enclosed: the two
actions change places between two exact probabilities, so they tie somewhere between, and every
other condition of equilibrium is shown to hold on that whole interval.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, combinations, pairwise

from flint import fmpq

from exactspe.checkers.context import Context
from exactspe.checkers.inconsistency.equilibrium import keeps_to, spe
from exactspe.checkers.inconsistency.iteration import iterates, pi_step
from exactspe.errors import Undecided, unless_undecided
from exactspe.model.policy import Policy
from exactspe.model.policy_set import PolicySet
from exactspe.numbers.real import ONE, ZERO, Real, order
from exactspe.regions.boxes import Box
from exactspe.regions.line.cells import Interval, cover
from exactspe.solvers.evaluation.chain import chain_of

_WIDTH = fmpq(1, 2**40)
_PROBES = [fmpq(1, 2**20), *(fmpq(step, 8) for step in range(1, 8)), 1 - fmpq(1, 2**20)]


@dataclass(frozen=True)
class MixedEquilibrium:
    """`policy`, but at `state` it takes `actions[0]` with a probability from `lower` to `upper`,
    and `actions[1]` otherwise. The two bounds are one object if the probability is exact.
    """

    policy: Policy
    state: int
    actions: tuple[int, int]
    lower: Real
    upper: Real


def mixed_equilibrium(context: Context) -> MixedEquilibrium | None:
    """One such equilibrium. None does not prove that there is none."""
    for policy, state, actions in _candidates(context):
        found = unless_undecided(_Mixing(context, policy, state, actions).equilibrium)
        if isinstance(found, MixedEquilibrium):
            return found
    return None


def _candidates(context: Context) -> Iterator[tuple[Policy, int, tuple[int, int]]]:
    """Every way to mix, beginning with the policies that policy iteration goes round."""
    offered = context.model.all_actions
    trace = unless_undecided(
        lambda: iterates(lambda p: pi_step(context, p), Policy.first_of(offered))
    )
    cycle = () if isinstance(trace, Undecided) else trace.policies[trace.repeats_from :]
    tried = set()
    for policy in chain(cycle, PolicySet([offered])):
        states = sorted(range(len(offered)), key=lambda s: -len({p.choices[s] for p in cycle}))
        for state in states:
            for pair in combinations(offered[state], 2):
                if (key := (policy.switched(state, 0), state, pair)) not in tried:
                    tried.add(key)
                    yield key


@dataclass(frozen=True)
class _Mixing:
    context: Context
    policy: Policy
    state: int
    actions: tuple[int, int]

    def equilibrium(self) -> MixedEquilibrium | None:
        is_settled = True
        for cell in cover(Interval(ZERO, ONE), lambda x: spe(self.context, self._at(x)).holds):
            if cell.result is True:
                return self._between(cell.sample, cell.sample)
            is_settled &= cell.result is False
        # Rewards that die out make the values continuous in the probability.
        if is_settled or chain_of(self.context.model, self._at(ONE / 2)).lasting:
            return None
        signs = [(probe, self._preference(probe)) for probe in _PROBES]
        for (lower, at_lower), (upper, at_upper) in pairwise(signs):
            if at_lower != at_upper and (found := self._enclosed(lower, upper, at_lower)):
                return found
        return None

    def _enclosed(self, lower: fmpq, upper: fmpq, at_lower: int) -> MixedEquilibrium | None:
        """The preference is `at_lower` at one end and is not at the other, so it is 0 between."""
        while at_lower and upper - lower > _WIDTH:
            middle = (lower + upper) / 2
            lower, upper = (
                (middle, upper) if self._preference(middle) == at_lower else (lower, middle)
            )
        for end in (lower, upper):
            if self._preference(end) == 0:
                return self._between(end, end) if spe(self.context, self._at(end)) else None
        chance = Box(lower, upper).unknown()
        return self._between(lower, upper) if self._nothing_else_beats(chance) else None

    def _nothing_else_beats(self, chance: Real) -> bool:
        """Every condition of equilibrium, but the tie between the two actions."""
        mixed = self._at(chance)
        q = self.context.all_q(mixed, self.state)
        rivals = (value for action, value in enumerate(q) if action not in self.actions)
        others = (s for s in self.context.model.deciding_states if s != self.state)
        return all(q[self.actions[0]] >= rival for rival in rivals) and all(
            keeps_to(self.context, mixed, state) for state in others
        )

    def _at(self, chance: Real) -> Policy:
        first, second = self.actions
        return self.policy.switched(self.state, ((first, chance), (second, 1 - chance)))

    def _preference(self, chance: fmpq) -> int:
        first, second = (self.context.q(self._at(chance), self.state, a) for a in self.actions)
        return order(first, second)

    def _between(self, lower: Real, upper: Real) -> MixedEquilibrium:
        return MixedEquilibrium(self.policy, self.state, self.actions, lower, upper)
