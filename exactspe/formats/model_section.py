"""The `model` section of a case file: one source, and perhaps a start."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from yaml import Node

from exactspe.claims.case import Case, ModelSource, NumberOf
from exactspe.claims.syntax import Expression
from exactspe.errors import InputError, located
from exactspe.formats.amounts import Amounts, values_of
from exactspe.formats.written_models import (
    read_distracting_chain,
    read_distribution,
    read_gridworld,
    read_states,
)
from exactspe.formats.yaml_nodes import fields_of, line_of, text_of
from exactspe.model.building import positive_chances
from exactspe.model.mdp import Model, listed

_WRITTEN = {
    "states": read_states,
    "gridworld": read_gridworld,
    "distracting_chain": read_distracting_chain,
}
_SOURCES = [*_WRITTEN, "file"]


@dataclass(frozen=True)
class ModelSection:
    """`parameters` are those of another case file, which this one's own override."""

    source: ModelSource
    parameters: Mapping[str, Expression] = field(default_factory=dict)
    notes: tuple[str, ...] = ()


def read_model(node: Node, file: str, include: Callable[[str], Case]) -> ModelSection:
    """`include` reads the file at a path that is relative to this one."""
    fields = fields_of(node, "`model`", [*_SOURCES, "start"])
    sources = [name for name in fields if name in _SOURCES]
    if len(sources) != 1:
        raise InputError(f"`model` needs just one of {listed(_SOURCES, 'or')}", line=line_of(node))
    amounts = Amounts()
    if sources[0] in _WRITTEN:
        section = ModelSection(ModelSource(_WRITTEN[sources[0]](fields[sources[0]], amounts)))
    else:
        with located(file=file, line=line_of(fields["file"])):
            included = include(text_of(fields["file"], "`file`"))
            if included.model is None:
                raise InputError(f"{included.file} has no model")
        section = ModelSection(included.model, included.parameters, included.notes)
    start = read_distribution(fields["start"], "`start`", amounts) if "start" in fields else None

    def build(number: NumberOf) -> Model:
        with located(file=file):
            model = section.source.build(number)
        if start is None:
            return model
        with located(file=file, line=line_of(fields["start"]), about="start"):
            numbers = {name: model.state_number(name) for name in start}
            chances = positive_chances(values_of(start, number))
            return replace(model, start=tuple((numbers[name], p) for name, p in chances.items()))

    return replace(section, source=ModelSource(build, section.source.names | amounts.names))
