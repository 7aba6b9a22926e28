"""The JSON of `exactspe learn`. A plain float in it is an estimate."""

from math import isfinite
from typing import Any

from exactspe.checkers.findings import Witness
from exactspe.claims.results import JSON_FORMAT, fact_to_json
from exactspe.errors import Undecided
from exactspe.learners.judgement import QUESTIONS, Judgement
from exactspe.learners.learning import Learning, Miss
from exactspe.learners.runs import Run
from exactspe.model.policy import Policy


def learning_to_json(learning: Learning) -> dict[str, Any]:
    """The first run's fields stand at the top level too."""
    case = learning.instance.case
    judgements = {policy: _judgement(one) for policy, one in learning.judgements.items()}
    runs = [_run(learning, run, judgements) for run in learning.runs]
    return {
        "format": JSON_FORMAT,
        "file": case.file,
        "title": case.title,
        "discount": learning.discount_text,
        "learner": learning.settings.learner,
        "settings": learning.settings.in_use(),
        "notes": [*case.notes, *learning.notes],
        **runs[0],
        "summary": {
            question: {verdict.value: seeds for verdict, seeds in learning.tally(question).items()}
            for question in QUESTIONS
        },
        "runs": runs,
    }


def _run(learning: Learning, run: Run, judgements: dict[Policy, dict[str, Any]]) -> dict[str, Any]:
    model, exact = learning.instance.model, learning.judgements[run.policy].q
    estimates: dict[str, dict[str, float]] = {}
    policy = {}
    for (state, action), estimate in zip(learning.pairs, run.q.tolist(), strict=True):
        name = model.actions[state][action].name
        estimates.setdefault(model.states[state], {})[name] = estimate
        if run.policy.choices[state] == action:
            policy[model.states[state]] = name
    return {
        "seed": run.seed,
        "policy": policy,
        **judgements[run.policy],
        "estimates": estimates,
        "errors": {
            "value": _miss(learning.worst_miss(run, chosen_only=True)),
            "q": _miss(learning.worst_miss(run, chosen_only=False)),
            "reason": str(exact) if isinstance(exact, Undecided) else None,
        },
        "steps": run.steps,
        "cut_episodes": run.cut_episodes,
        "settled": run.settled,
    }


def _judgement(judgement: Judgement) -> dict[str, Any]:
    answers = {
        question: {
            "verdict": answer.verdict.value,
            "witness": _witness(answer.witness),
            "reason": answer.reason or None,
        }
        for question, answer in judgement.answers.items()
    }
    return {"judgement": answers, "deviations": list(map(_witness, judgement.deviations))}


def _witness(witness: Witness | None) -> Any:
    return fact_to_json({"note": witness.note, **witness.facts} if witness else {})


def _miss(miss: Miss | None) -> dict[str, Any] | None:
    if miss is None:
        return None
    error = miss.error if isfinite(miss.error) else None
    return {**miss._asdict(), "exact": fact_to_json(miss.exact), "error": error}
