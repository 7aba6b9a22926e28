"""Evaluating an expression of the claim language.

Truth has three values. Undecided is the exception `Undecided`; `and`, `or`, `all` and `any` go on
past one, in case another part settles the whole.
"""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache, partial
from itertools import pairwise

from exactspe.budget import spend
from exactspe.checkers.findings import Fact, Finding, Witness, first_failure
from exactspe.checkers.registry import CLAIM_FUNCTIONS
from exactspe.claims import calls
from exactspe.claims.comparison import Side, compared
from exactspe.claims.kinds import (
    Value,
    ValueSet,
    as_fact,
    as_number,
    as_truth,
    holds_labels,
    members_of,
    mixture_of,
    shown,
    whole_number,
    wrong_kind,
)
from exactspe.claims.limits import limit
from exactspe.claims.mathematics import BUILTINS
from exactspe.claims.relations import AnySet, Relations
from exactspe.claims.scope import Scope
from exactspe.errors import InputError, Undecided, did_you_mean, unless_undecided
from exactspe.language.syntax import is_number, source_of
from exactspe.model.mdp import Model
from exactspe.model.policy import NO_ACTION, Policy
from exactspe.numbers.functions import bounded, power
from exactspe.numbers.logarithms import PI
from exactspe.numbers.rationals import read_decimal
from exactspe.numbers.real import INF, Real, divide

CONSTANTS: dict[str, Value] = {
    "inf": INF,
    "pi": PI,
    "π": PI,
    **{name: Finding(name.lower() == "true") for name in ("True", "true", "False", "false")},
}
ALIASES = {"φ": "phi", "ln": "log"}

_ARITHMETIC: dict[type, Callable[[Real, Real], Real]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: divide,
    ast.Pow: power,
}
_Comprehension = ast.ListComp | ast.SetComp | ast.GeneratorExp
_NOTES_SHOWN = 4
_number = lru_cache(maxsize=4096)(read_decimal)


