"""Deciding a claim from its text: its `for`, its `assume`, its discount and its family."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, cmp_to_key
from itertools import pairwise
from typing import Any

from .language import CONSTANTS, Evaluator, fraction, listed_discount, members, of_kind
from .long_run import is_distracting
from .model import Evidence, Model, Policy, algebraic, leading_to, leading_to_cycles, reach
from .outcomes import Rejected, Uncertified, WrongVerdict, every, require, some, spend
from .polynomials import ONE, X, rational
from .reals import INF, Cell, Infinity, Ratio, Real, compare, text
from .syntax import is_number, parse
from .values import Discount


@dataclass
class World:
    """A claim of a case, with some of the names of its `for` bound."""

    case: dict[str, Any]
    claim: dict[str, Any]
    evidence: Evidence
    bindings: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.parameters: dict[str, str] = self.case.get("parameters", {})
        self.evaluator = Evaluator(self, self.bindings)
        self._defined: dict[str, Any] = {}

    def binding(self, name: str, value: Any) -> World:
        spend(10)
        return replace(self, bindings={**self.bindings, name: value})

    def constant(self, written: str) -> Real:
        return Evaluator(self, self.bindings, has_model=False).number(parse(written))

    def defined(self, name: str) -> Any:
        """The parameter or policy with this name, or None."""
        policy = self.case.get("policies", {}).get(name)
        if name not in self._defined and (name in self.parameters or policy is not None):
            self._defined[name] = None
            if name in self.parameters:
                value: Any = self.constant(self.parameters[name])
            elif isinstance(policy, str):
                value = of_kind(Policy, self.evaluator.value(parse(policy)), "a policy")
            else:
                value = self.model.policy(policy)
            self._defined[name] = value
        require(self._defined.get(name, name) is not None, f"{name} is defined in terms of itself")
        return self._defined.get(name)

    def written_model(self) -> dict[str, Any] | None:
        """The first of the case's models that is for these values of the parameters."""
        for written in self.case["models"]:
            spend(1)
            where = written.get("where", {}).items()
            if all(fraction(self.constant(name)) == rational(value) for name, value in where):
                return dict(written)
        return None

    def model_from(self, written: dict[str, Any]) -> Model:
        numbers: dict[str, Fraction] = {}

        def number(source: str) -> Fraction:
            if source not in numbers:
                numbers[source] = fraction(self.constant(source))
            return numbers[source]

        changed = {name: x for name, x in self.bindings.items() if name in self.parameters}
        given = {name: text(x) for name, x in changed.items() if isinstance(x, Fraction)}
        return Model(written, number, self.evidence, given)

    @cached_property
    def model(self) -> Model:
        if (written := self.written_model()) is None:
            raise Uncertified("no model is given for these values of the parameters")
        return self.model_from(written)

    @cached_property
    def discount(self) -> Discount:
        written = self.claim.get("discount", self.case.get("discount"))
        require(written is not None, "a discount is needed, and none is given")
        return self.evaluator.discount(parse(str(written)))

    def unknown_phi(self) -> Discount:
        """One discount that `phi(t)` may stand for, which is enough to refute a claim."""
        if "phi" not in self.claim or self.claim["verdict"] != "refuted":
            raise Uncertified("a proof for every phi(t) is not certified")
        weights = list(map(rational, self.claim["phi"]))
        falls = all(a >= b for a, b in pairwise(weights))
        require(weights[:1] == [1] and falls, "phi must start at 1 and never rise")
        return listed_discount(list(weights))


def verify(world: World) -> None:
    """Return only if the claim has the verdict that the certificate gives it."""
    verdict, family = world.claim["verdict"], world.case.get("family")
    if verdict not in ("proved", "refuted"):
        raise Uncertified(f"a claim that is {verdict} has no evidence")
    if family is not None and verdict == "proved":
        raise Rejected("one model does not prove a claim about a family")
    if "phi" in world.claim:
        require(verdict == "refuted", "one discount does not prove a claim about phi(t)")
    is_true = holds(world, world.claim.get("for", []))
    if is_true != (verdict == "proved"):
        raise WrongVerdict(f"the claim is {'true' if is_true else 'false'}")


