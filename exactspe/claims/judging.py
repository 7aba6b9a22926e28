"""From a claim about one model to its verdict."""

from collections.abc import Iterable
from contextlib import suppress

from exactspe.budget import DEFAULT_MAX_WORK, Progress, limited
from exactspe.checkers.findings import Witness
from exactspe.claims.case import Claim, Verdict
from exactspe.claims.deciding import Refutation, refute
from exactspe.claims.notes import emptiness_notes
from exactspe.claims.results import ClaimResult
from exactspe.claims.statement import validate
from exactspe.claims.world import World
from exactspe.errors import InputError, LimitReached, Undecided, located
from exactspe.language import terms
from exactspe.language.kinds import POLICY
from exactspe.language.resolution import discount_of, term_of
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
    if world.has_model:
        _ = world.model
    names = world.strict_names if world.has_model else world.names
    if case.discount is not None:
        with located(file=case.file, line=case.discount.line):
            discount = discount_of(case.discount, world.names)
            if all(map(world.has_parameter, terms.parameters_in(discount))):
                with suppress(Undecided), limited(1):
                    _ = world.discount
    for name, source in case.policies.items():
        with located(file=case.file, line=source.line):
            if name in case.parameters:
                raise InputError(f"{name} is both a parameter and a policy")
            parts: Iterable[terms.Term] = ()
            if isinstance(source.definition, Expression):
                parts = term_of(source.definition, names, POLICY).walk()
            is_cheap = all(one.function == "switch" for one in parts if isinstance(one, terms.Call))
            if world.has_model and is_cheap:
                with suppress(Undecided):
                    world.policy(name)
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
        return ClaimResult(claim, Verdict.PROVED, notes=emptiness_notes(claim, world, max_work))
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