class Evaluator:
    """`variables` are those that comprehensions have bound."""

    def __init__(self, scope: Scope, variables: Mapping[str, Value] | None = None) -> None:
        self.scope = scope
        self.variables = variables or {}
        self._relations = Relations(self.declared)

    def number(self, node: ast.expr) -> Real:
        value = self.value(node)
        return as_number(value, "") if isinstance(value, Real) else as_number(value, _quoted(node))

    def truth(self, node: ast.expr) -> Finding:
        value = self.value(node)
        return value if isinstance(value, Finding) else as_truth(value, _quoted(node))

    def value(self, node: ast.expr) -> Value:
        spend(4, "evaluating a claim")
        match node:
            case ast.Name():
                return self._name(node)
            case ast.Constant(value=str(label)):
                return self.declared(label)
            case ast.Call():
                return self._call(node)
            case ast.BinOp():
                return self._operation(node)
            case ast.UnaryOp(op=ast.Not()):
                return _negated(self.truth(node.operand), node.operand)
            case ast.UnaryOp():
                return self.number(node.operand) * (-1 if isinstance(node.op, ast.USub) else 1)
            case ast.Compare():
                return self._chain(node)
            case ast.BoolOp():
                parts = [partial(self._part, part) for part in node.values]
                return _every(parts) if isinstance(node.op, ast.And) else _some(parts)
            case ast.IfExp():
                return self.value(node.body if self.truth(node.test) else node.orelse)
            case ast.Subscript():
                return self._subscript(node)
            case ast.List():
                return [self.value(item) for item in node.elts]
            case ast.Set():
                return self._relations.distinct(self._peers(node.elts))
            case ast.ListComp() | ast.GeneratorExp():
                return list(self._generated(node))
            case ast.SetComp():
                return self._relations.distinct(self._generated(node))
        return ValueSet(())

    def label(self, node: ast.expr) -> str:
        """The node where a state or an action is expected. Its caller checks that it exists."""
        if isinstance(node, ast.Name) and self._bound(node.id) is None:
            is_padded = is_number(node) and node.id not in self.scope.model.names
            return str(_number(node.id)) if is_padded else node.id
        if isinstance(node, ast.Constant):
            return str(node.value)
        value = self.value(node)
        if not isinstance(value, str) and whole_number(value) is None:
            raise wrong_kind(value, _quoted(node), "a state or an action")
        return str(value)

    def declared(self, label: str) -> str:
        labels = self.scope.model.names
        if label not in labels:
            raise InputError(f"there is no state or action {label!r}{did_you_mean(label, labels)}")
        return label

    def model_if_any(self) -> Model | None:
        return self.scope.model if self.scope.has_model else None

    def _bound(self, name: str) -> Value | None:
        return self.variables.get(name, self.scope.bindings.get(name))

    def _name(self, node: ast.Name) -> Value:
        if is_number(node):
            return _number(node.id)
        if (value := self._bound(node.id)) is not None:
            return value
        if (value := self.scope.defined(node.id)) is not None:
            return value
        is_label = self.scope.has_model and node.id in self.scope.model.names
        if node.id in CONSTANTS and (node.id == "inf" or not is_label):
            return CONSTANTS[node.id]
        if not is_label:
            raise InputError(f"the name {node.id} is not defined")
        return node.id

    def _as_labels(self, node: ast.expr, value: Value) -> Value:
        """The value of a node that is compared with labels, so that its bare names are labels."""
        if isinstance(node, ast.Name) and self._bound(node.id) is None:
            return self.declared(self.label(node))
        if not isinstance(node, (ast.List, ast.Set)):
            return value
        items = [self._as_labels(item, self.value(item)) for item in node.elts]
        return items if isinstance(node, ast.List) else self._relations.distinct(items)

    def _peers(self, nodes: list[ast.expr], values: list[Value] | None = None) -> list[Value]:
        """The values of nodes that are compared with one another."""
        values = [self.value(node) for node in nodes] if values is None else values
        if not any(map(holds_labels, values)):
            return values
        return [self._as_labels(node, value) for node, value in zip(nodes, values, strict=True)]

    def _operation(self, node: ast.BinOp) -> Value:
        left, right = self.value(node.left), self.value(node.right)
        is_on_sets = isinstance(node.op, (ast.BitAnd, ast.BitOr)) or (
            isinstance(node.op, ast.Sub) and isinstance(left, AnySet)
        )
        if is_on_sets:
            left, right = self._peers([node.left, node.right], [left, right])
            if not (isinstance(left, AnySet) and isinstance(right, AnySet)):
                raise InputError(f"both sides of {_quoted(node)} must be sets")
            return self._relations.combine(node.op, left, right)
        if not (isinstance(left, Real) and isinstance(right, Real)):
            left, right = as_number(left, _quoted(node.left)), as_number(right, _quoted(node.right))
        return bounded(_ARITHMETIC[type(node.op)](left, right))

    def _chain(self, node: ast.Compare) -> Finding:
        nodes = [node.left, *node.comparators]
        values = [unless_undecided(partial(self.value, part)) for part in nodes]

        def link(index: int) -> Finding:
            pair = []
            for value in values[index : index + 2]:
                if isinstance(value, Undecided):
                    raise value
                pair.append(value)
            sides = map(Side, nodes[index:], self._peers(nodes[index : index + 2], pair))
            return compared(
                node.ops[index], next(sides), next(sides), self._relations, self.model_if_any
            )

        return _every([partial(link, index) for index, _ in enumerate(pairwise(nodes))])

    def _part(self, node: ast.expr) -> Finding:
        """One operand of `and` or `or`, which says that it is the one."""
        finding = self.truth(node)
        if isinstance(node, (ast.Compare, ast.BoolOp, ast.UnaryOp)):
            return finding
        preamble = f"{source_of(node)} is {'true' if finding else 'false'}"
        return Finding(finding.holds, lambda: finding.explain().within(preamble, {}))

    def _subscript(self, node: ast.Subscript) -> Value:
        whole = self.value(node.value)
        if isinstance(whole, list):
            index = whole_number(self.value(node.slice))
            if index is None or not -len(whole) <= index < len(whole):
                raise InputError(f"{_quoted(node)} is outside a list of {len(whole)} items")
            return whole[index]
        if not isinstance(whole, Policy):
            raise wrong_kind(whole, _quoted(node.value), "a policy or a list")
        model = self.scope.model
        state = model.state_number(self.label(node.slice))
        choice = whole.choices[state]
        if not isinstance(choice, int):
            return mixture_of(model, state, choice)
        if choice == NO_ACTION:
            raise InputError(f"state {model.states[state]} has no actions")
        return model.actions[state][choice].name

    def _call(self, node: ast.Call) -> Value:
        name = function_name(node)
        if name in CLAIM_FUNCTIONS:
            return calls.call(CLAIM_FUNCTIONS[name], node, self)
        if name == "limit":
            return limit(node, self.scope, self.number(node.args[2]), self._limited)
        if name in ("all", "any"):
            parts = self._quantified(node.args[0], name == "all")
            return _every(parts) if name == "all" else _some(parts)
        return BUILTINS[name].call(*map(self.value, node.args))

    def _limited(self, scope: Scope, name: str, node: ast.expr) -> Real:
        variables = {key: value for key, value in self.variables.items() if key != name}
        return Evaluator(scope, variables).number(node)

    def _quantified(self, node: ast.expr, neutral: bool) -> Iterator[Callable[[], Finding]]:
        """A test for each item of `all` or `any`. One that `if` leaves out gives `neutral`."""
        if not isinstance(node, _Comprehension):
            for item in members_of(self.value(node), "the argument of all or any"):
                yield partial(as_truth, item, "each item of all or any")
            return
        for inner, doubt in self._assignments(node.generators):
            yield partial(inner._instance, node, doubt, neutral)

    def _instance(self, node: _Comprehension, doubt: Undecided | None, neutral: bool) -> Finding:
        finding = self.truth(node.elt)
        if doubt is not None and finding.holds != neutral:
            raise doubt

        def explain() -> Witness:
            model = self.model_if_any()
            bound = {name: self.variables[name] for name in map(target_of, node.generators)}
            text = ", ".join(f"{name} = {shown(value, model)}" for name, value in bound.items())
            facts: dict[str, Fact] = {name: as_fact(value, model) for name, value in bound.items()}
            return finding.explain().within(f"for {text}", {"variables": facts})

        return Finding(finding.holds, explain)

    def _generated(self, node: _Comprehension) -> Iterator[Value]:
        for inner, doubt in self._assignments(node.generators):
            if doubt is not None:
                raise doubt
            yield inner.value(node.elt)

    def _assignments(
        self, clauses: list[ast.comprehension], doubt: Undecided | None = None
    ) -> Iterator[tuple[Evaluator, Undecided | None]]:
        """Each way to bind the variables that no `if` rules out, and why, if one is in doubt."""
        if not clauses:
            yield self, doubt
            return
        clause = clauses[0]
        for item in members_of(self.value(clause.iter), _quoted(clause.iter)):
            spend(5, "evaluating a claim")
            inner = Evaluator(self.scope, {**self.variables, target_of(clause): item})
            passes = unless_undecided(partial(first_failure, clause.ifs, inner.truth))
            if isinstance(passes, Undecided):
                yield from inner._assignments(clauses[1:], passes)
            elif passes:
                yield from inner._assignments(clauses[1:], doubt)


