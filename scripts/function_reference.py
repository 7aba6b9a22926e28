"""Print docs/functions.md, from the declarations of the claim functions."""

from exactspe.checkers.registry import CLAIM_FUNCTIONS, Topic

INTRODUCTION = """\
# Claim functions

<!-- Made by `python scripts/function_reference.py > docs/functions.md`. Edit the docstrings. -->

`p`, `q` and `d` are policies, `s` and `u` states, and `a` an action. An argument in brackets may be
left out; a state then defaults to `start`. A function marked * uses the discount, and takes
`under=` to use another. Sets of policies hold the pure stationary ones, over all states, reachable
or not. Numbered statements are those of *Reinventing Policy Iteration under Time Inconsistency*.
The operators, the plain mathematical functions and `limit` are in
[the format](format.md#the-claim-language).
"""


def reference() -> str:
    sections = [INTRODUCTION]
    for topic in Topic:
        functions = [function for function in CLAIM_FUNCTIONS.values() if function.topic is topic]
        rows = [
            f"| `{function.signature}`{' *' * function.uses_discount} | "
            + function.meaning.replace("|", "\\|")
            + " |"
            for function in sorted(functions, key=lambda function: function.name.lower())
        ]
        sections.append(
            "\n".join([f"## {topic.value}\n", "| Function | Meaning |", "|---|---|", *rows, ""])
        )
    return "\n".join(sections)


if __name__ == "__main__":
    print(reference(), end="")
