"""Conjectures, checked with the command."""

import pytest

from exactspe import MDP, check_file
from tests.helpers import CASES, run, run_json, write_case
from tests.search.membership import SHAPES, assert_member

ONE_STATE = "{states: 1, actions: 2, denominator: 1, max_reward: 1}"
"""14 models: an action loops or ends and pays 0 or 1, and a state has one or an unordered two."""

LARGE = "{states: 4, actions: 3, denominator: 6, max_reward: 50, tries: 60}"


def conjecture(folder, family, claim, extra=""):
    text = f"family: {family}\ndiscount: exponential(1/2)\n{extra}\nclaims:\n  - {claim}\n"
    return write_case(folder, text)


def checked(folder, family, claim, *options, extra=""):
    path = conjecture(folder, family, claim, extra)
    case = run_json("check", path, "--jobs", 1, *options)["cases"][0]
    assert case["errors"] == []
    return case["claims"][0]


def counterexample(folder, result):
    path = write_case(folder, result["witness"]["model"], "found.case.yaml")
    assert [claim.verdict for claim in check_file(path)] == ["refuted"]
    assert run("check", path).exit_code == 0
    return MDP.from_file(path)


def test_a_small_family_is_exhausted(tmp_path):
    result = checked(tmp_path, ONE_STATE, "optimum() <= 2")
    assert (result["verdict"], result["expected"]) == ("unrefuted", "unrefuted")
    counts = {"tried": 14, "met_assumption": 14, "undecided": 0, "exhausted": True, "seed": None}
    assert result["search"] == counts
    assert "whole family" in result["reason"]
    assert "prove" not in result["reason"]


def test_one_try_too_few_does_not_exhaust(tmp_path):
    result = checked(tmp_path, ONE_STATE, "optimum() <= 2", "--tries", 13, "--seed", 5)
    counts = {"tried": 13, "met_assumption": 13, "undecided": 0, "exhausted": False, "seed": 5}
    assert result["search"] == counts
    assert "not exhausted" in result["reason"]


def test_the_models_that_meet_the_assumption_are_counted(tmp_path):
    # With no loop there are 2 single actions and 3 pairs.
    result = checked(tmp_path, ONE_STATE, "{claim: optimum() <= 1, assume: ordered()}")
    assert (result["verdict"], result["search"]["met_assumption"]) == ("unrefuted", 5)


@pytest.mark.parametrize(
    "scope",
    [
        "for: 0 <= g < 1, discount: exponential(g), assume: optimum() > 5",
        "for: 'n in [1, 2]', assume: optimum() > n",
        "for: 1 < x < optimum()",
    ],
)
def test_an_assumption_is_met_if_it_holds_somewhere_in_the_range(tmp_path, scope):
    # Only a loop that pays is worth more than 1. It is offered alone, or beside any of 4 actions.
    result = checked(tmp_path, ONE_STATE, f"{{claim: not ordered(), {scope}}}")
    assert (result["verdict"], result["search"]["met_assumption"]) == ("unrefuted", 5)


def test_an_assumption_that_no_model_meets_is_undecided(tmp_path):
    claim = "{claim: 0 == 1, assume: optimum() > 2}"
    assert "no model met the assumption" in checked(tmp_path, ONE_STATE, claim)["reason"]
    assert run("check", conjecture(tmp_path, ONE_STATE, claim)).exit_code == 3


def test_an_undecided_model_means_that_the_family_is_not_exhausted(tmp_path):
    # The 5 models with a loop that pays compare two infinite values.
    claim = "{claim: 'all(V(p) >= V(p) for p in policies())', discount: undiscounted}"
    result = checked(tmp_path, ONE_STATE, claim)
    assert result["verdict"] == "unrefuted"
    assert (result["search"]["undecided"], result["search"]["exhausted"]) == (5, False)
    assert "whole family" not in result["reason"]


