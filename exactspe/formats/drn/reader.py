"""Reading Storm's explicit format, DRN. A step pays its state's reward and its action's."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from flint import fmpq

from exactspe.errors import InputError, located, shortened
from exactspe.formats.csv.cells import MAX_ROWS
from exactspe.formats.decimals import Decimals, is_large, pay_for_copies, read_number
from exactspe.formats.drn.header import Header, check_count, read_header, reward_place
from exactspe.formats.files import decoded
from exactspe.formats.outcomes import Imported, ImportOptions, Outcome, OutcomeBuilder
from exactspe.model.mdp import listed
from exactspe.numbers.real import ONE, ZERO

NAME, START = "//exactspe name:", "//exactspe start:"
"""Comments, which Storm skips, for what DRN has no place for. Each follows what it is about."""
NO_ACTION = "__END__"
"""The loop that stands for having no action, which DRN does not allow."""

_UNNAMED = "__NOLABEL__"
_ITEM = re.compile(r"(state|action)\s++([^\s\[]++)\s*+(?:\[([^\]]*+)\])?(.*)")
_TRANSITION = re.compile(r"([0-9]{1,18})\s*+:(.*)")
_LOOKS_ROUNDED = re.compile(r"\.0*+[0-9]{6}")


@dataclass
class _Action:
    line: int
    name: str
    reward: fmpq
    targets: list[int] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    chances: list[fmpq] = field(default_factory=list)


@dataclass
class _State:
    line: int
    name: str
    reward: fmpq
    labels: list[str]
    start: fmpq | None = None
    actions: list[_Action] = field(default_factory=list)


def read_drn(data: bytes, options: ImportOptions) -> Imported:
    lines = _lines(decoded(data))
    header = read_header(lines)
    body = _Body(header, options)
    for line, text in lines:
        try:
            body.read(line, text)
        except InputError as error:
            raise InputError(error.cause, line=line) from None
    states = body.states
    check_count(header, "nr_states", len(states))
    check_count(header, "nr_choices", sum(len(state.actions) for state in states))
    builder = OutcomeBuilder(state.name for state in states)
    renamed = [state.name for state in states if _rename_actions(state.actions)]
    for number in range(len(states)):
        _add_state(builder, states, number, body.decimals)
    start = None if options.has_start else _start(states)
    model = builder.build(start)
    labels = sorted({label for state in states for label in state.labels} - {"init"})
    rounded = shortened(body.rounded) if options.tolerance is None else ""
    notes = {
        "the file has no rewards, so each is 0": not body.has_rewards,
        "no state is `init`, so the first is the start": not (start or options.has_start),
        f"the labels of states are not imported: {listed(labels)}": labels,
        f"actions that share a name have their place added to it, at {listed(renamed)}": renamed,
        f"{rounded} is taken as exact; if it was rounded, give a tolerance": rounded,
    }
    said = [note for note, applies in notes.items() if applies]
    return Imported(model, (*said, *body.decimals.notes))


def _lines(text: str) -> Iterator[tuple[int, str]]:
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n", MAX_ROWS)
    if len(lines) > MAX_ROWS and lines[-1]:
        raise InputError(f"the file passes the limit of {MAX_ROWS} lines")
    for number, line in enumerate(map(str.strip, lines), 1):
        if line and (not line.startswith("//") or line.startswith((NAME, START))):
            yield number, unicodedata.normalize("NFC", line)


class _Body:
    """Reads the lines below `@model`."""

    def __init__(self, header: Header, options: ImportOptions) -> None:
        self.states: list[_State] = []
        self.decimals = Decimals(options.tolerance)
        self.has_rewards = False
        self.rounded = ""
        self._numbers: dict[str, fmpq] = {}
        line, text = header.get("reward_models", (None, ""))
        self._reward_count = len(text.split()) or 1
        with located(line=line):
            self._reward_place = reward_place(text.split(), options.reward_model)

    def read(self, line: int, text: str) -> None:
        state = self.states[-1] if self.states else None
        action = state.actions[-1] if state and state.actions else None
        if action and (match := _TRANSITION.fullmatch(text)):
            action.targets.append(int(match[1]))
            action.texts.append(match[2].strip())
            action.chances.append(self._number(action.texts[-1]))
        elif state and text.startswith(NAME) and (name := text.removeprefix(NAME).strip()):
            (action or state).name = name
        elif state and text.startswith(START):
            state.start = self._number(text.removeprefix(START).strip())
        elif (match := _ITEM.fullmatch(text)) and match[1] == "state":
            self._read_state(line, *match.groups()[1:])
        elif state and match and not match[4]:
            state.actions.append(_Action(line, match[2], self._reward(match[3])))
        else:
            raise InputError(
                f"cannot read `{shortened(text)}`: a line here is `state 0 [reward] labels`, "
                "then `action name [reward]`, then `next state : probability`"
            )

    def _read_state(self, line: int, number: str, rewards: str | None, rest: str) -> None:
        if number != str(len(self.states)):
            raise InputError(f"state {len(self.states)} must come next, not {shortened(number)}")
        labels = re.findall(r'"[^"]*"|[^\s"]+', rest)
        if odd := next((label for label in labels if label[0] in "![]{"), None):
            raise InputError(f"`{shortened(odd)}` has no meaning here, in a state of an MDP")
        labels = [label.strip('"') for label in labels]
        self.states.append(_State(line, number, self._reward(rewards), labels))

    def _reward(self, rewards: str | None) -> fmpq:
        if rewards is None:
            return ZERO
        self.has_rewards = True
        texts = rewards.split(",")
        if len(texts) != self._reward_count:
            raise InputError(
                f"[{shortened(rewards)}] must hold one reward for each reward model, "
                f"and `@reward_models` has {self._reward_count}"
            )
        text = texts[self._reward_place].strip()
        return self.decimals.one(text, self._number(text))

    def _number(self, text: str) -> fmpq:
        if text in self._numbers:
            return self._numbers[text]
        if (value := read_number(text)) is None:
            fault = "an interval, not a number" if text.startswith("[") else "not a number"
            raise InputError(f"`{shortened(text)}` is {fault}")
        if not self.rounded and _LOOKS_ROUNDED.search(text):
            self.rounded = text
        return value if is_large(value) else self._numbers.setdefault(text, value)


def _rename_actions(actions: list[_Action]) -> bool:
    """Number the actions that have no name. Say whether any shared theirs, as PRISM's may."""
    for place, action in enumerate(actions):
        action.name = str(place) if action.name == _UNNAMED else action.name
    counts = Counter(action.name for action in actions)
    for place, action in enumerate(actions):
        action.name += f"_{place}" * (counts[action.name] > 1)
    return len(counts) < len(actions)


