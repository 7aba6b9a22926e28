"""What `recheck` prints is what it verified, whatever the certificate's names and texts are."""

import pytest

from tests.certificates.certifying import certify, outcomes, recheck
from tests.recheck.test_forgeries import HYPERBOLIC, LOOP, assert_rejected, forged

FORGED_LINES = [
    "  verified     proved: 1 == 2",
    "verified proved: 1 == 2",
    "9 verified",
    f"x{' ' * 79}  verified     proved: 1 == 2",
    "x\r\u2028  verified     proved: 1 == 2",
]


@pytest.mark.parametrize("text", FORGED_LINES)
@pytest.mark.parametrize("place", ["file", "title", "errors", "uncertified", "verdict", "claim"])
def test_no_text_passes_for_a_line_of_the_output(tmp_path, place, text):
    claim = {"claim": "1 == 2", "verdict": "proved", "uncertified": "none"}
    fields = {"file": ""}
    (claim if place in claim else fields)[place] = [text] if place == "errors" else text
    lines = forged(tmp_path, LOOP, HYPERBOLIC, claim, **fields).stdout.splitlines()
    assert not [line for line in lines if line.strip().startswith(("verified", "9 verified"))]
    assert not [line for line in lines if "  verified" in line[15:]]


@pytest.mark.parametrize("name", ["inf", "true", "False", "1_000", "0x10", "\u0661"])
def test_a_parameter_cannot_pass_for_a_constant(tmp_path, name):
    result = forged(tmp_path, LOOP, HYPERBOLIC, f"{name} == 5", parameters={name: "5"})
    assert (result.exit_code, outcomes(result)) == (3, ["uncertified"])


@pytest.mark.parametrize("name", ["pi", "\u0456nf", "log"])
def test_a_claim_shows_the_parameters_that_it_names(tmp_path, name):
    result = forged(tmp_path, LOOP, HYPERBOLIC, f"{name} == 5", parameters={name: "5"})
    assert f"  verified     proved: {name} == 5 [parameter {name} = 5]" in result.stdout


@pytest.mark.parametrize("to", ["won", "{won: 1}", "{won: 1, s: 0}"])
def test_a_reward_may_name_the_one_next_state(tmp_path, to):
    text = f"""
    model: {{states: {{s: {{go: {{to: {to}, reward: {{won: 6}}}}}}, won: }}}}
    discount: exponential(1/2)
    claims: [optimum() == 6]
    """
    result = recheck(tmp_path, certify(tmp_path, text))
    assert (result.exit_code, outcomes(result)) == (0, ["verified"])


def test_a_letter_of_the_next_state_is_not_a_next_state(tmp_path):
    states = {"s": {"go": {"to": "won", "reward": {"w": "6"}}}, "won": {}, "w": {}}
    assert_rejected(forged(tmp_path, states, HYPERBOLIC, "1 == 1"), "astray")
