"""Models for the fast paths, and their answers in plain fractions."""

from fractions import Fraction
from itertools import pairwise, product
from random import Random

from flint import fmpq

from exactspe.checkers.context import Context
from exactspe.model.mdp import Action, Model
from exactspe.numbers.real import ends


def fraction(value):
    return Fraction(int(value.p), int(value.q))


def holds(enclosure, lower, upper):
    """Whether the ball holds all of an interval of fractions."""
    low, high = map(fraction, ends(enclosure))
    return low <= lower <= upper <= high


def under(model, discount):
    return Context(model, lambda: discount)


def model_of(actions):
    """From a list, by state, of (reward, {next state: chance}) pairs."""
    return Model(
        tuple(map(str, range(len(actions)))),
        tuple(
            tuple(Action(f"a{n}", fmpq(r), tuple(to.items())) for n, (r, to) in enumerate(offered))
            for offered in actions
        ),
    )


def random_actions(seed, size, actions=2, denominator=10, rewards=range(-3, 4), ending=False):
    """With `ending`, every action may lead to one more state, which has no actions."""
    random = Random(seed)

    def action():
        targets = random.sample(range(size), min(size, random.randint(1, 3))) + [size] * ending
        cuts = sorted(random.randrange(1, denominator) for _ in targets[1:])
        shares = (fmpq(high - low, denominator) for low, high in pairwise([0, *cuts, denominator]))
        return random.choice(rewards), {s: p for s, p in zip(targets, shares, strict=True) if p}

    return [[action() for _ in range(actions)] for _ in range(size)] + [[]] * ending


def all_choices(model):
    return product(*(on or (-1,) for on in model.all_actions))


def solved(rows, constants, factor):
    """x = constants + factor P x, by Gauss-Jordan elimination."""
    size = len(rows)
    table = [
        [Fraction(i == j) for j in range(size)] + [fraction(constants[i])] for i in range(size)
    ]
    for i, row in enumerate(rows):
        for j, chance in row:
            table[i][j] -= fraction(factor * chance)
    for i in range(size):
        table[i] = [entry / table[i][i] for entry in table[i]]
        for j in range(size):
            if j != i and (share := table[j][i]):
                table[j] = [a - share * b for a, b in zip(table[j], table[i], strict=True)]
    return [row[-1] for row in table]


def backup(action, values, factor):
    later = sum(fraction(chance) * values[target] for target, chance in action.successors)
    return fraction(action.reward) + fraction(factor) * later


def optimal_actions(model, values, gamma):
    """The actions that attain the values, which must solve Bellman's equation."""
    best = []
    for offered, value in zip(model.actions, values, strict=True):
        q = [backup(action, values, gamma) for action in offered]
        assert max(q, default=0) == value
        best.append(tuple(number for number, one in enumerate(q) if one == value))
    return tuple(best)


def partial_sums(chain, weights):
    """Each state's sum of the first rewards, with these weights."""
    rows = [[(target, fraction(chance)) for target, chance in row] for row in chain.rows]
    sums = [Fraction(0)] * len(rows)
    for weight in reversed(weights):
        sums = [
            weight * fraction(reward) + sum(chance * sums[target] for target, chance in row)
            for reward, row in zip(chain.rewards, rows, strict=True)
        ]
    return sums
