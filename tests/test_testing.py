from fractions import Fraction
from math import inf, log, nan

import mdptoolbox.example
import mdptoolbox.mdp
import numpy as np
import pytest
import sympy
from quantecon.markov import DiscreteDP

from exactspe import MDP, InputError, Undecided
from exactspe.testing import Mismatch, assert_equilibrium, assert_optimal, assert_values

# The first state's two actions tie. The second's do not.
CHAIN = MDP(
    {"a": {"x": "b", "y": "b"}, "b": {"good": {"reward": 3}, "bad": {"reward": 1}}}, discount=0.5
)
LOTTERY = {
    "s": {"take": "sure", "wait": {"to": {"s": 0.5, "won": 0.5}}},
    "sure": {"stop": {"reward": 10}},
    "won": {"stop": {"reward": 13}},
}


def failure(assertion, *arguments, **options):
    with pytest.raises(Mismatch) as caught:
        assertion(*arguments, **options)
    return caught.value


def facts(mismatch):
    return mismatch.state, mismatch.action, mismatch.loss


@pytest.mark.parametrize("assertion", [assert_optimal, assert_equilibrium])
@pytest.mark.parametrize("first", ["x", "y", {"x": 0.1, "y": 0.9}])
def test_ties_pass_and_the_wrong_choice_is_named(assertion, first):
    assertion(CHAIN, [first, "good"])
    mismatch = failure(assertion, CHAIN, [first, "bad"])
    assert facts(mismatch) == ("b", "good", 2)
    assert isinstance(mismatch, AssertionError)
    assert all(part in str(mismatch) for part in ("state b", "good", "a loss of 2"))


def test_a_loss_within_the_tolerance_passes():
    assert_optimal(CHAIN, ["x", "bad"], tolerance=2)
    assert failure(assert_optimal, CHAIN, ["x", "bad"], tolerance=1.999).loss == 2


def test_a_state_that_only_leads_to_the_mistake_is_not_blamed():
    assert facts(failure(assert_optimal, CHAIN, ["y", "bad"], under="undiscounted"))[:2] == (
        "b",
        "good",
    )


def test_an_equilibrium_need_not_be_optimal():
    mdp = MDP(LOTTERY, discount="hyperbolic(1)")
    assert_equilibrium(mdp, {"s": "take"})
    # Waiting is worth the sum of 13/(2^t (1 + t)) over t > 0.
    assert facts(failure(assert_optimal, mdp, {"s": "take"})) == (
        "s",
        "wait",
        26 * sympy.log(2) - 18,
    )
    assert_values(mdp, {"s": 26 * log(2) - 13}, tolerance=1e-12)


def test_a_greedy_policy_that_never_ends_is_caught():
    mdp = MDP({"s": {"stay": "s", "leave": {"reward": 1}}}, discount=1)
    assert_equilibrium(mdp, ["leave"])
    assert facts(failure(assert_optimal, mdp, ["stay"])) == ("s", "leave", 1)


def test_infinite_values():
    mdp = MDP({"s": {"stay": {"to": "s", "reward": -1}, "leave": {}}}, discount=1)
    assert facts(failure(assert_optimal, mdp, ["stay"])) == ("s", "leave", sympy.oo)
    assert_values(mdp, [-inf], policy=["stay"], tolerance=0)
    assert failure(assert_values, mdp, [-1e300], policy=["stay"], tolerance=1).loss == sympy.oo


def test_what_cannot_be_settled_does_not_pass():
    mdp = MDP({"s": {a: {"to": "s", "reward": a} for a in (1, 2)}}, discount=1)
    with pytest.raises(Undecided):
        assert_optimal(mdp, [1])


def test_values_are_compared_as_the_floats_that_they_are():
    assert_values(CHAIN, np.array([1.5, 3], dtype=np.float32), tolerance=0)
    assert_values(CHAIN, (0.5, 1), policy=["x", "bad"], tolerance=0)
    mismatch = failure(assert_values, CHAIN, [1.5, 3 + 2**-51], tolerance=0)
    assert facts(mismatch) == ("b", None, Fraction(1, 2**51))
    assert failure(assert_values, CHAIN, [nan, 3], tolerance=10**9).state == "a"


@pytest.mark.parametrize(
    ("mdp", "values", "tolerance"),
    [(CHAIN, [1.5], 0), (CHAIN, {}, 0), (CHAIN, {"c": 0}, 0), (CHAIN, [1.5, 3], -1), ({}, [], 0)],
)
def test_a_question_that_is_wrongly_put_is_not_a_pass(mdp, values, tolerance):
    with pytest.raises(InputError):
        assert_values(mdp, values, tolerance=tolerance)


def test_quantecon_is_right_unless_it_stops_too_early():
    ddp = DiscreteDP([5, 10, -1], [[0.5, 0.5], [0, 1], [0, 1]], 0.95, [0, 0, 1], [0, 1, 0])
    mdp, solved = MDP.from_quantecon(ddp), ddp.solve()
    assert_optimal(mdp, solved.sigma)
    assert_values(mdp, solved.v, tolerance=1e-12)
    early = ddp.solve("value_iteration", v_init=np.zeros(2), max_iter=1)
    assert failure(assert_values, mdp, early.v, tolerance=1).loss == 19
    # Action 1 is worth 10 - 19, and action 0 is worth -60/7.
    greedy = ddp.compute_greedy(np.zeros(2))
    assert facts(failure(assert_optimal, mdp, greedy)) == (0, 0, Fraction(3, 7))


def test_pymdptoolbox_stops_value_iteration_before_its_values_are_right():
    transitions, rewards = mdptoolbox.example.forest()
    mdp = MDP.from_arrays(transitions, rewards, discount=0.9)
    full = mdptoolbox.mdp.PolicyIteration(transitions, rewards, 0.9)
    early = mdptoolbox.mdp.ValueIteration(transitions, rewards, 0.9)
    full.run()
    early.run()
    assert_optimal(mdp, early.policy)
    assert_values(mdp, full.V, tolerance=1e-12)
    mismatch = failure(assert_values, mdp, early.V, tolerance=0.01)
    assert float(mismatch.loss) == pytest.approx(np.max(np.subtract(full.V, early.V)))