def function_name(node: ast.Call) -> str:
    if not isinstance(node.func, ast.Name) or is_number(node.func):
        raise InputError(f"{_quoted(node.func)} is not a function; write * to multiply")
    return ALIASES.get(node.func.id, node.func.id)


def target_of(clause: ast.comprehension) -> str:
    if not isinstance(clause.target, ast.Name) or is_number(clause.target):
        raise InputError(f"`for` must bind one name, not {_quoted(clause.target)}")
    return clause.target.id


def _quoted(node: ast.expr) -> str:
    return f"`{source_of(node)}`"


def _negated(finding: Finding, node: ast.expr) -> Finding:
    if not finding:
        return Finding(True, finding.explain)
    return Finding(False, lambda: finding.explain().within(f"{source_of(node)} is true", {}))


def _every(parts: Iterable[Callable[[], Finding]]) -> Finding:
    passed: list[Finding] = []

    def run(part: Callable[[], Finding]) -> Finding:
        finding = part()
        if len(passed) <= _NOTES_SHOWN:
            passed.append(finding)
        return finding

    result = first_failure(parts, run)
    return Finding(True, lambda: _together(passed)) if result else result


def _some(parts: Iterable[Callable[[], Finding]]) -> Finding:
    def opposite(part: Callable[[], Finding]) -> Finding:
        finding = part()
        return Finding(not finding.holds, finding.explain)

    return opposite(lambda: _every(partial(opposite, part) for part in parts))


def _together(findings: list[Finding]) -> Witness:
    """The reasons for several answers that agree, with the facts of the first."""
    witnesses = [finding.explain() for finding in findings[:_NOTES_SHOWN]]
    notes = [witness.note for witness in witnesses if witness.note]
    note = "; ".join(notes + ["and so on"] * (len(findings) > _NOTES_SHOWN and bool(notes)))
    return (
        Witness(note, witnesses[0].facts)
        if witnesses
        else Witness("there is nothing to range over")
    )
