"""Reading the claim language.

The text is cut into tokens here, and Python's parser sees only placeholders and operators. So `0.1`
never becomes a float, `^` binds as `**` does, and `pass` or `010` can be a label. Nothing is ever
executed: the tree is checked against a whitelist, and `evaluator` walks it.

In the tree, a number is a `Name` whose `id` is its text, and a quoted label is a `Constant`.
"""

import ast
import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property, lru_cache

from exactspe.budget import spend
from exactspe.errors import InputError, shortened
from exactspe.numbers.rationals import DECIMAL, read_decimal

MAX_LENGTH = 200_000
MAX_DEPTH = 200

_STEPS_PER_CHARACTER = 5
_TOO_DEEP = f"an expression passes the limit of {MAX_DEPTH} levels"
_KEYWORDS = frozenset({"and", "or", "not", "in", "for", "if", "else"})
_PASTED = str.maketrans(
    {
        **dict.fromkeys("−–‐‑", "-"),
        **dict.fromkeys("×·⋅∗", "*"),
        **dict.fromkeys("÷⁄∕", "/"),
        **dict.fromkeys("≤⩽", "<="),
        **dict.fromkeys("≥⩾", ">="),
        **dict.fromkeys("‘’", "'"),
        **dict.fromkeys("“”", '"'),
        **dict.fromkeys("\u200b\ufeff", " "),
        "≠": "!=",
        "∞": " inf ",
        "∈": " in ",
        "∉": " not in ",
        "∧": " and ",
        "∨": " or ",
        "¬": " not ",
        "√": " sqrt",
    }
)
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
_FRACTIONS = "¼½¾⅐-⅞"
_QUOTED = re.compile(r"""('[^']*'|"[^"]*"|‘[^‘’]*’|“[^“”]*”)""")
_LETTER = rf"(?![{_SUPERSCRIPTS}{_FRACTIONS}])[\w\u0300-\u036f\u0900-\u0dff]"
_TOKEN = re.compile(
    rf"""\s*(?:
        (?P<number>(?>{DECIMAL}))(?!{_LETTER}|\.|\s*[{_FRACTIONS}])(?P<percent>\s*%)?
      | (?P<fraction>[{_FRACTIONS}])
      | (?P<raised>[{_SUPERSCRIPTS}]+)
      | (?P<name>(?:{_LETTER})+)
      | (?P<operator>\*\*|[<>=!]=|[-+*/^()\[\]{{}},<>=&|])
      | (?P<stray>\S)
    )""",
    re.VERBOSE,
)
_NODES = (
    *(ast.Name, ast.Constant, ast.Load, ast.Store, ast.Call, ast.keyword, ast.Subscript),
    *(ast.BinOp, ast.Add, ast.Sub, ast.Mult, ast.Div, ast.Pow, ast.BitAnd, ast.BitOr),
    *(ast.UnaryOp, ast.UAdd, ast.USub, ast.Not, ast.BoolOp, ast.And, ast.Or, ast.IfExp),
    *(ast.Compare, ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.In, ast.NotIn),
    *(ast.List, ast.Set, ast.Dict, ast.ListComp, ast.SetComp, ast.GeneratorExp, ast.comprehension),
)


@dataclass(frozen=True, eq=False)
class Expression:
    """`file` is given where it may not be the file of the case that uses the expression."""

    text: str
    tree: ast.expr
    line: int | None = None
    file: str | None = None

    @cached_property
    def names(self) -> frozenset[str]:
        """Every name in it, whatever it stands for."""
        found = (node for node in ast.walk(self.tree) if isinstance(node, ast.Name))
        return frozenset(node.id for node in found if not is_number(node))


def parse(text: str, line: int | None = None) -> Expression:
    """Read an expression, or raise `InputError`.

    >>> source_of(parse("2^3 − 50% ≤ x²").tree)
    '2^3 - 50/100 <= x^2'
    """
    if len(text) > MAX_LENGTH:
        raise InputError(f"an expression passes the limit of {MAX_LENGTH} characters", line=line)
    spend(_STEPS_PER_CHARACTER * len(text), "reading an expression")
    try:
        return Expression(text, _tree(text), line)
    except InputError as error:
        raise InputError(error.cause, line=line) from None


def is_number(node: ast.Name) -> bool:
    return node.id[0] in "0123456789." and re.fullmatch(f"(?>{DECIMAL})", node.id) is not None


