"""`solve`: everything that can be said of one model under one discount.

Each part is worked out within its own limit on work, and is an `Undecided` if that was not enough.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

from exactspe.analysis import agents
from exactspe.analysis.agents import Agent
from exactspe.analysis.mixing import MixedEquilibrium, mixed_equilibrium
from exactspe.analysis.patience import Accuracy, Patience, accuracy, patience
from exactspe.budget import Progress, within_limit
from exactspe.checkers.context import Context
from exactspe.checkers.findings import Finding, Witness
from exactspe.checkers.inconsistency.equilibrium import spe
from exactspe.checkers.inconsistency.plans import time_consistent
from exactspe.checkers.inconsistency.precommitment import bpo
from exactspe.claims.instance import Instance
from exactspe.errors import InputError, Undecided, located
from exactspe.language.terms import EveryPhi
from exactspe.model.policy import Policy
from exactspe.model.policy_set import PolicySet
from exactspe.numbers.printing import closed_form
from exactspe.numbers.real import ZERO, Infinity, Order, Real, compare

T = TypeVar("T")
MAX_DEVIATIONS = 64


@dataclass(frozen=True)
class NoEquilibrium:
    """Why each pure policy fails, for the first `MAX_DEVIATIONS` of them, and a mixed remedy."""

    deviations: Sequence[tuple[Policy, Witness]] | Undecided
    mixed: MixedEquilibrium | Undecided | None


@dataclass(frozen=True)
class Solution:
    """`abandoned` and `bpo_violation` are None where the plan, or the policy, is kept to.

    `patience` and `accuracy` are given under an exponential discount only.
    """

    instance: Instance
    committed: Agent | Undecided
    stationary: Agent | Undecided
    naive: Agent | Undecided
    sophisticated: Agent | Undecided
    abandoned: Witness | Undecided | None
    bpo_violation: Witness | Undecided | None
    no_equilibrium: NoEquilibrium | None = None
    patience: Patience | Undecided | None = None
    accuracy: Accuracy | Undecided | None = None

    @property
    def discount_text(self) -> str:
        assert self.instance.discount_source is not None
        return self.instance.discount_source.text

    @property
    def agents(self) -> dict[str, Agent | Undecided]:
        names = ("committed", "stationary", "naive", "sophisticated")
        return {name: getattr(self, name) for name in names}

    @property
    def stationary_differs(self) -> bool:
        """Whether the best stationary policy is worth showing beside the best plan."""
        if isinstance(self.committed, Undecided) or isinstance(self.stationary, Undecided):
            return True
        costs = self.costs(self.stationary)
        return costs is not None and compare(costs[0], ZERO) is not Order.EQUAL

    @property
    def is_decided(self) -> bool:
        return not any(isinstance(part, Undecided) for part in vars(self).values())

    def costs(self, agent: Agent) -> list[Real] | None:
        """What each of its outcomes loses against the best plan, if that has a finite value."""
        if isinstance(self.committed, Undecided):
            return None
        best = self.committed.outcomes[0].value
        if isinstance(best, Infinity):
            return None
        return [closed_form(best - outcome.value) for outcome in agent.outcomes]


def solve(instance: Instance, max_work: float, progress: Progress | None = None) -> Solution:
    def attempt(compute: Callable[[], T]) -> T | Undecided:
        return within_limit(compute, max_work, progress)

    source = instance.discount_source
    with located(file=instance.case.file, line=source.line if source else None):
        if (written := instance.written_discount) is None or isinstance(written.term, EveryPhi):
            raise InputError("solve needs one discount: give it as `discount:` or with --discount")
        context, discount = instance.context, instance.discount
    start = context.model.start
    sophisticated = attempt(lambda: agents.sophisticated(context))
    no_equilibrium = None
    if isinstance(sophisticated, Agent) and not sophisticated.outcomes:
        no_equilibrium = NoEquilibrium(
            attempt(lambda: _deviations(context)), attempt(lambda: mixed_equilibrium(context))
        )
    gamma = discount.gamma
    return Solution(
        instance,
        committed=attempt(lambda: agents.committed(context)),
        stationary=attempt(lambda: agents.committed_stationary(context)),
        naive=attempt(lambda: agents.naive(context)),
        sophisticated=sophisticated,
        abandoned=attempt(lambda: _unless_it_holds(time_consistent(context, start))),
        bpo_violation=attempt(lambda: _unless_it_holds(bpo(context, start))),
        no_equilibrium=no_equilibrium,
        patience=None if gamma is None else attempt(lambda: patience(context, gamma)),
        accuracy=None if gamma is None else attempt(lambda: accuracy(context, gamma)),
    )


def _unless_it_holds(finding: Finding) -> Witness | None:
    return None if finding else finding.explain()


def _deviations(context: Context) -> list[tuple[Policy, Witness]]:
    policies = islice(PolicySet([context.model.all_actions]), MAX_DEVIATIONS)
    return [(policy, spe(context, policy).explain()) for policy in policies]
