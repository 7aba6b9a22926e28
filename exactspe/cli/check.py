"""`exactspe check`."""

from collections import Counter
from pathlib import Path

import click

from exactspe.checkers.context import Engine
from exactspe.checking import Options, case_files, check_file
from exactspe.claims.case import Verdict
from exactspe.claims.results import JSON_FORMAT, CaseResult, ClaimResult, exit_code
from exactspe.cli.shared import (
    echo_json,
    engine_option,
    json_option,
    max_work_option,
    progress_bar,
    report_option,
)

_INDENT = " " * 13


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path))
@json_option
@engine_option
@max_work_option
@report_option
@click.option(
    "--certificate",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Write the evidence as JSON, for `exactspe recheck`.",
)
def check(
    paths: tuple[Path, ...],
    as_json: bool,
    engine: Engine,
    max_work: float,
    report: Path | None,
    certificate: Path | None,
) -> None:
    """Check the claims of case files, and of the *.case.yaml files in folders.

    Exits 2 if any input is bad; else 1 if a claim got a wrong verdict; else 3 if one is undecided
    and was not expected to be; else 0.
    """
    results = []
    for path in case_files(paths):
        with progress_bar() as progress:
            results.append(check_file(path, Options(engine, max_work, progress)))
        if not as_json:
            _echo_case(results[-1])
        for error in results[-1].errors:
            click.echo(f"error: {error}", err=True)
    if as_json:
        echo_json({"format": JSON_FORMAT, "cases": [result.to_json() for result in results]})
    else:
        click.echo(_summary(results))
    if report is not None:
        from exactspe.reports import write_check_report

        write_check_report(report, results)
    if certificate is not None:
        from exactspe.certificates import write_certificate

        write_certificate(certificate, results, max_work)
    raise SystemExit(exit_code(results))


def _echo_case(result: CaseResult) -> None:
    if result.case is None:
        return
    click.secho(f"{result.file}: {result.title}" if result.title else result.file, bold=True)
    for note in result.case.notes:
        click.echo(f"  note: {note}")
    for claim in result.claims:
        _echo_claim(claim)
    click.echo()


def _echo_claim(result: ClaimResult) -> None:
    claim = result.claim
    colour = (
        "green"
        if result.is_expected
        else "yellow"
        if result.verdict is Verdict.UNDECIDED
        else "red"
    )
    scope = [f"for {', '.join(one.text for one in claim.ranges)}"] if claim.ranges else []
    scope += [f"under {claim.discount.text}"] if claim.discount else []
    scope += [f"assuming {claim.assume.text}"] if claim.assume else []
    text = " ".join(claim.text.split()) + (f"   [{'; '.join(scope)}]" if scope else "")
    click.echo(f"  {click.style(f'{result.verdict:<10}', fg=colour)} {text}")
    if not result.is_expected:
        click.secho(f"{_INDENT}UNEXPECTED: line {claim.line} expects {claim.expected}", fg=colour)
    if result.explanation:
        click.echo(_INDENT + result.explanation)


def _summary(results: list[CaseResult]) -> str:
    claims = [claim for result in results for claim in result.claims]
    counts = Counter(claim.verdict for claim in claims)
    tally = ", ".join(f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict])
    surprises = sum(not claim.is_expected for claim in claims)
    bad = sum(bool(result.errors) for result in results)
    text = f"{len(claims)} claim{'s' * (len(claims) != 1)}"
    if claims:
        text += f": {tally}; " + (
            f"{surprises} not as expected" if surprises else "all as expected"
        )
    return text + (f"; bad input in {bad} file{'s' * (bad > 1)}" if bad else "")
