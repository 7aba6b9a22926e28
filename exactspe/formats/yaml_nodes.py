"""YAML as text scalars with line numbers."""

import unicodedata
from collections.abc import Collection

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from exactspe.claims.syntax import Expression, parse
from exactspe.errors import InputError, did_you_mean
from exactspe.model.mdp import listed


def compose(data: bytes) -> Node:
    try:
        root: Node | None = yaml.compose(data, Loader=yaml.CBaseLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        cause = " ".join(filter(None, [error.context, error.problem]))
        raise InputError(f"this is not valid YAML: {cause}", line=line) from None
    except yaml.reader.ReaderError as error:
        line = data[: error.position].count(b"\n") + 1
        raise InputError(f"this is not UTF-8 text: {error.reason}", line=line) from None
    if root is None:
        raise InputError("the file is empty", line=1)
    return root


def line_of(node: Node) -> int:
    line: int = node.start_mark.line
    return line + 1


def is_blank(node: Node) -> bool:
    return isinstance(node, ScalarNode) and not node.value


def text_of(node: Node, what: str) -> str:
    if not isinstance(node, ScalarNode):
        raise InputError(f"{what} must be one piece of text", line=line_of(node))
    return unicodedata.normalize("NFC", node.value).strip()


def expression_of(node: Node, what: str) -> Expression:
    return parse(text_of(node, what), line_of(node))


def items_of(node: Node) -> list[Node]:
    """The items of a list. Anything else is a list of one, or of none if it is blank."""
    return list(node.value) if isinstance(node, SequenceNode) else [] if is_blank(node) else [node]


def entries_of(node: Node, what: str) -> dict[str, tuple[int, Node]]:
    """A mapping's values, each with the line of its key."""
    if is_blank(node):
        return {}
    if not isinstance(node, MappingNode):
        raise InputError(f"{what} must be a mapping, written `name: value`", line=line_of(node))
    entries: dict[str, tuple[int, Node]] = {}
    for key, value in node.value:
        name = text_of(key, f"a key of {what}")
        if name in entries:
            raise InputError(
                f"{name} appears twice in {what}, first on line {entries[name][0]}",
                line=line_of(key),
            )
        entries[name] = line_of(key), value
    return entries


def fields_of(
    node: Node, what: str, known: Collection[str], required: Collection[str] = ()
) -> dict[str, Node]:
    """A mapping whose keys are fixed by the format."""
    entries = entries_of(node, what)
    for name, (line, _) in entries.items():
        if name not in known:
            hint = did_you_mean(name, known) or f"; it takes {listed(list(known))}"
            raise InputError(f"{what} has an unknown key {name!r}{hint}", line=line)
    for name in required:
        if name not in entries:
            raise InputError(f"{what} needs `{name}`", line=line_of(node))
    return {name: value for name, (_, value) in entries.items()}
