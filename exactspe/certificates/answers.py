"""The engines' answers to the re-checker's questions."""

import json
from fractions import Fraction
from typing import Any

from exactspe.certificates import trees
from exactspe.certificates.antiderivatives import antiderivative
from exactspe.certificates.conversions import (
    coefficient_texts,
    threshold_json,
    to_discount,
    to_distribution,
    to_fmpq,
    to_model,
    to_policy,
    to_polynomial,
    vector_json,
)
from exactspe.checkers.context import Context
from exactspe.checkers.inconsistency.precommitment import bpo
from exactspe.checkers.long_run.threshold import blackwell_policy, gamma_star
from exactspe.checkers.optimality import best_from
from exactspe.errors import Undecided
from exactspe.model.mdp import Model
from exactspe.recheck.model import Evidence
from exactspe.recheck.outcomes import Uncertified
from exactspe.solvers.evaluation.chain import Chain, chain_of
from exactspe.solvers.evaluation.discounted import discounted_values
from exactspe.solvers.evaluation.generating import generating_functions
from exactspe.solvers.evaluation.laurent import laurent_coefficients
from exactspe.solvers.optimal.hitting import least_hitting_times


class Gathering(Evidence):
    """Evidence that is worked out when it is asked for. `used` holds what has been."""

    def __init__(self) -> None:
        super().__init__([])
        self.used: dict[str, dict[str, Any]] = {}
        self._models: dict[str, Model] = {}

    def find(self, question: dict[str, Any], subjects: dict[str, Any]) -> Any:
        key = json.dumps(question, sort_keys=True)
        if key not in self.answers:
            given = json.dumps(question.get("given"), sort_keys=True)
            if given not in self._models:
                self._models[given] = to_model(subjects["model"])
            try:
                self.answers[key] = _answer(question["kind"], self._models[given], subjects)
            except Undecided as reason:
                raise Uncertified(str(reason)) from None
        if self.answers[key] is not None:
            self.used[key] = {"question": question, "answer": self.answers[key]}
        return self.answers[key]


def _answer(kind: str, model: Model, subjects: dict[str, Any]) -> Any:
    context = Context(model, lambda: to_discount(subjects["discount"]))
    policy = to_policy(subjects["policy"], model) if "policy" in subjects else None
    start = to_distribution(subjects["start"], model.index) if "start" in subjects else model.start
    match kind:
        case "values" if policy is not None:
            return _values(model, chain_of(model, policy), subjects["gamma"])
        case "tail" if policy is not None:
            chain = chain_of(model, policy)
            return _values(model, Chain(chain.rows, [abs(r) for r in chain.rewards]), Fraction(1))
        case "series" if policy is not None:
            functions = generating_functions(chain_of(model, policy))
            numerators = map(coefficient_texts, functions.numerators)
            return {
                "numerators": dict(zip(model.states, numerators, strict=True)),
                "denominator": coefficient_texts(functions.denominator),
            }
        case "integral":
            top, bottom = (to_polynomial(subjects[part]) for part in ("numerator", "denominator"))
            return antiderivative(top, bottom, to_fmpq(subjects["k"]))
        case "best":
            return best_from(context, start).policy.table(model)
        case "potential":
            return trees.potential(model, subjects["discount"])
        case "rivals":
            return trees.rivals_tree(subjects["model"], subjects["discount"], subjects["start"])
        case "violation":
            if finding := bpo(context, start):
                raise Uncertified("bpo is proved here only under an exponential discount")
            return {name: finding.explain().facts[name] for name in ("policy", "state")}
        case "blackwell":
            return blackwell_policy(context).table(model)
        case "gamma_star":
            return threshold_json(gamma_star(context))
        case "hitting":
            times = least_hitting_times(model, model.index[next(iter(subjects["target"]))])
            return vector_json(model, enumerate(times))
    raise AssertionError(f"no engine answers a question of the kind {kind}")


def _values(model: Model, chain: Chain, gamma: Fraction) -> dict[str, str]:
    if gamma < 1:
        return vector_json(model, enumerate(discounted_values(chain, to_fmpq(gamma))))
    totals = laurent_coefficients(chain, 0)
    return vector_json(
        model, ((s, totals[s]) for s in range(len(totals)) if s not in chain.lasting)
    )
