from fractions import Fraction

import pytest

from tests.formats.samples import CSV, LOTTERY, opened, refusal, start, table
from tests.helpers import run

HEADER, _, BODY = CSV.partition("\n")
EUROPEAN = CSV.replace(",", ";").replace(".", ",")
SAVED = {
    "clean": CSV,
    "byte-order mark and CRLF": "\ufeff" + CSV.replace("\n", "\r\n"),
    "CR": CSV.replace("\n", "\r"),
    "spaces": CSV.replace(",", " ,\u00a0"),
    "empty rows": CSV.replace("\n", "\n\n,,,,\n"),
    "title": "A lottery, by state and action,,,\n\n" + CSV,
    "headers in another case": "STATE,Action,Next State,Probability,Reward\n" + BODY,
    "short headers": "from,a,to,p,r\n" + BODY,
    "semicolons": EUROPEAN,
    "sep line": "sep=;\n" + EUROPEAN,
    "tabs": CSV.replace(",", "\t"),
    "quoted decimal commas": CSV.replace("0.25", '"0,25"').replace("-1.5", '"-1,5"'),
    "percentages and a minus": CSV.replace("0.25", "25%").replace("-1.5", "−3/2"),
    "blanks for 1 and 0": CSV.replace(",1,0", ",,").replace(",1,1", ",,1"),
    "trailing empty columns": CSV.replace("\n", ",,\n"),
    "remarks": f"{HEADER},Notes,#id\n" + BODY.replace("\n", ',"so, well",7\n'),
    "index column": f",{HEADER}\n" + "".join(f"{n},{r}\n" for n, r in enumerate(BODY.split())),
    "an outcome in two parts": CSV.replace("won,0.75,0", "won,0.5,0\ns,wait,won,0.25,0"),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_table_means_the_same_however_it_was_saved(way):
    world = opened(SAVED[way].encode(), "m.csv")
    assert (table(world), world.case.notes) == (LOTTERY, ())


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("reward", "rewrd", 1, "did you mean 'reward'"),
        ("reward", "reward,done", 1, "'done' is unknown"),
        ("reward", "p", 1, "two columns"),
        ("next_state", "then", 1, "no column is headed next_state"),
        ("0.25", "0,25", 3, "write decimals with a point"),
        ("0.25", "04-Jan", 3, "into a date"),
        ("-1.5", "2026-01-04", 3, "into a date"),
        ("-1.5", "1/4/2026", 3, "into a date"),
        ("-1.5", '"1,234.5"', 3, "separators of thousands"),
        ("-1.5", '"1,250"', 3, "write 1250 or 1,2500"),
        ("0.25", "0.35", 3, "state s, action wait: the probabilities sum to 11/10"),
        ("0.25", "0.2500001", 3, "a `tolerance`"),
        ("won,0.75,0", "won,1,0\ns,wait,won,-0.25,0", 3, "negative"),
        ("wait,won", "wait,Won", 4, "did you mean 'won'"),
        ("wait,won", "wait,", 3, "ends the process for certain"),
        ("s,wait,won", ",wait,won", 4, "no state"),
        ("s,wait,won", "s,,won", 4, "no action"),
        ("end,,,,", "Source: my notes", 7, "remove the row"),
        ("sure,stop", '"sure,stop', 5, "quote"),
    ],
)
def test_a_slip_is_named_with_its_line(old, new, line, cause):
    error = refusal(CSV.replace(old, new).encode(), "m.csv")
    assert cause in error.cause
    assert (error.file, error.line) == ("m.csv", line)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_another_encoding_is_named(encoding):
    error = refusal(CSV.replace("won", "gagné").encode(encoding), "m.csv")
    assert "save it as UTF-8" in error.cause


def test_the_other_numbers_tell_decimals_from_thousands():
    world = opened(EUROPEAN.replace(";10", ";1,250"), "m.csv")
    assert table(world)["sure"]["stop"] == (Fraction(5, 4), {})
    assert "thousands" in refusal(EUROPEAN.replace(";10", ";1.250"), "m.csv").cause
    assert "thousands" in refusal("s;a;to;r\nx;go;;1,250", "m.csv").cause


def test_what_was_assumed_or_merged_is_reported():
    world = opened("s,a,to,p,r\nx,go,y,1/4,4\nx,go,y,3/4,0\n", "m.csv")
    assert table(world) == {"x": {"go": (1, {"y": 1})}, "y": {}}
    assert "ends at y" in world.case.notes[0]
    assert "mean reward, at (x, go)" in world.case.notes[1]


def test_a_column_gives_the_start():
    text = "s,a,to,start\nx,go,y,1/4\nx,stay,x,1/4\ny,,,3/4\n"
    assert start(opened(text, "m.csv")) == {"x": Fraction(1, 4), "y": Fraction(3, 4)}
    assert "two values" in refusal(text.replace("x,1/4", "x,1/2"), "m.csv").cause


def test_the_commands_take_a_bare_table(tmp_path):
    (tmp_path / "m.csv").write_text(CSV)
    result = run("solve", tmp_path / "m.csv", "--discount", "exponential(1/2)")
    assert result.exit_code == 0
    assert "36/7" in result.stdout  # v = -3/8 + (v/4 + 39/4)/2
