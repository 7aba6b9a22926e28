"""Roots of rationals as atoms, for sums of more of them than one number field could hold.

Each is a rational times a product of primes to exponents in (0, 1). Different such products are
linearly independent, so equal sums cancel term by term.
"""

from math import prod

from flint import arb, fmpq, fmpz

from exactspe.budget import spend
from exactspe.numbers.functions import power
from exactspe.numbers.real import ONE, Real, total
from exactspe.numbers.sums import Atom, AtomGroup, Terms

_MOST_JOINED_DEGREE = 256
_BITS_OF_A_FACTOR = 16


def radical(base: Real, exponent: Real) -> Real:
    """The power of a positive base.

    >>> radical(fmpq(8), fmpq(1, 2)) - 4 * radical(fmpq(2), fmpq(-1, 2))
    0
    """
    if not (isinstance(base, fmpq) and isinstance(exponent, fmpq)) or exponent.q == 1:
        return power(base, exponent)
    spend(20 + base.height_bits(), "raising to a power")
    whole: Real = ONE
    fractional = {}
    for part, direction in ((base.p, 1), (base.q, -1)):
        # A factor that is too hard to split can only hide a tie.
        for prime, count in part.factor_smooth(_BITS_OF_A_FACTOR):
            own = exponent * count * direction
            whole *= power(fmpq(prime), fmpq(own.floor()))
            if own.q != 1:
                fractional[prime] = own - own.floor()
    return _Radical(fractional).as_real() * whole if fractional else whole


class _Radical(Atom):
    def __init__(self, exponents: dict[fmpz, fmpq]) -> None:
        super().__init__(("radical", str(sorted(exponents.items()))))
        self.exponents = exponents
        self.group = _RADICALS

    def enclose(self, bits: int) -> arb:
        return prod((arb(p) ** arb(own) for p, own in self.exponents.items()), start=arb(1))

    def algebraic(self) -> Real:
        start: Real = ONE
        return prod((power(fmpq(p), own) for p, own in self.exponents.items()), start=start)


class _Radicals(AtomGroup):
    def close(self, terms: Terms) -> Real | None:
        radicals = {atom: factor for atom, factor in terms.items() if isinstance(atom, _Radical)}
        indices: dict[fmpz, fmpz] = {}
        for atom in radicals:
            for prime, own in atom.exponents.items():
                indices[prime] = own.q.lcm(indices.get(prime, 1))
        if prod(map(int, indices.values())) > _MOST_JOINED_DEGREE:
            return None
        return total(atom.algebraic() * factor for atom, factor in radicals.items())


_RADICALS = _Radicals()
