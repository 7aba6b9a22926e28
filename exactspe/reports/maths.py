"""Typesetting exact numbers and short formulas, as MathML and LaTeX at once.

A number is set from its text in the claim language, so that a report shows the very form that the
command prints. No user's text ever enters a formula.
"""

import ast
import re
from collections.abc import Callable, Iterable, Sequence
from html import escape

from flint import fmpq

from exactspe.language.syntax import is_number, parse
from exactspe.numbers.printing import approximately, closed_form, exact_text
from exactspe.numbers.real import Infinity, Real, is_zero
from exactspe.reports.document import Code, Math, Text

_LONGEST_TYPESET = 200
_LONGEST_DIGITS = 30
_LONGEST_WRITTEN = 300
_LATEX = {name: f"\\{name}" for name in ("log", "exp", "arctan")} | dict(
    re.findall(
        r"(\S) (\S+)",
        r"γ \gamma  φ \varphi  β \beta  δ \delta  π \pi  ∞ \infty  ⋯ \cdots  … \ldots  · \cdot  "
        r"− -  * \ast  ≤ \le  ≥ \ge  ≠ \ne  ≈ \approx  × \times  → \to  ∑ \sum  ∫ \int",
    )
)
_BREAKS_BEFORE = frozenset("+−=<>≤≥≠≈")
_THIN = '<mspace width="0.17em"></mspace>'
SPACE = Math((_THIN,), r"\,")


class NotTypeset(Exception):
    """The expression has a part with no mathematical notation here."""


def token(text: str) -> Math:
    """One number, letter, function or operator."""
    latex = _LATEX.get(text, text)
    if text[0].isdigit():
        return Math((f"<mn>{text}</mn>",), text)
    if text in _BREAKS_BEFORE:
        return Math(("", f'<mo form="infix">{escape(text)}</mo>'), latex)
    if text.isalpha() or text in "∞⋯…":
        return Math((f"{_THIN}<mi>{text}</mi>" if len(text) > 1 else f"<mi>{text}</mi>",), latex)
    return Math((f'<mo stretchy="false">{escape(text)}</mo>',), latex)


def row(*parts: Math | str) -> Math:
    """The parts in a line. A string is tokens with spaces between them.

    >>> row("φ ( t ) ≤", fraction("1", "2")).latex
    '\\\\varphi ( t ) \\\\le \\\\frac{1}{2}'
    """
    items = [
        item
        for part in parts
        for item in (map(token, part.split()) if isinstance(part, str) else [part])
    ]
    pieces = [""]
    for item in items:
        pieces[-1] += item.pieces[0]
        pieces += item.pieces[1:]
    return Math(tuple(pieces), " ".join(item.latex for item in items))


def _laid_out(tag: str, latex: str, *parts: Math | str) -> Math:
    rows = [row(part) for part in parts]
    inner = "".join(f"<mrow>{''.join(one.pieces)}</mrow>" for one in rows)
    return Math((f"<{tag}>{inner}</{tag}>",), latex % tuple(one.latex for one in rows))


def fraction(top: Math | str, bottom: Math | str) -> Math:
    return _laid_out("mfrac", r"\frac{%s}{%s}", top, bottom)


def power(base: Math | str, exponent: Math | str) -> Math:
    return _laid_out("msup", "{%s}^{%s}", base, exponent)


def indexed(base: Math | str, index: Math | str) -> Math:
    return _laid_out("msub", "%s_{%s}", base, index)


def between(operator: str, lower: str, upper: str) -> Math:
    """A sum or an integral, with its limits."""
    return _laid_out("msubsup", "%s_{%s}^{%s}", operator, lower, upper)


def bracketed(inner: Math | str) -> Math:
    inner = row(inner)
    if len(inner.pieces) == 1 and "frac" not in inner.latex:
        return row("(", inner, ")")
    pieces = f"<mrow><mo>(</mo><mrow>{''.join(inner.pieces)}</mrow><mo>)</mo></mrow>"
    return Math((pieces,), rf"\left( {inner.latex} \right)")


def negative(inner: Math) -> Math:
    return row(Math(('<mo form="prefix">−</mo>',), "-"), inner)


def expression(node: ast.expr, named: Callable[[str], Math] | None = None) -> Math:
    """An arithmetic expression of the claim language. `named` sets each name in it."""

    def tight(part: ast.expr, *loose: type) -> Math:
        inner = expression(part, named)
        is_loose = isinstance(getattr(part, "op", None), (ast.Add, ast.Sub, ast.USub, *loose))
        return bracketed(inner) if is_loose else inner

    match node:
        case ast.Name(id="pi" | "inf" as name):
            return token("π" if name == "pi" else "∞")
        case ast.Name() if is_number(node):
            return _digits(node.id)
        case ast.Name() if named is not None:
            return named(node.id)
        case ast.UnaryOp(op=ast.USub()):
            return negative(tight(node.operand))
        case ast.BinOp(op=ast.Add()):
            return row(expression(node.left, named), "+", expression(node.right, named))
        case ast.BinOp(op=ast.Sub()):
            return row(expression(node.left, named), "−", tight(node.right))
        case ast.BinOp(op=ast.Mult()):
            is_bare = isinstance(node.right, ast.Call) or ast.unparse(node.right) in ("pi", "t")
            left = expression(node.left, named) if _is_negated(node.left) else tight(node.left)
            return row(left, "" if is_bare else "·", tight(node.right))
        case ast.BinOp(op=ast.Div(), left=ast.UnaryOp(op=ast.USub(), operand=top)):
            return negative(fraction(expression(top, named), expression(node.right, named)))
        case ast.BinOp(op=ast.Div()):
            return fraction(expression(node.left, named), expression(node.right, named))
        case ast.BinOp(op=ast.Pow()):
            base = expression(node.left, named)
            is_atom = re.fullmatch(r"[\d.]+|t", base.latex)
            return power(base if is_atom else bracketed(base), _exponent(node.right, named))
        case ast.Call(func=ast.Name(id="sqrt"), args=[inner]):
            return _laid_out("msqrt", r"\sqrt{%s}", expression(inner, named))
        case ast.Call(func=ast.Name(id="log" | "exp" | "atan" as name), args=[inner]):
            return row(name.replace("atan", "arctan"), bracketed(expression(inner, named)))
    raise NotTypeset


