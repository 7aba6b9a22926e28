"""Roots of polynomials with algebraic coefficients, built from roots that are known."""

import pytest
from flint import fmpq, fmpz_poly
from hypothesis import given
from hypothesis import strategies as st

from exactspe.budget import OutOfWork, limited
from exactspe.numbers.algebraic import positive_root, real_roots
from exactspe.numbers.crossings import is_unit_root, unit_roots
from exactspe.numbers.polynomials import multiply, polynomial
from exactspe.numbers.real import ONE, ZERO

ROOT_2 = positive_root(fmpq(2), 2)
TINY = fmpq(1, 2**600)
# With conjugates that are both inside (0, 1), and a pair that the screening cannot tell apart.
POINTS = [
    ZERO,
    (2 - ROOT_2) / 4,
    fmpq(1, 2),
    ROOT_2 / 2,
    ROOT_2 / 2 + TINY,
    (2 + ROOT_2) / 4,
    ONE,
    ROOT_2,
]


@given(st.dictionaries(st.integers(0, len(POINTS) - 1), st.integers(1, 4), max_size=3))
def test_roots_and_their_multiplicities(counts):
    roots = [(POINTS[index], count) for index, count in sorted(counts.items())]
    product = polynomial([ROOT_2])
    for root, count in roots:
        for _ in range(count):
            product = multiply(product, polynomial([-root, ONE]))
    assert unit_roots(product) == [(root, count) for root, count in roots if 0 < root < 1]


def test_a_near_touch_is_no_root():
    # (x - r)^2 + (x - 1/2 + sqrt(2)/4)^2 * TINY is positive, as the squares vanish apart.
    near, far = ROOT_2 / 2, (2 - ROOT_2) / 4
    lifted = [near * near + TINY * far * far, -2 * (near + TINY * far), 1 + TINY]
    assert unit_roots(polynomial(lifted)) == []


def test_a_simple_root_over_a_large_field_takes_little_work():
    number = positive_root(fmpq(2), 16)
    with limited(1):
        [(root, multiplicity)] = unit_roots(polynomial([-ONE, number, number + 1]))
    # The polynomial is ((number + 1)x - 1)(x + 1).
    assert multiplicity == 1
    assert root == 1 / (number + 1)


def test_a_root_is_told_from_its_conjugate_and_from_a_near_miss():
    function = polynomial([-ROOT_2 / 4, ZERO, ONE])
    root = positive_root(fmpq(1, 8), 4)
    assert is_unit_root(function, root)
    assert not is_unit_root(function, root + TINY)
    assert not is_unit_root(polynomial([ROOT_2 / 4, ZERO, ONE]), root)


def test_joining_two_large_fields_is_refused_before_it_starts():
    left, right = (
        real_roots(fmpz_poly([-(3**75) - shift, *range(5**50, 5**50 + 28)]))[-1][0]
        for shift in (1, 2)
    )
    with limited(), pytest.raises(OutOfWork, match="eliminating a variable"):
        left * right
