"""The phrases in which a solution and a sweep are told, for the terminal and the reports."""

from collections.abc import Iterable, Iterator

from flint import fmpq

from exactspe.analysis.agents import Agent, Move, Route
from exactspe.analysis.patience import Accuracy, Patience
from exactspe.analysis.welfare import Welfare
from exactspe.errors import Undecided
from exactspe.model.mdp import Allowed, Model, listed
from exactspe.model.policy import Policy
from exactspe.model.policy_set import PolicySet
from exactspe.numbers.printing import approximately, decimal_bounds, describe, exact_text
from exactspe.numbers.rationals import rational_hull
from exactspe.numbers.real import Infinity, Real
from exactspe.regions.line.cells import Interval

AGENT_TITLES = {
    "committed": "committed",
    "stationary": "committed, stationary",
    "naive": "naive",
    "partly_naive": "partly naive",
    "sophisticated": "sophisticated",
}
_MOST_STATES = 40


def actions_text(model: Model, state: int, actions: Iterable[int]) -> str:
    return listed([model.actions[state][action].name for action in actions], "or")


def choices_text(model: Model, allowed: Allowed, states: Iterable[int]) -> str:
    """Such as `9: left; 13: up or left`."""
    entries = [
        f"{model.states[s]}: {actions_text(model, s, allowed[s])}" for s in states if allowed[s]
    ]
    if len(entries) > _MOST_STATES:
        entries[_MOST_STATES:] = [f"and {len(entries) - _MOST_STATES} more states"]
    return "; ".join(entries)


def changing_states(model: Model, results: Iterable[object]) -> list[int]:
    """Those at which the sets of policies among the results do not all choose alike."""
    products = [on for one in results if isinstance(one, PolicySet) for on in one.products]
    return [s for s in model.deciding_states if len({allowed[s] for allowed in products}) > 1]


def schedules(model: Model, agents: dict[str, Agent]) -> list[tuple[str, list[list[str]]]]:
    """With a horizon: the agents that act alike, and their choices by state and time."""
    alike: dict[Allowed, list[str]] = {}
    for name, agent in agents.items():
        alike.setdefault(agent.choices, []).append(name)
    return [(listed(names), _schedule(model, agents[names[0]])) for names in alike.values()]


def _schedule(model: Model, agent: Agent) -> list[list[str]]:
    assert model.horizon is not None
    count = len(model.states) // (model.horizon + 1)
    return [
        [
            model.states[state].removesuffix("@0"),
            *(
                agent_choice_text(model, agent, state + time * count)
                for time in range(model.horizon)
            ),
        ]
        for state in model.deciding_states
        if state < count
    ]


def agent_choice_text(model: Model, agent: Agent, state: int) -> str:
    """What the agent does at the state, by delay where that matters."""
    moves = [move for move in agent.moves if move.state == state]
    if len(moves) > 1:
        return "; ".join(f"{actions_text(model, state, m.actions)} {_delays(m)}" for m in moves)
    return actions_text(model, state, agent.choices[state]) or "-"


def _delays(move: Move) -> str:
    if move.last is None:
        return f"from delay {move.first}"
    return f"at delay {move.first}" + (f" to {move.last}" if move.last > move.first else "")


def route_text(route: Route) -> str:
    states = list(route.states)
    if len(states) > _MOST_STATES:
        states[_MOST_STATES - 5 : -5] = ["..."]
    if not states:
        return "from a random start"
    endings = {"ends": "", "repeats": ", and round again", "random": ", then at random"}
    return f"along {' > '.join(states)}{endings[route.ending]}"


def counted(count: int, singular: str, plural: str) -> str:
    number = str(count) if count < 10**15 else approximately(fmpq(count), 4)
    return f"{number if count else 'no'} {singular if count < 2 else plural}"


def count_of_policies(count: int, nouns: tuple[str, str]) -> str:
    """Where there is no pure stationary equilibrium, there may still be one of another kind."""
    return counted(count, *nouns) if count else f"no pure stationary {nouns[0]}"


