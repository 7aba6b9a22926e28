"""The model that Python code works with."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

from exactspe import checking
from exactspe.api.answers import Result, plain, result_of
from exactspe.api.bridge import Bridge, discount_expression, number
from exactspe.api.checks import Checks, NumberLike, PolicyLike, Under
from exactspe.budget import DEFAULT_MAX_WORK, limited
from exactspe.claims.case import Case, Claim, ModelSource, PolicySource
from exactspe.claims.deciding import validate
from exactspe.claims.evaluator import Evaluator
from exactspe.claims.limits import NoLimit
from exactspe.claims.results import ClaimResult
from exactspe.claims.syntax import parse
from exactspe.claims.world import World
from exactspe.errors import InputError
from exactspe.formats import python_models
from exactspe.formats.python_models import Imported
from exactspe.numbers.printing import exact_text

if TYPE_CHECKING:
    import networkx as nx
    from sympy import Expr


class MDP(Checks):
    """A finite Markov decision process, with the checks of the claim language as its methods.

    >>> lottery = MDP({"s": {"wait": {"reward": 1, "to": {"s": "1/2", "end": "1/2"}}}, "end": {}})
    >>> lottery.V({}, under="hyperbolic(1)")
    2*log(2)
    """

    def __init__(
        self, states: Mapping[Any, Any], *, start: object = None, discount: Under = None
    ) -> None:
        self._adopt(python_models.from_mapping(states, start), discount)

    @classmethod
    def from_networkx(
        cls, graph: nx.DiGraph[Any], *, start: object = None, discount: Under = None
    ) -> Self:
        """From a directed graph with one edge for each outcome, as `to_networkx` returns."""
        return cls._imported(python_models.from_networkx(graph, start), discount)

    @classmethod
    def from_file(cls, path: str | PathLike[str], *, discount: Under = None) -> Self:
        """From a case file, with its discount, its parameters, and its policies by name."""
        world = checking.open_case(Path(path))
        if not world.has_model:
            raise InputError("this file has a family, and no one model", file=str(path))
        mdp = cls.__new__(cls)
        mdp._bridge = Bridge(world.under(discount_expression(discount)), DEFAULT_MAX_WORK, {}, {})
        return mdp

    @property
    def notes(self) -> tuple[str, ...]:
        """Every change made on the way in, such as a float that became a fraction."""
        return self._bridge.world.case.notes

    def using(
        self,
        *,
        discount: Under = None,
        engine: Literal["flint", "sympy"] | None = None,
        max_work: float | None = None,
    ) -> Self:
        """The same model with another discount, engine, or limit on work in millions of steps."""
        if engine not in (None, "flint", "sympy"):
            raise InputError(f"the engine is flint or sympy, not {engine}")
        world = self._bridge.world.under(discount_expression(discount))
        world.engine = engine or world.engine
        mdp = self.__class__.__new__(self.__class__)
        mdp._bridge = replace(self._bridge, world=world, max_work=max_work or self._bridge.max_work)
        return mdp

    def to_networkx(self) -> nx.MultiDiGraph[Any]:
        """A graph keyed by action, whose edges have a `probability` and a `reward`."""
        import networkx as nx

        bridge, source = self._bridge, self._bridge.world.model.graph
        state, action = bridge.state_object, bridge.action_object
        start = {state(name): plain(chance) for name, chance in source.graph["start"].items()}
        graph: nx.MultiDiGraph[Any] = nx.MultiDiGraph(start=start)
        for name, data in source.nodes(data=True):
            final = {action(key): plain(reward) for key, reward in data["final"].items()}
            graph.add_node(state(name), actions=list(map(action, data["actions"])), final=final)
        for name, target, key, data in source.edges(keys=True, data=True):
            graph.add_edge(state(name), state(target), action(key), **plain(data))
        return graph

    def check(
        self,
        claim: str,
        *,
        policies: Mapping[str, PolicyLike] | None = None,
        for_all: str | Iterable[str] = (),
        under: Under = None,
    ) -> Result:
        """The verdict on a claim of the claim language. `for_all` is a case file's `for`."""
        ranges = [for_all] if isinstance(for_all, str) else for_all
        stated = Claim(parse(claim), ranges=tuple(map(parse, ranges)))
        world = self._world_with(policies, under)
        validate(stated, world)
        options = checking.Options(world.engine, self._bridge.max_work)
        return _result(checking.check_claim(stated, world, options))

    def evaluate(
        self,
        expression: str,
        *,
        policies: Mapping[str, PolicyLike] | None = None,
        under: Under = None,
    ) -> Any:
        """The value of any expression of the claim language."""
        stated, world = Claim(parse(expression)), self._world_with(policies, under)
        validate(stated, world)
        with limited(self._bridge.max_work):
            try:
                value = Evaluator(world).value(stated.expression.tree)
            except NoLimit as missing:
                raise InputError(missing.explain().note) from None
            return self._bridge.python(value, claim=expression)

    def limit(
        self,
        expression: str,
        g: str,
        x: NumberLike,
        *,
        policies: Mapping[str, PolicyLike] | None = None,
        under: Under = None,
    ) -> Expr:
        """The limit of the expression as the discount's parameter `g` tends to `x`."""
        point = x if isinstance(x, str) else exact_text(number(x))
        return self.evaluate(f"limit(({expression}), {g}, {point})", policies=policies, under=under)

    @classmethod
    def _imported(cls, imported: Imported, discount: Under) -> Self:
        mdp = cls.__new__(cls)
        mdp._adopt(imported, discount)
        return mdp

    def _adopt(self, imported: Imported, discount: Under) -> None:
        source = ModelSource.fixed(imported.model)
        case = Case(source, discount=discount_expression(discount), notes=imported.notes)
        self._bridge = Bridge(World(case), DEFAULT_MAX_WORK, imported.states, imported.actions)

    def _world_with(self, policies: Mapping[str, PolicyLike] | None, under: Under) -> World:
        world = self._bridge.world.under(discount_expression(under))
        given = {name: PolicySource(self._bridge.policy(p)) for name, p in (policies or {}).items()}
        world.case = replace(world.case, policies={**world.case.policies, **given})
        return world

    def __repr__(self) -> str:
        return f"<MDP with {len(self._bridge.world.model.states)} states>"


def check_file(path: str | PathLike[str]) -> list[Result]:
    """The verdicts on a case file's claims, in its order. Bad input raises `InputError`."""
    result = checking.check_file(Path(path), checking.Options())
    if result.errors:
        raise result.errors[0]
    return [_result(claim) for claim in result.claims]


def _result(result: ClaimResult) -> Result:
    return result_of(result.claim.text, result.verdict, result.explanation, result.witness)
