"""Sets of pure policies, kept as disjoint products so that they can be counted without a list."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import product
from math import prod

from exactspe.budget import spend
from exactspe.model.mdp import Allowed, Distribution, Model, support, with_actions
from exactspe.model.policy import NO_ACTION, Policy


class PolicySet:
    """A union of disjoint products. A product holds every policy that takes only its actions."""

    def __init__(self, products: Iterable[Allowed] = ()) -> None:
        self.products = tuple(products)

    @staticmethod
    def of(policies: Iterable[Policy]) -> PolicySet:
        return PolicySet(policy.as_allowed() for policy in dict.fromkeys(policies))

    def count(self) -> int:
        return sum(map(count_policies, self.products))

    def __iter__(self) -> Iterator[Policy]:
        for allowed in self.products:
            for choices in product(*(actions or (NO_ACTION,) for actions in allowed)):
                spend(20 + len(choices), "listing policies")
                yield Policy(choices)

    def __contains__(self, policy: Policy) -> bool:
        return policy.is_pure and any(
            all(not actions or c in actions for c, actions in zip(policy.choices, on, strict=True))
            for on in self.products
        )

    def __and__(self, other: PolicySet) -> PolicySet:
        overlaps = (_overlap(mine, theirs) for mine in self.products for theirs in other.products)
        return PolicySet(overlap for overlap in overlaps if overlap is not None)

    def __sub__(self, other: PolicySet) -> PolicySet:
        remaining = list(self.products)
        for removed in other.products:
            remaining = [piece for kept in remaining for piece in _without(kept, removed)]
        return PolicySet(remaining)

    def __or__(self, other: PolicySet) -> PolicySet:
        return PolicySet(self.products + (other - self).products)

    def same_as(self, other: PolicySet) -> bool:
        return self.count() == other.count() == (self & other).count()

    def merged(self) -> PolicySet:
        """The same set, with products that differ at one state joined."""
        products = list(self.products)
        while len(products) > 1:
            before = len(products)
            for state in [s for s in range(len(products[0])) if len({p[s] for p in products}) > 1]:
                spend(len(products) * len(products[0]) // 4, "joining sets of policies")
                groups: dict[Allowed, list[int]] = {}
                for allowed in products:
                    groups.setdefault(with_actions(allowed, state, ()), []).extend(allowed[state])
                products = [with_actions(rest, state, sorted(on)) for rest, on in groups.items()]
            if len(products) == before:
                break
        return PolicySet(sorted(products))


def count_policies(allowed: Allowed) -> int:
    return prod(len(actions) for actions in allowed if actions)


def policies_from(model: Model, start: Distribution) -> Iterator[Policy]:
    """One pure policy for each way of choosing at the states that it then reaches from `start`."""
    defaults = Policy.first_of(model.all_actions).choices
    pending: list[tuple[dict[int, int], list[int]]] = [({}, support(start))]
    while pending:
        chosen, frontier = pending.pop()
        spend(10 + len(chosen) // 4, "listing policies")
        while frontier and (frontier[-1] in chosen or not model.actions[frontier[-1]]):
            frontier.pop()
        if not frontier:
            yield Policy(chosen.get(state, default) for state, default in enumerate(defaults))
            continue
        state = frontier.pop()
        for number, action in reversed(list(enumerate(model.actions[state]))):
            pending.append(({**chosen, state: number}, frontier + support(action.successors)))


def _overlap(left: Allowed, right: Allowed) -> Allowed | None:
    spend(1 + len(left) // 2, "comparing sets of policies")
    common = []
    for mine, theirs in zip(left, right, strict=True):
        common.append(mine if mine == theirs else tuple(a for a in mine if a in theirs))
        if mine and not common[-1]:
            return None
    return tuple(common)


def _without(kept: Allowed, removed: Allowed) -> Iterator[Allowed]:
    common = _overlap(kept, removed)
    if common is None:
        yield kept
        return
    for state, shared in enumerate(common):
        if shared != kept[state]:
            yield with_actions(kept, state, (a for a in kept[state] if a not in shared))
            kept = with_actions(kept, state, shared)
