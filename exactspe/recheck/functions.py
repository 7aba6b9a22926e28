"""The claim functions that can be certified, with the kinds of their arguments."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, islice, repeat
from math import prod
from typing import Any

from . import long_run, optima
from .model import Allowed, Model, Policy, Row, leading_to_cycles, reach
from .outcomes import require, spend
from .polynomials import ONE, ZERO
from .reals import INF, Real, compare, greatest, sign, subtract, value_at
from .values import Context, Plan, chain_of, exponential, laurent, stream_of


@dataclass(frozen=True, eq=False)
class Set:
    """Distinct members, which are listed only when they are needed."""

    members: Callable[[], Iterable[Any]]
    size: int
    of_labels: bool = False

    def __iter__(self) -> Iterator[Any]:
        return iter(self.members())


def set_of(members: Iterable[Any], *, of_labels: bool = False) -> Set:
    listed = list(members)
    return Set(lambda: listed, len(listed), of_labels)


def _labels(members: Iterable[str]) -> Set:
    return set_of(dict.fromkeys(members), of_labels=True)


def _policies(model: Model, allowed: Allowed) -> Set:
    spend(len(allowed))
    return Set(lambda: model.pure_policies(allowed), prod(len(on) or 1 for on in allowed.values()))


def _equilibria(c: Context) -> Set:
    if not c.discount().is_exponential:
        key = "equilibria", c.discount().name
        return set_of(c.model.remember(key, lambda: optima.equilibria(c)))
    optima.optimum(c, c.model.start)
    best = optima.favourite(c, c.model.start)
    return _policies(c.model, {state: optima.best_actions(c, best, state) for state in best})


def _stream(c: Context, plan: Policy | Plan, state: str, count: int) -> list[Fraction]:
    spend(count)
    return list(
        islice(chain(stream_of(c.model, plan, {state: ONE}).rewards(), repeat(ZERO)), count)
    )


def _path(c: Context, plan: Policy | Plan, start: Row) -> list[str]:
    visited: dict[str, None] = {}
    while True:
        spend(2)
        require(list(start.values()) in ([], [1]), "there is no one path: a move is random")
        if not start or start.keys() <= visited.keys():
            return list(visited)
        visited |= dict.fromkeys(start)
        while isinstance(plan, Plan) and not plan.decisions:
            plan = plan.rest
        start = chain_of(c.model, plan.first if isinstance(plan, Plan) else plan).advance(start)
        if isinstance(plan, Plan):
            plan = plan._replace(decisions=plan.decisions - 1)


def _improved(c: Context, policy: Policy, plan: Policy | Plan, states: Iterable[str]) -> Policy:
    best = {state: optima.best_actions(c, plan, state) for state in states}
    changes = {s: {on[0]: ONE} for s, on in best.items() if not set(policy[s]) <= set(on)}
    return Policy(policy | changes)


def _layers(model: Model, count: int) -> list[list[str]]:
    edges, layers = model.neighbours(model.everything), [list(model.start)]
    while len(layers) < count:
        onward = [target for state in layers[-1] for target in edges[state]]
        spend(1 + len(onward))
        layers.append(list(dict.fromkeys(onward)))
    return layers[:count]


def _backward_step(c: Context, policy: Policy, horizon: int) -> Policy:
    table = policy
    for left, layer in enumerate(reversed(_layers(c.model, horizon))):
        table = _improved(c, table, Plan(table, left, policy), layer)
    return table


def _converges(step: Callable[[Policy], Policy], policy: Policy) -> bool:
    met = set()
    while policy.name not in met:
        met.add(policy.name)
        policy, last = step(policy), policy
    return policy == last


def _reaches(model: Model, state: str, target: str) -> bool:
    return target in reach(model.neighbours(model.everything), [state])


def _ordered(c: Context) -> bool:
    return leading_to_cycles(c.model.neighbours(c.model.everything)).isdisjoint(c.model.start)


def _action_gap(c: Context, policy: Policy, state: str) -> Real:
    others = [c.q(policy, state, a) for a in c.model.moves[state] if a not in policy[state]]
    return subtract(c.value(policy, {state: ONE}), greatest(others)) if others else INF


def _laurent(c: Context, policy: Policy, start: Row, order: int) -> Fraction:
    return laurent(*stream_of(c.model, policy, start).series(), order)[-1]


def _is_blackwell(c: Context, policy: Policy) -> bool:
    allowed = long_run.blackwell(c.model).allowed
    return all(action in allowed[state] for state, row in policy.items() for action in row)


def _gamma_star(c: Context) -> Real:
    return c.model.remember("gamma_star", lambda: long_run.threshold(c.model, "gamma_star"))


def _regret(c: Context, policy: Policy, gamma: Real) -> Real:
    exponential(gamma)
    discount = exponential(greatest([_gamma_star(c), gamma]))
    judged, best = Context(c.model, lambda: discount), long_run.blackwell(c.model).policy
    return subtract(judged.value(best, c.model.start), judged.value(policy, c.model.start))


def _pivots(c: Context) -> Set:
    x, advantages = _gamma_star(c), long_run.blackwell(c.model).advantages
    return _labels(state for state, f in advantages if sign(x) and not sign(value_at(f, x)))


# The kinds: p a policy, b a policy or a plan, s a state, a an action of the state before it, S a
# state that defaults to the start, P an optional policy, x a number, n a whole number from 0, and
# o one from -1. A final * allows `under=`.
FUNCTIONS: dict[str, tuple[str, Callable[..., Any]]] = {
    "states": ("", lambda c: _labels(c.model.moves)),
    "actions": ("s", lambda c, s: _labels(c.model.moves[s])),
    "policies": ("", lambda c: _policies(c.model, c.model.everything)),
    "phi": ("n*", lambda c, n: c.discount().weight(n)),
    "V": ("bS*", Context.value),
    "Q": ("bsa*", Context.q),
    "stream": ("bsn", _stream),
    "path": ("bS", _path),
    "switch": ("psa", lambda c, p, s, a: Policy(p | {s: {a: ONE}})),
    "then": ("pnb", lambda c, d, n, p: Plan(d, n, p)),
    "optimum": ("S*", optima.optimum),
    "optimal": ("p*", optima.optimal),
    "best_actions": ("bs*", lambda c, p, s: _labels(optima.best_actions(c, p, s))),
    "spe": ("p*", optima.spe),
    "equilibria": ("*", _equilibria),
    "bpo": ("S*", optima.bpo),
    "layer": ("n", lambda c, t: _labels(_layers(c.model, t + 1)[t])),
    "priority": ("ss", lambda c, s, u: _reaches(c.model, u, s) and not _reaches(c.model, s, u)),
    "ordered": ("", _ordered),
    "pi_step": ("p*", lambda c, p: _improved(c, p, p, p)),
    "pi_converges": ("p*", lambda c, p: _converges(lambda q: _improved(c, q, q, q), p)),
    "backward_step": ("pn*", _backward_step),
    "backward_converges": ("pn*", lambda c, p, n: _converges(lambda q: _backward_step(c, q, n), p)),
    "blackwell": ("p", _is_blackwell),
    "blackwell_policies": ("", lambda c: _policies(c.model, long_run.blackwell(c.model).allowed)),
    "gamma_star": ("", _gamma_star),
    "gamma_strict": ("", lambda c: long_run.threshold(c.model, "gamma_strict")),
    "myopic": ("x", lambda c, g: exponential(g) and compare(g, _gamma_star(c)) < 0),
    "gain": ("pS", lambda c, p, start: _laurent(c, p, start, -1)),
    "bias": ("pS", lambda c, p, start: _laurent(c, p, start, 0)),
    "laurent": ("pso", lambda c, p, s, n: _laurent(c, p, {s: ONE}, n)),
    "discount_optimal": ("po", lambda c, p, n: long_run.discount_optimal(c.model, p, n)),
    "gain_optimal": ("p", lambda c, p: long_run.discount_optimal(c.model, p, -1)),
    "bias_optimal": ("p", lambda c, p: long_run.discount_optimal(c.model, p, 0)),
    "blackwell_regret": ("px", _regret),
    "pivots": ("", _pivots),
    "hitting_time": ("ssP", lambda c, s, u, p=None: long_run.hitting_time(c.model, s, u, p)),
    "diameter": ("", lambda c: long_run.diameter(c.model)),
    "distracting": ("", lambda c: long_run.is_distracting(c.model)),
    "action_gap": ("ps*", _action_gap),
}
