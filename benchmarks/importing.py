"""Time the import of large models: `python -m benchmarks.importing [STATES]...`."""

import math
import multiprocessing
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click
import numpy as np
from scipy import sparse, stats

from benchmarks.measuring import peak_mebibytes
from exactspe import MDP

_ACTIONS = 2
_CHANCES = (0.8, 0.1, 0.1)
_MOST_CARS, _MOST_MOVED = 20, 5


def ring(size: int) -> tuple[list[Any], Any]:
    """Each of two actions pays a whole number from 0 to 9, and has 3 successors further round."""
    random, states = np.random.default_rng(0), np.arange(size)
    matrices = []
    for _ in range(_ACTIONS):
        ahead = random.integers(1, 10, (size, len(_CHANCES))).cumsum(axis=1)
        places = states.repeat(len(_CHANCES)), (states[:, None] + ahead).ravel() % size
        matrices.append(sparse.csr_array((np.tile(_CHANCES, size), places), shape=(size, size)))
    return matrices, random.integers(0, 10, (size, _ACTIONS)).astype(float)


def car_rental(most: int = _MOST_CARS) -> tuple[Any, Any]:
    """Example 4.2 of Sutton and Barto's Reinforcement Learning, with the Poisson tails kept."""
    (first, first_rented), (second, second_rented) = _branch(3, 3, most), _branch(4, 2, most)
    moves, count = range(-_MOST_MOVED, _MOST_MOVED + 1), (most + 1) ** 2
    transitions = np.zeros((len(moves), count, count))
    rewards = np.full((count, len(moves)), -math.inf)
    for state, (here, there) in enumerate(np.ndindex(most + 1, most + 1)):
        for action, moved in enumerate(moves):
            if -there <= moved <= here:
                a, b = min(here - moved, most), min(there + moved, most)
                transitions[action, state] = np.outer(first[a], second[b]).ravel()
                rewards[state, action] = 10 * (first_rented[a] + second_rented[b]) - 2 * abs(moved)
    return transitions, rewards


def _branch(requests: int, returns: int, most: int) -> tuple[Any, Any]:
    """For each number of cars in the morning: the evening's, and the mean number rented."""

    def capped(mean: int, cap: int) -> Any:
        return np.append(stats.poisson.pmf(range(cap), mean), stats.poisson.sf(cap - 1, mean))

    evening, rented = np.zeros((most + 1, most + 1)), np.zeros(most + 1)
    for cars in range(most + 1):
        for out, chance in enumerate(capped(requests, cars)):
            evening[cars, cars - out :] += chance * capped(returns, most - cars + out)
            rented[cars] += chance * out
    return evening, rented


def from_arrays(size: int) -> tuple[float, str]:
    transitions, rewards = ring(size)
    began = time.process_time()
    mdp = MDP.from_arrays(transitions, rewards)
    return time.process_time() - began, repr(mdp)


def from_csv(size: int) -> tuple[float, str]:
    transitions, rewards = ring(size)
    with TemporaryDirectory() as folder:
        with (path := Path(folder, "ring.csv")).open("w") as file:
            file.write("state,action,next_state,probability,reward\n")
            for action, matrix in enumerate(map(sparse.coo_array, transitions)):
                columns = matrix.row, matrix.col, matrix.data, rewards[matrix.row, action]
                rows = zip(*(column.tolist() for column in columns), strict=True)
                file.writelines(f"{s},{action},{to},{p},{r}\n" for s, to, p, r in rows)
        began = time.process_time()
        mdp = MDP.from_file(path)
        return time.process_time() - began, repr(mdp)


def from_rules(size: int) -> tuple[float, str]:
    outcomes = "for: 'step in range(1, 4)', chance: 4/5 if step == 1 else 1/10"
    actions = "".join(
        f"      a{a}:\n        reward: mod({3 + a}*x, 10)\n"
        f"        to: {{{outcomes}, set: {{x: 'mod(x + {1 + a}*step, {size})'}}}}\n"
        for a in range(_ACTIONS)
    )
    with TemporaryDirectory() as folder:
        head = f"model:\n  rules:\n    variables: {{x: range({size})}}\n    actions:\n"
        (path := Path(folder, "ring.case.yaml")).write_text(head + actions)
        began = time.process_time()
        shown = repr(MDP.from_file(path))
        return time.process_time() - began, shown


def solve_car_rental(most: int) -> tuple[float, str]:
    """The exact optimum must be near that of value iteration in floats."""
    transitions, rewards = car_rental(most)
    began = time.process_time()
    mdp = MDP.from_arrays(transitions, rewards, discount=0.9, normalize=True)
    loaded = time.process_time() - began
    optimum = float(mdp.optimum())
    seconds, values = time.process_time() - began, np.zeros(len(rewards))
    for _ in range(300):
        values = (rewards + 0.9 * (transitions @ values).T).max(axis=1)
    if not math.isclose(optimum, values[0], rel_tol=1e-9):
        raise click.ClickException(f"the optimum is {optimum}, and floats give {values[0]}")
    return seconds, f"{loaded:.1f} s to load, {len(mdp.notes)} notes, optimum {optimum:.6f}"


def _measured(job: Callable[[int], tuple[float, str]], size: int) -> str:
    seconds, remark = job(size)
    return (
        f"{job.__name__}({size})".ljust(24)
        + f"{seconds:7.2f} s{peak_mebibytes():6.0f} MiB  {remark}"
    )


@click.command()
@click.argument("sizes", nargs=-1, type=click.IntRange(30))
def main(sizes: tuple[int, ...]) -> None:
    """Each job has a process of its own, and its time is the processor's."""
    jobs = [
        (job, n) for n in sizes or (10**5, 10**6) for job in (from_arrays, from_csv, from_rules)
    ]
    for job, size in [*jobs, (solve_car_rental, _MOST_CARS)]:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            click.echo(process.submit(_measured, job, size).result())


if __name__ == "__main__":
    main()
