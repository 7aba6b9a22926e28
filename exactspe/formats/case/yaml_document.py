"""From bytes to YAML's nodes, within the limits on nesting, size and aliases."""

import re
from typing import Any

import yaml
from yaml import MappingNode, Node, ScalarNode

from exactspe.errors import InputError
from exactspe.formats.case.yaml_nodes import line_of
from exactspe.formats.files import MAX_FILE_BYTES, SAVE_AS_UTF8

MAX_NESTING = 50
MAX_NODES = 2_000_000

_TOO_DEEP = f"the nesting passes the limit of {MAX_NESTING} levels"
_MAY_HAVE_TAG = re.compile(rb"!(?!=)")
_CORE_TAGS = {("!!", name) for name in ("str", "int", "float", "bool", "null", "map", "seq")}
_QUOTE_IT = "put the whole of it in quotes"
_VALUE = r"^\s*(?:- +(?:\w+: +)?|\w+: +)"
_SLIPS = (
    (r"^ *\t|^\s*-\t", "YAML is indented with spaces, and this line has a tab"),
    ("^ *[\u00a0\u2000-\u200b\u3000]", "the line is indented with a special space; retype it"),
    ("^```", "remove the ``` that was copied with it"),
    (
        r"[{,] *(?:claim|assume|for): +[^\s{\[\"'][^,{}]*[\[{]",
        "inside { }, text with a bracket needs quotes",
    ),
    (rf"{_VALUE}[\[{{].*(?:[=<>&|]| in )", f"a claim cannot begin with [ or {{: {_QUOTE_IT}"),
    (
        rf"""{_VALUE}(?:"[^"]*"|'[^']*') *[^\s:#]""",
        f"a claim cannot begin with a quoted label: {_QUOTE_IT}, of the other kind",
    ),
    (rf"{_VALUE}[*&!%@`|>]\S", f"YAML gives this first character a meaning: {_QUOTE_IT}"),
    (r"^\s*(?:- +)?\w+: +[^\s{\[\"'][^#]*:(?: |$)", f"the text holds `: `, so {_QUOTE_IT}"),
)
_LONGEST_LINE_DIAGNOSED = 500


class _Loader(yaml.CBaseLoader):
    """libyaml's composer recurses in C. It calls these hooks around each node, so they count."""

    depth = nodes = 0

    def descend_resolver(self, current_node: Any, current_index: Any) -> None:
        self.depth += 1
        self.nodes += 1
        if self.depth > MAX_NESTING:
            raise InputError(_TOO_DEEP, line=line_of(current_node))
        if self.nodes > MAX_NODES:
            cause = f"the file passes the limit of {MAX_NODES} keys and values"
            raise InputError(cause, line=line_of(current_node))

    def ascend_resolver(self) -> None:
        self.depth -= 1

    def resolve(self, kind: Any, value: Any, implicit: Any) -> str:
        return ""


def compose(data: bytes) -> Node:
    try:
        root: Node | None = yaml.compose(data, Loader=_Loader)
    except yaml.MarkedYAMLError as error:
        raise _explained(error, data) from None
    except yaml.reader.ReaderError as error:
        line = data.count(b"\n", 0, error.position) + 1
        is_control = "control" in error.reason and error.character != 0
        cause = (
            f"YAML does not allow the control character U+{error.character:04X}"
            if is_control
            else f"this is not UTF-8 text: {SAVE_AS_UTF8}"
        )
        raise InputError(cause, line=line) from None
    if root is None:
        raise InputError("the file is empty", line=1)
    if b"&" in data and b"*" in data:
        _expanded_size(root, {})
    if _MAY_HAVE_TAG.search(data):
        _refuse_tags(data)
    return root


def _explained(error: yaml.MarkedYAMLError, data: bytes) -> InputError:
    """libyaml's complaint, with the slip that usually lies behind it."""
    cause = "this is not valid YAML: " + ", ".join(filter(None, [error.context, error.problem]))
    if error.problem_mark is None:
        return InputError(cause)
    if "maximum nesting" in cause:
        return InputError(_TOO_DEEP, line=error.problem_mark.line + 1)
    number, lines = error.problem_mark.line, data.splitlines()
    text = b"".join(lines[number : number + 1])[:_LONGEST_LINE_DIAGNOSED].decode(errors="replace")
    if re.search(b"[-:]\xc2\xa0", b"".join(lines[max(0, number - 1) : number + 1])):
        cause += "; on this line or the one above, a no-break space follows : or -"
    slip = next((slip for pattern, slip in _SLIPS if re.search(pattern, text)), None)
    if slip is not None:
        cause = f"this is not valid YAML: {slip}"
    elif error.context_mark is not None and error.context_mark.line != number:
        cause += f" (it began on line {error.context_mark.line + 1})"
    return InputError(cause, line=number + 1)


def _expanded_size(
    node: Node, known: dict[int, tuple[int, int, int] | None]
) -> tuple[int, int, int]:
    """The nodes, characters and levels that there would be with every alias written out."""
    if isinstance(node, ScalarNode):
        return 1, len(node.value), 1
    if id(node) in known:
        if (size := known[id(node)]) is None:
            raise InputError("an alias refers to something that holds it", line=line_of(node))
        return size
    known[id(node)] = None
    is_mapping = isinstance(node, MappingNode)
    nodes, characters, levels = 1, 0, 1
    for child in (part for pair in node.value for part in pair) if is_mapping else node.value:
        more, longer, deeper = _expanded_size(child, known)
        nodes, characters, levels = nodes + more, characters + longer, max(levels, deeper + 1)
    for amount, limit, unit in (
        (nodes, MAX_NODES, "keys and values"),
        (characters, MAX_FILE_BYTES, "characters"),
        (levels, MAX_NESTING, "levels"),
    ):
        if amount > limit:
            cause = f"with its aliases written out, this passes the limit of {limit} {unit}"
            raise InputError(cause, line=line_of(node))
    known[id(node)] = nodes, characters, levels
    return nodes, characters, levels


def _refuse_tags(data: bytes) -> None:
    """YAML would take the ! of `! spe(p)` for a tag, and leave the opposite claim."""
    for token in yaml.scan(data, Loader=yaml.CBaseLoader):
        if isinstance(token, yaml.TagToken) and token.value not in _CORE_TAGS:
            raise InputError(
                "! begins a YAML tag, and case files have none; to deny a claim, write `not`",
                line=token.start_mark.line + 1,
            )
