"""On random models, the re-checker reaches the engines' verdicts, and never the opposite ones."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.certificates.certifying import certify, claims_of, outcomes, recheck

STATES = ["s", "u", "v"]
DISCOUNTS = [
    "exponential(2/3)",
    "exponential(0)",
    "exponential(1/sqrt(2))",
    "hyperbolic(1)",
    "hyperbolic(1/3)",
    "hyperbolic(2)",
    "quasi_hyperbolic(1/2, 9/10)",
    "quasi_hyperbolic(1/3, 1)",
    "undiscounted",
    "1/(1 + t)^2",
    "[1, 1/2, 1/2]",
    "[1/4, 1, 2]",
]
CLAIMS = [
    "V(p) >= V(q)",
    "V(p, u) < 2",
    "V(mixed) <= Q(q, s, a)",
    "V(then(p, 2, q)) == V(q)",
    "spe(p)",
    "optimal(q)",
    "optimum() > 1",
    "bpo()",
    "len(equilibria()) == 1",
    "a in best_actions(q, u)",
    "pi_converges(p)",
]
LONG_RUN = [
    "blackwell(p) or blackwell(mixed)",
    "gamma_star() < 1/2",
    "gamma_star() == gamma_strict()",
    "gain(p) > gain(q) or bias(p) > bias(mixed)",
    "bias_optimal(p) == gain_optimal(q)",
    "hitting_time(s, v) < 2 or hitting_time(u, s, p) < diameter()",
    "s in pivots() or blackwell_regret(p, 1/2) > 1",
    "ordered() or priority(u, s) or v in layer(2)",
    {"claim": "optimal(p)", "discount": "exponential(g)", "for": "gamma_star() <= g < 1"},
    {"claim": "V(p) >= V(q)", "discount": "exponential(g)", "for": "0 < g < 1"},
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
    assert "exponential" not in discount or "uncertified" not in found


@settings(max_examples=max(10, settings().max_examples // 5))
@given(models, policies, policies)
def test_the_long_run(tmp_path_factory, states, p, q):
    found = assert_agreement(
        tmp_path_factory.mktemp("case"), states, p, q, "undiscounted", LONG_RUN
    )
    assert set(found) == {"verified"}
