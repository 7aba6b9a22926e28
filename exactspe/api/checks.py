"""The claim functions as typed methods, under the names that the claim language gives them."""

from collections.abc import Hashable, Iterable, Mapping
from fractions import Fraction
from typing import Any, TypeAlias

from sympy import Expr

from exactspe.api.answers import Policies, Result
from exactspe.api.bridge import Bridge
from exactspe.checkers.registry import CLAIM_FUNCTIONS
from exactspe.model.policy import Plan

NumberLike: TypeAlias = int | float | str | Fraction | Expr
PolicyLike: TypeAlias = Mapping[Any, Any] | Iterable[Any]
Under: TypeAlias = str | Expr | None


class Checks:
    """A yes-or-no check returns a `Result`. Any other raises `Undecided` if it has no answer."""

    _bridge: Bridge

    def optimum(self, s: Hashable = None, *, under: Under = None) -> Expr:
        return self._bridge.call("optimum", s, under=under)

    def optimal(self, p: PolicyLike, *, under: Under = None) -> Result:
        return self._bridge.verdict("optimal", p, under=under)

    def states(self) -> frozenset[Any]:
        return self._bridge.call("states")

    def actions(self, s: Hashable) -> frozenset[Any]:
        return self._bridge.call("actions", s)

    def policies(self) -> Policies:
        return self._bridge.call("policies")

    def phi(self, n: int, *, under: Under = None) -> Expr:
        return self._bridge.call("phi", n, under=under)

    def V(self, p: PolicyLike | Plan, s: Hashable = None, *, under: Under = None) -> Expr:
        return self._bridge.call("V", p, s, under=under)

    def Q(self, p: PolicyLike | Plan, s: Hashable, a: Hashable, *, under: Under = None) -> Expr:
        return self._bridge.call("Q", p, s, a, under=under)

    def stream(self, p: PolicyLike | Plan, s: Hashable, n: int) -> list[Expr]:
        return self._bridge.call("stream", p, s, n)

    def chance(self, p: PolicyLike | Plan, s: Hashable, u: Hashable, t: int) -> Expr:
        return self._bridge.call("chance", p, s, u, t)

    def path(self, p: PolicyLike | Plan, s: Hashable = None) -> list[Any]:
        return self._bridge.call("path", p, s)

    def switch(self, p: PolicyLike, s: Hashable, a: Hashable) -> dict[Any, Any]:
        return self._bridge.call("switch", p, s, a)

    def then(self, d: PolicyLike, n: int, p: PolicyLike | Plan) -> Plan:
        return self._bridge.call("then", d, n, p)

    def best_actions(
        self, p: PolicyLike | Plan, s: Hashable, *, under: Under = None
    ) -> frozenset[Any]:
        return self._bridge.call("best_actions", p, s, under=under)

    def reach_time(self) -> Expr:
        return self._bridge.call("reach_time")

    def horizon(self, s: Hashable, eps: NumberLike, *, under: Under = None) -> Expr:
        return self._bridge.call("horizon", s, eps, under=under)

    def boundary_only(self) -> Result:
        return self._bridge.verdict("boundary_only")

    def values_converge(self, *, under: Under = None) -> Result:
        return self._bridge.verdict("values_converge", under=under)

    def reaches_all(self, s: Hashable = None) -> Result:
        return self._bridge.verdict("reaches_all", s)

    def tails_negligible(self, *, under: Under = None) -> Result:
        return self._bridge.verdict("tails_negligible", under=under)

    def relevant(
        self, p: PolicyLike, s: Hashable, a: Hashable, t: int, origin: Hashable = None
    ) -> Result:
        return self._bridge.verdict("relevant", p, s, a, t, origin)

    def spe(self, p: PolicyLike, *, under: Under = None) -> Result:
        return self._bridge.verdict("spe", p, under=under)

    def equilibria(self, *, under: Under = None) -> Policies:
        return self._bridge.call("equilibria", under=under)

    def layer(self, t: int) -> frozenset[Any]:
        return self._bridge.call("layer", t)

    def priority(self, s: Hashable, u: Hashable) -> Result:
        return self._bridge.verdict("priority", s, u)

    def ordered(self) -> Result:
        return self._bridge.verdict("ordered")

    def pi_step(self, p: PolicyLike, *, under: Under = None) -> dict[Any, Any]:
        return self._bridge.call("pi_step", p, under=under)

    def backward_step(
        self, p: PolicyLike, T: int, *, reading: str = "table", under: Under = None
    ) -> dict[Any, Any]:
        return self._bridge.call("backward_step", p, T, reading=reading, under=under)

    def pi_converges(self, p: PolicyLike, *, under: Under = None) -> Result:
        return self._bridge.verdict("pi_converges", p, under=under)

    def backward_converges(
        self, p: PolicyLike, T: int, *, reading: str = "table", under: Under = None
    ) -> Result:
        return self._bridge.verdict("backward_converges", p, T, reading=reading, under=under)

    def best_plan(self, s: Hashable = None, *, under: Under = None) -> Expr:
        return self._bridge.call("best_plan", s, under=under)

    def naive_policies(self, *, under: Under = None) -> Policies:
        return self._bridge.call("naive_policies", under=under)

    def naive(self, p: PolicyLike, *, under: Under = None) -> Result:
        return self._bridge.verdict("naive", p, under=under)

    def time_consistent(self, s: Hashable = None, *, under: Under = None) -> Result:
        return self._bridge.verdict("time_consistent", s, under=under)

    def bpo(self, s: Hashable = None, *, under: Under = None) -> Result:
        return self._bridge.verdict("bpo", s, under=under)

    def r_function(
        self, p: PolicyLike, s: Hashable, a: Hashable, tau: int, m: int, *, under: Under = None
    ) -> Expr:
        return self._bridge.call("r_function", p, s, a, tau, m, under=under)

    def adjustment(
        self, p: PolicyLike, s: Hashable, a: Hashable, t: int, T: NumberLike, *, under: Under = None
    ) -> Expr:
        return self._bridge.call("adjustment", p, s, a, t, T, under=under)

    def adjusted_Q(
        self, p: PolicyLike, s: Hashable, a: Hashable, t: int, T: NumberLike, *, under: Under = None
    ) -> Expr:
        return self._bridge.call("adjusted_Q", p, s, a, t, T, under=under)

    def monotone(
        self, p: PolicyLike, q: PolicyLike, d: PolicyLike, n: int, *, under: Under = None
    ) -> Result:
        return self._bridge.verdict("monotone", p, q, d, n, under=under)

    def gain(self, p: PolicyLike, s: Hashable = None) -> Expr:
        return self._bridge.call("gain", p, s)

    def bias(self, p: PolicyLike, s: Hashable = None) -> Expr:
        return self._bridge.call("bias", p, s)

    def laurent(self, p: PolicyLike, s: Hashable, n: int) -> Expr:
        return self._bridge.call("laurent", p, s, n)

    def discount_optimal(self, p: PolicyLike, n: int) -> Result:
        return self._bridge.verdict("discount_optimal", p, n)

    def gain_optimal(self, p: PolicyLike) -> Result:
        return self._bridge.verdict("gain_optimal", p)

    def bias_optimal(self, p: PolicyLike) -> Result:
        return self._bridge.verdict("bias_optimal", p)

    def blackwell_policies(self) -> Policies:
        return self._bridge.call("blackwell_policies")

    def blackwell(self, p: PolicyLike) -> Result:
        return self._bridge.verdict("blackwell", p)

    def gamma_star(self) -> Expr:
        return self._bridge.call("gamma_star")

    def gamma_strict(self) -> Expr:
        return self._bridge.call("gamma_strict")

    def myopic(self, g: NumberLike) -> Result:
        return self._bridge.verdict("myopic", g)

    def blackwell_regret(self, p: PolicyLike, g: NumberLike) -> Expr:
        return self._bridge.call("blackwell_regret", p, g)

    def pivots(self) -> frozenset[Any]:
        return self._bridge.call("pivots")

    def hitting_time(self, s: Hashable, u: Hashable, p: PolicyLike | None = None) -> Expr:
        return self._bridge.call("hitting_time", s, u, p)

    def diameter(self) -> Expr:
        return self._bridge.call("diameter")

    def distracting(self) -> Result:
        return self._bridge.verdict("distracting")

    def r_d(self) -> Expr:
        return self._bridge.call("r_d")

    def R_max(self) -> Expr:
        return self._bridge.call("R_max")

    def s_d(self) -> Any:
        return self._bridge.call("s_d")

    def s_H(self) -> Any:
        return self._bridge.call("s_H")

    def gamma_gain(self) -> Expr:
        return self._bridge.call("gamma_gain")

    def policy_gap(self, p: PolicyLike, s: Hashable, *, under: Under = None) -> Expr:
        return self._bridge.call("policy_gap", p, s, under=under)

    def action_gap(self, p: PolicyLike, s: Hashable, *, under: Under = None) -> Expr:
        return self._bridge.call("action_gap", p, s, under=under)

    def max_action_gap(self, p: PolicyLike, *, under: Under = None) -> Expr:
        return self._bridge.call("max_action_gap", p, under=under)


for _function in CLAIM_FUNCTIONS.values():
    getattr(Checks, _function.name).__doc__ = _function.meaning
