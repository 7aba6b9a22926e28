"""Choosing a model's rewards so that some decision in it is a close call.

Most conjectures fail where a choice hangs on what follows it, which needs two actions of nearly the
same value, and random rewards seldom give that. The difference of two Q-values is linear in the
rewards, so it is estimated once and the rewards are fitted to it. This only steers the draw. It is
done in fixed point, so that a seed gives the same models on every machine.
"""

from collections.abc import Sequence
from random import Random

from exactspe.search.sketch import Sketch

DELAYS = 20
UNIT = 2**24
"""A discount is given as its first `DELAYS` weights, in multiples of 1/`UNIT`."""

_DRAWS = 8
_SOME_DISCOUNTS = (
    [UNIT // (1 + t) for t in range(DELAYS)],
    [UNIT >> t for t in range(DELAYS)],
    [UNIT * 9**t // 10**t for t in range(DELAYS)],
)

_Place = tuple[int, int]


def with_close_call(
    sketch: Sketch, whole: int, top_reward: int, phi: Sequence[int] | None, random: Random
) -> tuple[float, Sketch]:
    """The sketch with new values for its positive rewards, after how far from a tie it is, 0 to 1.

    With `phi` None, the claim has no one discount, and a common one stands in.
    """
    deciding = [state for state, moves in enumerate(sketch) if len(moves) > 1]
    if not deciding:
        return 1, sketch
    slopes = _slopes(sketch, whole, phi or random.choice(_SOME_DISCOUNTS), deciding, random)
    if not min(slopes.values(), default=0) < 0 < max(slopes.values()):
        return 1, sketch
    gap, rewards = min((_fitted(list(slopes.values()), top_reward, random)) for _ in range(_DRAWS))
    fitted = dict(zip(slopes, rewards, strict=True))
    return gap, tuple(
        tuple((fitted.get((s, a), reward), row) for a, (reward, row) in enumerate(moves))
        for s, moves in enumerate(sketch)
    )


def _slopes(
    sketch: Sketch, whole: int, phi: Sequence[int], deciding: list[int], random: Random
) -> dict[_Place, int]:
    """How each reward moves the difference of two Q-values, under a policy drawn at random."""
    policy = [random.randrange(len(moves)) for moves in sketch]
    state = random.choice(deciding)
    first, second = random.sample(range(len(sketch[state])), 2)
    shares = {(state, first): UNIT, (state, second): -UNIT}
    slopes: dict[_Place, int] = {}
    for weight in phi:
        following: dict[_Place, int] = {}
        for place, share in shares.items():
            reward, row = sketch[place[0]][place[1]]
            if reward:
                slopes[place] = slopes.get(place, 0) + weight * share
            for target, chance in row:
                there = target, policy[target]
                following[there] = following.get(there, 0) + share * chance // whole
        shares = following
    return {place: slope for place, slope in slopes.items() if abs(slope) > UNIT * DELAYS}


def _fitted(slopes: list[int], top_reward: int, random: Random) -> tuple[float, list[int]]:
    """Random rewards, but for one that is rounded from the value that would give a tie."""
    rewards = [random.randint(1, top_reward) for _ in slopes]
    free = random.randrange(len(slopes))
    rewards[free] = 0
    rest = sum(slope * reward for slope, reward in zip(slopes, rewards, strict=True))
    rewards[free] = min(max(1, round(-rest / slopes[free])), top_reward)
    terms = [slope * reward for slope, reward in zip(slopes, rewards, strict=True)]
    return abs(sum(terms)) / sum(map(abs, terms)), rewards
