"""Setting up and running the learners that work by episodes."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import prod

import numpy as np

from exactspe.errors import InputError
from exactspe.learners import episodic_loops as loops
from exactspe.learners.runs import Run
from exactspe.learners.settings import Settings
from exactspe.learners.simulator import Floats, Simulator, as_float, policy_of
from exactspe.model.discount import Discount
from exactspe.model.graphs import components
from exactspe.model.mdp import Model
from exactspe.numbers.real import sign

MAX_TABLE_ENTRIES = 10**8
_WORK_BETWEEN_REPORTS = 2 * 10**8


class EpisodicTrainer:
    def __init__(
        self, model: Model, discount: Discount, instance: Simulator, settings: Settings
    ) -> None:
        if settings.alpha_r is None:
            settings = replace(settings, alpha_r=1.0 if model.is_deterministic else 0.9)
        self.model, self.discount, self.instance, self.settings = (
            model,
            discount,
            instance,
            settings,
        )
        self.notes: list[str] = []
        method = self._method()
        self.table_shape = self._table_shape(method)
        weights = [discount.weight(delay) for delay in range(settings.episode_length + 1)]
        is_adjusted = method == loops.BY_ADJUSTMENT
        self.rule = loops.Rule(
            method=method,
            is_backward=settings.learner != "bwdq-rev",
            drops_idle_steps=is_adjusted and not settings.literal,
            epsilon=float(settings.epsilon),
            alpha=float(settings.alpha),
            alpha_r=float(settings.alpha_r or 0),
            phi=np.array([as_float(weight, "a discount's weight") for weight in weights]),
            ratio=self._ratios() if is_adjusted else np.zeros(0),
        )

    def _method(self) -> int:
        if self.settings.learner in ("mc", "sopheu"):
            return loops.MONTE_CARLO if self.settings.learner == "mc" else loops.SOPHISTICATED
        reason = None if self.settings.literal else self._beyond_the_paper()
        if reason is None:
            return loops.BY_ADJUSTMENT
        self.notes.append(
            f"{reason}, which Algorithm 1 does not provide for, so Q's target is the sum of the "
            f"r-function over {self.settings.episode_length} delays (--literal keeps equation 22)"
        )
        return loops.BY_SUM

    def _beyond_the_paper(self) -> str | None:
        """Why equation 22, which clips the adjustment and cuts it at the episode's end, fails."""
        model, instance = self.model, self.instance
        if (instance.reward < 0).any():
            return "a reward is negative"
        if not self.discount.never_rises:
            return "the discount may rise"
        part_of = np.full(instance.end + 1, -1)
        for number, part in enumerate(components(model.neighbours)):
            part_of[part] = number
        source = np.repeat(part_of, np.diff(instance.first_outcome[instance.first_pair]))
        if ((source == part_of[instance.target]) & (instance.reward > 0)).any():
            return "a reward lies on a cycle"
        return None

    def _ratios(self) -> Floats:
        """Where two weights in a row are 0, so is the r-function, and 0 serves as their ratio."""
        ratios = np.zeros(self.settings.episode_length)
        for delay in range(1, len(ratios)):
            before, weight = self.discount.weight(delay - 1), self.discount.weight(delay)
            if sign(before):
                ratios[delay] = as_float(weight / before, "a ratio of the discount's weights")
            elif sign(weight):
                raise InputError(
                    f"equation 21 divides phi({delay}) by phi({delay - 1}), which is 0; "
                    "leave out --literal"
                )
        return ratios

    def _table_shape(self, method: int) -> tuple[int, int, int]:
        length, pairs = self.settings.episode_length, int(self.instance.first_pair[-1])
        shape = {
            loops.BY_ADJUSTMENT: (length, pairs, length),
            loops.BY_SUM: (1, pairs, length),
            loops.SOPHISTICATED: (length + 1, pairs, 1),
            loops.MONTE_CARLO: (0, 0, 0),
        }[method]
        if prod(shape) > MAX_TABLE_ENTRIES:
            raise InputError(
                f"{self.settings.title} needs a table of {prod(shape):,} entries here, which "
                f"passes the limit of {MAX_TABLE_ENTRIES:,}; lower --episode-length"
            )
        return shape

    def _blank_memory(self) -> loops.Memory:
        """Everything is 0 but the goals, which the algorithms know from the start."""
        instance, pairs = self.instance, int(self.instance.first_pair[-1])
        goals = instance.first_pair[:-1][instance.is_goal]
        prizes = instance.reward[instance.first_outcome[goals]]
        q, table = np.zeros(pairs), np.zeros(self.table_shape)
        q[goals] = self.rule.phi[0] * prizes
        if self.rule.method == loops.SOPHISTICATED:
            table[:, goals, 0] = np.outer(self.rule.phi, prizes)
        updates, last_seen, counters = (np.zeros(size, np.int64) for size in (pairs, pairs, 4))
        return loops.Memory(q, instance.first_pair[:-1].copy(), updates, table, last_seen, counters)

    def run(
        self, seed: int, watched: Sequence[int], points: int, advance: Callable[[float], None]
    ) -> Run:
        episodes, length = self.settings.episodes, self.settings.episode_length
        memory, rng = self._blank_memory(), np.random.default_rng(seed)
        states, pairs, greedy = (np.zeros(size, np.int64) for size in (length + 1, length, length))
        episode = loops.Episode(states, pairs, greedy, np.zeros(length))
        marks = np.linspace(0, episodes, min(points, episodes) + 1).round().astype(np.int64)
        columns = np.array(watched, np.int64)
        curve = np.empty((len(marks), len(columns)))
        curve[0] = memory.q[columns]
        stride = max(1, _WORK_BETWEEN_REPORTS // (length * (length + 10)))
        for done in range(0, episodes, stride):
            until = min(done + stride, episodes)
            loops.run_episodes(
                self.instance, self.rule, memory, episode, rng, until, marks, columns, curve
            )
            advance((until - done) / episodes)
        return Run(
            seed,
            policy_of(self.model, self.instance, memory.policy),
            memory.q[:-1],
            memory.updates[:-1],
            int(memory.counters[loops.STEPS]),
            marks,
            curve,
            cut_episodes=int(memory.counters[loops.CUT_EPISODES]),
        )
