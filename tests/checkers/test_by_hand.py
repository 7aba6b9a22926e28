"""Each checker on a model that is worked out by hand, where it proves and where it refutes."""

import pytest
from sympy import Rational, oo

from exactspe import MDP, InputError
from tests.helpers import CASES


def case(name):
    return MDP.from_file(CASES / f"{name}.case.yaml")


def test_layers_repeat_without_being_walked():
    ring = MDP({"in": {"go": 0}, 0: {"go": 1}, 1: {"go": 2}, 2: {"go": 0}})
    assert [ring.layer(t) for t in (0, 1, 4, 10**18)] == [{"in"}, {0}, {0}, {0}]
    assert ring.priority(1, "in")
    assert ring.priority(1, 0).witness["delay"] == 2
    assert not ring.priority("in", 1)
    assert ring.ordered().witness["cycle"] == ["0", "1", "2"]


def test_a_procrastinator_passes_bpo_and_is_not_time_consistent():
    task = MDP(
        {
            "todo": {"work": {"reward": -2, "to": "done"}, "wait": "todo"},
            "done": {"paid": {"reward": 5}},
        },
        discount="quasi_hyperbolic(1/2, 1)",
    )
    # Now: -2 + 5/2. Tomorrow: (-2 + 5)/2. Never: 0.
    assert (task.optimum(), task.best_plan()) == (Rational(1, 2), Rational(3, 2))
    assert task.bpo()
    assert task.time_consistent().witness["state"] == "todo"
    assert task.naive({"todo": "wait"})
    assert task.naive({"todo": "work"}).witness["right"] == Rational(3, 2)


def test_a_formula_on_cycles_has_an_enclosed_best_plan():
    lottery = case("lottery").using(discount="1/sqrt(1 + t)")
    # Always waiting gives 7.95929..., and taking gives 10/sqrt(2) at once or less later.
    assert lottery.check("7.9592 < best_plan() < 7.9593")
    assert lottery.naive("patient")
    assert not lottery.naive("hasty")
    # At least 10*phi(4) times 9/10, by the near goal, and at most 19*phi(4).
    assert case("gridworld-noisy").check("9/25 < best_plan() < 19/25", under="1/(1 + t)^2")


def test_the_three_readings_of_backward_conditioning_differ():
    mdp = case("no-equilibrium")
    # Layers 0 to T-1 all hold s. Against a, b is best; against b for ever, a is.
    assert [mdp.backward_step("a", T, reading="updated")["s"] for T in (1, 2, 3)] == ["b", "a", "b"]
    assert mdp.backward_step("a", 4) == {"s": "a"}
    assert mdp.backward_converges("a", 2, reading="updated")
    assert mdp.backward_converges("a", 1).witness["cycle"] == [{"s": "a"}, {"s": "b"}]


def test_horizons():
    assert (case("gridworld").reach_time(), case("gridworld").horizon(21, 0)) == (7, 10)
    lottery = case("lottery")
    assert lottery.horizon("s", 0) == oo
    # After delay T, waiting is worth 1.77..., 0.688... and 0.282... for T = 1, 2, 3.
    assert [lottery.horizon("s", eps) for eps in (6, 2, 1, "1/2")] == [0, 1, 2, 3]
    assert case("ties").reach_time() == oo


def test_assumptions():
    grid, ties = case("gridworld-restricted"), case("ties")
    assert all([grid.boundary_only(), grid.values_converge(), grid.reaches_all()])
    assert grid.tails_negligible()
    assert ties.boundary_only().witness["state"] == "u"
    assert ties.values_converge().witness["state"] == "forever"
    assert ties.values_converge(under="exponential(1/2)")
    assert grid.reaches_all(9).witness["state"] == "21"
    swing = MDP({0: {"go": {"reward": 1, "to": 1}}, 1: {"go": {"reward": -1, "to": 0}}})
    assert swing.values_converge(under="hyperbolic(1)")
    assert "oscillates" in swing.values_converge(under="undiscounted").explanation


def test_a_tail_that_only_a_later_self_values_is_not_negligible():
    # The start's horizon is 2, but at delay 3 the loop can still pay a self that is there.
    mdp = MDP({"a": {"go": "b"}, "b": {"go": {"reward": 1, "to": "b"}}}, discount="[1, 1]")
    assert mdp.tails_negligible().witness["delay"] == 2


