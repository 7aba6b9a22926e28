"""Exact solutions of x = b + f P x, where P is sparse and I - f P is a non-singular M-matrix."""

from collections.abc import Sequence
from typing import cast

from flint import fmpq, fmpq_mat

from exactspe.budget import spend
from exactspe.numbers.real import ONE, ZERO, Real, is_zero
from exactspe.values.chain import Chain


def solve(chain: Chain, constants: Sequence[Real], factor: Real = ONE) -> list[Real]:
    """Solve with the chain's rows as P, one strongly connected component at a time."""
    solution: list[Real] = [ZERO] * len(constants)
    for part in chain.components:
        place = {state: position for position, state in enumerate(part)}
        block: list[dict[int, Real]] = []
        known: list[Real] = []
        for state in part:
            row = chain.rows[state]
            block.append({place[s]: factor * chance for s, chance in row if s in place})
            outside: Real = ZERO
            for target, chance in row:
                if target not in place:
                    outside = outside + chance * solution[target]
            known.append(constants[state] + factor * outside)
            size = outside.height_bits() >> 7 if isinstance(outside, fmpq) else 0
            spend((3 + len(row)) * (2 + size), "solving linear equations")
        if not all(map(is_zero, known)):
            for state, value in zip(part, _solve_block(block, known), strict=True):
                solution[state] = value
    return solution


def _solve_block(block: list[dict[int, Real]], known: list[Real]) -> Sequence[Real]:
    entries = [*known, *(entry for row in block for entry in row.values())]
    is_dense = len(block) > 3 and any(len(row) > 1 for row in block)
    if is_dense and all(isinstance(entry, fmpq) for entry in entries):
        return _solve_dense(cast(list[dict[int, fmpq]], block), cast(list[fmpq], known))
    return _eliminate(block, known)


def _solve_dense(block: list[dict[int, fmpq]], known: list[fmpq]) -> Sequence[Real]:
    size = len(block)
    spend(size * size + size**3 // 1000, "solving linear equations")
    matrix = fmpq_mat(size, size)
    for i, row in enumerate(block):
        for j, entry in {i: ZERO, **row}.items():
            matrix[i, j] = (i == j) - entry
    solution: list[fmpq] = matrix.solve(fmpq_mat(size, 1, known)).entries()
    return solution


def _eliminate(block: list[dict[int, Real]], known: list[Real]) -> Sequence[Real]:
    """Gaussian elimination in any field. An M-matrix never needs a search for a pivot."""
    users: list[set[int]] = [set() for _ in block]
    for i, row in enumerate(block):
        for j in row:
            users[j].add(i)
    for i, row in enumerate(block):
        if i in row:
            scale = 1 / (1 - row.pop(i))
            known[i] = known[i] * scale
            row.update({j: entry * scale for j, entry in row.items()})
        for user in users[i]:
            if user > i:
                spend(3 + 3 * len(row), "solving linear equations")
                share = block[user].pop(i)
                known[user] = known[user] + share * known[i]
                for j, entry in row.items():
                    block[user][j] = block[user].get(j, ZERO) + share * entry
                    users[j].add(user)
    for i in reversed(range(len(block))):
        for j, entry in block[i].items():
            known[i] = known[i] + entry * known[j]
    return known
