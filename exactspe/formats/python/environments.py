"""Models from Gymnasium's tabular environments.

`P[state][action]` lists (probability, next state, reward, terminated). It is a transition that
terminates, so a state ends the process only if no episode can go on from it.
"""

from collections.abc import Mapping
from typing import Any

from exactspe.errors import InputError
from exactspe.formats.outcomes import Imported, unused_name
from exactspe.formats.python.models import PythonBuilder
from exactspe.formats.python.numbers import PythonNumbers
from exactspe.model.mdp import listed

_Table = dict[Any, dict[Any, list[tuple[Any, Any, Any, Any]]]]
_HARMLESS = ("TimeLimit", "OrderEnforcing", "PassiveEnvChecker", "RecordEpisodeStatistics")


def from_gymnasium(environment: Any, start: object, numbers: PythonNumbers) -> Imported:
    core, notes = _unwrapped(environment)
    table = _table_of(core)
    if start is None:
        start = getattr(core, "initial_state_distrib", None)
        if start is None:
            notes.append("there is no `initial_state_distrib`, so the first state is the start")
    final = _final_states(table, getattr(core, "initial_state_distrib", None))
    if final:
        names = [str(state) for state in table if state in final]
        notes.append(f"episodes end at {listed(names)}, so no action is offered there")
    end = unused_name("end", map(str, table))
    actions = {
        (state, action): _outcomes(listing, final, end)
        for state, offered in table.items()
        for action, listing in offered.items()
        if state not in final
    }
    needs_end = any(target is end for outcomes in actions.values() for target, _, _ in outcomes)
    if needs_end:
        notes.append(f"the state {end} was added, for actions that end the episode by chance")
    builder = PythonBuilder([*table, *[end] * needs_end], numbers)
    for (state, action), outcomes in actions.items():
        builder.add(state, action, outcomes)
    if (isinstance(start, list) or getattr(start, "ndim", 0) == 1) and needs_end:
        start = [*start, 0]  # type: ignore[misc]
    return builder.build(start, notes)


def _unwrapped(environment: Any) -> tuple[Any, list[str]]:
    notes = []
    while getattr(environment, "unwrapped", environment) is not environment:
        wrapper = type(environment).__name__
        if wrapper not in _HARMLESS:
            raise InputError(
                f"the wrapper {wrapper} may change what the table `P` says; "
                "pass env.unwrapped to import the environment without it"
            )
        if wrapper == "TimeLimit":
            notes.append("the environment's time limit is not part of the model")
        environment = environment.env
    return environment, notes


def _table_of(core: Any) -> _Table:
    if getattr(core, "fickle_passenger", False):
        raise InputError("a fickle passenger is not in Taxi's table `P`, so cannot be imported")
    if not hasattr(core, "P"):
        raise InputError(f"{type(core).__name__} is not tabular: it has no table `P`")

    def items(given: Any) -> Any:
        return given.items() if isinstance(given, Mapping) else enumerate(given)

    try:
        return {
            state: {a: [(p, to, r, done) for p, to, r, done in on] for a, on in items(offered)}
            for state, offered in items(core.P)
        }
    except (TypeError, ValueError):
        raise InputError(
            "`P[state][action]` must list (probability, next state, reward, terminated)"
        ) from None


def _final_states(table: _Table, initial: Any) -> set[Any]:
    """The states that are entered only as an episode terminates, and in which none begins."""
    steps = [step for offered in table.values() for on in offered.values() for step in on]
    ending = {target for _, target, _, terminated in steps if terminated}
    going_on = {target for _, target, _, terminated in steps if not terminated}
    chances = [1] if initial is None else initial
    pairs = chances.items() if isinstance(chances, Mapping) else zip(table, chances, strict=False)
    return (ending & table.keys()) - going_on - {state for state, chance in pairs if chance}


def _outcomes(
    listing: list[tuple[Any, Any, Any, Any]], final: set[Any], end: str
) -> list[tuple[Any, Any, Any]]:
    cut = [terminated and target not in final for _, target, _, terminated in listing]
    instead = None if all(cut) else end
    return [
        (instead if is_cut else target, chance, reward)
        for (chance, target, reward, _), is_cut in zip(listing, cut, strict=True)
    ]
