"""What a certificate says: a case and its claims, in their own words wherever that is possible."""

from collections.abc import Mapping
from typing import Any

from flint import fmpq

from exactspe.certificates.conversions import rational_text
from exactspe.claims.instance import Instance
from exactspe.claims.results import ClaimResult
from exactspe.errors import InputError
from exactspe.language.syntax import Expression
from exactspe.model.mdp import Action, Distribution, Model
from exactspe.model.policy import Policy
from exactspe.numbers.real import Real
from exactspe.specs.case import Case, PolicySource


def case_json(file: str, case: Case, instance: Instance | None) -> dict[str, Any]:
    written: dict[str, Any] = {"file": file, "title": case.title}
    if (family := case.family) is not None:
        bounds = ("states", "actions", "denominator", "max_reward")
        written["family"] = {name: getattr(family, name) for name in bounds}
        written["family"]["shape"] = sorted(family.shape)
    written["parameters"] = {
        name: _number(x, Instance(case)) for name, x in case.parameters.items()
    }
    written["models"] = [] if instance is None else [model_json(instance)]
    if case.discount is not None:
        written["discount"] = case.discount.text
    if instance is not None:
        # A family's policies need not all fit each of its counterexamples.
        names = [name for name in case.policies if family is None or _fits(name, instance)]
        written["policies"] = {name: _policy(case.policies[name], instance) for name in names}
    return written


def claim_json(result: ClaimResult) -> dict[str, Any]:
    claim = result.claim
    bindings = result.instance.bindings if result.instance else {}
    written = {
        "claim": claim.text,
        "for": [one.text for one in claim.ranges],
        "assume": claim.assume and claim.assume.text,
        "discount": claim.discount and claim.discount.text,
        "verdict": result.verdict.value,
        "at": {name: str(x) for name, x in bindings.items() if isinstance(x, fmpq)},
    }
    return {key: value for key, value in written.items() if value}


def model_json(instance: Instance, *, plainly: bool = False) -> dict[str, Any]:
    """The model, with each number as its file wrote it, or else as a plain fraction.

    `where` holds the parameters whose values a builder has worked into plain numbers.
    """
    sources: dict[int, tuple[Real, Expression]] = {}

    def traced(expression: Expression) -> Real:
        # A fresh object, which is known by its identity wherever the model keeps it.
        value = instance.constant(expression) + fmpq(0)
        sources[id(value)] = value, expression
        return value

    assert instance.case.model is not None
    model = instance.model if plainly else instance.case.model.build(traced)
    unseen = dict.fromkeys(sources)

    def number(value: Real) -> str:
        unseen.pop(id(value), None)
        return (
            _number(sources[id(value)][1], instance)
            if id(value) in sources
            else rational_text(value)
        )

    def chances(distribution: Distribution) -> str | dict[str, str]:
        row = {model.states[state]: number(chance) for state, chance in distribution}
        return next(iter(row)) if list(row.values()) == ["1"] else row

    def action(one: Action) -> dict[str, Any]:
        targets = (model.states[state] for state, _ in one.successors)
        payoffs = dict(zip(targets, map(number, one.payoffs or ()), strict=False))
        fields = {"reward": payoffs or number(one.reward), "to": chances(one.successors)}
        return {
            key: value for key, value in fields.items() if value != ({} if key == "to" else "0")
        }

    states = {
        state: {one.name: action(one) for one in offered}
        for state, offered in zip(model.states, model.actions, strict=True)
    }
    start = chances(model.start)
    worked_in = (
        instance.model_names if plainly else [n for i in unseen for n in sources[i][1].names]
    )
    where = {name: _parameter(instance, name) for name in sorted(worked_in)}
    where = {name: value for name, value in where.items() if value}
    return {**({"where": where} if where else {}), "start": start, "states": states}


def _number(expression: Expression, instance: Instance) -> str:
    """As it is written, unless it is a constant such as 5% or ½, which is not read there."""
    is_plain = expression.text.isascii() and "%" not in expression.text
    return (
        expression.text
        if is_plain or expression.names
        else rational_text(instance.constant(expression))
    )


def _parameter(instance: Instance, name: str) -> str:
    if name not in instance.case.parameters:
        return ""
    value = instance.bindings[name] if name in instance.bindings else instance.defined(name)
    assert isinstance(value, Real)
    return rational_text(value)


def is_same_model(left: Model, right: Model) -> bool:
    def outline(model: Model) -> object:
        moves = [[(a.name, a.reward, dict(a.successors)) for a in on] for on in model.actions]
        return model.states, dict(model.start), moves

    return outline(left) == outline(right)


def _fits(name: str, instance: Instance) -> bool:
    if isinstance(instance.case.policies[name].definition, Expression):
        return True
    try:
        return instance.defined(name) is not None
    except InputError:
        return False


def _policy(source: PolicySource, instance: Instance) -> str | dict[str, Any]:
    definition = source.definition
    if isinstance(definition, Expression):
        return definition.text
    if isinstance(definition, Policy):
        table = definition.table(instance.model).items()
        return {
            s: c if isinstance(c, str) else {a: rational_text(c[a]) for a in c} for s, c in table
        }
    return {entry.state: _choice(entry.choice) for entry in definition}


def _choice(choice: str | Mapping[str, Expression]) -> str | dict[str, str]:
    return choice if isinstance(choice, str) else {a: share.text for a, share in choice.items()}
