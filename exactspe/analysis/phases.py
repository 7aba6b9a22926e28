"""A sweep in two parameters: the regions in which an agent's behaviour stays the same."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from exactspe.analysis.behaviour import Observer
from exactspe.analysis.conditions import condition_text
from exactspe.analysis.sweep_range import SweepRange
from exactspe.budget import Limits
from exactspe.claims.instance import Instance
from exactspe.claims.several import Part, parts_by
from exactspe.claims.statement import statement_of
from exactspe.errors import InputError, Undecided, located
from exactspe.language.syntax import parse
from exactspe.model.mdp import Model
from exactspe.model.policy_set import PolicySet
from exactspe.numbers.real import Real
from exactspe.specs.case import Claim


@dataclass(frozen=True)
class Phase:
    """`is_thin` says that it is only a boundary, with no area."""

    condition: str
    point: Mapping[str, Real]
    policies: PolicySet | Undecided
    is_thin: bool


@dataclass(frozen=True)
class PhaseDiagram:
    """Within the ranges, just one phase's condition holds at each point."""

    instance: Instance
    ranges: Sequence[SweepRange]
    observer: Observer
    phases: Sequence[Phase]

    @property
    def model(self) -> Model:
        return self.observer.model

    @property
    def nouns(self) -> tuple[str, str]:
        return self.observer.nouns(is_exponential=self.ranges[-1].is_exponential)

    @property
    def is_decided(self) -> bool:
        return all(isinstance(phase.policies, PolicySet) for phase in self.phases)


def phase_diagram(
    instance: Instance, ranges: Sequence[SweepRange], observer: Observer, limits: Limits
) -> PhaseDiagram:
    """Raises `Undecided` if it passes a limit."""
    instance = instance.under(ranges[-1].discount)
    with located(file=instance.case.file):
        found = limits.attempt(partial(_phases, instance, ranges, observer))
    if isinstance(found, Undecided):
        raise found
    return PhaseDiagram(instance, ranges, observer, found)


def _phases(instance: Instance, ranges: Sequence[SweepRange], observer: Observer) -> list[Phase]:
    claim = Claim(parse("0 == 0"), ranges=tuple(parse(one.text) for one in ranges))
    groups: list[list[Part[PolicySet]]] = []

    def are_alike(left: object, right: object) -> bool:
        if isinstance(left, PolicySet) and isinstance(right, PolicySet):
            return observer.same(left, right)
        return isinstance(left, Undecided) and isinstance(right, Undecided)

    for part in parts_by(statement_of(claim, instance).ranges, instance, observer):
        if isinstance(part.result, InputError):
            part.point()  # Undecided, if the part may be empty.
            raise part.result
        if part.result is not None:
            group = next((one for one in groups if are_alike(one[0].result, part.result)), None)
            groups.append([part]) if group is None else group.append(part)
    phases = []
    for group in groups:
        others = [part.region for other in groups if other is not group for part in other]
        widest = min(group, key=lambda p: (p.region.cell.point is None, p.region.cell.equations))
        assert isinstance(widest.result, (PolicySet, Undecided))
        condition = condition_text([part.region for part in group], others)
        is_thin = widest.region.cell.equations > 0
        phases.append(Phase(condition, widest.point(), widest.result, is_thin))
    return sorted(phases, key=lambda phase: phase.is_thin)
