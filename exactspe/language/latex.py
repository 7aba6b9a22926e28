"""A condition on numbers as LaTeX. It needs no package but amsmath."""

import re
import unicodedata

from exactspe.language import terms
from exactspe.language.terms import Term

_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
)
_RELATIONS = {"==": "=", "!=": r"\neq", "<=": r"\le", ">=": r"\ge"}
_SUM, _PRODUCT, _ATOM = 3, 4, 5


def latex_of(term: Term, at_least: int = 0) -> str:
    r"""For mathematics mode.

    >>> from exactspe.language.syntax import parse
    >>> print(latex_of(parse("2*β*c_1^2 <= 3/5 or g > sqrt(2)").tree))
    2 \beta c_{1}^{2} \le \frac{3}{5} \;\text{or}\; g > \sqrt{2}
    """
    text, tightness = _written(term)
    return text if tightness >= at_least else rf"\left({text}\right)"


def _written(term: Term) -> tuple[str, int]:
    match term:
        case terms.Logic(word, operands):
            return rf" \;\text{{{word}}}\; ".join(latex_of(one, 2) for one in operands), 1
        case terms.Comparison(relations, (first, *rest)):
            links = zip(relations, map(latex_of, rest), strict=True)
            return latex_of(first) + "".join(f" {_RELATIONS.get(r, r)} {s}" for r, s in links), 2
        case terms.Unary(sign, operand):
            return sign + latex_of(operand, _PRODUCT), _SUM
        case terms.Operation("/", top, bottom):
            return rf"\frac{{{latex_of(top)}}}{{{latex_of(bottom)}}}", _PRODUCT
        case terms.Operation("^", base, exponent):
            return f"{latex_of(base, _ATOM)}^{{{latex_of(exponent)}}}", _PRODUCT
        case terms.Operation("*", left, right):
            second = latex_of(right, _PRODUCT)
            dot = r"\cdot " * second.startswith((*"0123456789.", r"\frac", r"\mathit"))
            return f"{latex_of(left, _PRODUCT)} {dot}{second}", _PRODUCT
        case terms.Operation(sign, left, right):
            return f"{latex_of(left, _SUM)} {sign} {latex_of(right, _PRODUCT)}", _SUM
        case terms.Call("sqrt", (operand,)):
            return rf"\sqrt{{{latex_of(operand)}}}", _ATOM
        case terms.Call(name, arguments):
            return rf"\operatorname{{{name}}}({', '.join(map(latex_of, arguments))})", _ATOM
        case terms.Listing(_, items):
            return f"[{', '.join(map(latex_of, items))}]", _ATOM
        case terms.Named(name):
            return _name(name), _ATOM
    assert isinstance(term, terms.Numeral)
    return term.text, _ATOM


def _name(name: str) -> str:
    if name in ("inf", "true", "false"):
        return r"\infty" if name == "inf" else rf"\text{{{name}}}"
    if found := re.fullmatch(r"([^\W\d_]+)(?:_(\w+)|(\d+))", name):
        return f"{_word(found[1])}_{{{_word(found[2] or found[3])}}}"
    return _word(name)


def _word(word: str) -> str:
    if len(word) == 1 and (title := unicodedata.name(word, "")).startswith("GREEK"):
        spelt = title.split()[-1].replace("LAMDA", "LAMBDA")
        spelt = spelt.title() if "CAPITAL" in title else spelt.lower()
        word = spelt if spelt in _GREEK.split() else word
    if word in _GREEK.split():
        return f"\\{word}"
    plain = re.sub(r"[^\x00-\x7f]", lambda found: f"[U{ord(found[0]):04X}]", word)
    plain = plain.replace("_", r"\_")
    return plain if len(plain) == 1 or plain.isdigit() else rf"\mathit{{{plain}}}"
