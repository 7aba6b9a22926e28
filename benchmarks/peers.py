"""The same questions, put to Storm, sympy and QuantEcon. Loading the model is never timed."""

import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from flint import fmpq

from benchmarks.timing import GAMMA, Outcome, Stopwatch, digest, fraction
from exactspe.model.mdp import Model
from exactspe.numbers.real import Real

# For each state, each action's reward and row, in sympy's rationals.
_Actions = list[list[tuple[Any, dict[int, Any]]]]


def storm_optimum(model: Model, watch: Stopwatch) -> Outcome:
    """Storm has no exact discounting, so each step goes to a sink with chance 1 - gamma."""
    import stormpy

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.drn")
        path.write_text(_with_sink(model), encoding="utf-8")
        loaded = stormpy.build_model_from_drn[stormpy.Rational](str(path))
    (question,) = stormpy.parse_properties('Rmax=? [F "sink"]')
    with watch:
        result = stormpy.model_checking(loaded, question, extract_scheduler=True)
    return Outcome(digest(fmpq(str(result.get_value(state))) for state in range(len(model.states))))


def _with_sink(model: Model) -> str:
    sink = len(model.states)
    lines = []
    for state, offered in enumerate(model.actions):
        lines.append(f"state {state} [0]{' init' * (state == 0)}")
        for number, action in enumerate(offered):
            row = {target: GAMMA * chance for target, chance in sorted(action.successors)}
            row[sink] = 1 - sum(row.values(), fmpq(0))
            lines.append(f"\taction {number} [{action.reward}]")
            lines += [f"\t\t{target} : {chance}" for target, chance in row.items()]
    lines += [f"state {sink} [0] sink", "\taction 0 [0]", f"\t\t{sink} : 1"]
    choices = 1 + sum(map(len, model.actions))
    head = ["@type: MDP", "@value_type: rational", "@parameters", "", "@reward_models", "paid"]
    head += ["@nr_states", str(sink + 1), "@nr_choices", str(choices), "@model"]
    return "\n".join([*head, *lines, ""])


def quantecon_optimum(model: Model, watch: Stopwatch) -> Outcome:
    """Policy iteration in doubles, on a sparse matrix, after a first run to compile its loops."""
    _float_problem(model, float(GAMMA)).solve("policy_iteration")
    problem = _float_problem(model, float(GAMMA))
    with watch:
        values = problem.solve("policy_iteration").v
    return Outcome(first_value=float(values[0]))


def _float_problem(model: Model, gamma: float) -> Any:
    from quantecon.markov import DiscreteDP
    from scipy.sparse import dok_matrix

    pairs = [(s, a) for s, offered in enumerate(model.all_actions) for a in offered]
    transitions = dok_matrix((len(pairs), len(model.states)))
    for row, (state, action) in enumerate(pairs):
        for target, chance in model.actions[state][action].successors:
            transitions[row, target] = float(fraction(chance))
    rewards = [float(fraction(model.actions[s][a].reward)) for s, a in pairs]
    return DiscreteDP(rewards, transitions.tocsr(), gamma, *zip(*pairs, strict=True))


def sympy_optimum(model: Model, watch: Stopwatch) -> Outcome:
    """Policy iteration from the best first rewards. sympy hands its dense solves to flint."""
    rewards = [[action.reward for action in offered] for offered in model.actions]
    return _sympy_iteration(model, [row.index(max(row)) for row in rewards], watch)


def sympy_last_round(model: Model, watch: Stopwatch) -> Outcome:
    """One solve and Bellman's check: sympy is given QuantEcon's policy for nothing."""
    guess = _float_problem(model, float(GAMMA)).solve("policy_iteration").sigma
    return _sympy_iteration(model, guess.tolist(), watch)


def _sympy_iteration(model: Model, choices: list[int], watch: Stopwatch) -> Outcome:
    from sympy import QQ
    from sympy.polys.matrices import DomainMatrix

    actions, gamma, before = _in_sympy(model), _rational(GAMMA), None
    with watch:
        while choices != before:
            before = list(choices)
            transitions, rewards = _matrices(actions, choices)
            system = DomainMatrix.eye(len(actions), QQ) - transitions * gamma
            values = system.to_dense().lu_solve(rewards.to_dense()).to_list_flat()
            for state, offered in enumerate(actions):
                q = [r + gamma * sum(p * values[s] for s, p in row.items()) for r, row in offered]
                if (best := max(q)) > values[state]:
                    choices[state] = q.index(best)
    return Outcome(digest(fmpq(str(value)) for value in values))


def sympy_gamma_star(model: Model, watch: Stopwatch) -> Outcome:
    """Our method: a characteristic polynomial, Horner steps, and roots above the best so far."""
    from sympy import QQ, Poly, Symbol

    z, actions = Symbol("z"), _in_sympy(model)
    guess = _float_problem(model, 1 - 2.0**-16).solve("policy_iteration").sigma
    with watch:
        transitions, rewards = _matrices(actions, guess)
        coefficients = transitions.charpoly()
        terms = [rewards]
        for coefficient in coefficients[1:-1]:
            terms.append(transitions * terms[-1] + rewards * coefficient)
        series = zip(*(term.to_list_flat() for term in reversed(terms)), strict=True)
        numerators = [Poly(list(one), z, domain=QQ) for one in series]
        denominator, highest, floor = Poly(coefficients[::-1], z, domain=QQ), None, 0
        for offered, own in zip(actions, numerators, strict=True):
            for reward, row in offered:
                later = sum(numerators[s].mul_ground(chance) for s, chance in row.items())
                advantage = denominator.mul_ground(reward) + later * Poly(z, z) - own
                if advantage.is_zero:
                    continue
                while advantage.eval(1) == 0:
                    advantage = advantage.quo(Poly(1 - z, z))
                assert advantage.eval(1) < 0
                for (low, high), order in advantage.intervals(inf=floor, sup=1, eps=2**-40):
                    if order % 2 and low > floor:
                        highest, floor = (advantage, low, high), low
        if highest is None:
            return Outcome(digest([fmpq(0)]))
        advantage, low, high = highest
        factors = (factor for factor, _ in advantage.factor_list()[1])
        minimal = next(f for f in factors if f.eval(low) * f.eval(high) <= 0)
    monic = [fmpq(str(coefficient)) for coefficient in minimal.monic().all_coeffs()]
    return Outcome(digest(monic), float(low))


def _rational(value: Real) -> Any:
    from sympy import QQ

    return QQ(int(fraction(value).p), int(fraction(value).q))


def _in_sympy(model: Model) -> _Actions:
    return [
        [(_rational(a.reward), {s: _rational(p) for s, p in a.successors}) for a in offered]
        for offered in model.actions
    ]


def _matrices(actions: _Actions, choices: Iterable[int]) -> tuple[Any, Any]:
    from sympy import QQ
    from sympy.polys.matrices import DomainMatrix

    size = len(actions)
    taken = [offered[choice] for offered, choice in zip(actions, choices, strict=True)]
    return (
        DomainMatrix({state: row for state, (_, row) in enumerate(taken)}, (size, size), QQ),
        DomainMatrix([[reward] for reward, _ in taken], (size, 1), QQ).to_sparse(),
    )
