"""The pages list every statement, and show the verdicts that the case files expect.

Each claim's own test holds its verdict to the expected one, and conftest.py holds each search's
counts to the page. So no claim is decided twice.
"""

import re

import pytest

from exactspe.claims.results import CaseResult, ClaimResult
from exactspe.formats.case.reader import read_case
from proofs_checks.manual import COMMAND, COUNTS, PAPERS, filled, verdict_cells

ANY_COUNTS = {"tried": 1, "met_assumption": 1, "undecided": 0, "exhausted": False}
NUMBERED = {
    "time_inconsistency": {
        "Definition": "3.1 3.5 4.2 5.1 A.1",
        "Assumption": "3.2 3.3 3.4 B.1",
        "Example": "3.6 4.6 5.4",
        "Proposition": "4.1 5.3",
        "Theorem": "4.3",
        "Remark": "4.4 4.5 5.2 5.5 5.6",
        "Lemma": "A.2 A.3 A.4 B.2 B.3",
        "Table": "1 2",
    },
    "blackwell": {"Lemma": "1", "Proposition": "2 7", "Corollary": "3 4 5", "Theorem": "6"},
}

for_each_paper = pytest.mark.parametrize("paper", PAPERS, ids=lambda paper: paper.folder.name)


def expected_cells(paper):
    cases = []
    for file in paper.files():
        case = read_case(file)
        details = {"search": ANY_COUNTS} if case.family else {}
        results = [ClaimResult(claim, claim.expected, details=details) for claim in case.claims]
        cases.append(CaseResult(str(file), case, results))
    return verdict_cells(list(paper.rows()), cases)


@for_each_paper
def test_every_numbered_statement_has_a_row(paper):
    kinds = NUMBERED[paper.folder.name]
    names = {f"{kind} {number}" for kind, numbers in kinds.items() for number in numbers.split()}
    assert names - {name.partition(",")[0] for name in paper.rows()} == set()


def test_every_equation_of_the_time_inconsistency_paper_is_named():
    spans = re.findall(r"[Ee]quations? (\d+)(?: (?:to|and) (\d+))?", PAPERS[0].text())
    named = {n for first, last in spans for n in range(int(first), int(last or first) + 1)}
    assert set(range(1, 55)) - named == set()


@for_each_paper
def test_every_row_has_a_claim(paper):
    assert [name for name, cell in expected_cells(paper).items() if not cell] == []


@for_each_paper
def test_the_verdicts_are_not_stale(paper):
    shown, due = paper.text(), filled(paper.text(), expected_cells(paper))
    assert COUNTS.sub("", shown) == COUNTS.sub("", due), f"run `{COMMAND}`"