def test_the_search_gives_up_when_models_are_too_hard(tmp_path):
    result = checked(tmp_path, LARGE, "sum(range(10^5)) > optimum()", "--max-work", 0.1)
    assert (result["verdict"], result["search"]["tried"]) == ("undecided", 4)
    assert "--max-work" in result["reason"]


@pytest.mark.parametrize(
    ("claim", "extra"),
    [
        ("len(actions(s0)) < 2 or Q(p, s0, a0) <= Q(p, s0, a1)", "policies: {p: {s0: a1}}"),
        ("len(actions(s0)) < 2 or Q(p, s0, a0) >= Q(p, s0, a1)", "policies: {p: {s0: a1}}"),
        ("all([V(p) for p in policies()][0] == optimum() for n in [1])", ""),
        ("all([V(p) for p in policies()][-1] == optimum() for n in [1])", ""),
    ],
)
def test_a_claim_that_sees_the_order_of_actions_is_tried_in_every_order(tmp_path, claim, extra):
    counterexample(tmp_path, checked(tmp_path, ONE_STATE, claim, extra=extra))


def test_a_rule_for_ties_is_tried_in_every_order(tmp_path):
    result = checked(tmp_path, ONE_STATE, "all(pi_converges(p) for p in policies())")
    assert result["search"]["tried"] == 4 + 4**2


@pytest.mark.parametrize("pair", ["s1, s2", "s2, s1", "'s2', 's1'"])
def test_a_claim_that_names_states_is_tried_under_every_naming(tmp_path, pair):
    family = "{states: 3, actions: 1, max_reward: 0, shape: [acyclic, deterministic]}"
    mdp = counterexample(tmp_path, checked(tmp_path, family, f"not priority({pair})"))
    assert len(mdp.states()) == 3


def test_a_counterexample_is_shrunk(tmp_path):
    result = checked(tmp_path, LARGE, "optimum() < 30")
    assert "s0:\n      a0: {reward: 30}\n" in result["witness"]["model"]
    assert len(counterexample(tmp_path, result).states()) == 1


def test_shrinking_keeps_the_assumption_and_lowers_the_denominator(tmp_path):
    # The least mean wait that is not whole is 3/2, which needs thirds.
    assume = "len(states()) > 1 and 1 < diameter() < 2"
    result = checked(tmp_path, LARGE, f"{{claim: 0 == 1, assume: {assume}}}", "--tries", 500)
    mdp = counterexample(tmp_path, result)
    assert (len(mdp.states()), len(mdp.policies()), 2 * mdp.diameter()) == (2, 1, 3)
    assert "reward" not in result["witness"]["model"]


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_shrinking_keeps_the_shape(tmp_path, shape):
    family = f"{{states: 4, actions: 3, denominator: 6, max_reward: 9, shape: {shape}}}"
    result = checked(tmp_path, family, "len(states()) < 3 or optimum() == 0")
    mdp = counterexample(tmp_path, result)
    assert_member(mdp, 4, 3, 1, 2, shape)
    assert len(mdp.states()) == 3


def test_a_counterexample_keeps_its_parameters_ranges_and_policies(tmp_path):
    claim = "{claim: V(q) < bound, for: 0 <= g < 1, discount: exponential(g), source: 'notes: 3'}"
    extra = "parameters: {bound: 10}\npolicies: {p: {s0: a0}, q: 'switch(p, s0, a1)'}"
    result = checked(tmp_path, ONE_STATE, claim, extra=extra)
    assert float(result["witness"]["parameters"]["g"]["upper"]) >= 0.9
    counterexample(tmp_path, result)


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ("0 == 0 or optimum() > prise", "prise is not a parameter"),
        ("{claim: 'optimum(s7) > 0', assume: 0 == 1}", "this family's states are s0"),
        ("{claim: 0 == 0, assume: orderd()}", "did you mean 'ordered'"),
        ("{claim: 0 == 0, for: 0 < x < bond}", "bond is not a parameter"),
        ("{claim: optimum() >= 0, discount: hyperbolic(kk)}", "needs a value for kk"),
        ("r_d() > 0", "(in the model {s0: {a0: {}}}"),
    ],
)
def test_a_slip_is_bad_input(tmp_path, claim, message):
    result = run("check", conjecture(tmp_path, ONE_STATE, claim))
    assert result.exit_code == 2
    assert "line 5" in result.stderr
    assert message in result.stderr


