"""Algorithms 1, 2 and 3 of "Reinventing Policy Iteration under Time Inconsistency".

Each plays an episode with the epsilon-greedy version of its policy, and then learns from it.
A policy is kept as the chosen pair of each state.
"""

from typing import NamedTuple

import numpy as np

from exactspe.learners.jit import hot_loop, inlined
from exactspe.learners.simulator import Floats, Integers, Simulator

BY_ADJUSTMENT, BY_SUM, MONTE_CARLO, SOPHISTICATED = range(4)
STEPS, CUT_EPISODES, EPISODES, MARKS = range(4)


class Rule(NamedTuple):
    """`phi[d]` is the weight at delay d, and `ratio[d]` is phi(d)/phi(d - 1)."""

    method: int
    is_backward: bool
    drops_idle_steps: bool
    epsilon: float
    alpha: float
    alpha_r: float
    phi: Floats
    ratio: Floats


class Memory(NamedTuple):
    """`table[t, pair, delay]` is the method's own: an r-function, or sophEU's Q."""

    q: Floats
    policy: Integers
    updates: Integers
    table: Floats
    last_seen: Integers
    counters: Integers


class Episode(NamedTuple):
    """Step t takes `pair[t]` at `state[t]`, where the policy said `greedy[t]`."""

    state: Integers
    pair: Integers
    greedy: Integers
    reward: Floats


@inlined
def _draw(instance: Simulator, pair: int, rng: np.random.Generator) -> int:
    low, high = instance.first_outcome[pair], instance.first_outcome[pair + 1] - 1
    if low < high:
        chance = rng.random()
        while low < high:
            middle = (low + high) // 2
            if chance < instance.cumulative[middle]:
                high = middle
            else:
                low = middle + 1
    return int(low)


@inlined
def _play(
    instance: Simulator, rule: Rule, memory: Memory, episode: Episode, rng: np.random.Generator
) -> int:
    """Fill in the episode, and return its length."""
    state = instance.target[_draw(instance, instance.first_pair[instance.end], rng)]
    length = steps = 0
    while state != instance.end and steps < len(episode.pair):
        first = instance.first_pair[state]
        offered = instance.first_pair[state + 1] - first
        pair = memory.policy[state]
        if offered > 1 and rng.random() < rule.epsilon:
            pair = first + int(rng.random() * offered)
        outcome = _draw(instance, pair, rng)
        steps += 1
        is_idle = (
            instance.target[outcome] == state
            and instance.first_outcome[pair + 1] - instance.first_outcome[pair] == 1
            and instance.reward[outcome] == 0
        )
        if not (is_idle and rule.drops_idle_steps):
            episode.state[length], episode.pair[length] = state, pair
            episode.greedy[length] = memory.policy[state]
            episode.reward[length] = instance.reward[outcome]
            length += 1
        state = instance.target[outcome]
    episode.state[length] = state
    memory.counters[STEPS] += steps
    memory.counters[CUT_EPISODES] += state != instance.end
    memory.counters[EPISODES] += 1
    return length


@inlined
def _first_best(instance: Simulator, q: Floats, state: int) -> int:
    best = instance.first_pair[state]
    for pair in range(best + 1, instance.first_pair[state + 1]):
        if q[pair] > q[best]:
            best = pair
    return int(best)


@inlined
def _adjusted_target(
    instance: Simulator, rule: Rule, memory: Memory, episode: Episode, length: int, t: int
) -> float:
    """Update r by equation 21 and return equation 22. `table[t, pair, d]` is r^{t, t + d}."""
    r, pair = memory.table, episode.pair[t]
    following = memory.policy[episode.state[t + 1]]
    now = rule.phi[0] * episode.reward[t]
    rate = 1.0 if instance.is_goal[episode.state[t]] else rule.alpha_r
    r[t, pair, 0] += rate * (now - r[t, pair, 0])
    adjustment = 0.0
    for delay in range(1, length - t):
        ahead = r[t + 1, following, delay - 1]
        r[t, pair, delay] += rate * (rule.ratio[delay] * ahead - r[t, pair, delay])
        adjustment += ahead - r[t, pair, delay]
    return float(now + memory.q[following] - max(0.0, adjustment))


