"""Published models, beside Storm's exact mode: `python -m benchmarks.real_models FOLDER`.

Each `NAME.case.yaml` states the published values. Its twin `NAME.json` asks Storm the same
questions, with the keys `model`, `constants` and `formulas`.
"""

import compileall
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import click

import exactspe

# Each program prints its seconds of solving.
_STORM = """
import json, pathlib, sys, time, stormpy
path = pathlib.Path(sys.argv[1])
asked = json.loads(path.read_bytes())
program = stormpy.parse_prism_program(path.with_name(asked["model"]))
questions = stormpy.parse_properties(";".join(asked["formulas"]), program)
constants = ",".join(f"{name}={value}".replace("=False", "=false").replace("=True", "=true")
                     for name, value in asked["constants"].items())
program, questions = stormpy.instantiate_constants(program, constants, questions)
model = stormpy.build_model[stormpy.Rational](program, questions)
began = time.perf_counter()
for question in questions:
    stormpy.model_checking(model, question, only_initial_states=True)
print(time.perf_counter() - began)
"""
_OURS = """
import pathlib, sys, time
from exactspe.checking import Options, check_claim, open_case
instance = open_case(pathlib.Path(sys.argv[1]))
began = time.perf_counter()
verdicts = {check_claim(one, instance, Options()).verdict.value for one in instance.case.claims}
assert verdicts == {"proved"}, verdicts
print(time.perf_counter() - began)
"""


class Run(NamedTuple):
    seconds: float
    mebibytes: float
    last_line: str


def _run(*command: str | Path, most_seconds: int) -> Run | None:
    """None if the command is stopped for its time. Memory is the peak of its largest process."""
    began = time.perf_counter()
    with subprocess.Popen(["timeout", str(most_seconds), *command], stdout=subprocess.PIPE) as job:
        assert job.stdout is not None
        printed = job.stdout.read().decode()
        _, status, usage = os.wait4(job.pid, 0)
    if (code := os.waitstatus_to_exitcode(status)) == 124:
        return None
    if code:
        raise click.ClickException(f"the run on {command[-1]} exited with {code}")
    return Run(time.perf_counter() - began, usage.ru_maxrss / 2**10, printed.splitlines()[-1])


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("names", nargs=-1)
@click.option("--seconds", default=600, help="Stop a run after this long.")
def main(folder: Path, names: tuple[str, ...], seconds: int) -> None:
    """Time the files of these names, or all. Everything runs on one core, under Linux."""
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    # An installed package has its bytecode, and a checkout may not.
    compileall.compile_dir(exactspe.__path__[0], quiet=1)
    gains = []
    for name in names or sorted(path.stem for path in folder.glob("*.json")):
        case, twin = folder / f"{name}.case.yaml", folder / f"{name}.json"
        if not (case.exists() and twin.exists()):
            raise click.UsageError(f"{folder} needs both {case.name} and {twin.name}")
        whole = _run(
            Path(sys.executable).with_name("exactspe"), "check", case, most_seconds=seconds
        )
        ours = _run(sys.executable, "-c", _OURS, case, most_seconds=seconds)
        storm = _run(sys.executable, "-c", _STORM, twin, most_seconds=seconds)

        click.echo(f"{name}: ours {_figures(ours, whole)}; Storm {_figures(storm, storm)}")
        if whole and ours and storm:
            solving = float(storm.last_line) / float(ours.last_line)
            gains.append((solving, storm.seconds / whole.seconds))
    for part, ratios in zip(("solving", "whole"), zip(*gains, strict=True), strict=False):
        mean, least = statistics.geometric_mean(ratios), min(ratios)
        click.echo(f"{part}: {mean:.2f} times Storm's speed in geometric mean; least {least:.2f}")


def _figures(solving: Run | None, whole: Run | None) -> str:
    if solving is None or whole is None:
        return "stopped"
    seconds = f"solving {float(solving.last_line):.2f} s, whole {whole.seconds:.2f} s"
    return f"{seconds}, {whole.mebibytes:.0f} MiB"


if __name__ == "__main__":
    main()