def interval_text(interval: Interval, name: str, *, is_exact: bool = True) -> str:
    """Such as `9/11 <= k < 9/4`. Ends that only come from halving are better read as decimals."""

    def end(value: Real) -> str:
        text = exact_text(value)
        return text if is_exact and text and len(text) < 40 else approximately(value, 8)

    lower, upper = (
        "<=" if closed else "<" for closed in (interval.lower_closed, interval.upper_closed)
    )
    if isinstance(interval.upper, Infinity) and not isinstance(interval.lower, Infinity):
        return f"{name} {lower.replace('<', '>')} {end(interval.lower)}"
    if interval.lower == interval.upper:
        return f"{name} = {end(interval.lower)}"
    return f"{end(interval.lower)} {lower} {name} {upper} {end(interval.upper)}"


def enclosure_text(lower: Real, upper: Real, digits: int = 12) -> str:
    if lower is upper:
        return describe(lower)
    return f"between {decimal_bounds(lower, digits)[0]} and {decimal_bounds(upper, digits)[1]}"


def bounds_of(chance: Real) -> tuple[Real, Real]:
    """One object twice if the chance is exact, and else rationals that enclose it."""
    return (chance, chance) if exact_text(chance) is not None else rational_hull(chance)


def mixed_text(model: Model, policy: Policy) -> str:
    mixing = [state for state in model.deciding_states if len(policy.support(state)) > 1]
    clauses = []
    for state in mixing:
        *shares, (last, _) = ((model.actions[state][a].name, p) for a, p in policy.mixture(state))
        taken = (
            f"{name} with a probability {'of ' * (lower is upper)}{enclosure_text(lower, upper)}"
            for name, chance in shares
            for lower, upper in [bounds_of(chance)]
        )
        clauses.append(
            f"at state {model.states[state]}, take {', '.join(taken)}, and otherwise {last}"
        )
    others = [state for state in model.deciding_states if state not in mixing]
    elsewhere = choices_text(model, policy.as_allowed(), others)
    return f"A mixed equilibrium: {'; '.join(clauses)}." + f" Elsewhere, {elsewhere}." * bool(
        others
    )


def welfare_lines(discount: str, welfare: Welfare | Undecided) -> Iterator[str]:
    if isinstance(welfare, Undecided):
        yield f"Welfare under {discount} is undecided: {welfare}."
        return
    yield f"Welfare under {discount}, where the best plan is worth {describe(welfare.best)}:"
    for name, values in welfare.values.items():
        worth, price = (
            " to ".join(map(describe, one)) for one in (values, map(welfare.price, values))
        )
        yield f"{AGENT_TITLES[name]}: worth {worth}, and would pay {price} to commit to that plan"


def patience_lines(model: Model, patience: Patience) -> list[str]:
    verdict = "is myopic: it is below" if patience.is_myopic else "is not myopic: it is at least"
    lines = [
        f"gamma = {describe(patience.gamma)} {verdict} gamma* = {describe(patience.gamma_star)}."
    ]
    if patience.only_blackwell_is_optimal:
        lines.append("The optimal policies here are just the Blackwell-optimal ones.")
    else:
        choices = choices_text(model, patience.blackwell_actions, model.deciding_states)
        lines.append(
            f"A policy that is optimal here need not be Blackwell optimal, which is {choices}."
        )
    if patience.gamma_strict != patience.gamma_star:
        lines.append(
            f"A rival still ties at gamma = {describe(patience.gamma_strict)}, and none above."
        )
    lines.append(f"Blackwell regret of the worst optimal policy: {describe(patience.regret)}.")
    if patience.gain_lost != 0:
        lines.append(f"In the long run, it loses {describe(patience.gain_lost)} a step.")
    lines.append(f"Pivot states: {listed(patience.pivots, most=_MOST_STATES) or 'none'}.")
    return lines


def accuracy_text(model: Model, accuracy: Accuracy | None) -> str:
    if accuracy is None:
        return "Every policy is optimal, so a solver needs no accuracy."
    return (
        f"A solver's greedy policy is optimal once its values are within less than epsilon = "
        f"{describe(accuracy.epsilon)}: half of the {describe(accuracy.gap)} that "
        f"{model.actions[accuracy.state][accuracy.action].name} loses at state "
        f"{model.states[accuracy.state]}."
    )
