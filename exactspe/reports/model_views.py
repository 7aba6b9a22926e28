"""A model in a report: as a table, as a picture, and with the paths of the three agents."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from exactspe.analysis.agents import Agent
from exactspe.model.graphs import distances
from exactspe.model.mdp import Action, Allowed, Distribution, Model, support
from exactspe.model.policy import Policy
from exactspe.reports.attempts import attempt
from exactspe.reports.document import (
    Block,
    Code,
    Document,
    Figure,
    Picture,
    Table,
    Text,
    counted,
    joined,
)
from exactspe.reports.maths import number, row
from exactspe.reports.pictures.graph import graph_picture, neighbourhood
from exactspe.reports.pictures.grid import Trail, grid_of, grid_picture, likeliest, window
from exactspe.reports.pictures.marks import Marks, brief

_MOST_ROWS, _MOST_ENTRIES = 30, 12


def abridged(entries: list[Text], total: int, separator: str = ", ") -> list[Text]:
    more = [f"and {total - len(entries):,} more"] if total > len(entries) else []
    return joined([*entries, *more], separator)


def choices(model: Model, allowed: Allowed, states: list[int] | None = None) -> Text:
    """The actions at the states, by default at those that have a choice."""
    if states is None:
        states = model.deciding_states
    entries: list[Text] = [
        Code(f"{model.states[s]}: {' or '.join(model.actions[s][a].name for a in allowed[s])}")
        for s in states[:_MOST_ROWS]
    ]
    return abridged(entries, len(states)) or "no choice to make"


def policy_entries(model: Model, policy: Policy) -> Text:
    if policy.is_pure:
        return choices(model, policy.as_allowed())
    table = policy.table(model)
    entries: list[Text] = [
        Code(f"{state}: {choice}")
        if isinstance(choice, str)
        else [
            Code(f"{state}:"),
            " ",
            joined([[Code(a), " ", number(p)] for a, p in choice.items()], " or "),
        ]
        for state, choice in islice(table.items(), _MOST_ROWS)
    ]
    return abridged(entries, len(table), "; ")


def model_table(model: Model, focus: int | None = None) -> Table:
    """A row for each state, or for those of a large model that are nearest the focus."""
    states = list(range(len(model.states)))
    caption: list[Text] = ["It starts at ", _outcomes(model, model.start), ". "]
    if len(states) > _MOST_ROWS:
        centre = model.start[0][0] if focus is None else focus
        states = list(distances(model.neighbours, [centre]))[: _MOST_ROWS // 2]
        caption += [f"Of its {len(model.states):,} states, these come first from "]
        caption += [Code(model.states[centre]), ". "]
    caption.append("Rewards are the expected ones, and are 0 where none is shown.")
    rows = []
    for state in states:
        offered = model.actions[state]
        entries = [_action(model, action) for action in offered[:_MOST_ENTRIES]]
        rows.append([Code(model.states[state]), abridged(entries, len(offered), ";  ") or "none"])
    return Table(["State", "Actions"], rows, caption)


def _action(model: Model, action: Action) -> Text:
    paid: Text = [" pays ", number(action.reward)] if action.reward else ""
    if not action.successors:
        return [Code(action.name), paid, " and ends" if paid else " ends"]
    return [Code(action.name), paid, " →\xa0", _outcomes(model, action.successors)]


def _outcomes(model: Model, distribution: Distribution) -> Text:
    if len(distribution) == 1:
        return Code(model.states[distribution[0][0]])
    entries: list[Text] = [
        [Code(model.states[state]), "\xa0", row("(", number(chance), ")")]
        for state, chance in distribution[:_MOST_ENTRIES]
    ]
    return abridged(entries, len(distribution), " or ")


def model_picture(model: Model, marks: Marks) -> tuple[Picture, str]:
    """The picture, and the sentences that say how to read it."""
    own, other = marks.names
    taken = f"the actions of {own}."
    rival = f"where {other} does otherwise." if other else "the deviation."
    if (grid := grid_of(model)) is not None:
        picture = grid_picture(model, grid, marks)
        key = "Cells are states, grey ones are walls, and a goal shows its reward."
        key += f" Solid arrows are {taken}" * (marks.taken is not None)
        key += f" A hollow arrow with a star shows {rival}" * bool(marks.rival)
        rows, columns = window(model, grid, marks, has_trails=False)
        if (len(rows), len(columns)) != (grid.rows, grid.columns):
            key += f" This is a part of a grid of {grid.rows} by {grid.columns}."
    else:
        shown = neighbourhood(model, marks)
        picture = graph_picture(model, marks, shown)
        key = "States are round. Actions are boxes, with their expected reward r unless it is 0."
        key += f" Heavy solid lines are {taken}" * (marks.taken is not None)
        key += f" Dashes with a star show {rival}" * bool(marks.rival)
        if len(shown.actions) < sum(map(len, model.actions)):
            key += f" This is a part of a model of {counted(len(model.states), 'state')}"
            key += ": a dotted state has actions that are not drawn."
    return picture, key + " The witness's state has a heavy outline." * (marks.focus is not None)


def model_figure(model: Model, marks: Marks, origins: Sequence[int] = ()) -> Iterator[Block]:
    """Where a policy never goes its actions are arbitrary, so they are left out."""
    met = _only_where_met(model, marks, origins)
    picture, key = model_picture(model, met)
    yield Figure([picture], key + " States that are never reached have no mark." * (met != marks))


def _only_where_met(model: Model, marks: Marks, origins: Sequence[int]) -> Marks:
    """The marks at the states that they lead to, from the start, the witness or an origin."""
    if marks.taken is None:
        return marks
    followed = tuple(
        (*own, marks.rival[state]) if state in marks.rival else own
        for state, own in enumerate(marks.taken)
    )
    sources = [*support(model.start), *(marks.rival if marks.focus is None else [marks.focus])]
    met = distances(model.neighbours_under(followed), [*sources, *origins])
    return replace(
        marks,
        taken=tuple(own if state in met else () for state, own in enumerate(marks.taken)),
        rival={state: action for state, action in marks.rival.items() if state in met},
    )


def agents_figure(model: Model, agents: Mapping[str, Agent]) -> Iterator[Figure]:
    """On a grid, the path of each agent, with what it is worth from the start."""
    grid = grid_of(model)
    trails = [
        Trail(f"{name}, worth {brief(agent.outcomes[0].value)}", _likeliest_path(model, agent))
        for name, agent in agents.items()
        if agent.outcomes
    ]
    if grid is None or not trails:
        return
    caption = "The path of each agent from the start."
    if any(len(agent.outcomes) > 1 for agent in agents.values()):
        caption += " Where ties give an agent several, the best is drawn."
    if not model.is_deterministic or len(model.start) > 1:
        caption += " A random move is drawn with its likeliest outcome."
    yield Figure([grid_picture(model, grid, Marks(), trails)], caption)


def titled_picture(model: Model, marks: Marks, title: Text) -> Picture:
    return replace(model_picture(model, marks)[0], title=title)


def _likeliest_path(model: Model, agent: Agent) -> list[int]:
    outcome = agent.outcomes[0]
    states = [model.index[name] for name in outcome.route.states] or [model.start[0][0]]
    allowed = agent.choices if outcome.policy is None else outcome.policy.as_allowed()
    seen = set(states)
    while outcome.route.ending == "random" and allowed[states[-1]]:
        action = model.actions[states[-1]][allowed[states[-1]][0]]
        if not action.successors or (target := likeliest(action)) in seen:
            break
        seen.add(target)
        states.append(target)
    return states


def model_document(title: str, model: Model) -> Document:
    picture = attempt("The picture", lambda: model_figure(model, Marks()))
    table = attempt("The table", lambda: [model_table(model)])
    return Document(title or f"A model with {counted(len(model.states), 'state')}", picture + table)
