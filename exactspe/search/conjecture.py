"""A claim about a family, and its exact trial on one model."""

import ast
import copyreg
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property

from flint import fmpq

from exactspe.budget import limited
from exactspe.claims.case import Case, Claim, Family, ModelSource
from exactspe.claims.deciding import Refutation, refute
from exactspe.claims.evaluator import function_name, target_of
from exactspe.claims.ranges import read_ranges
from exactspe.claims.world import World
from exactspe.errors import InputError, LimitReached, Undecided, located, unless_undecided
from exactspe.language.syntax import Expression, parse
from exactspe.model.mdp import listed
from exactspe.search.close_calls import DELAYS, UNIT
from exactspe.search.family import labels_of, model_of
from exactspe.search.listing import Symmetry
from exactspe.search.sampling import sample
from exactspe.search.sketch import Sketch
from exactspe.solvers.engine import EngineName

MODELS_PER_LIMIT = 100
"""One model may take this fraction of the limit on work."""

_BREAK_TIES = frozenset({"pi_step", "pi_converges", "backward_step", "backward_converges"})
_IGNORE_ORDER = frozenset({"all", "any", "sum", "min", "max", "len"})
_FALSE = parse("0 == 1")

# A worker is sent an expression's text, since a deep tree would overflow the pickler's stack.
copyreg.pickle(Expression, lambda expression: (parse, (expression.text, expression.line)))


class Outcome(Enum):
    EXCLUDED = auto()
    HOLDS = auto()
    REFUTES = auto()
    UNDECIDED = auto()
    TOO_HARD = auto()
    BAD_INPUT = auto()


@dataclass(frozen=True)
class Trial:
    """`is_met` says that the model is known to meet the assumption."""

    outcome: Outcome
    is_met: bool = False
    reason: str = ""


