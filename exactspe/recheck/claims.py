"""Deciding a claim from its text: its `for`, its `assume`, its discount and its family."""

from __future__ import annotations

import ast
import re
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache, cached_property
from typing import Any

from .language import CONSTANTS, ORDERS, Evaluator, members, of_kind, parse
from .model import Evidence, Model, Policy, leading_to, leading_to_cycles, reach
from .outcomes import Uncertified, WrongVerdict, every, require, some, spend
from .polynomials import DECIMAL, rational, text
from .reals import compare
from .values import Discount


@dataclass
class Instance:
    """A claim of a case, with some of the names of its `for` bound."""

    case: dict[str, Any]
    claim: dict[str, Any]
    evidence: Evidence
    bindings: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.parameters: dict[str, str] = self.case.get("parameters", {})
        self.evaluator = Evaluator(self, self.bindings)
        self.constant = cache(self._constant)
        self._defined: dict[str, Any] = {}

    def _constant(self, written: str) -> Fraction:
        return Evaluator(self, self.bindings, has_model=False).rational(parse(written))

    def defined(self, name: str) -> Any:
        """The parameter or policy with this name, or None."""
        if name in self.parameters:
            return self.constant(self.parameters[name])
        policy = self.case.get("policies", {}).get(name)
        if name not in self._defined and isinstance(policy, str):
            self._defined[name] = of_kind(Policy, self.evaluator.value(parse(policy)))
        elif name not in self._defined and policy is not None:
            self._defined[name] = self.model.policy(policy)
        return self._defined.get(name)

    def written_model(self) -> Any:
        """The first of the case's models that is for these values of the parameters, or None."""
        for written in self.case["models"]:
            if every(
                written.get("where", {}).items(), lambda x: self.constant(x[0]) == rational(x[1])
            ):
                return written
        return None

    def model_from(self, written: Any) -> Model:
        changed = (name for name in self.bindings if name in self.parameters)
        given = {name: text(self.constant(name)) for name in changed}
        return Model(written, self.constant, self.evidence, given)

    @cached_property
    def model(self) -> Model:
        if (written := self.written_model()) is None:
            raise Uncertified("no model is given for these values of the parameters")
        return self.model_from(written)

    def discount(self) -> Discount:
        return self.evaluator.discount(
            parse(self.claim.get("discount", self.case.get("discount", "")))
        )


def verify(instance: Instance) -> None:
    """Return only if the claim has the verdict that the certificate gives it."""
    if (verdict := instance.claim["verdict"]) not in ("proved", "refuted"):
        raise Uncertified(f"a claim that is {verdict} has no evidence")
    require(verdict == "refuted" or "family" not in instance.case, "one model proves no conjecture")
    if (is_true := holds(instance, instance.claim.get("for", []))) != (verdict == "proved"):
        raise WrongVerdict(f"the claim is {'true' if is_true else 'false'}")


def holds(instance: Instance, ranges: list[str]) -> bool:
    if not ranges:
        if "family" in instance.case:
            require(
                is_member(instance.model, instance.case["family"]), "the model is not in the family"
            )
        # The claim holds if its assumption is false, or if it is true itself.
        ways = [
            (instance.claim[key], key == "claim")
            for key in ("assume", "claim")
            if key in instance.claim
        ]
        return some(ways, lambda way: instance.evaluator.truth(parse(way[0])) == way[1])
    node = of_kind(ast.Compare, parse(ranges[0]))
    operands, ops = [node.left, *node.comparators], [type(op) for op in node.ops]
    places = operands[1:2] if len(ops) == 2 else operands[:1] if ops == [ast.In] else operands
    taken = {*instance.bindings, *CONSTANTS, "pi", "π"}
    names = [x.id for x in places if isinstance(x, ast.Name) and x.id not in taken]
    names = [name for name in names if not re.fullmatch(DECIMAL, name)]
    require(names and len(ops) <= 2, "`for` is not a range over a new name")
    name = min(names, key=lambda x: x in instance.parameters)  # In `eps < g`, it is g.

    def holds_at(value: Any) -> bool:
        spend(20)
        return holds(replace(instance, bindings={**instance.bindings, name: value}), ranges[1:])

    if ops == [ast.In]:
        return every(members(instance.evaluator.value(operands[1])), holds_at)
    require(set(ops) <= {ast.Lt, ast.LtE} or set(ops) <= {ast.Gt, ast.GtE}, "`for` is not a range")
    if name in instance.claim.get("at", {}):
        point = rational(instance.claim["at"][name])
        variable = next(x for x in places if getattr(x, "id", None) == name)
        sides = [point if x is variable else instance.evaluator.number(x) for x in operands]
        is_inside = all(compare(*sides[i : i + 2]) in ORDERS[op] for i, op in enumerate(ops))
        require(is_inside, f"the point given for {name} is outside its range")
        if not holds_at(point):
            return False
    raise Uncertified("a claim over an interval is certified only if it fails at a rational point")


def is_member(model: Model, family: dict[str, Any]) -> bool:
    shape, edges = set(family["shape"]), model.neighbours(model.everything)
    if others := shape - {"boundary_only", "deterministic", "acyclic", "communicating"}:
        raise Uncertified(f"the shape {min(others)} is not among what can be certified")
    has_boundary = "boundary_only" in shape
    boundary = {s for s in edges if has_boundary and len(model.moves[s]) == 1 and not edges[s]}
    moves = [(s, *move) for s, offered in model.moves.items() for move in offered.values()]
    unit = 1 if "deterministic" in shape else family["denominator"]
    return (
        1 <= len(edges) - len(boundary) <= family["states"]
        and all(1 <= len(offered) <= family["actions"] for offered in model.moves.values())
        and all(r.denominator == 1 and 0 <= r <= family["max_reward"] for _, r, _ in moves)
        and all(unit > 0 == unit % x.denominator for _, _, to in moves for x in to.values())
        and (len(boundary) <= 2 and len(model.start) == 1)
        and len(reach(edges, model.start)) == len(edges)
        and not (has_boundary and any(r or not to for s, r, to in moves if s not in boundary))
        and not ("acyclic" in shape and leading_to_cycles(edges))
        and not ("communicating" in shape and not all(to for _, _, to in moves))
        and not ("communicating" in shape and len(leading_to(edges, model.start)) < len(edges))
    )
