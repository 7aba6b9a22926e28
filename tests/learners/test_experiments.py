import numpy as np
import pytest
from click.testing import CliRunner

from experiments import beyond, blackwell, time_inconsistency

pytest.importorskip("numba")


def output_of(module, *arguments):
    return CliRunner().invoke(module.main, list(map(str, arguments)), catch_exceptions=False).stdout


def test_overtaking_ignores_the_first_episodes_and_may_have_to_last():
    marks, lead = np.arange(6) * 100, np.array([1, 1, 0, 1, -1, 1])
    assert time_inconsistency.overtaking(marks, lead) == 300
    assert time_inconsistency.overtaking(marks, lead, lasting=True) == 500
    assert time_inconsistency.overtaking(marks, -lead, lasting=True) is None


def test_table_1_has_a_row_and_curves_for_each_grid(tmp_path, monkeypatch):
    monkeypatch.setattr(time_inconsistency, "LEARNERS", {"MC": time_inconsistency.LEARNERS["MC"]})
    report = tmp_path / "table.html"
    text = output_of(time_inconsistency, "--experiments", 2, "--seeds", 2, "--report", report)
    assert "| (S) | MC | 14.55 ± 4.83 |" in text
    assert report.read_text(encoding="utf-8").count("<svg") == 4


def test_section_6_has_both_of_the_printed_outcomes():
    text = output_of(blackwell)
    assert "| Gain optimal | 0 of 5 | 0 of 5 |" in text
    assert "| Blackwell optimal | 5 of 5 | 5 of 5 |" in text


def test_no_run_is_called_an_equilibrium_where_none_exists():
    assert output_of(beyond, "--seeds", 2).partition("cycling")[0].count("| 0 of 2 |") == 6
