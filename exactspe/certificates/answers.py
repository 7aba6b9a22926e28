"""The engines' answers to the re-checker's questions. On a small model, it needs few."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from flint import fmpq, fmpq_poly

from exactspe.certificates.antiderivatives import antiderivative, coefficient_texts
from exactspe.certificates.statement import table_json
from exactspe.errors import InputError, Undecided
from exactspe.model.composite_discounts import Mixture
from exactspe.model.discount import Discount, Finite, hyperbolic, quasi_hyperbolic
from exactspe.model.mdp import Action, Distribution, Model
from exactspe.model.policy import Policy
from exactspe.numbers.real import NEG_INF, ONE
from exactspe.recheck.processes import chains, discounts
from exactspe.recheck.processes import model as plain
from exactspe.solvers.evaluation.chain import Chain, chain_of
from exactspe.solvers.evaluation.discounted import discounted_values
from exactspe.solvers.evaluation.generating import generating_functions
from exactspe.solvers.evaluation.laurent import laurent_coefficients
from exactspe.solvers.fast import FastEngine
from exactspe.solvers.optimal.policy_iteration import blackwell_optimal, discounted_optimal

_STATES_FOR_EVIDENCE = 8


class Gathering(plain.Evidence):
    """Evidence that is found when it is asked for.

    `solved` is the model on which the verdict was reached. It remembers what the engines found.
    """

    def __init__(self, solved: Model | None = None) -> None:
        super().__init__([])
        self._solved = solved

    def find(self, question: dict[str, Any], subject: Any) -> Any:
        if (key := self.key(question)) not in self.entries:
            try:
                answer = self._answer(question["kind"], subject)
            except (InputError, Undecided):
                answer = None
            if answer is not None:
                self.entries[key] = {"question": question, "answer": answer}
        return super().find(question, subject)

    def _answer(self, kind: str, subject: Any) -> Any:
        if kind == "integral":
            top, bottom = (fmpq_poly(list(map(_fmpq, part))) for part in subject[:2])
            return antiderivative(top, bottom, _fmpq(subject[2]))
        first, *rest = subject if isinstance(subject, tuple) else (subject,)
        asked = first.model if isinstance(first, chains.Chain) else first
        if len(asked.moves) < _STATES_FOR_EVIDENCE and kind != "mixed":
            return None
        model = asked.remember("for the engines", lambda: self._model(asked))
        match kind:
            case "values":
                chain, rate = _chain(model, first), _fmpq(rest[0])
                values = (
                    discounted_values(chain, rate) if rate < 1 else laurent_coefficients(chain, 0)
                )
                return dict(zip(model.states, map(str, values), strict=True))
            case "series":
                functions = generating_functions(_chain(model, first))
                tops = dict(
                    zip(model.states, map(coefficient_texts, functions.numerators), strict=True)
                )
                return {"numerators": tops, "denominator": coefficient_texts(functions.denominator)}
            case "best":
                return discounted_optimal(model, _fmpq(rest[0])).policy.table(model)
            case "blackwell":
                return blackwell_optimal(model).policy.table(model)
            case "mixed":
                discount = _discount(rest[0])
                return table_json(FastEngine(model, lambda: discount).mixed_equilibrium(), model)
        return _best_ending(model)

    def _model(self, asked: plain.Model) -> Model:
        if self._solved is not None and not any((asked.name or {}).get(k) for k in ("given", "of")):
            return self._solved
        index = {state: number for number, state in enumerate(asked.moves)}
        actions = tuple(
            tuple(
                Action(a, _fmpq(x.reward), _distribution(x.to, index)) for a, x in offered.items()
            )
            for offered in asked.moves.values()
        )
        return Model(tuple(index), actions)


def _best_ending(model: Model) -> Any:
    """A policy of greatest total reward, among those under which the process surely ends."""
    from exactspe.solvers.reachability.answers import reward_solution  # Loads numpy.

    end = len(model.states)
    costs = tuple(
        tuple(Action(one.name, -one.reward, one.successors or ((end, ONE),)) for one in offered)
        for offered in model.actions
    )
    ended = frozenset({end, *(state for state in range(end) if not costs[state])})
    solution = reward_solution(Model((*model.states, ""), (*costs, ())), "least", ended)
    if any(value is NEG_INF for value in solution.values):
        return None
    return Policy(solution.policy.choices[:end]).table(model)


def _chain(model: Model, asked: chains.Chain) -> Chain:
    choices = (
        tuple((model.action_number(state, a), _fmpq(x)) for a, x in asked.policy[name].items())
        for state, name in enumerate(model.states)
    )
    return chain_of(model, Policy(one[0][0] if len(one) == 1 else one or -1 for one in choices))


def _discount(asked: discounts.Discount) -> Discount:
    head = list(map(_fmpq, asked.head))
    parts = [
        (_fmpq(c), hyperbolic(_fmpq(k)) if k else quasi_hyperbolic(ONE, _fmpq(delta)))
        for c, delta, k in asked.terms
    ]
    if len(parts) == 1 and head == [ONE] and parts[0][0] < 1 and not asked.terms[0][2]:
        return quasi_hyperbolic(parts[0][0], _fmpq(asked.terms[0][1]))
    return Mixture(parts, head) if parts else Finite(head)


def _fmpq(value: Fraction) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def _distribution(row: Mapping[str, Fraction], index: Mapping[str, int]) -> Distribution:
    return tuple((index[state], _fmpq(chance)) for state, chance in row.items())
