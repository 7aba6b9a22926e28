"""Print docs/functions.md, from the declarations of the claim functions."""

from exactspe.checkers.registry import CLAIM_FUNCTIONS, Topic
from exactspe.recheck.language.syntax import PRELUDE

INTRODUCTION = """\
# Claim functions

<!-- Made by `python scripts/function_reference.py > docs/functions.md`. Edit the docstrings. -->

`p`, `q` and `d` are policies, `s` and `u` states, and `a` an action. An argument in brackets may be
left out; a state then defaults to `start`. A function marked * uses the discount, and takes
`under=` to use another. Sets of policies hold the pure stationary ones, over all states, reachable
or not. Numbered statements are those of *Reinventing Policy Iteration under Time Inconsistency*.
The operators, the plain mathematical functions and `limit` are in
[the format](format.md#the-claim-language).

Under each table are the definitions that [the re-checker](certificates.md) runs. Their helpers are
in [the prelude](../exactspe/recheck/prelude.txt), and a function without one is a primitive.
"""


def reference() -> str:
    sections = [INTRODUCTION]
    for topic in Topic:
        functions = sorted(
            (function for function in CLAIM_FUNCTIONS.values() if function.topic is topic),
            key=lambda function: function.name.lower(),
        )
        rows = [
            f"| `{function.signature}`{' *' * function.uses_discount} | "
            + function.meaning.replace("|", "\\|")
            + " |"
            for function in functions
        ]
        definitions = [PRELUDE[one.name].text for one in functions if one.name in PRELUDE]
        sections += [f"## {topic.value}\n", "| Function | Meaning |", "|---|---|", *rows, ""]
        sections += ["```text", *definitions, "```", ""]
    return "\n".join(sections)


if __name__ == "__main__":
    print(reference(), end="")
