"""What each claim function is in the library's words, and what those words unfold to."""

from collections.abc import Callable

from exactspe.certificates.lean.syntax import (
    LABEL,
    LIMIT,
    PURE,
    LeftOut,
    Node,
    bind,
    joined,
    listing,
    make,
    variable,
)

# The names of these variables are not open to a user's.
_s, _u, _a, _b = (variable(f"{name}₁", LABEL) for name in "suab")
_p, _q = (variable(f"{name}₁", PURE) for name in "pq")


def as_limit(number: Node) -> Node:
    return number if number.sort == LIMIT else make("const", number)


def as_rational(number: Node) -> Node:
    return make("rat", number) if number.sort == LIMIT else number


def least(bound: Node, members: Node, body: Node) -> Node:
    return make("neg", bind("greatest", bound, members, make("neg", body)))


def pure(policy: Node) -> Node:
    if policy.sort != PURE:
        raise LeftOut("the library has this for pure policies only")
    return policy


def _attains(model: Node, phi: Node, policy: Node, start: Node) -> Node:
    return make("le", make("optimum", model, phi, start), make("V", model, phi, policy, start))


def _at_every_state(model: Node, body: Node) -> Node:
    return bind("all", _s, make("states", model), body)


def _is_best(model: Node, phi: Node, plan: Node, state: Node) -> Node:
    rival, own = (make("Q", model, phi, plan, state, action) for action in (_b, _a))
    return bind("all", _b, make("actions", model, state), make("le", rival, own))


def _reachable(model: Node, state: Node, origins: Node) -> Node:
    return make("mem", state, make("reachable", model, origins))


def _against_all(model: Node, policy: Node, relation: str, measure: str) -> Node:
    rival, own = (make(measure, model, one, make("sure", _s)) for one in (_q, policy))
    return make(relation, rival, own)


def _for_all_rivals(model: Node, body: Node) -> Node:
    return bind("all", _q, make("policies", model), _at_every_state(model, body))


def _bpo(model: Node, phi: Node, start: Node) -> Node:
    later = _attains(model, phi, _p, make("sure", _u))
    stays = bind("all", _u, make("visited", model, _p, start), later)
    body = make("implies", _attains(model, phi, _p, start), stays)
    return bind("all", _p, make("policies", model), body)


def _regret(model: Node, policy: Node, gamma: Node) -> Node:
    phi = make("exponential", make("max", make("rat", make("gammaStar", model)), gamma))
    return make("sub", *_attains(model, phi, policy, make("start", model)).parts)


def _hitting_time(model: Node, state: Node, target: Node, policy: Node | None = None) -> Node:
    timed = make("timing", model, target), make("undiscounted")
    if policy is None:
        return make("leastValue", *timed, make("sure", state))
    return make("V", *timed, policy, make("sure", state))


UNFOLDED: dict[str, Callable[..., Node]] = {
    "optimum": lambda M, phi, start: bind(
        "greatest", _p, make("policies", M), make("V", M, phi, _p, start)
    ),
    "leastValue": lambda M, phi, start: least(
        _p, make("policies", M), make("V", M, phi, _p, start)
    ),
    "Optimal": lambda M, phi, p: _at_every_state(M, _attains(M, phi, p, make("sure", _s))),
    "Spe": lambda M, phi, p: _at_every_state(
        M, bind("all", _a, make("taken", p, _s), _is_best(M, phi, p, _s))
    ),
    "bestActions": lambda M, phi, p, s: bind(
        "those", _a, make("actions", M, s), _is_best(M, phi, p, s)
    ),
    "equilibria": lambda M, phi: bind("those", _p, make("policies", M), make("Spe", M, phi, _p)),
    "Bpo": _bpo,
    "Priority": lambda M, s, u: make(
        "and",
        _reachable(M, s, listing([u], LABEL)),
        make("not", _reachable(M, u, listing([s], LABEL))),
    ),
    "Ordered": lambda M: bind(
        "all",
        _s,
        make("reachable", M, make("support", make("start", M))),
        make("not", _reachable(M, _s, make("moves", M, _s))),
    ),
    "blackwellRegret": _regret,
    "GainOptimal": lambda M, p: _for_all_rivals(M, _against_all(M, p, "le", "gain")),
    "BiasOptimal": lambda M, p: make(
        "and",
        make("GainOptimal", M, p),
        _for_all_rivals(
            M, make("or", _against_all(M, p, "lt", "gain"), _against_all(M, p, "le", "bias"))
        ),
    ),
    "diameter": lambda M: bind(
        "greatest",
        _u,
        make("states", M),
        bind("greatest", _s, make("states", M), _hitting_time(M, _s, _u)),
    ),
}
"""Each must be its definition in `Definitions.lean` to the letter, since Lean only unfolds it."""


