"""A model as rules: variables, guarded actions and their outcomes, all of them formulas."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import product
from math import prod
from operator import itemgetter
from typing import Any, NamedTuple

from flint import fmpq

from exactspe.budget import spend
from exactspe.errors import InputError, did_you_mean, located, shortened
from exactspe.language import terms
from exactspe.language.kinds import ANY, LIST, NUMBER, TRUTH, Kind
from exactspe.language.names import CONSTANTS
from exactspe.language.syntax import Expression
from exactspe.model.building import positive_chances
from exactspe.model.mdp import Action, Model, certainly, value_text
from exactspe.numbers.real import ONE, ZERO, Infinity, Real, Symbolic, as_real, total
from exactspe.specs.amounts import Compiled, Evaluating, Slots, kind_of_values

MAX_RULE_STATES = 2_000_000
MAX_RULE_CASES = 20_000_000
"""The most actions and outcomes that are tried, over all states."""
_CASES_BEFORE_ESTIMATING = 200_000
_LOTTERIES_KEPT = 4096
_rational = lru_cache(4096)(fmpq)


@dataclass(frozen=True)
class Rule:
    """An action, whose `to` is None if it ends the process; or one of its outcomes."""

    line: int | None
    ranges: tuple[Expression, ...] = ()
    guard: Expression | None = None
    reward: Expression | None = None
    cost: Expression | None = None
    to: tuple[Rule, ...] | None = None
    chance: Expression | None = None
    updates: Mapping[str, Expression] = field(default_factory=dict)


@dataclass(frozen=True)
class Rules:
    """A variable has one expression for all its values, or one for each."""

    variables: Mapping[str, Expression | tuple[Expression, ...]]
    start: Mapping[str, Expression] | None
    actions: Mapping[str, Rule]
    line: int | None

    def build(self, values: Evaluating) -> Model:
        with located(line=self.line):
            return _Exploration(self, values).model()


class _Variables:
    """The values that each variable may take, and the words among them."""

    def __init__(self, rules: Rules, values: Evaluating) -> None:
        self._values = values
        listed = (one for all_ in rules.variables.values() for one in _items(all_))
        self.words = frozenset(filter(None, map(self._word, listed)))
        self.names = list(rules.variables)
        self.domains = [self._domain(*entry) for entry in rules.variables.items()]
        self.slots = list(zip(self.names, map(kind_of_values, self.domains), strict=True))
        self.members = [one if isinstance(one, range) else frozenset(one) for one in self.domains]

    def place_of(self, name: str) -> int:
        if name not in self.names:
            raise InputError(f"there is no variable {name}{did_you_mean(name, self.names)}")
        return self.names.index(name)

    def outside(self, place: int, value: Any) -> InputError:
        name = self.names[place]
        return InputError(f"{name} would be {value_text(value)}, which is not one of its values")

    def name_of(self, state: Sequence[Any]) -> str:
        return ",".join([f"{n}={value_text(v)}" for n, v in zip(self.names, state, strict=False)])

    def constant(self, expression: Expression, kind: Kind) -> Any:
        with located(line=expression.line):
            return self._values.formula(expression, (), self.words, kind)[0](())

    def _word(self, item: Expression) -> str | None:
        if isinstance(tree := item.tree, terms.Quoted):
            return tree.name
        is_new = isinstance(tree, terms.Name) and not self._values.has_parameter(tree.name)
        return item.text if is_new and item.text not in CONSTANTS else None

    def _domain(self, name: str, written: Expression | tuple[Expression, ...]) -> Sequence[Any]:
        if isinstance(written, Expression):
            domain, line = self.constant(written, LIST), written.line
        else:
            domain, line = [self.constant(item, ANY) for item in written], written[0].line
        if isinstance(domain, range) and domain:
            return domain
        domain = list(map(_key, domain))
        if not domain or kind_of_values(domain) == ANY or len(set(domain)) < len(domain):
            cause = f"the values of {name} must be one or more, all different and all of one kind"
            raise InputError(cause, line=line)
        if not all(isinstance(value, (int, str, fmpq)) for value in domain):
            raise InputError(f"the values of {name} must be rationals or words", line=line)
        return domain


class _Lottery(NamedTuple):
    """The outcomes that an action may have, each with what its `for` binds, and its chance."""

    draws: list[tuple[_Ready, tuple[Any, ...], Real]]
    sums_to_one: bool
    cases_tried: int


class _Ready:
    """A rule whose formulas are functions of the variables, and of the names that `for` binds."""

    def __init__(self, rule: Rule, slots: Slots, variables: _Variables, values: Evaluating) -> None:
        def compiled(expression: Expression | None, kind: Kind) -> Compiled | None:
            if expression is None:
                return None
            return values.formula(expression, slots, variables.words, kind)[0]

        self.line, self.ranges = rule.line, []
        for one in rule.ranges:
            name, members = _binding(one)
            function, kind = values.formula(members, slots, variables.words, LIST)
            self.ranges.append(function)
            slots = [*slots, (name, kind.item)]
        self.guard, self.chance = compiled(rule.guard, TRUTH), compiled(rule.chance, NUMBER)
        self.reward, self.cost = compiled(rule.reward, NUMBER), compiled(rule.cost, NUMBER)
        self.updates = []
        for name, expression in rule.updates.items():
            with located(line=expression.line):
                place = variables.place_of(name)
            update = values.formula(expression, slots, variables.words, variables.slots[place][1])
            self.updates.append((place, update[0], variables.members[place]))
        self.to = [_Ready(outcome, slots, variables, values) for outcome in rule.to or ()]
        # Chances seldom read many variables, so states that agree on those share a lottery.
        deciding = (one for to in rule.to or () for one in (*to.ranges, to.guard, to.chance))
        read = {name for one in deciding if one is not None for name in one.names}
        places = [place for place, (name, _) in enumerate(slots) if name in read]
        self.lottery_key = itemgetter(*places) if places else len
        self.lotteries: dict[Any, _Lottery] = {}

    def paid(self, case: Sequence[Any]) -> Real:
        paid = 0 if self.reward is None else self.reward(case)
        if self.cost is not None:
            paid = paid - self.cost(case)
        if type(paid) is int:
            return _rational(paid)
        if isinstance(paid, Infinity):
            raise InputError("a reward must be finite")
        return as_real(paid)


class _Exploration:
    def __init__(self, rules: Rules, values: Evaluating) -> None:
        self._variables = variables = _Variables(rules, values)
        self._actions = {}
        for name, rule in rules.actions.items():
            with located(line=rule.line, about=f"action {name}"):
                self._actions[name] = _Ready(rule, variables.slots, variables, values)
        self._combinations = prod(map(_size, variables.domains))
        if rules.start is not None:
            self._states = [self._start(rules.start)]
        elif self._combinations > MAX_RULE_STATES:
            raise self._too_many_states(f"{self._combinations:,}")
        else:
            self._states = list(product(*variables.domains))
        self._numbers = {state: number for number, state in enumerate(self._states)}
        self._cases = 0
        self._line: int | None = None

    def model(self) -> Model:
        actions, variables = [], self._variables
        for done, state in enumerate(self._states, 1):
            before = self._cases
            actions.append(self._offered(state))
            spend(4 + 4 * (self._cases - before), "building the model")
            if self._cases > _CASES_BEFORE_ESTIMATING:
                self._check_size(done)
        return Model(
            tuple(map(variables.name_of, self._states)),
            tuple(actions),
            certainly(0),
            variables=dict(zip(variables.names, zip(*self._states, strict=True), strict=True)),
            words=variables.words,
        )

    def _start(self, start: Mapping[str, Expression]) -> tuple[Any, ...]:
        variables, state = self._variables, {}
        for name, expression in start.items():
            with located(line=expression.line, about="start"):
                place = variables.place_of(name)
                state[place] = _key(variables.constant(expression, variables.slots[place][1]))
                if not _is_among(state[place], variables.members[place]):
                    raise variables.outside(place, state[place])
        if missing := [name for name in variables.names if name not in start]:
            raise InputError(f"`start` gives no value for {missing[0]}")
        return tuple(value for _, value in sorted(state.items()))

    def _offered(self, state: tuple[Any, ...]) -> tuple[Action, ...]:
        offered: dict[str, Action] = {}
        for name, rule in self._actions.items():
            title, self._line = name, rule.line
            try:
                for case in self._cases_of(rule, state):
                    if rule.ranges:
                        title = f"{name}({','.join(map(value_text, case[len(state) :]))})"
                    if title in offered:
                        raise InputError("the action is declared twice")
                    offered[title] = self._action(title, rule, state, case)
                    title = name
            except InputError as error:
                where = f"action {title}, in state {shortened(self._variables.name_of(state))}"
                raise InputError(f"{where}: {error.cause}", line=self._line) from None
        return tuple(offered.values())

    def _cases_of(self, rule: _Ready, outer: tuple[Any, ...]) -> Iterator[tuple[Any, ...]]:
        cases = [outer]
        for members in rule.ranges:
            longer: list[tuple[Any, ...]] = []
            for case in cases:
                values = members(case)
                if (count := self._cases + len(longer) + _size(values)) > MAX_RULE_CASES:
                    raise self._too_many_cases(count)
                keys = values if type(values) is range else map(_key, values)
                longer += [(*case, key) for key in keys]
            cases = longer
        self._cases += len(cases)
        return iter(cases) if rule.guard is None else filter(rule.guard, cases)

    def _action(self, name: str, rule: _Ready, state: tuple[Any, ...], case: Any) -> Action:
        reward = rule.paid(case)
        if not rule.to:
            return Action(name, reward, ())
        lottery = self._lottery(rule, case)
        chances: dict[int, Real] = {}
        extras: dict[int, Real] = {}
        for outcome, bound, chance in lottery.draws:
            self._line, inner = outcome.line, case + bound
            target = self._next(outcome, state, inner)
            chances[target] = chances[target] + chance if target in chances else chance
            if outcome.reward or outcome.cost:
                extras[target] = extras.get(target, ZERO) + chance * outcome.paid(inner)
        self._line = rule.line
        if not lottery.sums_to_one:
            positive_chances({str(target): chance for target, chance in chances.items()})
        if not extras:
            return Action(name, reward, tuple(chances.items()))
        payoffs = tuple([reward + extras.get(s, ZERO) / chance for s, chance in chances.items()])
        return Action(name, reward + total(extras.values()), tuple(chances.items()), payoffs)

    def _lottery(self, rule: _Ready, case: tuple[Any, ...]) -> _Lottery:
        if known := rule.lotteries.get(key := rule.lottery_key(case)):
            self._cases += known.cases_tried
            return known
        draws, before = [], self._cases
        for outcome in rule.to:
            self._line = outcome.line
            for inner in self._cases_of(outcome, case):
                chance = ONE if outcome.chance is None else _chance(outcome.chance(inner))
                if chance:
                    draws.append((outcome, inner[len(case) :], chance))
        self._line = rule.line
        lottery = _Lottery(draws, total([draw[2] for draw in draws]) == ONE, self._cases - before)
        if len(rule.lotteries) < _LOTTERIES_KEPT:
            rule.lotteries[key] = lottery
        return lottery

    def _next(self, outcome: _Ready, state: tuple[Any, ...], case: tuple[Any, ...]) -> int:
        values = list(state)
        for place, update, _ in outcome.updates:
            values[place] = value if type(value := update(case)) is int else _key(value)
        if (number := self._numbers.get(following := tuple(values))) is None:
            for place, _, members in outcome.updates:
                if not _is_among(values[place], members):
                    raise self._variables.outside(place, values[place])
            number = self._numbers[following] = len(self._states)
            self._states.append(following)
        return number

    def _check_size(self, done: int) -> None:
        """The states that are known to be left are taken to be like those that are done."""
        if len(self._states) > MAX_RULE_STATES:
            raise self._too_many_states(f"up to {self._combinations:,}")
        if (estimate := self._cases * len(self._states) // done) > 4 * MAX_RULE_CASES:
            raise self._too_many_cases(estimate)

    def _too_many_states(self, count: str) -> InputError:
        return InputError(
            f"the rules give {shortened(count)} states, "
            f"which passes the limit of {MAX_RULE_STATES:,}"
        )

    def _too_many_cases(self, count: int) -> InputError:
        return InputError(
            f"the rules give about {shortened(f'{count:,}')} actions and outcomes, "
            f"which passes the limit of {MAX_RULE_CASES:,}"
        )


def _binding(source: Expression) -> tuple[str, Expression]:
    match source.tree:
        case terms.Comparison(("in",), (terms.Name(name), members)):
            return name, replace(source, tree=members, resolved={})
    cause = f"`for: {shortened(source.text)}` must be a name in a list, such as `n in range(3)`"
    raise InputError(cause, line=source.line)


def _items(written: Expression | tuple[Expression, ...]) -> tuple[Expression, ...]:
    return () if isinstance(written, Expression) else written


def _key(value: Any) -> Any:
    """Equal values of a variable must be equal keys, so a whole number is an `int`."""
    if isinstance(value, Symbolic):
        raise InputError("a state cannot depend on a parameter that ranges over an interval")
    return int(value.p) if isinstance(value, fmpq) and value.q == 1 else value


def _is_among(value: Any, members: range | frozenset[Any]) -> bool:
    return (type(value) is int or not isinstance(members, range)) and value in members


def _size(members: Sequence[Any]) -> int:
    """`len` fails on a range of more than 2^63."""
    return (
        members.index(members[-1]) + 1 if isinstance(members, range) and members else len(members)
    )


def _chance(value: Any) -> Real:
    if value < ZERO:
        raise InputError(f"a chance is negative: {value_text(value)}")
    return fmpq(value) if type(value) is int else value
