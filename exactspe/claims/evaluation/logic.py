"""`not`, `and` and `or` on findings, with their witnesses.

Truth has three values. Undecided is the exception `Undecided`; `every` and `some` go on past one,
in case another part settles the whole.
"""

from collections.abc import Callable, Iterable
from functools import partial

from exactspe.checkers.findings import Finding, Witness, first_failure
from exactspe.language.terms import Term
from exactspe.language.writing import source_of

_NOTES_SHOWN = 4


def negated(finding: Finding, term: Term) -> Finding:
    if not finding:
        return Finding(True, finding.explain)
    return Finding(False, lambda: finding.explain().within(f"{source_of(term)} is true", {}))


def every(parts: Iterable[Callable[[], Finding]]) -> Finding:
    passed: list[Finding] = []

    def run(part: Callable[[], Finding]) -> Finding:
        finding = part()
        if len(passed) <= _NOTES_SHOWN:
            passed.append(finding)
        return finding

    result = first_failure(parts, run)
    return Finding(True, lambda: _together(passed)) if result else result


def some(parts: Iterable[Callable[[], Finding]]) -> Finding:
    def opposite(part: Callable[[], Finding]) -> Finding:
        finding = part()
        return Finding(not finding.holds, finding.explain)

    return opposite(lambda: every(partial(opposite, part) for part in parts))


def _together(findings: list[Finding]) -> Witness:
    """The reasons for several answers that agree, with the facts of the first."""
    witnesses = [finding.explain() for finding in findings[:_NOTES_SHOWN]]
    notes = [witness.note for witness in witnesses if witness.note]
    note = "; ".join(notes + ["and so on"] * (len(findings) > _NOTES_SHOWN and bool(notes)))
    return (
        Witness(note, witnesses[0].facts)
        if witnesses
        else Witness("there is nothing to range over")
    )
