"""`exactspe solve`."""

from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

import click

from exactspe.analysis import wording
from exactspe.analysis.agents import Agent
from exactspe.analysis.documents import solution_to_json
from exactspe.analysis.solution import NoEquilibrium, Solution
from exactspe.analysis.solution import solve as solve_instance
from exactspe.checkers.context import Engine
from exactspe.checkers.findings import Witness, policy_text
from exactspe.cli import shared
from exactspe.errors import Undecided
from exactspe.model.mdp import Model
from exactspe.model.policy_set import PolicySet, count_policies
from exactspe.numbers.printing import describe
from exactspe.numbers.real import is_zero

_MOST_ROWS = 60


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@shared.discount_option
@shared.json_option
@shared.engine_option
@shared.max_work_option
@shared.report_option
def solve(
    file: Path,
    discount: str | None,
    as_json: bool,
    engine: Engine,
    max_work: float,
    report: Path | None,
) -> None:
    """Show what the committed, the naive and the sophisticated agent do in a model.

    Under an exponential discount, also whether gamma is large enough. Exits 2 if the input is bad,
    3 if a part is undecided, and else 0.
    """
    instance = shared.open_model(file, engine, discount)
    with shared.progress_bar() as progress:
        solution = solve_instance(instance, max_work, progress)
    if as_json:
        shared.echo_json(solution_to_json(solution))
    else:
        shared.echo_heading(instance, f"Under {solution.discount_text}:")
        for section in _sections(solution):
            if lines := list(section):
                click.echo("\n" + "\n".join(lines))
    if report is not None:
        from exactspe.reports import write_solve_report

        write_solve_report(report, solution)
    raise SystemExit(0 if solution.is_decided else 3)


def _sections(solution: Solution) -> Iterator[Iterator[str]]:
    model = solution.instance.model
    agents = {
        wording.AGENT_TITLES[name]: agent
        for name, agent in solution.agents.items()
        if name != "stationary" or solution.stationary_differs
    }
    yield _choice_table(model, {name: a for name, a in agents.items() if isinstance(a, Agent)})
    yield _outcomes(solution, agents)
    yield _commitment(solution)
    if solution.no_equilibrium is not None:
        yield _no_equilibrium(model, solution.no_equilibrium)
    elif isinstance(solution.sophisticated, Agent) and solution.sophisticated.policies is not None:
        yield _equilibria(model, solution.sophisticated.policies)
    if solution.patience is not None:
        yield _long_run(solution)


def _choice_table(model: Model, agents: dict[str, Agent]) -> Iterator[str]:
    from rich.cells import cell_len, set_cell_size

    states = model.deciding_states
    if not states or not agents:
        return
    rows = [["state", *agents]] + [
        [model.states[s], *(wording.agent_choice_text(model, one, s) for one in agents.values())]
        for s in states[:_MOST_ROWS]
    ]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "   ".join(map(set_cell_size, row, widths)).rstrip()
    if len(states) > _MOST_ROWS:
        yield f"and {len(states) - _MOST_ROWS} more states, which --json lists"


def _outcomes(solution: Solution, agents: dict[str, Agent | Undecided]) -> Iterator[str]:
    for title, agent in agents.items():
        if isinstance(agent, Undecided):
            yield f"{title}: undecided: {agent}"
            continue
        lead = f"{title}:"
        for outcome, cost in zip_longest(agent.outcomes, solution.costs(agent) or []):
            line = f"{lead} worth {describe(outcome.value)}, {wording.route_text(outcome.route)}"
            is_free = cost is None or is_zero(cost)
            yield line if is_free else f"{line}; inconsistency costs {describe(cost)}"
            lead = "or".rjust(len(lead))


def _commitment(solution: Solution) -> Iterator[str]:
    if isinstance(solution.abandoned, Undecided):
        yield f"Whether the committed plan is kept to is undecided: {solution.abandoned}."
    elif isinstance(solution.abandoned, Witness):
        yield f"The committed plan is abandoned: {solution.abandoned.note}."
    else:
        yield "The committed plan is never abandoned."
    if isinstance(solution.bpo_violation, Undecided):
        yield f"Bellman's principle is undecided: {solution.bpo_violation}."
    elif isinstance(solution.bpo_violation, Witness):
        yield f"Bellman's principle fails: {solution.bpo_violation.note}."


def _equilibria(model: Model, policies: PolicySet) -> Iterator[str]:
    heading = wording.counted(
        policies.count(), "pure stationary equilibrium", "pure stationary equilibria"
    ).capitalize()
    products = policies.products
    if len(products) == 1:
        which = "every combination of " if policies.count() > 1 else ""
        yield f"{heading}: {which}the sophisticated column."
        return
    states = [s for s in model.deciding_states if len({on[s] for on in products}) > 1]
    yield f"{heading}: the sophisticated column, with any one of these lines."
    yield from (f"  {wording.choices_text(model, on, states)}" for on in products[:_MOST_ROWS])
    if len(products) > _MOST_ROWS:
        yield f"  and {len(products) - _MOST_ROWS} more lines, which --json lists"


def _no_equilibrium(model: Model, part: NoEquilibrium) -> Iterator[str]:
    yield "There is no pure stationary equilibrium. Every policy has a deviation:"
    if isinstance(part.deviations, Undecided):
        yield f"  not listed: {part.deviations}"
    else:
        yield from (f"  {policy_text(model, p)}: {why.note}" for p, why in part.deviations)
        if unlisted := count_policies(model.all_actions) - len(part.deviations):
            yield f"  and {wording.counted(unlisted, 'more policy', 'more policies')}"
    if part.mixed is None:
        yield "No equilibrium that mixes two actions at one state was found."
    elif isinstance(part.mixed, Undecided):
        yield f"The search for a mixed equilibrium is undecided: {part.mixed}."
    else:
        yield wording.mixed_text(model, part.mixed)


def _long_run(solution: Solution) -> Iterator[str]:
    model = solution.instance.model
    if isinstance(solution.patience, Undecided):
        yield f"Whether gamma is myopic is undecided: {solution.patience}."
    elif solution.patience is not None:
        yield from wording.patience_lines(model, solution.patience)
    if isinstance(solution.accuracy, Undecided):
        yield f"The accuracy that a solver needs is undecided: {solution.accuracy}."
    else:
        yield wording.accuracy_text(model, solution.accuracy)
