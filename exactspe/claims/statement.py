"""A claim with its meaning fixed: every name resolved, and every kind checked."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from exactspe.claims.case import Claim
from exactspe.claims.ranges import Range, read_ranges
from exactspe.claims.world import World
from exactspe.errors import InputError, located
from exactspe.language import terms
from exactspe.language.kinds import TRUTH, Kind
from exactspe.language.names import Names
from exactspe.language.resolution import discount_of, term_of
from exactspe.language.terms import Term


@dataclass(frozen=True)
class Statement:
    """For all values of the `ranges` that meet `assume`, `body` holds under `discount`."""

    ranges: tuple[Range, ...]
    assume: Term | None
    body: Term
    discount: Term | None

    def walk(self) -> Iterator[Term]:
        ends = (part for one in self.ranges for part in one.parts)
        for whole in filter(None, (*ends, self.assume, self.body, self.discount)):
            yield from whole.walk()

    @property
    def is_for_every_phi(self) -> bool:
        return any(isinstance(term, terms.EveryPhi) for term in self.walk())


def statement_of(
    claim: Claim, world: World, names: Names | None = None, kind: Kind = TRUTH
) -> Statement:
    """Raises `InputError` for a name, a call, a kind or a range that cannot be right.

    The `names` are by default the world's, which leave a label to be checked where it is used.
    """
    names, file = names or world.names, world.case.file
    with located(file=file, line=claim.line):
        ranges = []
        for written in read_ranges(claim.ranges, world.case.parameters):
            with located(line=written.source.line):
                ranges.append(one := written.resolved(names))
            names = names.binding(terms.Parameter(one.name, kind=one.kind))
        source = claim.discount or world.discount_source
        discount = discount_of(source, names) if source else None
        body = term_of(claim.expression, names, kind)
        assume = term_of(claim.assume, names, TRUTH) if claim.assume else None
        return Statement(tuple(ranges), assume, body, discount)


def validate(claim: Claim, world: World, kind: Kind = TRUTH) -> Statement:
    """The statement, with its labels checked too if it speaks of one model."""
    with located(file=world.case.file, line=claim.line):
        ranged = {one.name for one in read_ranges(claim.ranges, world.case.parameters)}
    if world.case.family is not None:
        return statement_of(claim, world, kind=kind)
    if not ranged.isdisjoint(world.model_names):
        # Another model of the range may have a label that this one lacks.
        with suppress(InputError):
            return statement_of(claim, world, kind=kind)
    return statement_of(claim, world, world.strict_names, kind)
