"""Setting up and running delayed Q-learning.

It is the algorithm of Strehl, Li, Wiewiora, Langford and Littman, "PAC Model-Free Reinforcement
Learning", with its constants scaled from rewards in [0, 1] to the model's. A process that ends
starts again. A run is *settled* once no pair that its policy can still reach will learn again.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import ceil, inf, log

import numpy as np

from exactspe.errors import InputError
from exactspe.learners import delayed_loops as loops
from exactspe.learners.runs import Run
from exactspe.learners.settings import Settings
from exactspe.learners.simulator import Simulator, nearest_float, policy_of
from exactspe.model.discount import Discount
from exactspe.model.mdp import Model

MAX_STATES = 1000
MAX_SAMPLES = 10**14


def standard_samples(
    gamma: float, bonus: float, delta: float, pairs: int, reward_range: float
) -> float:
    """The m with which the algorithm is probably approximately correct."""
    if bonus * (1 - gamma) < reward_range / MAX_SAMPLES:
        return inf
    kappa = reward_range / ((1 - gamma) * bonus)
    return (log(3 * pairs * (1 + pairs * kappa)) - log(delta)) * kappa**2 / 2


class DelayedTrainer:
    def __init__(
        self, model: Model, discount: Discount, instance: Simulator, settings: Settings
    ) -> None:
        if discount.gamma is None:
            raise InputError(
                "delayed Q-learning needs an exponential discount, "
                "such as --discount 'exponential(0.9)'"
            )
        if len(model.states) > MAX_STATES:
            raise InputError(f"the model passes delayed Q-learning's limit of {MAX_STATES} states")
        gamma = nearest_float(discount.gamma)
        if gamma == 1:
            raise InputError("this gamma rounds to 1 as a float, so it cannot be learned with")
        # The restart's reward is 0, so the range holds 0, which is what an ended process pays.
        highest, reward_range = float(instance.reward.max()), float(np.ptp(instance.reward)) or 1.0
        bonus = settings.tolerance * (1 - gamma) / 9
        pairs = int(instance.first_pair[-2])
        wanted = settings.samples or standard_samples(
            gamma, bonus, settings.delta, pairs, reward_range
        )
        if wanted > MAX_SAMPLES:
            raise InputError(
                f"an update would take more than the limit of {MAX_SAMPLES:.0e} samples; "
                "raise --tolerance, or set --samples lower"
            )
        samples = max(1, ceil(wanted))
        self.model, self.instance = model, instance
        self.settings = replace(settings, samples=samples)
        self.notes: list[str] = []
        self.optimism = highest / (1 - gamma)
        self.rule = loops.Rule(gamma, samples, bonus)

    def _blank_memory(self) -> loops.Memory:
        instance, pairs = self.instance, int(self.instance.first_pair[-1])
        q = np.append(np.full(pairs - 1, self.optimism), 0.0)
        gathered, attempted_at, attempts = (np.zeros(pairs, np.int64) for _ in range(3))
        counters = np.zeros(3, np.int64)
        counters[loops.STATE] = instance.end
        is_learning, policy = np.ones(pairs, np.bool_), instance.first_pair[:-1].copy()
        return loops.Memory(
            q, np.zeros(pairs), gathered, attempted_at, is_learning, attempts, policy, counters
        )

    def run(
        self, seed: int, watched: Sequence[int], points: int, advance: Callable[[float], None]
    ) -> Run:
        memory, rng = self._blank_memory(), np.random.default_rng(seed)
        columns, allowed = np.array(watched, np.int64), self.settings.attempts
        wait, spare = (loops.blank_wait(self.instance, memory) for _ in range(2))
        marks, curve = [0], [memory.q[columns]]
        made, stride, can_go_on = 0, 1, True
        while made < allowed and can_go_on:
            can_go_on = loops.run_to_next_attempt(
                self.instance, self.rule, memory, wait, spare, rng
            )
            made += 1
            advance(1 / allowed)
            if made % stride == 0 or made == allowed or not can_go_on:
                if len(marks) > 2 * points:
                    marks, curve, stride = marks[::2], curve[::2], 2 * stride
                marks.append(int(memory.counters[loops.STEPS]))
                curve.append(memory.q[columns])
        advance(1 - made / allowed)
        return Run(
            seed,
            policy_of(self.model, self.instance, memory.policy),
            memory.q[:-1],
            memory.attempts[:-1],
            marks[-1],
            np.array(marks),
            np.array(curve),
            settled=not can_go_on and marks[-1] < loops.MAX_STEPS,
        )