def _add_state(
    builder: OutcomeBuilder, states: list[_State], number: int, decimals: Decimals
) -> None:
    state = states[number]
    if state.reward and not state.actions:
        raise InputError(f"state {number} has a reward and no action", line=state.line)
    pay_for_copies(state.reward, len(state.actions))
    for action in state.actions:
        reward = state.reward + action.reward
        is_idle = (action.targets, action.chances, reward) == ([number], [ONE], ZERO)
        if action.name == NO_ACTION and is_idle and len(state.actions) == 1:
            continue
        with located(line=action.line):
            if (last := max(action.targets, default=0)) >= len(states):
                raise InputError(f"state {number}, action {action.name}: there is no state {last}")
            pairs = zip(action.targets, decimals.row(action.texts, action.chances), strict=True)
            outcomes = [Outcome(states[target].name, chance, reward) for target, chance in pairs]
            builder.add_outcomes(state.name, action.name, outcomes)


def _start(states: list[_State]) -> dict[str, fmpq] | None:
    initial = [state for state in states if "init" in state.labels]
    if len(initial) > 1 and any(state.start is None for state in initial):
        raise InputError(
            f"states {listed([state.name for state in initial])} are all `init`, with no "
            "probabilities: name this file in a case file, and give `start` beside it",
            line=initial[1].line,
        )
    return {state.name: ONE if state.start is None else state.start for state in initial} or None
