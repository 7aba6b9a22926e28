"""Models from numpy and scipy arrays, in the shapes of pymdptoolbox and of QuantEcon."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse

from exactspe.errors import InputError
from exactspe.formats.outcomes import Imported
from exactspe.formats.python.models import PythonBuilder
from exactspe.formats.python.numbers import PythonNumbers

_Rewards = Callable[[int, int], Any]
"""For a state and an action: its reward, or a dict of the rewards of next states."""


def from_arrays(transitions: Any, rewards: Any, start: object, numbers: PythonNumbers) -> Imported:
    """`transitions` is (A, S, S). `rewards` is (S,), (S, A) or (A, S, S)."""
    if not _is_stack(transitions):
        raise InputError("the transitions must have the shape (actions, states, states)")
    matrices = [_array(matrix) for matrix in transitions]
    count = matrices[0].shape[0]
    for action, matrix in enumerate(matrices):
        if matrix.shape != (count, count):
            raise InputError(
                f"the transitions of action {action} have the shape {matrix.shape}, and must be "
                "(states, states). For (states, actions, states), pass P.transpose(1, 0, 2)"
            )
    reward_of = _toolbox_rewards(rewards, count, len(matrices))
    builder = PythonBuilder(range(count), numbers)
    for state in range(count):
        for action, matrix in enumerate(matrices):
            _add(builder, state, action, _row(matrix, state), reward_of(state, action))
    return builder.build(start)


def from_quantecon(ddp: Any, start: object, numbers: PythonNumbers) -> Imported:
    """A `DiscreteDP`, with every action at every state or with a list of pairs."""
    if not all(hasattr(ddp, name) for name in ("R", "Q", "beta", "s_indices", "num_states")):
        raise InputError(f"a {type(ddp).__name__} is not a DiscreteDP")
    builder = PythonBuilder(range(ddp.num_states), numbers)
    rewards, transitions = _array(ddp.R), _array(ddp.Q)
    if ddp.s_indices is None:
        for state, action in np.ndindex(rewards.shape):
            _add(builder, state, action, _row(transitions[state], action), rewards[state, action])
    else:
        for pair, (state, action) in enumerate(zip(ddp.s_indices, ddp.a_indices, strict=True)):
            _add(builder, int(state), int(action), _row(transitions, pair), rewards[pair])
    return builder.build(start)


def _add(builder: PythonBuilder, state: int, action: int, row: dict[int, Any], paid: Any) -> None:
    """A reward of -inf marks an action that is not offered."""
    if isinstance(paid, dict):
        builder.add(state, action, [(to, chance, paid.get(to, 0)) for to, chance in row.items()])
    elif paid != -np.inf:
        builder.add(state, action, [(to, chance, paid) for to, chance in row.items()])


def _toolbox_rewards(rewards: Any, states: int, actions: int) -> _Rewards:
    if _is_stack(rewards):
        matrices = [_array(matrix) for matrix in rewards]
        shape = (len(matrices), *matrices[0].shape)
        if [matrix.shape for matrix in matrices] == [(states, states)] * actions:
            return lambda state, action: _row(matrices[action], state)
    else:
        table = _array(rewards.toarray() if sparse.issparse(rewards) else rewards)
        shape = table.shape
        if shape == (states,):
            return lambda state, _: table[state]
        if shape == (states, actions):
            return lambda state, action: table[state, action]
    raise InputError(
        f"the rewards have the shape {shape}, and must be ({states},), ({states}, {actions}) "
        f"or ({actions}, {states}, {states})"
    )


def _is_stack(given: Any) -> bool:
    """Whether it is a sequence of matrices, of which any may be sparse."""
    is_sequence = isinstance(given, (list, tuple)) or (isinstance(given, np.ndarray) and given.ndim)
    return bool(is_sequence) and len(given) > 0 and _array(given[0]).ndim == 2


def _array(given: Any) -> Any:
    if sparse.issparse(given):
        matrix = sparse.csr_array(given, copy=True)
        matrix.sum_duplicates()
        return matrix.astype(int) if matrix.dtype == bool else matrix
    try:
        array = np.asarray(given)
    except ValueError:
        raise InputError("the rows of an array must all have the same length") from None
    if array.dtype.kind in "US":
        return np.asarray(given, dtype=object)
    return array.astype(int) if array.dtype == bool else array


def _row(matrix: Any, index: int) -> dict[int, Any]:
    """The entries that are not 0, each still of the array's own type."""
    if sparse.issparse(matrix):
        span = slice(matrix.indptr[index], matrix.indptr[index + 1])
        return dict(zip(matrix.indices[span].tolist(), matrix.data[span], strict=True))
    row = matrix[index]
    return {column: row[column] for column in np.flatnonzero(row != 0).tolist()}
