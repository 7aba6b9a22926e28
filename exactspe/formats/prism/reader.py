"""Reading a PRISM or JANI file. Storm explores its states, and gives no value."""

import json
import re
import signal
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import replace
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from exactspe.errors import InputError, shortened
from exactspe.formats.files import decoded
from exactspe.formats.outcomes import Imported, ImportOptions, rewarded
from exactspe.memory import collector_paused
from exactspe.model.mdp import Model, certainly

MAX_EXPLORED_STATES = 10_000_000

_COMMENT = re.compile(r"//[^\n]*")
_OTHER_TYPE = re.compile(
    r"(?:^|;|\bend[a-z]+)\s*"
    r"(ctmc|stochastic|ctmdp|ma|pta|pomdp|popta|smg|csg|tptg|lts|idtmc|imdp|ipomdp)\s+[a-z]",
)
_PARSING_ERROR = re.compile(
    r"Parsing error at (\d+):\d+:\s*(.*?)(?:, here:\s*(.*?)\s*\^?\s*)?", re.S
)
_CONSTANT = re.compile(r"true|false|[-+]?[0-9.]{1,1000}(?:[eE][-+]?[0-9]{1,3}|/0*[1-9][0-9]*)?")


def read_prism(data: bytes, suffix: str, options: ImportOptions) -> Imported:
    constants, formulas = options.constants, options.formulas
    text = decoded(data).replace("\r\n", "\n").replace("\r", "\n")
    _check_type(_jani_type(text) if suffix == ".jani" else _prism_type(text))
    _check_request(constants, formulas)
    if find_spec("stormpy") is None:
        raise InputError("PRISM and JANI files need stormpy: pip install 'exactspe[prism]'")
    request = {
        "file": "model.jani" if suffix == ".jani" else "model.prism",
        "constants": dict(constants),
        "formulas": dict(formulas),
        "most_states": MAX_EXPLORED_STATES,
    }
    model = _explored(text, request)
    if (count := len(model.labels["init"])) > 1 and not options.has_start:
        raise InputError(f"the model has {count} initial states: name one with `start`")
    model = replace(model, start=certainly(next(iter(model.labels["init"]))))
    return Imported(rewarded(model, options.reward_model), _notes(model))


def _prism_type(text: str) -> str:
    found = _OTHER_TYPE.search(_COMMENT.sub("", text))
    return found[1].replace("stochastic", "ctmc") if found else "mdp"


def _jani_type(text: str) -> str:
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"this is not JSON: {error.msg}", line=error.lineno) from None
    except (RecursionError, ValueError):
        raise InputError("its JSON is nested too deeply, or has too long a number") from None
    if not isinstance(document, dict) or not isinstance(kind := document.get("type"), str):
        raise InputError("this is not a JANI model: it has no `type`")
    return kind


def _check_type(kind: str) -> None:
    if kind.lower() not in ("mdp", "dtmc"):
        raise InputError(
            f"a model of type {shortened(kind.upper())} cannot be imported; "
            "it must be an MDP or a DTMC"
        )


def _check_request(constants: Mapping[str, str], formulas: Mapping[str, str]) -> None:
    for name, value in constants.items():
        if not _CONSTANT.fullmatch(value):
            raise InputError(
                f"constant {name} must be a number, true or false, not {shortened(value)!r}"
            )
    for name, formula in formulas.items():
        if "[" in formula:
            raise InputError(
                f"label {name} must be a condition on one state, with no operator such as P or R"
            )


@collector_paused()
def _explored(text: str, request: dict[str, Any]) -> Model:
    program = Path(__file__).with_name("exploring.py")
    with TemporaryDirectory(prefix="exactspe-") as name:
        folder = Path(name)
        (folder / request["file"]).write_text(text, encoding="utf-8")
        (folder / "request.json").write_text(json.dumps(request), encoding="utf-8")
        command = [sys.executable, "-P", str(program), name]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as storm:
            try:
                # These take about as long to import as Storm does to start.
                from exactspe.formats.prism.umb import read_explored

                import_module("scipy.sparse.csgraph")
                _, errors = storm.communicate()
            finally:
                storm.kill()
        if storm.returncode:
            raise InputError(_why_it_stopped(storm.returncode, errors.decode(errors="replace")))
        if (folder / "fault.json").exists():
            message, label = json.loads((folder / "fault.json").read_bytes())
            raise _fault(message.replace(f"{folder}/", ""), label)
        return read_explored(folder, request["formulas"])


def _why_it_stopped(code: int, errors: str) -> str:
    if code == -signal.SIGFPE:
        return "the model divides by zero, in some state or constant"
    last = errors.strip().rpartition("\n")[2] or f"exit code {code}; memory may have run out"
    return f"Storm stopped while it explored the model: {shortened(last, 300)}"


def _fault(message: str, label: str | None) -> InputError:
    cause = re.sub(r"^\w+Exception: ", "", message)
    line = None
    if found := _PARSING_ERROR.fullmatch(cause):
        line, cause = int(found[1]), found[2] + (f" at `{found[3]}`" if found[3] else "")
    elif "bad_any_cast" in cause:
        cause = "Storm cannot work out a number of the model exactly, such as a logarithm"
    cause = shortened(" ".join(cause.split()), 400)
    return InputError(f"label {label}: {cause}") if label else InputError(cause, line=line)


def _notes(model: Model) -> tuple[str, ...]:
    if not (stuck := model.labels.get("deadlock")):
        return ()
    return (
        f"states with no enabled command loop and pay nothing: {len(stuck)} of them, "
        f"such as {model.states[next(iter(stuck))]}",
    )
