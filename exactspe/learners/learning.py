"""Learning and then judging: the one result, of which the text, JSON and report are views."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from exactspe.budget import DEFAULT_MAX_WORK, Progress, limited
from exactspe.claims.instance import Instance
from exactspe.errors import InputError, Undecided, located
from exactspe.learners.judgement import Judgement, judge_policy
from exactspe.learners.runs import Run
from exactspe.learners.settings import Settings
from exactspe.learners.training import pairs_of, train, trainer_for
from exactspe.model.graphs import distances
from exactspe.model.mdp import Model, support
from exactspe.model.policy import Policy
from exactspe.numbers.real import Real
from exactspe.specs.case import Verdict


class Miss(NamedTuple):
    """An estimate of Q, beside the exact Q of the policy that was learned."""

    state: str
    action: str
    estimate: float
    exact: Real
    error: float


@dataclass(frozen=True)
class Learning:
    """The curves' columns are the pairs of the `watched` states, in order."""

    instance: Instance
    settings: Settings
    notes: list[str]
    watched: list[int]
    runs: list[Run]
    judgements: dict[Policy, Judgement]

    @property
    def discount_text(self) -> str:
        return self.instance.discount_source.text if self.instance.discount_source else ""

    @property
    def is_decided(self) -> bool:
        return all(judgement.is_decided for judgement in self.judgements.values())

    @cached_property
    def pairs(self) -> list[tuple[int, int]]:
        """Each pair's state and action."""
        return [
            (s, a) for s, offered in enumerate(self.instance.model.all_actions) for a in offered
        ]

    def by_policy(self) -> list[list[Run]]:
        """The runs that learned each policy, the commonest first."""
        groups: dict[Policy, list[Run]] = {}
        for run in self.runs:
            groups.setdefault(run.policy, []).append(run)
        return sorted(groups.values(), key=lambda runs: -len(runs))

    def tally(self, question: str) -> Counter[Verdict]:
        return Counter(self.judgements[run.policy].answers[question].verdict for run in self.runs)

    def worst_miss(self, run: Run, *, chosen_only: bool) -> Miss | None:
        """Over the pairs that the policy chooses, or else over all that were ever updated."""
        model, exact = self.instance.model, self.judgements[run.policy].q
        counted = [
            pair
            for pair, (state, action) in enumerate(self.pairs)
            if (run.policy.choices[state] == action if chosen_only else run.updates[pair])
        ]
        if isinstance(exact, Undecided) or not counted:
            return None
        error, pair = max((abs(float(run.q[pair]) - exact.rounded[pair]), pair) for pair in counted)
        state, action = self.pairs[pair]
        names = model.states[state], model.actions[state][action].name
        return Miss(*names, float(run.q[pair]), exact.values[pair], error)

    def worst_misses(self, runs: Sequence[Run]) -> dict[str, Miss]:
        """The worst in any of the runs, of V and of Q."""
        worst = {}
        for what, chosen_only in (("V", True), ("Q", False)):
            misses = (self.worst_miss(run, chosen_only=chosen_only) for run in runs)
            if found := [miss for miss in misses if miss is not None]:
                worst[what] = max(found, key=lambda miss: miss.error)
        return worst


def learn(
    instance: Instance,
    settings: Settings,
    seeds: Sequence[int],
    watch: Sequence[str] = (),
    *,
    jobs: int | None = None,
    max_work: float = DEFAULT_MAX_WORK,
    progress: Progress | None = None,
) -> Learning:
    """Run the learner once for each seed, and judge each policy that comes out."""
    model = instance.model
    with located(file=instance.case.file):
        watched = [model.state_number(name) for name in dict.fromkeys(watch)]
        watched = [state for state in watched or _first_choice(model) if model.actions[state]]
        try:
            with limited():
                trainer = trainer_for(model, instance.discount, settings)
        except Undecided as reason:
            raise InputError(f"cannot learn under this discount: {reason}") from None
        columns = [pair for state in watched for pair in pairs_of(model, state)]
        runs = list(train(trainer, seeds, columns, jobs=jobs, progress=progress))
        judgements = {
            policy: judge_policy(instance.context, policy, max_work, progress)
            for policy in dict.fromkeys(run.policy for run in runs)
        }
    notes = [*trainer.notes, *_warnings(trainer.settings, runs)]
    return Learning(instance, trainer.settings, notes, watched, runs, judgements)


def _first_choice(model: Model) -> list[int]:
    """The state with a choice that is nearest to the start, or else the start."""
    reached = list(distances(model.neighbours, support(model.start)))
    return [next((state for state in reached if len(model.actions[state]) > 1), reached[0])]


def _warnings(settings: Settings, runs: Sequence[Run]) -> list[str]:
    warnings = []
    cut_share = sum(run.cut_episodes for run in runs) / (settings.episodes * len(runs))
    if cut_share >= 0.05:
        warnings.append(
            f"{cut_share:.0%} of the episodes were cut at {settings.episode_length} steps, "
            "and the estimates leave out later rewards (see --episode-length)"
        )
    if unsettled := sum(run.settled is False for run in runs):
        warnings.append(
            f"{unsettled} of {len(runs)} runs were still learning at the limit of "
            f"{settings.attempts:,} attempted updates (see --attempts) or 1e16 steps"
        )
    return warnings
