"""Exact linear feasibility, by the first phase of the simplex method with Bland's rule."""

from collections.abc import Sequence

from flint import fmpq

from exactspe.budget import spend


def non_negative_solution(
    rows: Sequence[Sequence[fmpq]], targets: Sequence[fmpq]
) -> list[fmpq] | None:
    """An x >= 0 with rows . x = targets, where no target is negative; or None if there is none."""
    width = len(rows[0])
    table = [[*row, target] for row, target in zip(rows, targets, strict=True)]
    basis = list(range(width, width + len(rows)))
    shortfall = [sum(column, fmpq(0)) for column in zip(*table, strict=True)]
    while (entering := next((j for j in range(width) if shortfall[j] > 0), None)) is not None:
        spend(width * len(rows), "solving linear inequalities")
        _, _, leaving = min(
            (row[-1] / row[entering], basis[i], i)
            for i, row in enumerate(table)
            if row[entering] > 0
        )
        pivot = [entry / table[leaving][entering] for entry in table[leaving]]
        for row in [*table, shortfall]:
            if factor := row[entering]:
                row[:] = [entry - factor * step for entry, step in zip(row, pivot, strict=True)]
        table[leaving], basis[leaving] = pivot, entering
    if shortfall[-1]:
        return None
    solution = [fmpq(0)] * width
    for row, variable in zip(table, basis, strict=True):
        if variable < width:
            solution[variable] = row[-1]
    return solution
