"""Exact tests for equal reward streams, which settle ties that no enclosure could."""

from collections.abc import Hashable
from itertools import islice

from flint import fmpq

from exactspe.budget import spend
from exactspe.model.mdp import Distribution
from exactspe.numbers.real import ONE, Real, is_zero
from exactspe.values.chain import Chain, mixed


def lumped(chain: Chain, weights: Distribution) -> Distribution:
    """The weights, with each state replaced by one that stands for all with the same future."""
    leaders = chain.remember("leaders", lambda: _leaders(chain))
    return mixed([(ONE, tuple((leaders[s], w) for s, w in weights if s in chain.paying))])


def same_stream(chain: Chain, left: Distribution, right: Distribution) -> bool:
    """Whether the chain is seen to pay the same from both, at every delay."""
    difference = mixed([(ONE, left), (-ONE, right)])
    if not all(map(is_zero, islice(chain.expected_rewards(difference), 3))):
        return False
    difference = lumped(chain, difference)
    # A stream on n states obeys a recurrence of order n, so n zeros are zeros for ever.
    return all(map(is_zero, islice(chain.expected_rewards(difference), len(chain.paying))))


def _leaders(chain: Chain) -> dict[int, int]:
    """For each paying state, the first with its reward and its chances of entering each class."""
    states = sorted(chain.paying)
    leaders = _first_with_key({state: _key(chain.rewards[state]) for state in states})
    while True:
        keys: dict[int, Hashable] = {}
        for state in states:
            row = tuple((leaders[s], chance) for s, chance in chain.rows[state] if s in leaders)
            entering = frozenset((s, _key(chance)) for s, chance in mixed([(ONE, row)]))
            keys[state] = leaders[state], entering
        spend(4 * len(states), "looking for equal streams")
        refined = _first_with_key(keys)
        if refined == leaders:
            return leaders
        leaders = refined


def _first_with_key(keys: dict[int, Hashable]) -> dict[int, int]:
    first: dict[Hashable, int] = {}
    return {state: first.setdefault(key, state) for state, key in keys.items()}


def _key(value: Real) -> Hashable:
    return str(value) if isinstance(value, fmpq) else (value,)