@pytest.mark.parametrize(
    ("family", "message"),
    [
        ("{states: 1000000000, actions: 2}", "`states` of a family passes the limit of 30"),
        ("{states: 2, actions: 1000000000}", "`actions` of a family passes the limit"),
        ("{states: 2, actions: 2, shape: [acyclic, distracting]}", "both acyclic and distracting"),
        ("{states: 2, actions: 1, shape: distracting}", "2 or more"),
    ],
)
def test_a_family_that_cannot_be_searched_is_bad_input(tmp_path, family, message):
    result = run("check", conjecture(tmp_path, family, "0 == 0"))
    assert result.exit_code == 2
    assert message in result.stderr


def test_the_largest_family_is_searched_and_shrunk(tmp_path):
    family = "{states: 30, actions: 10, denominator: 1000000000, max_reward: 1000000000}"
    result = checked(tmp_path, family, "optimum() < 1000")
    assert "s0:\n      a0: {reward: " in result["witness"]["model"]
    assert len(counterexample(tmp_path, result).states()) == 1


def test_a_model_with_no_equilibrium_is_found_and_the_reference_engine_agrees(tmp_path):
    results = run_json("check", CASES / "conjectures.case.yaml", "--tries", 250, "--jobs", 1)
    claims = results["cases"][0]["claims"]
    assert [claim["verdict"] for claim in claims] == ["refuted", "unrefuted", "unrefuted"]
    assert len(counterexample(tmp_path, claims[0]).using(engine="sympy").equilibria()) == 0


def test_a_distracting_model_that_refutes_corollary_3_is_found(tmp_path):
    family = "{states: 3, actions: 3, denominator: 4, max_reward: 100, shape: distracting}"
    result = checked(tmp_path, family, "gamma_star() <= (r_d()/R_max())^(1/diameter())")
    mdp = counterexample(tmp_path, result).using(engine="sympy")
    assert_member(mdp, 3, 3, 4, 100, ["distracting"])
    assert mdp.gamma_star() ** mdp.diameter() > mdp.evaluate("r_d()/R_max()")


def test_saving_never_writes_over_another_file(tmp_path):
    path, folder = conjecture(tmp_path, ONE_STATE, "optimum() < 2"), tmp_path / "new" / "found"
    for _ in range(2):
        printed = run("check", path, "--save", folder)
    [saved] = folder.iterdir()
    assert saved.name == "example-line5.case.yaml"
    assert "s0: {a0: {reward: 1, to: s0}}" in printed.stdout
    assert run("check", saved).exit_code == 0
    text = saved.read_text()
    saved.write_text("my notes")
    run("check", path, "--save", folder)
    assert saved.read_text() == "my notes"
    assert (folder / "example-line5-2.case.yaml").read_text() == text


def test_a_folder_that_cannot_be_written_does_not_cost_the_verdict(tmp_path):
    path = conjecture(tmp_path, ONE_STATE, "optimum() < 2")
    result = run("check", path, "--save", path / "below")
    assert result.exit_code == 2
    assert "cannot write there" in result.stderr
    assert "1 refuted" in result.stdout


def test_a_file_that_is_checked_is_not_written_over(tmp_path):
    path = conjecture(tmp_path, ONE_STATE, "optimum() <= 2")
    before = path.read_text()
    assert run("check", tmp_path, "--certificate", path).exit_code == 2
    assert path.read_text() == before
