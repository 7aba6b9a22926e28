"""The `model` section of a case file: one source, and perhaps a start and a tolerance."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from yaml import Node

from exactspe.claims.case import Case, ModelSource, NumberOf
from exactspe.errors import InputError, located
from exactspe.formats.case.amounts import Amounts, constant, values_of
from exactspe.formats.case.gymnasium_section import read_gymnasium
from exactspe.formats.case.written_models import (
    read_distracting_chain,
    read_distribution,
    read_gridworld,
    read_states,
)
from exactspe.formats.case.yaml_nodes import fields_of, line_of, text_of
from exactspe.formats.csv.headings import COLUMNS
from exactspe.formats.decimals import Decimals
from exactspe.formats.outcomes import ImportOptions
from exactspe.language.syntax import Expression
from exactspe.model.building import positive_chances
from exactspe.model.mdp import Model, listed

_WRITTEN = {
    "states": read_states,
    "gridworld": read_gridworld,
    "distracting_chain": read_distracting_chain,
}
_SOURCES = [*_WRITTEN, "file", "gymnasium"]
_GOES_WITH = {
    **dict.fromkeys(("reward_model", "columns", "normalize"), "file"),
    "arguments": "gymnasium",
}
MODEL_KEYS = (*_SOURCES, "start", "tolerance", *_GOES_WITH)

Include = Callable[[str, ImportOptions], Case]
"""Reads the file at a path that is relative to this one."""


@dataclass(frozen=True)
class ModelSection:
    """`parameters` are those of another case file, which this one's own override."""

    source: ModelSource
    parameters: Mapping[str, Expression] = field(default_factory=dict)
    notes: tuple[str, ...] = ()


def read_model(node: Node, file: str, include: Include, outer: ImportOptions) -> ModelSection:
    """The `outer` options, of a file or a command that names this one, override its own."""
    fields = fields_of(node, "`model`", MODEL_KEYS)
    source = _source_of(fields, line_of(node))
    options = _options(fields, outer)
    if options.reward_model is not None and source != "file":
        raise InputError("only a .drn file has reward models", line=line_of(node))
    with located(line=line_of(fields.get("tolerance", node))):
        decimals = Decimals(options.tolerance)
    amounts = Amounts(file, decimals)
    if source in _WRITTEN:
        section = ModelSection(ModelSource(_WRITTEN[source](fields[source], amounts)))
    elif source == "gymnasium":
        imported = read_gymnasium(fields[source], fields.get("arguments"), options.tolerance)
        fixed = replace(ModelSource.fixed(imported.model), dropped_actions=True)
        section = ModelSection(fixed, notes=imported.notes)
    else:
        with located(file=file, line=line_of(fields["file"])):
            section = _included(include(text_of(fields["file"], "`file`"), options))
    start = read_distribution(fields["start"], "`start`", amounts) if "start" in fields else None
    start_line, inner = line_of(fields.get("start", node)), section.source

    def build(number: NumberOf) -> Model:
        with located(file=file):
            model = inner.build(number)
        if start is None:
            return model
        with located(file=file, line=start_line, about="start"):
            numbers = {name: model.state_number(name) for name in start}
            chances = positive_chances(values_of(start, number))
            return replace(model, start=tuple((numbers[name], p) for name, p in chances.items()))

    notes = tuple(dict.fromkeys((*section.notes, *decimals.notes)))
    whole = replace(inner, build=build, names=inner.names | amounts.names)
    return replace(section, source=whole, notes=notes)


def _source_of(fields: Mapping[str, Node], line: int) -> str:
    sources = [name for name in fields if name in _SOURCES]
    if len(sources) != 1:
        raise InputError(f"`model` needs just one of {listed(_SOURCES, 'or')}", line=line)
    for key, source in _GOES_WITH.items():
        if key in fields and source not in fields:
            raise InputError(f"`{key}` goes with `{source}`", line=line_of(fields[key]))
    return sources[0]


def _options(fields: Mapping[str, Node], outer: ImportOptions) -> ImportOptions:
    tolerance, reward_model = outer.tolerance, outer.reward_model
    if tolerance is None and "tolerance" in fields:
        with located(line=line_of(fields["tolerance"]), about="tolerance"):
            tolerance = constant(text_of(fields["tolerance"], "it"))
    if reward_model is None and "reward_model" in fields:
        reward_model = text_of(fields["reward_model"], "`reward_model`")
    return replace(
        outer,
        tolerance=tolerance,
        reward_model=reward_model,
        has_start=outer.has_start or "start" in fields,
        columns=_columns(fields["columns"]) if "columns" in fields else {},
        normalize=outer.normalize or ("normalize" in fields and _truth(fields["normalize"])),
    )


def _columns(node: Node) -> dict[str, str]:
    fields = fields_of(node, "`columns`", COLUMNS)
    return {column: text_of(value, "a heading") for column, value in fields.items()}


def _truth(node: Node) -> bool:
    if (word := text_of(node, "`normalize`").lower()) not in ("true", "false"):
        raise InputError("`normalize` is true or false", line=line_of(node))
    return word == "true"


def _included(case: Case) -> ModelSection:
    if case.model is None:
        raise InputError(f"{case.file} has no model")
    parameters = {
        name: replace(value, file=value.file or case.file)
        for name, value in case.parameters.items()
    }
    return ModelSection(case.model, parameters, case.notes)
