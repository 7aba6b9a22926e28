"""Reading the claim language. Python's parser sees only operators and placeholders.

In the tree, a number is a `Name` that holds its text, and a quoted label is a `Constant`.
"""

import ast
import re
from functools import lru_cache
from unicodedata import normalize

from .outcomes import Rejected, Uncertified, spend
from .polynomials import DECIMAL

_KEYWORDS = ("and", "or", "not", "in", "for", "if", "else")
_PASTED = str.maketrans("−–×·÷⁄", "--**//") | str.maketrans(
    {"≤": "<=", "≥": ">=", "≠": "!=", "∞": " inf ", "∈": " in "}
)
_TOKEN = re.compile(
    rf"""(?P<label>'[^']*'|"[^"]*")
       | (?P<word>(?>{DECIMAL})(?![\w.])|\w+)
       | (?P<operator>\*\*|[<>=!]=|[-+*/^()\[\]{{}},<>=&|])
       | \S""",
    re.VERBOSE,
)


def is_number(word: str) -> bool:
    return re.fullmatch(DECIMAL, word) is not None


def parse(text: str) -> ast.expr:
    spend(1 + len(text) // 2)
    return _tree(text)


def _plain(text: str) -> str:
    """The text with its percentages, raised digits and pasted signs spelt out."""
    text = re.sub(rf"(?<![\w.])((?>{DECIMAL}))\s*%", r"(\1/100)", text)
    text = re.sub("[⁻⁰¹²³⁴-⁹]+", lambda raised: f"^{normalize('NFKC', raised[0])} ", text)
    text = re.sub("[¼½¾⅐-⅞]", lambda part: f"({normalize('NFKC', part[0])})", text)
    return text.translate(_PASTED)


@lru_cache(maxsize=1024)
def _tree(text: str) -> ast.expr:
    parts = re.split(r"""('[^']*'|"[^"]*")""", normalize("NFC", text))
    parts[::2] = map(_plain, parts[::2])
    words: list[str] = []
    skeleton = []
    for token in _TOKEN.finditer("".join(parts)):
        word = token[0]
        if token["label"]:
            skeleton.append(f"({word[1:-1]!a})")
        elif token["operator"] or word in _KEYWORDS:
            skeleton.append(word.replace("^", "**"))
        elif token["word"] and word == normalize("NFKC", word):
            skeleton.append(f"_{len(words)}")
            words.append(word)
        else:
            raise Uncertified(f"{word[:40]!r} is not read here; write it in plain characters")
    try:
        tree = ast.parse(" ".join(skeleton), mode="eval").body
    except (SyntaxError, MemoryError):
        raise Rejected(f"`{text[:80]}` is not an expression") from None
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            node.id = words[int(node.id[1:])]
        elif isinstance(node, ast.keyword) and node.arg:
            node.arg = words[int(node.arg[1:])]
    return tree


def names_in(node: ast.AST) -> set[str]:
    names = [part.id for part in ast.walk(node) if isinstance(part, ast.Name)]
    spend(len(names))
    return set(names)