@dataclass(frozen=True)
class Conjecture:
    case: Case
    family: Family
    claim: Claim
    engine: EngineName
    max_work: float

    def trial(self, sketch: Sketch) -> Trial:
        world, is_met = self.world(sketch), False
        if not self.needed_labels <= world.model.names:
            return Trial(Outcome.EXCLUDED)
        try:
            with limited(self.max_work / MODELS_PER_LIMIT):
                applies = unless_undecided(lambda: self._applies(world))
                if applies is False:
                    return Trial(Outcome.EXCLUDED)
                is_met = applies is True
                refutation = refute(self.claim, world)
        except LimitReached as reason:
            return Trial(Outcome.TOO_HARD, is_met, str(reason))
        except Undecided as reason:
            return Trial(Outcome.UNDECIDED, is_met, str(reason))
        except InputError as error:
            return Trial(Outcome.BAD_INPUT, is_met, error.cause)
        return Trial(Outcome.REFUTES, True) if refutation else Trial(Outcome.HOLDS, is_met)

    def refutation(self, sketch: Sketch) -> Refutation | None:
        with limited(self.max_work):
            return refute(self.claim, self.world(sketch))

    def world(self, sketch: Sketch) -> World:
        source = ModelSource.fixed(model_of(self.family, sketch))
        return World(replace(self.case, model=source, family=None), self.engine)

    def draw(self, index: int, part: Family | None = None) -> Sketch:
        """A model of the family, or of a part of it, by its place in the seed's sequence."""
        return sample(part or self.family, self.family.seed, index, self._phi)

    @cached_property
    def _phi(self) -> list[int] | None:
        """The claim's discount, in the fixed point of `close_calls`, if it has one plain one."""
        try:
            with limited(1):
                discount = World(self.case).under(self.claim.discount).discount
                weights = [discount.weight(delay) for delay in range(DELAYS)]
        except (InputError, Undecided):
            return None
        rational = [weight for weight in weights if isinstance(weight, fmpq)]
        if len(rational) < DELAYS or not (top := max(rational)):
            return None
        return [int((weight / top * UNIT).floor()) for weight in rational]

    def _applies(self, world: World) -> bool:
        """Whether the claim says anything here: the assumption holds somewhere in its ranges."""
        if self.claim.assume is None and not self.claim.ranges:
            return True
        return refute(self._absurdity, world) is not None

    @cached_property
    def _absurdity(self) -> Claim:
        return replace(self.claim, expression=_FALSE)

    @cached_property
    def policy_names(self) -> list[str]:
        """The case's policies that the claim uses, directly or through others."""
        used = {name for expression in self._expressions for name in expression.names}
        return [name for name in self.case.policies if name in used]

    @cached_property
    def _expressions(self) -> list[Expression]:
        claim = self.claim
        parts = [claim.expression, claim.assume, claim.discount or self.case.discount]
        found = [*filter(None, parts), *claim.ranges]
        for expression in found:
            for name in sorted(expression.names & set(self.case.policies)):
                definition = self.case.policies[name].definition
                if isinstance(definition, Expression) and definition not in found:
                    found.append(definition)
        return found

    def _nodes(self) -> Iterator[ast.AST]:
        return (node for expression in self._expressions for node in ast.walk(expression.tree))

    @cached_property
    def _written_labels(self) -> frozenset[str]:
        """The labels in quotes, and in the tables of policies."""
        found = {str(node.value) for node in self._nodes() if isinstance(node, ast.Constant)}
        for name in self.policy_names:
            if isinstance(table := self.case.policies[name].definition, tuple):
                for entry in table:
                    choice = entry.choice
                    found |= {entry.state, *([choice] if isinstance(choice, str) else choice)}
        return frozenset(found)

    @cached_property
    def _names(self) -> frozenset[str]:
        return frozenset().union(*(expression.names for expression in self._expressions))

    @cached_property
    def needed_labels(self) -> frozenset[str]:
        """The states and actions that the claim names. A model without one does not count."""
        taken = {target_of(node) for node in self._nodes() if isinstance(node, ast.comprehension)}
        taken |= {one.name for one in read_ranges(self.claim.ranges, self.case.parameters)}
        taken |= {*self.case.parameters, *self.case.policies}
        states, actions = labels_of(self.family)
        return (self._names - taken | self._written_labels) & {*states, *actions}

    @cached_property
    def symmetry(self) -> Symmetry:
        """The renamings that cannot change the claim's truth."""
        nodes = list(self._nodes())
        unordered = {
            id(argument)
            for node in nodes
            if isinstance(node, ast.Call) and function_name(node) in _IGNORE_ORDER
            for argument in node.args
        }
        lists = (node for node in nodes if isinstance(node, (ast.ListComp, ast.GeneratorExp)))
        if any(id(node) not in unordered for node in lists):
            return Symmetry(states=False, actions=False)
        named, (states, actions) = self._names | self._written_labels, labels_of(self.family)
        # Actions of different states share their names, which `p[s] == p[u]` can see.
        sees_names = any(isinstance(node, ast.Subscript) for node in nodes) or bool(
            named & {"actions", "best_actions"}
        )
        return Symmetry(
            states=named.isdisjoint(states[1:]),
            actions=named.isdisjoint({*actions, *_BREAK_TIES}) and not sees_names,
        )

    def check_names(self) -> None:
        """Raise `InputError` for a name that no model of the family has."""
        states, actions = labels_of(self.family)
        labels, vocabulary = frozenset(states + actions), World(self.case).vocabulary
        bound = frozenset(r.name for r in read_ranges(self.claim.ranges, self.case.parameters))
        discount = self.claim.discount or self.case.discount
        try:
            for expression in self._expressions:
                if expression is not discount:
                    with located(file=self.case.file, line=expression.line):
                        vocabulary.check(expression.tree, bound, labels)
            if unknown := self._written_labels - labels:
                cause = f"there is no state or action {min(unknown)!r}"
                raise InputError(cause, file=self.case.file, line=self.claim.line)
        except InputError as error:
            if "state or a" in error.cause:
                error.cause += (
                    f" (this family's states are {listed(states, most=5)}, "
                    f"and its actions are {listed(actions, most=5)})"
                )
            raise
