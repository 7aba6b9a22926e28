"""From bytes to YAML's nodes, with a message for each slip that people make in YAML."""

import re

import yaml
from yaml import Node

from exactspe.errors import InputError
from exactspe.formats.case.yaml_events import TOO_DEEP, check_stream
from exactspe.formats.files import SAVE_AS_UTF8

# PyYAML may be built without libyaml, which is only faster.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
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


def compose(data: bytes) -> Node:
    try:
        check_stream(data, _LOADER)
        root: Node | None = yaml.compose(data, Loader=_LOADER)
    except yaml.MarkedYAMLError as error:
        raise _explained(error, data) from None
    except yaml.reader.ReaderError as error:
        line = data.count(b"\n", 0, error.position) + 1
        is_control = "characters are not allowed" in error.reason and error.character != 0
        cause = (
            f"YAML does not allow the control character U+{error.character:04X}"
            if is_control
            else f"this is not UTF-8 text: {SAVE_AS_UTF8}"
        )
        raise InputError(cause, line=line) from None
    if root is None:
        raise InputError("the file is empty", line=1)
    return root


def _explained(error: yaml.MarkedYAMLError, data: bytes) -> InputError:
    """The parser's complaint, with the slip that usually lies behind it."""
    cause = "this is not valid YAML: " + ", ".join(filter(None, [error.context, error.problem]))
    if error.problem_mark is None:
        return InputError(cause)
    if "maximum nesting" in cause:
        return InputError(TOO_DEEP, line=error.problem_mark.line + 1)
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
