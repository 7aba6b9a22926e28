"""The benchmarks' own check, that answers agree, and their jobs on small models."""

import pytest
from flint import fmpq

from benchmarks import ours, peers
from benchmarks.__main__ import agree
from benchmarks.models import acyclic, garnet, slippery
from benchmarks.timing import Outcome, Stopwatch, digest


def test_answers_that_differ_in_a_far_digit_do_not_agree():
    third, near = digest([fmpq(1, 3)]), digest([fmpq(1, 3) + fmpq(1, 10**50)])
    assert agree(Outcome(third, 1 / 3), Outcome(third))
    assert not agree(Outcome(third, 1 / 3), Outcome(near, 1 / 3))
    assert not agree(Outcome(third, 1 / 3), Outcome(first_value=0.3333))
    assert not agree(Outcome(third, 1 / 3), Outcome())


@pytest.mark.parametrize(("family", "size"), [(garnet, 260), (acyclic, 260), (slippery, 6)])
def test_our_optimum_is_that_of_sympy(family, size):
    found = ours.optimum(family(size), Stopwatch())
    assert agree(found, peers.sympy_optimum(family(size), Stopwatch()))