def is_name(text: str) -> bool:
    """Whether a claim can write the text as a bare name."""
    match = _TOKEN.fullmatch(text)
    return match is not None and match["name"] is not None and text not in _KEYWORDS


def source_of(node: ast.AST) -> str:
    """The node as text, for a message."""
    return shortened(ast.unparse(node).replace(" ** ", "^").replace(" / ", "/"), 120)


@lru_cache(maxsize=4096)
def _tree(text: str) -> ast.expr:
    if not text.strip():
        raise InputError("an expression is missing")
    leaves: list[ast.expr] = []
    skeleton = " ".join(_tokens(text, leaves))
    try:
        tree = ast.parse(skeleton, mode="eval").body
    except (RecursionError, MemoryError):
        raise InputError(_TOO_DEEP) from None
    except SyntaxError as error:
        if "too many nested" in error.msg:
            raise InputError(_TOO_DEEP) from None
        raise InputError(f"cannot read `{shortened(text)}`{_hint(text, skeleton)}") from None
    return _restored(tree, leaves, text, 0)


def _tokens(text: str, leaves: list[ast.expr]) -> list[str]:
    def leaf(node: ast.expr) -> str:
        leaves.append(node)
        return f"_{len(leaves) - 1}"

    def number(digits: str) -> str:
        spend(read_decimal(digits).height_bits() // 64, "reading large numbers")
        return leaf(ast.Name(digits))

    tokens = []
    for index, part in enumerate(_QUOTED.split(unicodedata.normalize("NFC", text))):
        if index % 2:
            tokens.append(leaf(ast.Constant(part[1:-1])))
            continue
        for match in _TOKEN.finditer(part.translate(_PASTED).rstrip()):
            word = match[0].strip()
            plain = unicodedata.normalize("NFKC", word)
            if match["number"]:
                amount = number(match["number"])
                tokens.append(f"({amount} / {number('100')})" if match["percent"] else amount)
            elif match["fraction"]:
                tokens.append("({} / {})".format(*map(number, plain.split("⁄"))))
            elif match["raised"] and re.fullmatch("−?[0-9]+", plain):
                tokens.append(f"** {'-' * ('−' in plain)}{number(plain.lstrip('−'))}")
            elif match["name"]:
                tokens.append(word if word in _KEYWORDS else leaf(ast.Name(word)))
            elif match["operator"]:
                tokens.append("**" if word == "^" else word)
            else:
                raise InputError(f"cannot read `{shortened(text)}`: {_stray(word)}")
    return tokens


def _stray(character: str) -> str:
    if character in "'\"":
        return "a quotation mark is not closed"
    if character == ":":
        return "a claim cannot hold a mapping; name the policy under `policies`"
    return f"{character!r} has no meaning here; quote a label that holds it"


def _hint(text: str, skeleton: str) -> str:
    if sum(map(skeleton.count, "([{")) != sum(map(skeleton.count, ")]}")):
        return ": its brackets do not match. Inside YAML's { } or [ ], quote text that has a comma"
    if re.search(r"(?<!under)(?<!reading) ?(?<![<>=!])=(?!=)", text):
        return ": write == to compare"
    if re.search(r"_\d+ _\d+", skeleton):
        return ": an operator is missing between two terms"
    return ""


def _restored(node: ast.AST, leaves: list[ast.expr], text: str, depth: int) -> ast.expr:
    """The tree with its placeholders filled in, checked against the whitelist."""
    depth += len(getattr(node, "generators", ()))  # Each `for` runs inside the one before it.
    if depth > MAX_DEPTH:
        raise InputError(_TOO_DEEP)
    if isinstance(node, ast.Name):
        return leaves[int(node.id[1:])]
    if not isinstance(node, _NODES) or (isinstance(node, ast.Dict) and node.keys):
        hint = ": a comma is out of place; write decimals with a point" * isinstance(
            node, ast.Tuple
        )
        raise InputError(f"`{shortened(text)}` is not in the claim language{hint}")
    for name, child in ast.iter_fields(node):
        if isinstance(child, ast.AST):
            setattr(node, name, _restored(child, leaves, text, depth + 1))
        elif isinstance(child, list):
            setattr(node, name, [_restored(item, leaves, text, depth + 1) for item in child])
    if isinstance(node, ast.keyword):
        keyword = leaves[int(node.arg[1:])] if node.arg else None
        if not isinstance(keyword, ast.Name):
            raise InputError(f"`{shortened(text)}` is not in the claim language")
        node.arg = keyword.id
    return node  # type: ignore[return-value]
