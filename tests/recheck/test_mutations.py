"""A changed certificate is never verified where the change has made it false.

Whether a changed statement is false is judged by the engines, from a case file that says the same.
"""

import copy
import json
import re

from hypothesis import given
from hypothesis import strategies as st

from tests.certificates.certifying import claims_of, outcomes, recheck
from tests.helpers import run_json, write_case
from tests.recheck.test_standalone import STORED

ORIGINAL = json.loads(STORED.read_text(encoding="utf-8"))
CASE = ORIGINAL["cases"][0]
OPPOSITE = {"proved": "refuted", "refuted": "proved"}
WORDS = [
    ["==", "!=", "<", ">", ">=", "<="],
    ["hasty", "long", "wait", "coin"],
    ["take", "wait", "detour"],
    ["now", "later"],
    ["go", "quit"],
    ["sure", "won", "far", "farther", "fork", "s"],
    ["and", "or"],
    ["spe", "optimal", "blackwell"],
    ["hyperbolic", "exponential"],
    ["0", "1", "2", "3", "5", "9", "10", "11", "13", "14", "30"],
]


def texts(value, path=()):
    """Each string in a JSON value, with the keys that lead to it."""
    if isinstance(value, str):
        yield path, value
    elif isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from texts(item, (*path, key))


def changed(path, new, certificate=ORIGINAL):
    certificate = copy.deepcopy(certificate)
    place = certificate["cases"][0]
    for key in path[:-1]:
        place = place[key]
    place[path[-1]] = new
    return certificate


def rewordings():
    for path, text in texts(CASE):
        if path[0] not in ("evidence", "file", "title") and "at" not in path:
            for token in re.finditer(r"\w+|[<>=!]+", text):
                for other in (w for group in WORDS if token[0] in group for w in group):
                    if other != token[0]:
                        yield path, text[: token.start()] + other + text[token.end() :]


def judged_by_the_engines(folder, case, claims):
    keys = ("claim", "for", "assume", "discount")
    file = {key: case[key] for key in ("parameters", "discount", "policies")}
    file["model"] = case["models"][0]
    file["claims"] = [{key: claim[key] for key in keys if key in claim} for claim in claims]
    (result,) = run_json("check", write_case(folder, json.dumps(file)))["cases"]
    return result


@given(st.sampled_from(list(rewordings())))
def test_a_reworded_statement_is_verified_only_if_it_is_true(tmp_path_factory, change):
    folder, (path, new) = tmp_path_factory.mktemp("changed"), change
    certificate = changed(path, new)
    case = certificate["cases"][0]
    if path[0] == "claims":
        case["claims"] = [case["claims"][path[1]]]
    result = recheck(folder, certificate)
    found = zip(case["claims"], outcomes(result)[-len(case["claims"]) :], strict=True)
    if verified := [claim for claim, outcome in found if outcome == "verified"]:
        judged = judged_by_the_engines(folder, case, verified)
        if judged["errors"]:
            # A refutation at one point stands, though another point of the range is bad input.
            assert result.exit_code != 0 or (path[2:3] == ("for",) and "at" in verified[0])
        else:
            for claim, verdict in zip(verified, judged["claims"], strict=True):
                assert verdict["verdict"] in (claim["verdict"], "undecided")


def with_opposite_verdicts():
    certificate = copy.deepcopy(ORIGINAL)
    for claim in claims_of(certificate):
        claim["verdict"] = OPPOSITE[claim["verdict"]]
    return certificate


def test_every_changed_verdict_is_rejected(tmp_path):
    result = recheck(tmp_path, with_opposite_verdicts())
    assert (result.exit_code, set(outcomes(result))) == (1, {"REJECTED"})


NUMBERS = [
    (path, text)
    for path, text in texts(CASE)
    if path[0] == "evidence" and path[2] == "answer" and re.fullmatch("-?[0-9/]+", text)
]


@given(st.sampled_from(NUMBERS), st.sampled_from(["0", "1", "-1", "1/2", "1000", "-1000"]))
def test_no_changed_evidence_verifies_a_false_verdict(tmp_path_factory, number, new):
    certificate = changed(("evidence", *number[0][1:]), new, with_opposite_verdicts())
    assert "verified" not in outcomes(recheck(tmp_path_factory.mktemp("changed"), certificate))
