"""What a learner leaves behind. Its numbers are floats: estimates, and never verdicts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from exactspe.learners.settings import Settings
from exactspe.learners.simulator import Floats, Integers
from exactspe.model.policy import Policy


@dataclass(frozen=True, eq=False)
class Run:
    """`q` and `updates` are by pair. `curve[i]` holds the watched pairs' Q at `marks[i]`.

    A mark counts episodes, or steps for delayed Q-learning, which alone can be `settled`.
    """

    seed: int
    policy: Policy
    q: Floats
    updates: Integers
    steps: int
    marks: Integers
    curve: Floats
    cut_episodes: int = 0
    settled: bool | None = None


class Trainer(Protocol):
    """A learner that is ready for one model and discount. `notes` tell the readings it chose."""

    settings: Settings
    notes: list[str]

    def run(
        self, seed: int, watched: Sequence[int], points: int, advance: Callable[[float], None]
    ) -> Run:
        """Record about `points` marks, and tell `advance` each further share of the work done."""