def _direct(operator: str) -> Callable[..., Node]:
    return lambda *parts: make(operator, *parts)


def _action_gap(model: Node, phi: Node, policy: Node, state: Node) -> Node:
    other = make("not", make("mem", _a, make("taken", policy, state)))
    rivals = bind("those", _a, make("actions", model, state), other)
    best = bind("greatest", _a, rivals, make("Q", model, phi, policy, state, _a))
    return make("sub", make("V", model, phi, policy, make("sure", state)), best)


def _policy_gap(model: Node, phi: Node, policy: Node, state: Node) -> Node:
    other = make("not", make("eq", make("get", _q, state), make("get", pure(policy), state)))
    values = (make("V", model, phi, one, make("sure", state)) for one in (policy, _q))
    gap = make("const", make("abs", make("rat", make("sub", *values))))
    return least(_q, bind("those", _q, make("policies", model), other), gap)


def _partly_naive(model: Node, phi: Node, policy: Node, believes: Node) -> Node:
    is_taken = make("mem", _b, make("taken", policy, _s))
    is_best = make("mem", _b, make("bestActions", model, phi, _q, _s))
    content = bind("all", _b, make("actions", model, _s), make("implies", is_taken, is_best))
    return bind("any", _q, make("equilibria", model, believes), _at_every_state(model, content))


def _reach(operator: str) -> Callable[..., Node]:
    def stated(model: Node, *parts: Node, avoid: Node | None = None) -> Node:
        *policy, target, start = parts
        reaching = make("reaching", model, target, avoid or listing([], LABEL))
        return make(operator, reaching, make("undiscounted"), *policy, start)

    return stated


STATED: dict[str, Callable[..., Node]] = {
    **{
        name: _direct(name)
        for name in ("V", "Q", "optimum", "equilibria", "policies", "states", "actions", "layer")
    },
    **{name: _direct(name) for name in ("stream", "gain", "bias", "diameter")},
    **{name: _direct(name.title()) for name in ("spe", "optimal", "bpo", "priority", "ordered")},
    "least_value": _direct("leastValue"),
    "best_actions": _direct("bestActions"),
    "blackwell": lambda M, p: make("Blackwell", M, pure(p)),
    "blackwell_policies": _direct("blackwellPolicies"),
    "blackwell_regret": _direct("blackwellRegret"),
    "gamma_star": _direct("gammaStar"),
    "gain_optimal": _direct("GainOptimal"),
    "bias_optimal": _direct("BiasOptimal"),
    "myopic": lambda M, g: make("lt", make("const", g), make("gammaStar", M)),
    "then": lambda M, p, n, q: make("andThen", p, n, q),
    "switch": lambda M, p, s, a: make("switch", pure(p), s, a),
    "path": lambda M, p, s: make("path", M, pure(p), s),
    "pi_step": lambda M, phi, p: make("piStep", M, phi, pure(p)),
    "pi_converges": lambda M, phi, p: make("piConverges", M, phi, pure(p)),
    "backward_step": lambda M, phi, p, T: make("backwardStep", M, phi, T, pure(p)),
    "backward_converges": lambda M, phi, p, T: make("backwardConverges", M, phi, T, pure(p)),
    "action_gap": _action_gap,
    "policy_gap": _policy_gap,
    "partly_naive": _partly_naive,
    "partly_naive_policies": lambda M, phi, believes: bind(
        "those", _p, make("policies", M), _partly_naive(M, phi, _p, believes)
    ),
    "hitting_time": _hitting_time,
    "reach": _reach("V"),
    "max_reach": _reach("optimum"),
    "min_reach": _reach("leastValue"),
}
"""Each takes the model, the discount if it uses one, and then the claim function's arguments."""


def implied(conditions: list[Node], body: Node) -> Node:
    return joined("implies", [*conditions, body])
