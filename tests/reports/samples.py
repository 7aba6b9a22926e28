"""Case files that strain a report, and ways to read one."""

import html
import json
import re

from tests.helpers import run

LABELS = [
    "<script>x</script>",
    r"$\frac{a$ %#_{^~",
    r"`a|b` *c* \end{x}",
    "_日本 γ é &amp;",
    'id="m" url(#m)',
    "[1] --\a ```",
]
TITLE = r"</title><b>bold</b> $x$ \input{nothing} [a](b) | # ```"


def awkward_case():
    """Every label is markup in some format. One reward has 5,000 digits, and one has 100."""
    start, later, end, first, second, stop = LABELS
    states = {
        start: {first: {"to": end}, second: {"to": {later: "1/2", start: "1/2"}}},
        later: {stop: {"reward": "prize"}},
        end: {stop: {"reward": "1"}},
    }
    refuted = {"expect": "refuted", "source": TITLE}
    claims = [
        {"claim": "spe(p)", **refuted},
        {
            "claim": "spe(p)",
            "for": "prize in [10^5000/3]",
            "discount": "exponential(1/3)",
            **refuted,
        },
        {"claim": "optimal(p)", "for": "prize in [10^100/3]", **refuted},
        {"claim": "spe(p)", "for": "0 < g < 1", "discount": "exponential(g)", **refuted},
        {"claim": "not pi_converges(p)", **refuted},
        {"claim": f"p['{start}'] == '{second}'", "source": TITLE},
    ]
    document = {
        "title": TITLE,
        "parameters": {"prize": "9"},
        "model": {"states": states},
        "discount": "hyperbolic(1)",
        "policies": {"p": {start: first}, "q": {start: second}},
        "claims": claims,
    }
    return json.dumps(document, ensure_ascii=False, indent=1)


def report(folder, extension, *arguments):
    """The text of the report of `exactspe ARGUMENTS`."""
    path = folder / f"report.{extension}"
    result = run(*arguments, "--report", path)
    assert result.exit_code != 2, result.output
    return path.read_text(encoding="utf-8")


def pictures(page):
    """For each picture, the labels in it."""
    return [
        [html.unescape(label) for label in re.findall(r"<text[^>]*>([^<]*)</text>", svg)]
        for svg in re.findall(r"<svg.*?</svg>", page, re.DOTALL)
    ]
