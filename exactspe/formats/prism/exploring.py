"""A program that has Storm explore a model's states, in exact arithmetic.

It runs in a process of its own, because Storm aborts on a division by zero, writes to the standard
output, and cannot be interrupted. It imports only stormpy, so that it starts fast.

Its argument is a folder that holds `request.json`. It leaves there `model.umb`, in the Unified
Markov Binary format, and `exact.pickle`, since stormpy writes the numbers of UMB only as doubles.
Or else it leaves `fault.json`, with what is wrong with the input.
"""

import json
import os
import pickle
import sys
import tarfile
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count, pairwise
from pathlib import Path
from typing import Any

import stormpy
from stormpy import Rational, developer


class Fault(Exception):
    """What is wrong with the input, and the label that it concerns, if any."""


def explore(folder: Path, request: dict[str, Any]) -> None:
    source, formulas = folder / request["file"], request["formulas"]
    with _blaming(None):
        if source.suffix == ".jani":
            program, _ = stormpy.parse_jani_model(source, property_filter=[])
        else:
            program = stormpy.parse_prism_program(source, prism_compatibility=True, simplify=False)
    properties = [_state_formula(name, text, program) for name, text in formulas.items()]
    with _blaming(None):
        constants = _definitions(program, request["constants"])
        program, properties = stormpy.instantiate_constants(program, constants, properties)
        model = _built(program, properties, request["most_states"])
    for name, formula in zip(formulas, properties, strict=True):
        with _blaming(name):
            states = stormpy.model_checking(model, formula).get_truth_values_vector()
        if not model.labeling.contains_label(name):
            model.labeling.add_label(name)
        model.labeling.set_states(name, states)
    _export(model, folder)


@contextmanager
def _blaming(label: str | None) -> Iterator[None]:
    try:
        yield
    except (RuntimeError, ValueError, IndexError, stormpy.exceptions.StormError) as error:
        raise Fault(str(error), label) from None


def _state_formula(name: str, text: str, program: Any) -> Any:
    with _blaming(name):
        return stormpy.parse_property(text, program)


def _definitions(program: Any, given: dict[str, str]) -> str:
    wanted = [constant.name for constant in program.constants if not constant.defined]
    if unknown := [name for name in given if name not in wanted]:
        raise Fault(
            f"`constants` gives {unknown[0]}, which is not a constant that the file leaves open; "
            f"it leaves {', '.join(wanted) or 'none'}",
            None,
        )
    if missing := [name for name in wanted if name not in given]:
        raise Fault(
            f"the file leaves {', '.join(missing)} open: name it in a case file, and give "
            f"`constants: {{{missing[0]}: ...}}` beside `file`",
            None,
        )
    return ",".join(f"{name}={value}" for name, value in given.items())


def _built(program: Any, properties: list[Any], most_states: int) -> Any:
    # Given just one formula, Storm would stop exploring where that is settled.
    options = stormpy.BuilderOptions(2 * properties or None)
    options.set_build_all_labels().set_build_all_reward_models().set_build_state_valuations()
    options.set_build_choice_labels(program.model_type.name == "MDP").set_exploration_checks()
    developer.set_from_exploded_string(["--state-limit", str(most_states + 1)])
    model = stormpy.build_model[Rational](program, options=options)
    if model.nr_states > most_states:
        raise Fault(f"the model passes the limit of {most_states} states", None)
    return model


def _export(model: Any, folder: Path) -> None:
    options = stormpy.io.UmbExportOptions()
    options.compression = stormpy.io.CompressionMode.NO_COMPRESSION
    options.value_type = stormpy.io.UmbExportValueType.DOUBLE
    stormpy.io.export_to_umb(model, folder / "model.umb", options=options)
    with tarfile.open(folder / "model.umb") as archive:
        member = archive.extractfile("choice-to-branches.bin")
        assert member is not None
        firsts = array("q", member.read())
    # Reading a row is slow, and Storm has checked that a lone chance is exactly 1.
    random = (row for row, (first, end) in enumerate(pairwise(firsts)) if end - first > 1)
    rows = map(model.transition_matrix.print_row, random)
    # A row is printed as `(4, 1/2), (7, 1/2), `.
    chances = _interned(word[:-2] for row in rows for word in row.split()[1::2])
    rewards = {
        name: (
            _interned(paid.state_rewards) if paid.has_state_rewards else None,
            _interned(paid.state_action_rewards) if paid.has_state_action_rewards else None,
        )
        for name, paid in model.reward_models.items()
    }
    (folder / "exact.pickle").write_bytes(pickle.dumps((chances, rewards)))


def _interned(numbers: Iterable[object]) -> tuple[list[str], "array[int]"]:
    known: dict[object, int] = defaultdict(count().__next__)
    codes = array("i", map(known.__getitem__, numbers))
    return list(map(str, known)), codes


def main(folder: Path) -> None:
    developer.set_log_level(developer.LogLevel.OFF)
    try:
        explore(folder, json.loads((folder / "request.json").read_bytes()))
    except Fault as fault:
        (folder / "fault.json").write_text(json.dumps(fault.args))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
    os._exit(0)  # The files are closed, and Storm's own clean-up only takes time.
