"""Time exactspe beside Storm, sympy and QuantEcon: `python -m benchmarks [GROUP]...`."""

import math
import os
import sys

import click

from benchmarks.measuring import measure
from benchmarks.targets import TARGETS, Target
from benchmarks.timing import Outcome

_MOST_MEBIBYTES = 1024


def agree(ours: Outcome, other: Outcome) -> bool:
    """Exact answers must be equal, and doubles close. There must be something to compare."""
    checks = []
    if None not in (ours.exact, other.exact):
        checks.append(ours.exact == other.exact)
    if ours.first_value is not None and other.first_value is not None:
        checks.append(math.isclose(ours.first_value, other.first_value, rel_tol=1e-9))
    return bool(checks) and all(checks)


def report(target: Target) -> bool:
    """Print how the target fared. False if two answers differ."""
    ours, other = measure(target.ours), measure(target.other)
    ratio = ours.seconds / other.seconds
    remarks = [_as_text(ratio)]
    if target.most is not None:
        is_met = ratio <= target.most and ours.mebibytes < _MOST_MEBIBYTES
        remarks.append(f"target ({_as_text(target.most)}) {'met' if is_met else 'MISSED'}")
    is_right = not target.same_question or agree(ours.outcome, other.outcome)
    if target.same_question:
        remarks.append("answers agree" if is_right else "ANSWERS DIFFER")
    click.echo(f"{target.ours} against {target.other}: {'; '.join(remarks)}")
    return is_right


def _as_text(ratio: float) -> str:
    return f"{1 / ratio:.3g} times as fast" if 0 < ratio < 1 else f"{ratio:.3g} times the time"


@click.command()
@click.argument("groups", nargs=-1, type=click.Choice(sorted({one.group for one in TARGETS})))
@click.option("--only", default="", metavar="TEXT", help="Only our jobs whose names hold the text.")
def main(groups: tuple[str, ...], only: str) -> None:
    """Run the targets of the groups, or all. Exits with 1 if two answers differ."""
    # Everyone gets one core. Idle BLAS threads only add noise.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    chosen = [t for t in TARGETS if (not groups or t.group in groups) and only in str(t.ours)]
    if not chosen:
        raise click.UsageError(f"no job's name holds {only!r}")
    sys.exit(0 if all([*map(report, chosen)]) else 1)


if __name__ == "__main__":
    main()
