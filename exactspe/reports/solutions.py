"""The report of `solve`."""

from collections.abc import Iterator
from functools import partial

from exactspe.analysis import wording
from exactspe.analysis.agents import Agent
from exactspe.analysis.solution import NoEquilibrium, Solution
from exactspe.checkers.findings import Witness
from exactspe.errors import Undecided, shortened
from exactspe.language.syntax import parse
from exactspe.model.mdp import Model
from exactspe.model.policy_set import PolicySet, count_policies
from exactspe.reports.attempts import attempt
from exactspe.reports.document import (
    Aside,
    Block,
    Code,
    Document,
    Facts,
    Figure,
    Paragraph,
    Section,
    Table,
    Text,
)
from exactspe.reports.maths import valued
from exactspe.reports.model_views import (
    agents_figure,
    choices,
    model_picture,
    model_table,
    policy_entries,
    titled_picture,
)
from exactspe.reports.pictures.marks import Marks
from exactspe.reports.refutations.calculation import weights
from exactspe.reports.refutations.exhibit import Exhibit
from exactspe.reports.refutations.explaining import calculation
from exactspe.specs.case import Claim

_MOST_ROWS, _MOST_TIMES = 60, 12
_AGENTS = (
    "The committed agent makes the best plan at the start and keeps to it. The naive one makes a "
    "new best plan at every step. The sophisticated one plays an equilibrium with its later "
    "selves. Each value is seen from the start."
)


def solve_document(solution: Solution) -> Document:
    instance, model = solution.instance, solution.instance.model
    agents = {
        wording.AGENT_TITLES[name]: agent
        for name, agent in solution.agents.items()
        if name != "stationary" or solution.stationary_differs
    }
    decided = {name: agent for name, agent in agents.items() if isinstance(agent, Agent)}
    parts = {
        "The agents": [
            Paragraph(_AGENTS),
            *attempt("The table of values", partial(_outcomes, solution, agents)),
            *attempt("The picture of the paths", partial(agents_figure, model, decided)),
        ],
        "Their choices": [
            *_choice_table(model, decided),
            *attempt("The picture of the choices", partial(_choice_figure, model, decided)),
        ],
        "Commitment": list(_commitment(solution)),
        "Equilibria": attempt("The list", partial(_equilibria, solution)),
        "The long run": list(_long_run(solution)),
        "Welfare": list(_welfare(solution)),
        "The model": attempt("The table", lambda: [model_table(model)]),
    }
    return Document(
        shortened(instance.case.title, 200) or "What the agents do",
        [
            *attempt("The discount", partial(_heading, solution)),
            *(Paragraph(f"Note: {note}") for note in instance.case.notes),
            *(Section(title, blocks) for title, blocks in parts.items() if blocks),
        ],
    )


def _heading(solution: Solution) -> Iterator[Block]:
    instance = solution.instance
    discount: Text = [Code(solution.discount_text), ", so ", weights(instance.discount, instance)]
    yield Facts([("File", Code(instance.case.file or "")), ("Discount", discount)])


def _outcomes(solution: Solution, agents: dict[str, Agent | Undecided]) -> Iterator[Block]:
    rows: list[list[Text]] = []
    for title, agent in agents.items():
        if isinstance(agent, Undecided) or not agent.outcomes:
            why = (
                f"undecided: {agent}"
                if isinstance(agent, Undecided)
                else "no pure stationary equilibrium"
            )
            rows.append([title, why, ""])
            continue
        costs = solution.costs(agent)
        for index, outcome in enumerate(agent.outcomes):
            worth = [valued(outcome.value), Aside(wording.route_text(outcome.route))]
            rows.append(["or" if index else title, worth, valued(costs[index], 6) if costs else ""])
    yield Table(["Agent", "Value", "Cost of inconsistency"], rows)


def _welfare(solution: Solution) -> Iterator[Block]:
    if solution.welfare is not None and (discount := solution.questions.welfare) is not None:
        yield from map(Paragraph, wording.welfare_lines(discount.text, solution.welfare))


def _choice_table(model: Model, agents: dict[str, Agent]) -> Iterator[Block]:
    if model.horizon is not None and 0 < model.horizon <= _MOST_TIMES:
        header = ["State", *(f"Time {time}" for time in range(model.horizon))]
        for names, table in wording.schedules(model, agents):
            cut = f" The first {_MOST_ROWS} states." * (len(table) > _MOST_ROWS)
            yield Table(header, table[:_MOST_ROWS], f"{names.capitalize()}.{cut}")
        return
    states = model.deciding_states
    rows: list[list[Text]] = [
        [Code(model.states[s]), *(wording.agent_choice_text(model, a, s) for a in agents.values())]
        for s in states[:_MOST_ROWS]
    ]
    caption = "A dash is a state that the agent never meets, or one with no equilibrium action."
    if len(states) > _MOST_ROWS:
        caption += f" These are the first {_MOST_ROWS} of {len(states):,} states with a choice."
    if rows and agents:
        yield Table(["State", *agents], rows, caption)


