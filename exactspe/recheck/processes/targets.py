"""The chance of meeting a target, and the reward until then, as best totals of other models."""

from collections.abc import Collection
from fractions import Fraction

from ..arithmetic.polynomials import ONE, ZERO, Number, are_rational, dot, sign, text
from ..arithmetic.reals import INF, Infinity, greatest
from ..outcomes import needs, spend
from .chains import chain_of
from .graphs import leading_to
from .model import END, Chances, Model, Move, Policy, Vector, expected, mass
from .optima import best_ending, stopping


def timed(model: Model) -> Model:
    return model.derived("timed", lambda s: {a: Move(ONE, x.to) for a, x in model.moves[s].items()})


def kept_to(model: Model, policy: Policy) -> Model:
    """A mixture's chance of ending leads to a further state."""

    def build() -> Model:
        chain, ended = chain_of(model, policy), "(ended)" + "'" * max(map(len, model.moves))
        moves: dict[str, dict[str, Move]] = {ended: {}}
        for s, row in chain.rows.items():
            rest = {ended: 1 - mass(row)} if row and s in chain.ends else {}
            moves[s] = {"": Move(chain.rewards[s], Chances(row | rest))} if policy[s] else {}
        shares = [x for on in policy.values() for x in on.values()]
        how = are_rational(shares) and {
            s: {a: text(x) for a, x in on.items()} for s, on in policy.items()
        }
        return Model(moves, model.evidence, model.named(how) if how else None)

    return model.remember(("kept to", policy), build)


def chances(
    model: Model,
    side: Fraction,
    target: Collection[str],
    avoid: Collection[str],
    within: int | None,
) -> Vector:
    """The greatest (side 1) or least (-1), at each state. Entering the target pays the side."""
    goal, over = dict.fromkeys(target, ONE), {*target, *avoid}

    def moves(s: str) -> dict[str, Move]:
        offered = {} if s in over else model.moves[s]
        return {a: Move(side * expected(x.to, goal), x.to) for a, x in offered.items()}

    def solve() -> Vector:
        if within is None:
            # A plan that stays for ever where it can pays no more, as if it had stopped.
            idle = paying.repeatable(paying.everything)
            values = best_ending(stopping(paying, "idling", {s for s in idle if idle[s]}))
        else:
            values = {}
            for _ in range(within):
                spend(len(paying.moves))
                values = {
                    s: greatest([x.reward + expected(x.to, values) for x in on.values()] or [ZERO])
                    for s, on in paying.moves.items()
                }
        return {s: side * x for s, x in values.items()} | goal

    needs(within is None or within >= 0, "a count is negative")
    paying = model.derived(["reaching", int(side), sorted(goal), sorted(avoid)], moves)
    return paying.remember(("within", within), solve)


def total(model: Model, side: Fraction, target: Collection[str], start: Chances) -> Number:
    """The greatest or least reward until the target. A plan that may miss it counts as inf."""
    goal = set(target)

    def moves(s: str) -> dict[str, Move]:
        """To end elsewhere is to stay for ever."""
        offered = {} if s in goal else model.moves[s] or {"": END}
        stay = Move(ZERO, model.surely[s])
        return {a: Move(side * x.reward, x.to) if x.to else stay for a, x in offered.items()}

    def missable() -> set[str]:
        cycles = until.repeatable(until.everything)
        return leading_to(until.neighbours(until.everything), [s for s in cycles if cycles[s]])

    until = model.derived(["until", int(side), sorted(goal)], moves)
    if side > 0 and not until.remember("missable", missable).isdisjoint(start):
        return INF
    values = {s: side * best_ending(until)[s] for s in start}
    misses = any(type(x) is Infinity and sign(x) > 0 for x in values.values())
    return INF if misses else dot((start[s], x) for s, x in values.items())
