from fractions import Fraction
from itertools import pairwise

import mpmath
import pytest

from tests.helpers import CASES, run, run_json, write_case


def swept(name, *options):
    return run_json("sweep", CASES / f"{name}.case.yaml", *options)


def breakpoints(sweep):
    return [point["exact"] for point in sweep["breakpoints"]]


def test_the_restricted_gridworld():
    sweep = swept("gridworld-restricted")
    assert breakpoints(sweep) == ["9/11", "9/4"]
    assert [piece["policies"]["count"] for piece in sweep["pieces"]] == [1, 2, 1, 2, 1]
    assert sweep["pieces"][2]["policies"]["products"] == [{"21": ["right"], "9": ["left"]}]


def test_the_full_gridworld():
    assert breakpoints(swept("gridworld")) == ["9/31", "9/22", "9/13", "9/11", "9/4"]


def test_beta_and_delta():
    # The ratios of the costs 3, 5, 8 and 13 at which some self is indifferent.
    assert breakpoints(swept("procrastination")) == ["3/13", "5/13", "3/5", "8/13", "5/8"]
    sweep = swept("gridworld-restricted", "--discount", "quasi_hyperbolic(1/2, 1)", "--over", "δ")
    assert sweep["discount"] == "quasi_hyperbolic(1/2, delta)"
    # State 9 is indifferent at 19 d^2 = 10. Below that, 21 too prefers the near goal.
    assert breakpoints(sweep) == ["1/19*sqrt(190)"]


def test_a_policy_can_be_optimal_on_separate_pieces():
    pieces = swept("wave")["pieces"]
    alone = [p for p in pieces if p["policies"]["products"][0]["sd"] == ["A"]]
    assert [(p["to"]["exact"]) for p in alone] == ["1/3", "1"]


def test_a_policy_can_be_optimal_at_one_point_alone():
    sweep = swept("tangent")
    assert breakpoints(sweep) == ["1/2"]
    assert [piece["policies"]["products"][0]["s"] for piece in sweep["pieces"]] == [
        ["a"],
        ["a", "b"],
        ["a"],
    ]


def test_breakpoints_that_are_not_algebraic_are_enclosed():
    result = run("sweep", CASES / "lottery.case.yaml", "--from", "1", "--to", "2", "--json")
    (point,) = swept("lottery", "--from", "1", "--to", "2")["breakpoints"]
    crossing = mpmath.findroot(
        lambda k: mpmath.nsum(lambda t: 13 / 2**t / (1 + k * t), [1, mpmath.inf]) - 10 / (1 + k),
        1.1,
    )
    assert result.exit_code == 0
    assert point["exact"] is None
    assert float(point["lower"]) < crossing < float(point["upper"]) < float(point["lower"]) + 0.01


def test_what_a_limit_leaves_is_named_and_the_pieces_still_cover_the_range():
    arguments = "sweep", CASES / "gridworld.case.yaml", "--max-work", "0.3"
    pieces = run_json(*arguments)["pieces"]
    assert run(*arguments).exit_code == 3
    assert any("--max-work" in piece["policies"].get("undecided", "") for piece in pieces)
    assert (pieces[0]["from"]["exact"], pieces[-1]["to"]["exact"]) == ("0", "inf")
    for left, right in pairwise(pieces):
        assert left["to"] == right["from"]
        assert left["includes_to"] != right["includes_from"]


def test_a_name_in_a_formula(tmp_path):
    case = f"""
        model: {{file: {CASES / "gridworld-restricted.case.yaml"}}}
        discount: 1/(1 + c*t^2)
    """
    # State 9 is indifferent at 19/(1 + 9c) = 10/(1 + c). Above that, 21 too prefers the near goal.
    assert [
        Fraction(point) for point in breakpoints(run_json("sweep", write_case(tmp_path, case)))
    ] == [Fraction(9, 71)]


@pytest.mark.parametrize(
    "options",
    [
        ("--over", "beta"),
        ("--from", "2", "--to", "1"),
        ("--from", "-1"),
        ("--to", "x"),
        ("--width", "0"),
    ],
)
def test_bad_options_exit_2(options):
    assert run("sweep", CASES / "gridworld-restricted.case.yaml", *options).exit_code == 2
