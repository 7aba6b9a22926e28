"""Typesetting exact numbers and short formulas, as MathML and LaTeX at once.

A number is set from its text in the claim language, so that a report shows the very form that the
command prints. No user's text ever enters a formula.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from html import escape

from flint import fmpq

from exactspe.language import terms
from exactspe.language.syntax import parse
from exactspe.language.terms import Term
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


def expression(term: Term, named: Callable[[str], Math] | None = None) -> Math:
    """An arithmetic expression of the claim language. `named` sets each name in it."""

    def free(part: Term) -> Math:
        return expression(part, named)

    def tight(part: Term) -> Math:
        is_loose = isinstance(part, (terms.Operation, terms.Unary)) and part.operator in "+-"
        return bracketed(free(part)) if is_loose else free(part)

    match term:
        case terms.Name("pi" | "inf" as name) | terms.Constant("pi" | "inf" as name):
            return token("π" if name == "pi" else "∞")
        case terms.Numeral(text):
            return _digits(text)
        case terms.Named(name) if named is not None:
            return named(name)
        case terms.Unary("-", operand):
            return negative(tight(operand))
        case terms.Operation("+", left, right):
            return row(free(left), "+", free(right))
        case terms.Operation("-", left, right):
            return row(free(left), "−", tight(right))
        case terms.Operation("*", left, right):
            is_bare = isinstance(right, terms.Call) or getattr(right, "name", "") in ("pi", "t")
            first = free(left) if isinstance(left, terms.Unary) else tight(left)
            return row(first, "" if is_bare else "·", tight(right))
        case terms.Operation("/", terms.Unary("-", top), bottom):
            return negative(fraction(free(top), free(bottom)))
        case terms.Operation("/", top, bottom):
            return fraction(free(top), free(bottom))
        case terms.Operation("^", base, exponent):
            below = free(base)
            is_atom = re.fullmatch(r"[\d.]+|t", below.latex)
            return power(
                below if is_atom else bracketed(below), _slashed(exponent) or free(exponent)
            )
        case terms.Call("sqrt", (inner,)):
            return _laid_out("msqrt", r"\sqrt{%s}", free(inner))
        case terms.Call("log" | "exp" | "atan" as name, (inner,)):
            return row(name.replace("atan", "arctan"), bracketed(free(inner)))
    raise NotTypeset


def _slashed(term: Term) -> Math | None:
    match term:
        case terms.Operation("/", terms.Numeral(top), terms.Numeral(bottom)):
            return row(_digits(top), "/", _digits(bottom))
    return None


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
