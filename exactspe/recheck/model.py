"""A validated model, its policies, and the evidence that is offered about it."""

from __future__ import annotations

import json
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple, TypeVar

from .outcomes import Uncertified, require, spend
from .polynomials import ONE, dot, paid, rational, text

T = TypeVar("T")
Row = dict[str, Fraction]
Reader = Callable[[str], Fraction]
Allowed = dict[str, list[str]]


class Move(NamedTuple):
    """An expected reward, and the positive chances of the next states. The rest ends there."""

    reward: Fraction
    to: Row


class Policy(dict[str, Row]):
    """For each state, the positive chances of its actions. It is never changed."""

    def __hash__(self) -> int:  # type: ignore[override]
        spend(len(self))
        return hash(tuple(frozenset(row) for row in self.values()))


class Evidence:
    """The answers in a certificate, by their questions. None is trusted."""

    def __init__(self, entries: Iterable[dict[str, Any]]) -> None:
        self.answers = {json.dumps(e["question"], sort_keys=True): e["answer"] for e in entries}

    def find(self, question: dict[str, Any], subjects: dict[str, Any]) -> Any:
        """`subjects` are the objects that the question names, for whoever writes a certificate."""
        return self.answers.get(json.dumps(question, sort_keys=True))


class Model:
    """`given` holds the parameters to which `for` has given other values."""

    def __init__(self, written: Any, number: Reader, evidence: Evidence, given: Any) -> None:
        self.evidence, self.given, self._number = evidence, given, number
        self.moves: dict[str, dict[str, Move]] = {state: {} for state in written["states"]}
        self.start = self.distribution(written["start"], self.moves, "the start")
        for state, offered in written["states"].items():
            spend(1 + len(offered))
            for name, action in offered.items():
                about = f"state {state}, action {name}"
                to = self.distribution(action["to"], self.moves, about) if "to" in action else {}
                pay = action.get("reward", "0")
                if isinstance(pay, dict):
                    named = action.get("to", {})
                    targets = {named} if isinstance(named, str) else set(named)
                    require(set(pay) <= targets, f"{about}: a reward is astray")
                    reward = dot((x, number(pay.get(s, "0"))) for s, x in to.items())
                self.moves[state][name] = Move(number(pay) if isinstance(pay, str) else reward, to)
        self.everything = {state: list(offered) for state, offered in self.moves.items()}
        self.labels = {*self.moves, *(a for offered in self.moves.values() for a in offered)}
        self._memory: dict[Hashable, Any] = {}

    def distribution(self, written: str | dict[str, str], among: Any, about: str) -> Row:
        chances = {written: "1"} if isinstance(written, str) else written
        row = {name: self._number(chance) for name, chance in chances.items()}
        for name, chance in row.items():
            require(name in among, f"{about}: there is no {name}")
            require(chance >= 0, f"{about}: a probability is negative")
        require(mass(row) == 1, f"{about}: the probabilities do not sum to 1")
        return {name: chance for name, chance in row.items() if chance}

    def policy(self, table: dict[str, Any]) -> Policy:
        require(set(table) <= set(self.moves), "a policy names a state that does not exist")
        policy = Policy()
        for state, offered in self.moves.items():
            require(state in table or len(offered) < 2, f"a policy has no action at state {state}")
            choice = table.get(state, next(iter(offered), None))
            about = f"a policy at state {state}"
            policy[state] = {} if choice is None else self.distribution(choice, offered, about)
        return policy

    def pure_policies(self, allowed: Allowed) -> Iterator[Policy]:
        for rows in product(*([{a: ONE} for a in on] or [{}] for on in allowed.values())):
            spend(5 + 2 * len(rows))
            yield Policy(zip(allowed, rows, strict=True))

    def neighbours(self, allowed: Mapping[str, Iterable[str]]) -> dict[str, list[str]]:
        spend(len(allowed))
        return {s: [u for a in on for u in self.moves[s][a].to] for s, on in allowed.items()}

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        if key not in self._memory:
            self._memory[key] = compute()
        result: T = self._memory[key]
        return result

    def ask(self, kind: str, **subjects: Any) -> Any:
        """The certificate's answer. Its caller verifies it."""
        question = {"kind": kind, "given": self.given} if self.given else {"kind": kind}
        written = {name: self._written(subject) for name, subject in subjects.items()}
        answer = self.evidence.find(question | written, {"model": self, **subjects})
        if answer is None:
            raise Uncertified(f"there is no evidence of the kind `{kind}`")
        return answer

    def _written(self, subject: Any) -> Any:
        if isinstance(subject, Policy):
            subject = {s: row for s, row in subject.items() if len(self.moves[s]) > 1}
        if isinstance(subject, dict):
            return {name: self._written(part) for name, part in subject.items()}
        return list(map(text, subject)) if isinstance(subject, tuple) else text(subject)

    def vector(self, written: dict[str, str], states: Iterable[str] | None = None) -> Row:
        """Numbers for exactly these states, or else for any states."""
        fits = set(written) <= set(self.moves) if states is None else set(written) == set(states)
        require(fits, "the evidence does not give a number for just the right states")
        return {state: rational(number) for state, number in written.items()}


def mass(row: Row) -> Fraction:
    return dot((ONE, chance) for chance in row.values())


def expected(row: Row, values: Mapping[str, Fraction]) -> Fraction:
    return dot((chance, values[state]) for state, chance in row.items())


def mixed(parts: Iterable[tuple[Fraction, Row]]) -> Row:
    result: Row = {}
    for share, row in parts:
        for state, chance in row.items():
            result[state] = paid(result.get(state, 0) + share * chance)
    return result


def reach(edges: Mapping[str, Iterable[str]], sources: Collection[str]) -> list[str]:
    """The sources and all that they lead to, nearest first."""
    order, seen = list(sources), set(sources)
    for state in order:
        for target in edges.get(state, ()):
            spend(1)
            if target not in seen:
                seen.add(target)
                order.append(target)
    return order


def leading_to(edges: Mapping[str, Iterable[str]], targets: Collection[str]) -> set[str]:
    backward: dict[str, list[str]] = {}
    for state, successors in edges.items():
        for successor in successors:
            spend(1)
            backward.setdefault(successor, []).append(state)
    return set(reach(backward, targets))


def leading_to_cycles(edges: Mapping[str, Iterable[str]]) -> set[str]:
    kept = set(edges)
    while (onward := {s for s in kept if not kept.isdisjoint(edges[s])}) != kept:
        spend(len(kept) // 4)
        kept = onward
    return kept


def require_bound(bound: Row, moves: Iterable[tuple[str, Move]], rate: Fraction = ONE) -> None:
    """That bound(s) >= reward + rate * E[bound(next)] for each move, and bound >= 0 if rate is 1.

    The rewards then telescope, and what is left over at the end cannot add to them.
    """
    require(rate < 1 or all(x >= 0 for x in bound.values()), "a bound is negative")
    for state, (reward, to) in moves:
        holds = set(to) <= bound.keys() and bound[state] >= reward + rate * expected(to, bound)
        require(holds, f"a bound on the rewards fails at state {state}")
