"""Logarithms and angles of algebraic numbers, and the exact relations among them.

Logarithms of rationals are rewritten over a base of pairwise coprime integers, whose logarithms
are independent. Other relations are guessed by lattice reduction and then verified exactly.
"""

from collections.abc import Callable, Iterable, Sequence

from flint import arb, fmpq, fmpz, fmpz_mat

from exactspe.budget import spend
from exactspe.numbers.real import ONE, ZERO, Real, ball, is_zero, total, working_precision
from exactspe.numbers.sums import Atom, AtomGroup, Terms, key_of

_LATTICE_BITS = 200
_MAX_EXPONENT = 200


class Log(Atom):
    """The logarithm of an algebraic number above 1."""

    def __init__(self, argument: Real) -> None:
        super().__init__(("log", key_of(argument)))
        self.argument = argument
        self.group = _LOGARITHMS

    def enclose(self, bits: int) -> arb:
        return ball(self.argument - 1, bits).log1p()


class Angle(Atom):
    """The arctangent of a positive algebraic number. That of 1 stands for a quarter of pi."""

    def __init__(self, argument: Real) -> None:
        super().__init__(("atan", key_of(argument)))
        self.argument = argument
        self.group = _ANGLES

    def enclose(self, bits: int) -> arb:
        return ball(self.argument, bits).atan()


class _Logarithms(AtomGroup):
    def close(self, terms: Terms) -> Real | None:
        if len(terms) < 2:
            return None
        logs = {atom: factor for atom, factor in terms.items() if isinstance(atom, Log)}
        rational = {log: x for log in logs if isinstance(x := log.argument, fmpq)}
        reduced: dict[Log, Real] = {log: logs[log] for log in logs if log not in rational}
        for base in _coprime_base(part for x in rational.values() for part in (x.p, x.q)):
            factor = total(
                logs[log] * (_multiplicity(base, x.p) - _multiplicity(base, x.q))
                for log, x in rational.items()
            )
            if not is_zero(factor):
                reduced[Log(fmpq(base))] = factor
        if len(rational) < len(logs):
            return _without_relations(dict(reduced.items()), _product_is_one)
        return total(log.as_real() * factor for log, factor in reduced.items())


class _Angles(AtomGroup):
    def close(self, terms: Terms) -> Real | None:
        angles: dict[Log | Angle, Real] = {Angle(ONE): ZERO}
        angles.update({atom: factor for atom, factor in terms.items() if isinstance(atom, Angle)})
        return _without_relations(dict(reversed(angles.items())), _rotation_is_real)


_LOGARITHMS = _Logarithms()
_ANGLES = _Angles()
PI = Angle(ONE).as_real() * 4


def _coprime_base(numbers: Iterable[fmpz]) -> list[fmpz]:
    base: list[fmpz] = []
    pending = list(numbers)
    while pending:
        number = pending.pop()
        spend(1 + len(base), "reducing logarithms")
        if number == 1:
            continue
        for index, member in enumerate(base):
            if (common := number.gcd(member)) != 1:
                del base[index]
                pending += [common, member // common, number // common]
                break
        else:
            base.append(number)
    return sorted(base)


def _multiplicity(base: fmpz, number: fmpz) -> int:
    count = 0
    while number % base == 0:
        number, count = number // base, count + 1
    return count


def _without_relations(
    terms: dict[Log | Angle, Real], holds: Callable[[Sequence[tuple[Real, int]]], bool]
) -> Real:
    """Eliminate one atom for each integer relation that `holds` confirms, the earliest first."""
    while len(terms) > 1:
        relation = _guess_relation(list(terms))
        if not relation or not holds([(atom.argument, count) for atom, count in relation.items()]):
            break
        eliminated = next(iter(relation))
        scale = terms[eliminated] / relation[eliminated]
        for atom, count in relation.items():
            terms[atom] = terms[atom] - scale * count
        del terms[eliminated]
    return total(atom.as_real() * factor for atom, factor in terms.items())


def _guess_relation(atoms: Sequence[Log | Angle]) -> dict[Log | Angle, int]:
    """Small integers whose combination of the atoms is rigorously within 1 of zero, or nothing."""
    size = len(atoms)
    spend(100 * size**3, "looking for relations among logarithms")
    with working_precision(2 * _LATTICE_BITS):
        balls = [atom.ball(2 * _LATTICE_BITS) for atom in atoms]
        rows = [
            [*(int(row == column) for column in range(size)), int(scaled.fmpq().floor())]
            for row, scaled in enumerate((x * 2**_LATTICE_BITS).mid() for x in balls)
        ]
        counts = [int(entry) for entry in fmpz_mat(rows).lll().tolist()[0][:size]]
        residue = sum((x * count for x, count in zip(balls, counts, strict=True)), arb(0))
        if max(map(abs, counts)) > _MAX_EXPONENT or not abs(residue) < arb(2) ** -_LATTICE_BITS:
            return {}
    return {atom: count for atom, count in zip(atoms, counts, strict=True) if count}


def _product_is_one(powers: Sequence[tuple[Real, int]]) -> bool:
    sides: list[Real] = [ONE, ONE]
    for argument, count in powers:
        for _ in range(abs(count)):
            sides[count < 0] *= argument
    return bool(sides[0] == sides[1])


def _rotation_is_real(powers: Sequence[tuple[Real, int]]) -> bool:
    """Whether the angles add to a multiple of pi. Their sum is near zero, so it then is zero."""
    real: Real = ONE
    imaginary: Real = ZERO
    for argument, count in powers:
        slope = argument if count > 0 else -argument
        for _ in range(abs(count)):
            real, imaginary = real - imaginary * slope, imaginary + real * slope
    return is_zero(imaginary)
