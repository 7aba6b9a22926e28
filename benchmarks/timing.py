"""What a job measures, and how its answer is compared with another's."""

import hashlib
import time
from collections.abc import Iterable
from dataclasses import dataclass

from flint import fmpq

from exactspe.numbers.real import Real

GAMMA = fmpq(19, 20)


@dataclass(frozen=True)
class Outcome:
    """`exact` stands for every digit of an exact answer. `first_value` is a double near it."""

    exact: str | None = None
    first_value: float | None = None
    note: str = ""


class Stopwatch:
    """Adds up the wall time of the blocks that it is used on."""

    def __init__(self) -> None:
        self.seconds = 0.0

    def __enter__(self) -> None:
        self._start = time.perf_counter()

    def __exit__(self, *error: object) -> None:
        self.seconds += time.perf_counter() - self._start


def fraction(value: Real) -> fmpq:
    """The benchmarks' models and their values are rational."""
    assert isinstance(value, fmpq)
    return value


def digest(values: Iterable[Real]) -> str:
    hashed = hashlib.sha256()
    for value in map(fraction, values):
        hashed.update(f"{int(value.p):x}/{int(value.q):x},".encode())
    return hashed.hexdigest()