def _is_negated(node: ast.expr) -> bool:
    return isinstance(node, ast.UnaryOp)


def _exponent(node: ast.expr, named: Callable[[str], Math] | None) -> Math:
    if isinstance(node, ast.BinOp) and re.fullmatch(r"\d+ / \d+", ast.unparse(node)):
        return row(ast.unparse(node))
    return expression(node, named)


def _digits(text: str) -> Math:
    """A decimal as `approximately` or a user writes it."""
    mantissa, _, exponent = text.lower().partition("e")
    digits = row(mantissa.lstrip("-").replace("...", " …").replace("_", ""))
    if exponent:
        digits = row(digits, "×", power("10", _digits(exponent.lstrip("+"))))
    return negative(digits) if text.startswith("-") else digits


def decimal(value: Real, digits: int = 10) -> Math:
    """The leading digits, each of them right; or two decimals that enclose the value."""
    text = approximately(value, digits)
    if text.startswith("between"):
        _, lower, _, upper = text.split()
        return row("[", _digits(lower), ",", _digits(upper), "]")
    return expression(parse(text).tree) if isinstance(value, Infinity) else _digits(text)


def _typeset(text: str | None) -> Math | None:
    if text is None or len(text) > _LONGEST_TYPESET or re.search(rf"\d{{{_LONGEST_DIGITS}}}", text):
        return None
    try:
        return expression(parse(text).tree)
    except NotTypeset:
        return None


def number(value: Real) -> Math:
    """The exact form, or certified digits if it has none that fits in a formula."""
    return _typeset(exact_text(value)) or decimal(value)


def factor(value: Real) -> Math:
    """A number that is to be multiplied, in brackets unless it is a plain positive one."""
    return number(value) if isinstance(value, fmpq) and value >= 0 else bracketed(number(value))


def valued(value: Real, digits: int = 10) -> Text:
    """The exact value beside its decimals."""
    value = closed_form(value)
    text = exact_text(value)
    if isinstance(value, fmpq) and value.q > 1000 and "..." not in approximately(value, 26):
        return decimal(value, 26)
    if (exact := _typeset(text)) is not None:
        is_whole = isinstance(value, Infinity) or (isinstance(value, fmpq) and value.q == 1)
        return exact if is_whole else row(exact, "=", decimal(value, digits))
    if text is None:
        return decimal(value, digits)
    if len(text) > _LONGEST_WRITTEN:
        return [decimal(value, digits), f" (its exact form has {len(text):,} characters)"]
    root = re.fullmatch(r"root\(\[([-\d, ]{,120})\], (\S+), (\S+)\)", text)
    if root is None:
        return [decimal(value, digits), ", exactly ", Code(text)]
    equation = polynomial([fmpq(int(c)) for c in root[1].split(",")][::-1], "x", descending=True)
    ends = row(_digits(root[2]), "< x <", _digits(root[3]))
    return [decimal(value, digits), " (the root of ", equation, " with ", ends, ")"]


def signed_sum(terms: Iterable[tuple[Real, Math | None]]) -> Math:
    """The sum of each coefficient times what follows it, with the minus signs drawn out."""
    parts: list[Math | str] = []
    for coefficient, rest in terms:
        is_negative = isinstance(coefficient, fmpq) and coefficient < 0
        size = -coefficient if is_negative else coefficient
        is_one = isinstance(size, fmpq) and size == 1
        term = factor(size) if rest is None else rest if is_one else row(factor(size), SPACE, rest)
        if parts:
            parts += ["−" if is_negative else "+", term]
        else:
            parts.append(negative(term) if is_negative else term)
    return row(*parts or ["0"])


def polynomial(coefficients: Sequence[Real], variable: str, *, descending: bool = False) -> Math:
    """
    >>> polynomial([fmpq(1), fmpq(0), fmpq(-1, 2)], "z").latex
    '1 - \\\\frac{1}{2} \\\\, {z}^{2}'
    """
    terms = [
        (coefficient, power(variable, str(n)) if n > 1 else token(variable) if n else None)
        for n, coefficient in enumerate(coefficients)
        if not is_zero(coefficient)
    ]
    return signed_sum(terms[::-1] if descending else terms)