def _choice_figure(model: Model, agents: dict[str, Agent]) -> Iterator[Block]:
    alike: dict[object, list[str]] = {}
    for name, agent in agents.items():
        if agent.outcomes:
            alike.setdefault(agent.choices, []).append(name)
    marks = {
        "; ".join(names): Marks(agents[names[0]].choices, names=("each agent", ""))
        for names in alike.values()
    }
    pictures = [titled_picture(model, one, title) for title, one in marks.items()]
    picture, key = model_picture(model, next(iter(marks.values()), Marks()))
    yield Figure(pictures or [picture], key)


def _worked(solution: Solution, claim: str) -> list[Block]:
    """The calculation that refutes the claim."""
    instance = solution.instance
    steps = partial(calculation, Claim(parse(claim)), instance, Exhibit(instance.discount))
    return attempt("The calculation", steps)


def _commitment(solution: Solution) -> Iterator[Block]:
    if isinstance(solution.abandoned, Undecided):
        yield Paragraph(
            f"Whether the committed plan is kept to is undecided: {solution.abandoned}."
        )
    elif isinstance(solution.abandoned, Witness):
        yield Paragraph(f"The committed plan is abandoned: {solution.abandoned.note}.")
        yield from _worked(solution, "time_consistent()")
    else:
        yield Paragraph("The committed plan is never abandoned.")
    if isinstance(solution.bpo_violation, Undecided):
        yield Paragraph(f"Bellman's principle is undecided: {solution.bpo_violation}.")
    elif isinstance(solution.bpo_violation, Witness):
        yield Paragraph(f"Bellman's principle fails: {solution.bpo_violation.note}.")


def _equilibria(solution: Solution) -> Iterator[Block]:
    model, agent = solution.instance.model, solution.sophisticated
    if solution.no_equilibrium is not None:
        yield from _no_equilibrium(model, solution.no_equilibrium)
    elif isinstance(agent, Agent) and agent.policies is not None:
        yield _products(model, agent.policies)


def _products(model: Model, policies: PolicySet) -> Block:
    products = policies.products
    count = wording.counted(
        policies.count(), "pure stationary equilibrium", "pure stationary equilibria"
    )
    if len(products) == 1:
        every = "every combination of " * (policies.count() > 1)
        return Paragraph(f"{count}: {every}the sophisticated agent's choices.")
    states = [s for s in model.deciding_states if len({on[s] for on in products}) > 1]
    caption = f"{count}: the sophisticated agent's choices, with any one of these rows."
    caption += f" Only the first {_MOST_ROWS} are shown." * (len(products) > _MOST_ROWS)
    rows = [[choices(model, allowed, states)] for allowed in products[:_MOST_ROWS]]
    return Table(["Where they differ"], rows, caption)


def _no_equilibrium(model: Model, part: NoEquilibrium) -> Iterator[Block]:
    yield Paragraph(
        "There is no pure stationary equilibrium: every policy has a deviation that gains."
    )
    if isinstance(part.deviations, Undecided):
        yield Paragraph(f"They are not listed: {part.deviations}.")
    else:
        rows = [[policy_entries(model, policy), why.note] for policy, why in part.deviations]
        is_whole = len(rows) == count_policies(model.all_actions)
        yield Table(["Policy", "Deviation"], rows, "" if is_whole else f"The first {len(rows)}.")
    if isinstance(part.mixed, Undecided):
        yield Paragraph(f"The search for a mixed equilibrium is undecided: {part.mixed}.")
    else:
        yield Paragraph(wording.mixed_text(model, part.mixed))


def _long_run(solution: Solution) -> Iterator[Block]:
    model, patience = solution.instance.model, solution.patience
    if patience is None:
        return
    if isinstance(patience, Undecided):
        yield Paragraph(f"Whether γ is myopic is undecided: {patience}.")
    else:
        yield Facts([("γ", valued(patience.gamma)), ("γ*", valued(patience.gamma_star))])
        yield Paragraph(" ".join(wording.patience_lines(model, patience)))
    if isinstance(solution.accuracy, Undecided):
        yield Paragraph(f"The accuracy that a solver needs is undecided: {solution.accuracy}.")
    else:
        yield Paragraph(wording.accuracy_text(model, solution.accuracy))
