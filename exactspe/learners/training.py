"""Running a learner on a model, for several seeds at once."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from threading import Lock

from exactspe.budget import Progress
from exactspe.learners.runs import Run, Trainer
from exactspe.learners.settings import Settings
from exactspe.learners.simulator import model_starts, simulator_of, uniform_starts
from exactspe.model.discount import Discount
from exactspe.model.mdp import Model

CURVE_POINTS = 200


def trainer_for(model: Model, discount: Discount, settings: Settings) -> Trainer:
    """Raises `InputError` if numba is missing, or the learner does not apply."""
    starts = settings.starts or ("uniform" if settings.is_episodic else "model")
    settings = replace(settings, starts=starts)
    instance = simulator_of(model, (uniform_starts if starts == "uniform" else model_starts)(model))
    if settings.is_episodic:
        from exactspe.learners.episodic import EpisodicTrainer

        return EpisodicTrainer(model, discount, instance, settings)
    from exactspe.learners.delayed import DelayedTrainer

    return DelayedTrainer(model, discount, instance, settings)


def pairs_of(model: Model, state: int) -> range:
    """The numbers of the state's pairs."""
    first = sum(map(len, model.actions[:state]))
    return range(first, first + len(model.actions[state]))


def train(
    trainer: Trainer,
    seeds: Sequence[int],
    watched: Sequence[int] = (),
    *,
    points: int = CURVE_POINTS,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Iterator[Run]:
    """The seeds' runs, in order. A run depends on its own seed alone."""
    import joblib

    lock, done = Lock(), 0.0

    def advance(share: float) -> None:
        nonlocal done
        if progress is not None:
            with lock:
                done += share / len(seeds)
                progress(trainer.settings.title, done)

    workers = min(jobs or joblib.cpu_count(), len(seeds))
    runs: Iterator[Run] = joblib.Parallel(workers, backend="threading", return_as="generator")(
        joblib.delayed(trainer.run)(seed, watched, points, advance) for seed in seeds
    )
    return runs
