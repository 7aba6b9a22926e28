"""From a claim about one model to its verdict."""

from contextlib import suppress

from exactspe.budget import DEFAULT_MAX_WORK, Progress, limited
from exactspe.checkers.findings import Witness
from exactspe.claims.case import Claim, Verdict
from exactspe.claims.deciding import Refutation, refute, validate
from exactspe.claims.results import ClaimResult
from exactspe.claims.world import World
from exactspe.errors import InputError, LimitReached, Undecided, located
from exactspe.language.syntax import Expression


def validate_case(world: World) -> None:
    """Raise `InputError` if the parameters, model, discount, policies or claims cannot be right."""
    try:
        with limited(DEFAULT_MAX_WORK):
            _validate(world)
    except LimitReached:
        cause = f"building the model passes the limit of {DEFAULT_MAX_WORK} million steps"
        raise InputError(cause, file=world.case.file) from None


def _validate(world: World) -> None:
    case = world.case
    for name in case.parameters:
        world.defined(name)
    labels = world.model.names if world.has_model else None
    if case.discount is not None:
        with located(file=case.file, line=case.discount.line):
            if not world.vocabulary.free_in_discount(case.discount.tree, frozenset()):
                with suppress(Undecided), limited(1):
                    world.read_discount(case.discount.tree, {})
    for name, source in case.policies.items():
        with located(file=case.file, line=source.line):
            if name in case.parameters:
                raise InputError(f"{name} is both a parameter and a policy")
            if isinstance(source.definition, Expression):
                world.vocabulary.check(source.definition.tree, frozenset(), labels)
            is_plain = not isinstance(source.definition, Expression) or (
                source.definition.names <= {"switch", *case.policies, *(labels or ())}
            )
            if world.has_model and is_plain:
                with suppress(Undecided):
                    world.defined(name)
    for claim in case.claims:
        validate(claim, world)


def judge(
    claim: Claim, world: World, max_work: float = DEFAULT_MAX_WORK, progress: Progress | None = None
) -> ClaimResult:
    """The verdict, within the limit on work. Raises `InputError` for a bad claim."""
    try:
        with limited(max_work, progress):
            refutation = refute(claim, world)
    except Undecided as reason:
        return ClaimResult(claim, Verdict.UNDECIDED, reason=str(reason))
    if refutation is None:
        return ClaimResult(claim, Verdict.PROVED)
    return ClaimResult(
        claim, Verdict.REFUTED, witness_of(refutation, max_work), world=refutation.world
    )


def witness_of(refutation: Refutation, max_work: float = DEFAULT_MAX_WORK) -> Witness:
    try:
        with limited(max_work):
            witness = refutation.explain()
    except Undecided as reason:
        return Witness(f"the claim is false, but its witness could not be written out: {reason}")
    return witness if witness.note else Witness("the claim is false", witness.facts)
