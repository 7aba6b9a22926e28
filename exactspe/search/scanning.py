"""Trying models in a fixed order, until one refutes the conjecture.

Trials are counted in that order, whoever ran them, so the result does not depend on the workers.
"""

import threading
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import islice

from exactspe.budget import Progress, current_clock
from exactspe.search.conjecture import Conjecture, Standing, Trial
from exactspe.search.listing import count_within, every_model
from exactspe.search.sketch import Sketch
from exactspe.search.workers import in_order, is_worth_sharing, worker_count

_SECONDS_PER_BATCH = 0.25
_CLUSTER_BATCH = 100
_FEWEST_TO_GIVE_UP = 4

# FLINT's working precision is global, and a Dask worker may have several threads.
_ONE_AT_A_TIME = threading.Lock()

Candidate = Sketch | int
"""A model, or its place in the seed's sequence, so that a worker draws it."""


@dataclass
class Scan:
    """A search in progress. `last` is the model that ended it, with its trial."""

    conjecture: Conjecture
    tries: int
    is_listed: bool = False
    is_finished: bool = False
    tried: int = 0
    met: int = 0
    confirmed: int = 0
    undecided: int = 0
    too_hard: int = 0
    first_doubt: str = ""
    last: tuple[Sketch, Trial] | None = None

    @property
    def is_exhaustive(self) -> bool:
        return self.is_listed and self.is_finished and not self.undecided

    @property
    def patience(self) -> int:
        """The number of models that may reach the limit on work before the search gives up."""
        return max(10, self.tries // 200)

    @property
    def _is_hopeless(self) -> bool:
        are_most = self.too_hard >= _FEWEST_TO_GIVE_UP and 2 * self.too_hard > self.tried
        return are_most or self.too_hard >= self.patience

    def run(
        self, jobs: int | None = 1, scheduler: str | None = None, progress: Progress | None = None
    ) -> None:
        conjecture = self.conjecture
        count = count_within(conjecture.family, conjecture.symmetry, self.tries)
        self.is_listed = count is not None
        candidates: Iterator[Candidate] = iter(range(self.tries))
        if self.is_listed:
            candidates = every_model(conjecture.family, conjecture.symmetry)
        total = count or self.tries
        with closing(self._trials(candidates, total, jobs, scheduler)) as trials:
            for trial, sketch in trials:
                if sketch is None and (clock := current_clock()) is not None:
                    clock.check()
                self._count(trial)
                if sketch is not None:
                    self.last = sketch, trial
                if sketch is not None or self._is_hopeless:
                    return
                if progress is not None:
                    doing = f"line {conjecture.claim.line}: {self.tried:,} models tried"
                    progress(doing, self.tried / total)
        self.is_finished = True

    def _count(self, trial: Trial) -> None:
        self.tried += 1
        self.met += trial.is_met
        self.confirmed += trial.is_met and trial.standing is Standing.HOLDS
        self.too_hard += trial.standing is Standing.TOO_HARD
        if trial.standing in (Standing.UNDECIDED, Standing.TOO_HARD):
            self.undecided += 1
            self.first_doubt = self.first_doubt or trial.reason

    def _trials(
        self, candidates: Iterator[Candidate], total: int, jobs: int | None, scheduler: str | None
    ) -> Generator[tuple[Trial, Sketch | None], None, None]:
        run = partial(_run_batch, self.conjecture, self.patience)
        length = _CLUSTER_BATCH
        if scheduler is None:
            began = time.perf_counter()
            for candidate in candidates:
                yield from run([candidate])
                if is_worth_sharing(began, self.tried, total) and (jobs := worker_count(jobs)) > 1:
                    pace = self.tried / (time.perf_counter() - began)
                    length = 1 + int(_SECONDS_PER_BATCH * pace)
                    break
            else:
                return
        batches = iter(lambda: list(islice(candidates, length)), [])
        with closing(in_order(run, batches, jobs or 1, scheduler)) as results:
            for result in results:
                yield from result


def _run_batch(
    conjecture: Conjecture, patience: int, batch: Sequence[Candidate]
) -> list[tuple[Trial, Sketch | None]]:
    """The trials, up to one that is sure to end the search. A model that ends it comes along."""
    results: list[tuple[Trial, Sketch | None]] = []
    with _ONE_AT_A_TIME:
        for one in batch:
            sketch = conjecture.draw(one) if isinstance(one, int) else one
            trial = conjecture.trial(sketch)
            is_last = trial.standing in (Standing.REFUTES, Standing.BAD_INPUT)
            results.append((trial, sketch if is_last else None))
            patience -= trial.standing is Standing.TOO_HARD
            if is_last or not patience:
                break
    return results