@inlined
def _summed_target(
    instance: Simulator, rule: Rule, memory: Memory, episode: Episode, t: int
) -> float:
    """Update r at every delay and return its weighted sum. `table[0, pair, d]` has no weight."""
    r, pair = memory.table, episode.pair[t]
    following = memory.policy[episode.state[t + 1]]
    rate = 1.0 if instance.is_goal[episode.state[t]] else rule.alpha_r
    target = 0.0
    # Downward, since the following pair may be this one.
    for delay in range(r.shape[2] - 1, -1, -1):
        ahead = r[0, following, delay - 1] if delay else episode.reward[t]
        r[0, pair, delay] += rate * (ahead - r[0, pair, delay])
        target += rule.phi[delay] * r[0, pair, delay]
    return target


@inlined
def _backward_q(
    instance: Simulator, rule: Rule, memory: Memory, episode: Episode, length: int
) -> None:
    q = memory.q
    for index in range(length):
        t = length - 1 - index if rule.is_backward else index
        state, pair, kept = episode.state[t], episode.pair[t], episode.greedy[t]
        if rule.method == BY_ADJUSTMENT:
            target = _adjusted_target(instance, rule, memory, episode, length, t)
        else:
            target = _summed_target(instance, rule, memory, episode, t)
        q[pair] += rule.alpha * (target - q[pair])
        memory.updates[pair] += 1
        best = _first_best(instance, q, state)
        memory.policy[state] = best if q[kept] < q[best] else kept


@inlined
def _monte_carlo(
    instance: Simulator, rule: Rule, memory: Memory, episode: Episode, length: int
) -> None:
    for t in range(length):
        state, pair = episode.state[t], episode.pair[t]
        if memory.last_seen[pair] != memory.counters[EPISODES]:
            memory.last_seen[pair] = memory.counters[EPISODES]
            gained = 0.0
            for delay in range(length - t):
                gained += rule.phi[delay] * episode.reward[t + delay]
            memory.updates[pair] += 1
            memory.q[pair] += (gained - memory.q[pair]) / memory.updates[pair]
            memory.policy[state] = _first_best(instance, memory.q, state)


@inlined
def _sophisticated(
    instance: Simulator, rule: Rule, memory: Memory, episode: Episode, length: int
) -> None:
    """`table[d, pair, 0]` is Q(s, a, d)."""
    q = memory.table
    for d in range(length):
        pair, following = episode.pair[d], episode.state[d + 1]
        first, last = instance.first_pair[following], instance.first_pair[following + 1]
        expected = (1 - rule.epsilon) * q[d + 1, memory.policy[following], 0]
        for other in range(first, last):
            expected += rule.epsilon / (last - first) * q[d + 1, other, 0]
        q[d, pair, 0] += rule.alpha * (rule.phi[d] * episode.reward[d] + expected - q[d, pair, 0])
    state, pair = episode.state[0], episode.pair[0]
    memory.q[pair] = q[0, pair, 0]
    memory.updates[pair] += 1
    memory.policy[state] = _first_best(instance, memory.q, state)


@hot_loop
def run_episodes(
    instance: Simulator,
    rule: Rule,
    memory: Memory,
    episode: Episode,
    rng: np.random.Generator,
    until: int,
    marks: Integers,
    watched: Integers,
    curve: Floats,
) -> None:
    """Go on to episode `until`. After `marks[i]` episodes, `curve[i]` gets the watched pairs' Q."""
    while memory.counters[EPISODES] < until:
        length = _play(instance, rule, memory, episode, rng)
        if rule.method == MONTE_CARLO:
            _monte_carlo(instance, rule, memory, episode, length)
        elif rule.method == SOPHISTICATED:
            _sophisticated(instance, rule, memory, episode, length)
        else:
            _backward_q(instance, rule, memory, episode, length)
        mark = memory.counters[MARKS] + 1
        if memory.counters[EPISODES] == marks[mark]:
            for column in range(len(watched)):
                curve[mark, column] = memory.q[watched[column]]
            memory.counters[MARKS] = mark