def test_relevance():
    truncation = case("truncation")
    assert truncation.relevant("p", "s", "a", 0)
    assert truncation.relevant("p", "y", "go", 2)
    assert not truncation.relevant("p", "y", "go", 1)
    assert not truncation.relevant({"s": "a"}, "s", "a", 0)


def test_monotonicity_fails_only_under_inconsistency():
    grid = case("gridworld-restricted")
    arguments = "precommitted", "delusional", "precommitted", 3
    witness = grid.monotone(*arguments).witness
    assert (witness["state"], witness["left"], witness["right"]) == ("21", 2, Rational(19, 7))
    assert grid.monotone(*arguments, under="exponential(1/2)")


def test_the_distracting_class_reports_its_numbers_or_why_not():
    assert case("route").distracting().witness == {"D": 2, "r_d": Rational(1, 100), "R_max": 1}
    assert (case("route").s_d(), case("route").s_H()) == ("sd", "sH")
    assert "exactly two" in case("tangent").distracting().explanation
    trapped = {0: {"stay": {"reward": 1, "to": 0}, "go": 1}, 1: {"stay": {"reward": 2, "to": 1}}}
    assert "infinite" in MDP(trapped).distracting().explanation
    with pytest.raises(InputError, match="not a distracting"):
        MDP(trapped).r_d()


def test_optimal_policies_are_gain_optimal_long_before_they_are_blackwell_optimal():
    # Gambling beats staying once (2/5)g/(1 - (3/5)g) > 1/100.
    route = case("route")
    assert (route.gamma_gain(), route.gamma_star()) == (Rational(5, 203), Rational(2, 3))
    assert not route.myopic("2/3")


def test_each_level_of_the_hierarchy_can_refute():
    # Both ways pay 2 in all, at the same mean delay; spreading it out wins at order 2.
    mdp = MDP(
        {
            "s": {"spread": {"reward": 1, "to": "x"}, "lump": "z"},
            "x": {"go": "y"},
            "y": {"go": {"reward": 1}},
            "z": {"go": {"reward": 2}},
        }
    )
    lump = {"s": "lump"}
    assert [bool(mdp.discount_optimal(lump, n)) for n in (-1, 0, 1, 2, 99)] == [True] * 3 + [
        False
    ] * 2
    assert mdp.blackwell(lump).witness["order"] == 2


def test_the_gaps_of_a_policy_in_the_middle_of_its_rivals():
    rewards = {"s": {"own": {"reward": 10}, "other": 1}}
    for state, reward in ((1, 8), (2, 4), (3, 3)):
        after = {"to": state + 1} if state < 3 else {}
        rewards[state] = {"skip": after, "take": {"reward": reward, **after}}
    mdp, policy = MDP(rewards, discount="undiscounted"), ["own", "skip", "skip", "skip"]
    # The sums of subsets of 8, 4 and 3 nearest to 10 are 11 and 8.
    assert mdp.policy_gap(policy, "s") == 1
    assert (mdp.action_gap(policy, "s"), mdp.max_action_gap(policy)) == (10, 10)
    assert case("route").policy_gap("walker", "x", under="exponential(1/2)") == oo


def test_ties_on_an_open_grid_are_counted_without_being_listed(tmp_path):
    rows = ["S" + "." * 9, *["." * 10] * 8, "." * 9 + "G"]
    path = tmp_path / "open.case.yaml"
    path.write_text(
        f"model:\n  gridworld: {{map: {rows}, goals: {{G: 19}}}}\ndiscount: hyperbolic(1)"
    )
    grid = MDP.from_file(path)
    assert grid.equilibria().count() == grid.naive_policies().count() == 2**81
    assert grid.optimum() == 1
    assert grid.bpo()
    assert grid.time_consistent()


def test_the_least_chance_is_not_that_of_a_sure_way():
    coin = {"to": {"won": "1/3", "lost": "2/3"}}
    states = {"s": {"sure": "won", "coin": coin}, "u": {"sure": "won", "idle": "u"}}
    mdp = MDP({**states, "won": {}, "lost": {}})
    assert [3 * mdp.min_reach("won", s) for s in "su"] == [1, 0]
    assert [mdp.max_reach("won", s) for s in "su"] == [1, 1]
