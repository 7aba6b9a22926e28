"""Every witness, read as a user would from the API, holds when the reference evaluates it again."""

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from exactspe import MDP, Undecided
from exactspe.formats.case.writer import case_text
from tests.random_models import models, pure_policies

DISCOUNTS = st.sampled_from(["hyperbolic(1)", "quasi_hyperbolic(1/3, 3/4)", "exponential(1/2)"])


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    path = tmp_path_factory.mktemp("witnesses") / "model.case.yaml"

    def both_engines(model, discount):
        path.write_text(case_text(model, discount=discount))
        mdp = MDP.from_file(path)
        return mdp, mdp.using(engine="sympy")

    return both_engines


def refutation(result):
    assume(result.verdict == "refuted")
    return result.witness


def assert_sides(witness, left, right):
    try:
        values = [left(), right()]
    except Undecided:
        assume(False)
    for value, claimed in zip(values, (witness["left"], witness["right"]), strict=True):
        assert value == claimed or abs((value - claimed).evalf(20, chop=1e-15)) < 1e-12
    assert values[0].evalf(30) < values[1].evalf(30)


@given(models(3), DISCOUNTS, st.data())
def test_a_deviation_gains(load, model, discount, data):
    (fast, plain), policy = load(model, discount), data.draw(pure_policies(model)).table(model)
    found = refutation(fast.spe(policy))
    state = found["state"]
    assert found["chosen"] == policy[state]
    assert_sides(
        found, lambda: plain.V(policy, state), lambda: plain.Q(policy, state, found["action"])
    )


@given(models(3), DISCOUNTS, st.data())
def test_a_rival_is_better(load, model, discount, data):
    (fast, plain), policy = load(model, discount), data.draw(pure_policies(model)).table(model)
    found = refutation(fast.optimal(policy))
    state = found["state"]
    assert_sides(found, lambda: plain.V(policy, state), lambda: plain.V(found["rival"], state))


@given(models(3, ending=False), st.data())
def test_a_rival_is_better_in_the_long_run(load, model, data):
    (fast, plain), policy = load(model, None), data.draw(pure_policies(model)).table(model)
    found = refutation(fast.blackwell(policy))
    at = found["state"], found["order"]
    assert_sides(
        found, lambda: plain.laurent(policy, *at), lambda: plain.laurent(found["rival"], *at)
    )


@given(st.integers(1, 3), st.integers(1, 3), st.integers(11, 30), st.integers(0, 4))
def test_a_violation_is_of_a_best_policy_at_a_state_that_it_reaches(lead, wait, prize, stay):
    states = {f"a{i}": {"go": f"a{i + 1}"} for i in range(lead)}
    lingering = {"b0": f"{8 - stay}/8", f"a{lead}": f"{stay}/8"}
    states[f"a{lead}"] = {"now": {"reward": 10}, "wait": {"to": lingering}}
    states |= {f"b{i}": {"go": f"b{i + 1}"} for i in range(wait)} | {
        f"b{wait}": {"stop": {"reward": prize}}
    }
    fast = MDP(states, discount="hyperbolic(1)")
    plain = fast.using(engine="sympy")
    found = refutation(fast.bpo())
    policy, state = found["policy"], found["state"]
    assert (plain.V(policy) - plain.optimum()).equals(0)
    assert plain.chance(policy, "a0", state, found["delay"]) > 0
    assert_sides(found, lambda: plain.V(policy, state), lambda: plain.V(found["rival"], state))
