"""Writing Storm's explicit format, DRN, with every number as a fraction."""

import re
from collections.abc import Iterator

from exactspe.formats.drn.reader import NAME, NO_ACTION, START
from exactspe.formats.outcomes import unused_name
from exactspe.model.mdp import Action, Model, certainly
from exactspe.numbers.real import ZERO

_PLAIN_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_]*")


def drn_text(model: Model) -> str:
    added = (unused_name("end", model.states),) if _has_final_action(model) else ()
    whole = Model((*model.states, *added), (*model.actions, *[()] * len(added)), model.start)
    header = [
        *("// Written by exactspe", "@type: MDP", "@value_type: rational", "@parameters", ""),
        *("@reward_models", "reward", "@nr_states", str(len(whole.states))),
        *("@nr_choices", str(sum(len(offered) or 1 for offered in whole.actions)), "@model"),
    ]
    return "".join(f"{line}\n" for line in (*header, *_body(whole)))


def drn_losses(model: Model) -> list[str]:
    """How the file differs from the model, as Storm or this package will read it."""
    actions = [action for offered in model.actions for action in offered]
    is_named = model.states != tuple(map(str, range(len(model.states))))
    losses = {
        "DRN numbers its states, so their names are in comments, which Storm skips": is_named,
        "DRN cannot hold some actions' names, so those are in comments, which Storm skips": any(
            not _PLAIN_NAME.fullmatch(action.name) for action in actions
        ),
        "DRN marks the initial states only, so their probabilities are in comments, "
        "which Storm skips": len(model.start) > 1,
        "DRN cannot end the process, so actions that do lead to an added state, "
        f"{unused_name('end', model.states)}": _has_final_action(model),
        "DRN needs an action at each state, so Storm sees a loop paying 0 where there is none": (
            not all(model.actions)
        ),
        "DRN cannot hold a reward that depends on the next state, so each became its mean": any(
            payoff != action.reward for action in actions for payoff in action.payoffs or ()
        ),
    }
    return [loss for loss, applies in losses.items() if applies]


def _has_final_action(model: Model) -> bool:
    return any(not action.successors for offered in model.actions for action in offered)


def _body(model: Model) -> Iterator[str]:
    start, last = dict(model.start), certainly(len(model.states) - 1)
    for state, (name, offered) in enumerate(zip(model.states, model.actions, strict=True)):
        yield f"state {state} [0]{' init' * (state in start)}"
        if name != str(state):
            yield f"{NAME} {name}"
        if state in start and len(start) > 1:
            yield f"{START} {start[state]}"
        for place, action in enumerate(offered or [Action(NO_ACTION, ZERO, certainly(state))]):
            is_plain = not offered or _PLAIN_NAME.fullmatch(action.name)
            yield f"\taction {action.name if is_plain else f'_{place}'} [{action.reward}]"
            if not is_plain:
                yield f"{NAME} {action.name}"
            for target, chance in sorted(action.successors or last, key=lambda pair: pair[0]):
                yield f"\t\t{target} : {chance}"