def holds(world: World, ranges: list[str]) -> bool:
    if not ranges:
        if "family" in world.case:
            require(is_member(world.model, world.case["family"]), "the model is not in the family")
        parts = [(world.claim.get("assume"), False), (world.claim["claim"], True)]
        return some(
            parts, lambda x: x[0] is not None and world.evaluator.truth(parse(x[0])) == x[1]
        )

    def free(node: ast.expr) -> str:
        is_free = isinstance(node, ast.Name) and not is_number(name := node.id)
        return name if is_free and name not in (*world.bindings, *CONSTANTS, "pi", "π") else ""

    node = of_kind(ast.Compare, parse(ranges[0]), "a range after `for`")
    operands, ops = [node.left, *node.comparators], list(map(type, node.ops))
    if ops == [ast.In]:
        name, values = free(node.left), members(world.evaluator.value(operands[1]))
    else:
        if set(ops) <= {ast.Gt, ast.GtE}:
            order = slice(None, None, -1)
        else:
            order = slice(None)
            require(set(ops) <= {ast.Lt, ast.LtE}, "a range is not an interval")
        # In `eps < g`, the variable is the name that is not a parameter.
        sides = sorted(filter(free, operands), key=lambda side: free(side) in world.parameters)
        require(sides and len(ops) <= 2, "a range is not an interval over a new name")
        variable = operands[1] if len(ops) == 2 else sides[0]
        name, operands = free(variable), operands[order]
        ends = [
            (world.evaluator.number(end), op in (ast.LtE, ast.GtE))
            for end, op in zip((x for x in operands if x is not variable), ops[order], strict=True)
        ]
        ends = [(Infinity(-1), False)] * (operands[0] is variable) + ends + [(INF, False)]
        values = iter(_pieces(world, name, ends[0], ends[1]))
    require(name, "a range is not over a new name")
    return every(values, lambda value: holds(world.binding(name, value), ranges[1:]))


def _pieces(world: World, name: str, low: tuple[Real, bool], high: tuple[Real, bool]) -> list[Real]:
    """The interval's closed ends, the claim's cuts inside it, and the open cells between them."""
    closed: list[Real] = [
        end for end, is_in in (low, high) if is_in and not isinstance(end, Infinity)
    ]
    if (order := compare(low[0], high[0])) >= 0:
        return closed[:1] if order == 0 and len(closed) == 2 else []
    cuts = map(algebraic, world.claim.get("cuts", {}).get(name, []))
    inside = [cut for cut in cuts if compare(low[0], cut) < 0 < compare(high[0], cut)]
    inside.sort(key=cmp_to_key(compare))
    gaps = [(a, b) for a, b in pairwise([low[0], *inside, high[0]]) if compare(a, b) < 0]
    return [*inside, *closed, *(Ratio(X, (ONE,), Cell(name, a, b)) for a, b in gaps)]


def is_member(model: Model, family: dict[str, Any]) -> bool:
    shape, edges = set(family["shape"]), model.neighbours(model.everything)
    if not shape <= {"boundary_only", "deterministic", "acyclic", "communicating", "distracting"}:
        raise Uncertified("the family has an unknown shape")
    has_boundary = "boundary_only" in shape
    is_recurrent = bool(shape & {"communicating", "distracting"})
    boundary = [s for s in edges if has_boundary and len(model.moves[s]) == 1 and not edges[s]]
    inner = [move for s in edges if s not in boundary for move in model.moves[s].values()]
    denominator = 1 if "deterministic" in shape else family["denominator"]
    moves = [move for offered in model.moves.values() for move in offered.values()]
    return (
        1 <= len(edges) - len(boundary) <= family["states"]
        and len(boundary) <= 2
        and all(1 <= len(offered) <= family["actions"] for offered in model.moves.values())
        and all(r.denominator == 1 and 0 <= r <= family["max_reward"] for r, _ in moves)
        and all(denominator % x.denominator == 0 for _, to in moves for x in to.values())
        and denominator >= 1
        and len(model.start) == 1
        and len(reach(edges, model.start)) == len(edges)
        and not (has_boundary and any(reward or not to for reward, to in inner))
        and not ("acyclic" in shape and leading_to_cycles(edges))
        and not (is_recurrent and any(not to for _, to in moves))
        and not (is_recurrent and len(leading_to(edges, model.start)) < len(edges))
        and ("distracting" not in shape or is_distracting(model))
    )
