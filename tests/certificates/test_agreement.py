"""On random models, the re-checker reaches the engines' verdicts, and never the opposite ones."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.certificates.certifying import certify, claims_of, outcomes, recheck

STATES = ["s", "u", "v"]
DISCOUNTS = [
    "exponential(2/3)",
    "exponential(0)",
    "hyperbolic(1)",
    "hyperbolic(1/3)",
    "hyperbolic(2)",
    "quasi_hyperbolic(1/2, 9/10)",
    "quasi_hyperbolic(1/3, 1)",
    "undiscounted",
]
CLAIMS = [
    "V(p) >= V(q)",
    "V(p, u) < 2",
    "V(mixed) <= Q(q, s, a)",
    "spe(p)",
    "optimal(q)",
    "optimum() > 1",
    "bpo()",
    "len(equilibria()) == 1",
]
LONG_RUN = [
    "blackwell(p) or blackwell(mixed)",
    "gamma_star() < 1/2",
    "gamma_star() == 0 or gamma_star() > sqrt(1/2)",
    "diameter() < 4",
]

targets = st.sampled_from([*STATES, "end"])
outcomes_of_a_move = targets | st.lists(targets, min_size=2, max_size=2, unique=True).map(
    lambda pair: dict(zip(pair, ["1/4", "3/4"], strict=True))
)
moves = st.fixed_dictionaries(
    {"reward": st.sampled_from([0, 0, 0, 1, 2, 5, -1, -3])}, optional={"to": outcomes_of_a_move}
)
models = st.fixed_dictionaries(
    dict.fromkeys(STATES, st.fixed_dictionaries(dict.fromkeys("ab", moves)))
)
policies = st.fixed_dictionaries(dict.fromkeys(STATES, st.sampled_from("ab")))


def assert_agreement(folder, states, p, q, discount, claims):
    case = {
        "model": {"states": {**states, "end": {}}},
        "discount": discount,
        "policies": {"p": p, "q": q, "mixed": {**p, "s": {"a": "1/3", "b": "2/3"}}},
        "claims": claims,
    }
    certificate = certify(folder, json.dumps(case))
    assert len(claims_of(certificate)) == len(claims)
    found = outcomes(recheck(folder, certificate))
    assert found == [
        "uncertified" if "uncertified" in c else "verified" for c in claims_of(certificate)
    ]
    for claim in claims_of(certificate):
        claim["verdict"] = {"proved": "refuted", "refuted": "proved"}.get(
            claim["verdict"], "proved"
        )
        claim.pop("uncertified", None)
    flipped = outcomes(recheck(folder, certificate, "--max-work", "0.3"))
    assert ("verified", "verified") not in zip(found, flipped, strict=True)
    return found


@settings(max_examples=max(15, settings().max_examples // 5))
@given(models, policies, policies, st.sampled_from(DISCOUNTS))
def test_values_and_equilibria(tmp_path_factory, states, p, q, discount):
    found = assert_agreement(tmp_path_factory.mktemp("case"), states, p, q, discount, CLAIMS)
    assert discount != "exponential(2/3)" or "uncertified" not in found


@settings(max_examples=max(10, settings().max_examples // 5))
@given(models, policies, policies)
def test_the_long_run(tmp_path_factory, states, p, q):
    found = assert_agreement(
        tmp_path_factory.mktemp("case"), states, p, q, "undiscounted", LONG_RUN
    )
    assert set(found) == {"verified"}
