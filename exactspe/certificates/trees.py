"""The evidence for statements about all policies: bounds on their worth, and trees of cases."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import prod
from typing import Any

from exactspe.certificates.conversions import rational_text, to_real
from exactspe.model.graphs import distances, reversed_edges
from exactspe.model.mdp import Action, Model
from exactspe.numbers.real import ONE, ZERO, Real
from exactspe.recheck import optima
from exactspe.recheck.model import Allowed, Row
from exactspe.recheck.outcomes import OverLimit, Uncertified
from exactspe.recheck.reals import SignChanges
from exactspe.recheck.values import Context, Discount
from exactspe.values.chain import chain_of, expectation
from exactspe.values.discounted import discounted_values
from exactspe.values.laurent import laurent_coefficients
from exactspe.values.optimal import discounted_optimal, sensitive_optimal

_POLICIES_WORTH_LISTING = 8
_STOP = Action("", ZERO, ())


def potential(model: Model, discount: Discount) -> dict[str, Any]:
    """The least bound on the model's rewards that `optima.potential` accepts."""
    if discount.delta is not None and discount.delta != 1:
        delta = to_real(discount.delta)
        chain = chain_of(model, discounted_optimal(model, delta).policy)
        return {"bound": _by_name(model, dict(enumerate(discounted_values(chain, delta))))}
    if discount.delta is not None and len(totals := _best_totals(model)) == len(model.states):
        tight = (
            tuple(
                Action(action.name, ONE if totals[state] < 0 else ZERO, action.successors)
                for action in offered
                if action.reward + expectation(action.successors, list(totals.values()))
                == totals[state]
            )
            for state, offered in enumerate(model.actions)
        )
        if len(visits := _best_totals(Model(model.states, tuple(tight)))) == len(totals):
            return {"bound": _by_name(model, totals), "visits": _by_name(model, visits)}
    stopping = Model(model.states, tuple((*offered, _STOP) for offered in model.actions))
    return {"bound": _by_name(model, _best_totals(stopping))}


def _best_totals(model: Model) -> dict[int, Real]:
    """The best bias, at the states that can reach none whose best gain is other than 0."""
    chain = chain_of(model, sensitive_optimal(model, 0).policy)
    endless = (state for state, gain in enumerate(laurent_coefficients(chain, -1)) if gain != 0)
    unbounded = distances(reversed_edges(model.neighbours), endless)
    return {s: bias for s, bias in enumerate(laurent_coefficients(chain, 0)) if s not in unbounded}


def _by_name(model: Model, numbers: dict[int, Real]) -> dict[str, str]:
    return {model.states[state]: rational_text(value) for state, value in numbers.items()}


def rivals_tree(context: Context, start: Row) -> Any:
    """Split the policies until each part is one policy, or is bounded by the best one's value."""
    value = context.value(optima.favourite(context, start), start)
    size = len(context.model.moves)

    def tree(allowed: Allowed) -> Any:
        if not (open_states := optima.choices_from(context.model, allowed, start)):
            return "evaluate"
        if prod(len(allowed[state]) for state in open_states) > _POLICIES_WORTH_LISTING:
            for horizon in (1, size // 2 + 1, 2 * size):
                with _unless_unbounded():
                    if optima.is_within(context, allowed, start, horizon, value):
                        return horizon
        return _split(allowed, open_states[0], tree)

    return tree(context.model.everything)


def equilibria_tree(context: Context) -> Any:
    """Split the policies where the fewest actions are unbeaten, until few policies are left."""
    horizon = len(context.model.moves)

    def tree(allowed: Allowed) -> Any:
        if _count(allowed) <= _POLICIES_WORTH_LISTING:
            return "evaluate"
        with _unless_unbounded():
            left = optima.unbeaten(context, allowed, horizon)
            if any(allowed[s] and not left[s] for s in left) or _count(left) == 1:
                return horizon
            state = min((s for s in left if len(allowed[s]) > 1), key=lambda s: len(left[s]))
            return _split(allowed, state, tree)
        return "evaluate"

    return tree(context.model.everything)


def _count(allowed: Allowed) -> int:
    return prod(len(actions) or 1 for actions in allowed.values())


def _split(allowed: Allowed, state: str, tree: Callable[[Allowed], Any]) -> dict[str, Any]:
    return {"state": state, "branches": {a: tree({**allowed, state: [a]}) for a in allowed[state]}}


@contextmanager
def _unless_unbounded() -> Iterator[None]:
    try:
        yield
    except (OverLimit, SignChanges):
        raise
    except Uncertified:
        pass
