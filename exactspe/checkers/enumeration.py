"""The reference engine's checkers: each definition as it reads, tried on every policy in sympy."""

from collections.abc import Iterator

import sympy

from exactspe.checkers.context import Context
from exactspe.errors import LimitReached
from exactspe.model.mdp import Distribution, Model, certainly
from exactspe.model.policy import Policy
from exactspe.model.policy_set import PolicySet
from exactspe.numbers.real import INF, ONE, ZERO, Real, greatest, least
from exactspe.numbers.symbolic import from_sympy
from exactspe.solvers.evaluation.chain import Chain, chain_of
from exactspe.solvers.evaluation.stream import Stream, stream_from
from exactspe.solvers.optimal.stationary_search import Best
from exactspe.solvers.reference import values as reference
from exactspe.solvers.reference.values import Z

MAX_POLICIES = 1_024


def all_policies(model: Model) -> list[Policy]:
    policies = PolicySet([model.all_actions])
    if policies.count() > MAX_POLICIES:
        raise LimitReached(
            f"the reference engine tries every policy, and is limited to {MAX_POLICIES} of them"
        )
    return list(policies)


def best(context: Context, start: Distribution, *, ties: bool) -> Best:
    values = {policy: context.value(policy, start) for policy in all_policies(context.model)}
    top = greatest(values.values())
    first = next(policy for policy, value in values.items() if value is top)
    attaining = (policy for policy, value in values.items() if value == top)
    return Best(top, first, tuple(policy.as_allowed() for policy in attaining) if ties else ())


def laurent(model: Model, policy: Policy, start: Distribution, order: int) -> Real:
    return from_sympy(reference.laurent(_function(model, policy, start), order))


def blackwell_policies(model: Model) -> list[Policy]:
    def find() -> list[Policy]:
        policies = all_policies(model)
        leader = policies[0]
        for rival in policies[1:]:
            if _sign_near_one(sum(_differences(model, rival, leader))) > 0:
                leader = rival
        return [p for p in policies if all(gap == 0 for gap in _differences(model, leader, p))]

    return model.remember("sympy blackwell", find)


def crossings(model: Model) -> Iterator[tuple[Real, int]]:
    """Where, in (0, 1), a rival's value meets the Blackwell one at a state, and to what order."""
    leader = blackwell_policies(model)[0]
    for rival in all_policies(model):
        for numerator in {
            reference.polynomials(gap)[0] for gap in _differences(model, leader, rival)
        }:
            for root, multiplicity in numerator.real_roots(multiple=False, radicals=False):
                if ZERO < (point := from_sympy(root)) < ONE:
                    yield point, multiplicity


def last_tie(model: Model) -> Real:
    """The greatest gamma below 1 at which a policy that is not Blackwell optimal is optimal."""
    leader = blackwell_policies(model)[0]
    points: list[Real] = [ZERO]
    for rival in all_policies(model):
        numerators = [reference.polynomials(gap)[0] for gap in _differences(model, leader, rival)]
        common = sympy.Poly(sympy.gcd_list([n.as_expr() for n in numerators]), Z)
        roots = map(from_sympy, common.real_roots(radicals=False) if common.degree() > 0 else [])
        points += [root for root in roots if root < ONE]
    return greatest(points)


def hitting_time(model: Model, policy: Policy, state: int, target: int) -> Real:
    """The sum over t of the chance of not having arrived. A process that ends never arrives."""
    size = len(model.states)
    rows = [
        (*row, (size, ONE - sum((chance for _, chance in row), ZERO)))
        for row in chain_of(model, policy).rows
    ]
    rows[target] = ()
    waiting = Chain(
        [*rows, certainly(size)], [ZERO if s == target else ONE for s in range(size + 1)]
    )
    function = reference.generating_function(Stream((), waiting, certainly(state)))
    return INF if reference.laurent(function, -1) else from_sympy(function.subs(Z, 1))


def least_hitting_time(model: Model, state: int, target: int) -> Real:
    return least(hitting_time(model, policy, state, target) for policy in all_policies(model))


def policy_gap(context: Context, policy: Policy, state: int) -> Real:
    own = context.value(policy, certainly(state))
    rivals = (q for q in all_policies(context.model) if q.choices[state] != policy.choices[state])
    gaps = [abs(own - context.value(rival, certainly(state))) for rival in rivals]
    return least(gaps)


def _function(model: Model, policy: Policy, start: Distribution) -> sympy.Expr:
    return reference.generating_function(stream_from(model, policy, start))


def _differences(model: Model, left: Policy, right: Policy) -> list[sympy.Expr]:
    starts = [certainly(state) for state in range(len(model.states))]
    return [sympy.cancel(_function(model, left, s) - _function(model, right, s)) for s in starts]


def _sign_near_one(function: sympy.Expr) -> int:
    top, bottom = reference.polynomials(function.subs(Z, 1 - Z))
    return 0 if top.is_zero else int(sympy.sign(top.terms()[-1][1] * bottom.terms()[-1][1]))
