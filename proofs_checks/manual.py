"""Write the last column of each paper's page from a run: `python -m proofs_checks.manual`.

A page's table is its list of statements. A claim belongs to the row whose name begins its `source`,
and what follows that name, after a comma, says which reading or part it checks.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from exactspe.checking import Options, case_files, check_file
from exactspe.claims.results import CaseResult, ClaimResult, exit_code
from exactspe.formats.files import write_whole

HERE = Path(__file__).resolve().parent
COMMAND = "python -m proofs_checks.manual"
AS_STATED = "as stated"
ROW = re.compile(r"^\| \*\*(?P<name>[^|]+)\*\* \| (?P<finding>[^|]+) \|[^|]*\|$", re.MULTILINE)
COUNTS = re.compile(r"(?<= in )(all )?\d+ models( \([^)]*\))?(?= of \[)")


@dataclass(frozen=True)
class Paper:
    folder: Path
    page: Path

    def text(self) -> str:
        return self.page.read_text(encoding="utf-8")

    def files(self) -> list[Path]:
        return case_files([self.folder])

    def rows(self) -> dict[str, str]:
        """Each statement's name, and its whole row."""
        return {row["name"]: row[0] for row in ROW.finditer(self.text())}


PAPERS = [
    Paper(HERE / name, HERE.parent / "docs" / f"audit-{name.replace('_', '-')}.md")
    for name in ("time_inconsistency", "blackwell")
]


def split_source(source: str | None, names: Iterable[str]) -> tuple[str, str]:
    """The statement that a source names, and the rest of it."""
    fitting = [name for name in names if f"{source}, ".startswith(f"{name}, ")]
    if source is None or not fitting:
        raise LookupError(f"the source {source!r} begins with the name of no row")
    name = max(fitting, key=len)
    return name, source.removeprefix(name).removeprefix(", ")


def heading(part: str, result: ClaimResult) -> str:
    verdict = result.verdict.value
    shown = f"**{verdict}**" if verdict == "refuted" else verdict
    # Only a Latin letter is raised: a capital gamma would be another symbol.
    return f"{re.sub('^[a-z]', lambda first: first[0].upper(), part or AS_STATED)}: {shown}"


def link(file: Path) -> str:
    return (
        f"[{file.name.removesuffix('.case.yaml')}](../{HERE.name}/{file.parent.name}/{file.name})"
    )


def search_line(part: str, result: ClaimResult, file: Path) -> str:
    if result.verdict.value == "proved":
        return f"{heading(part, result)} for all of {link(file)}"
    counts = result.to_json()["search"]
    tried, met, undecided = counts["tried"], counts["met_assumption"], counts["undecided"]
    notes = [f"{met} met the assumption"] * (met + undecided < tried)
    notes += [f"{undecided} undecided"] * (undecided > 0)
    models = f"{'all ' * counts['exhausted']}{tried} models" + f" ({', '.join(notes)})" * bool(
        notes
    )
    return f"{heading(part, result)} in {models} of {link(file)}"


def verdict_cells(names: Sequence[str], cases: Iterable[CaseResult]) -> dict[str, str]:
    """The last column. Claims on single models that say the same share a line."""
    on_models: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    searches: dict[str, list[str]] = defaultdict(list)
    for case in cases:
        for result in case.claims:
            name, part = split_source(result.claim.source, names)
            if case.case is not None and case.case.family is not None:
                searches[name].append(search_line(part, result, Path(case.file)))
            else:
                on_models[name][heading(part, result)].append(link(Path(case.file)))

    def cell(name: str) -> str:
        lines = [
            f"{said} on {', '.join(dict.fromkeys(at))}" for said, at in on_models[name].items()
        ]
        lines += searches[name]
        return "<br>".join(sorted(lines, key=lambda line: not line.lower().startswith(AS_STATED)))

    return {name: cell(name) for name in names}


def filled(page: str, cells: Mapping[str, str]) -> str:
    return ROW.sub(
        lambda row: f"| **{row['name']}** | {row['finding']} | {cells[row['name']]} |", page
    )


def main() -> int:
    """Exits as `exactspe check` does. A page is left alone if a verdict on it is unexpected."""
    worst = 0
    for paper in PAPERS:
        cases = [check_file(file, Options()) for file in paper.files()]
        if code := exit_code(cases):
            print(f"{paper.page.name} is unchanged: see `exactspe check {paper.folder}`")
            worst = worst or code
        else:
            write_whole(paper.page, filled(paper.text(), verdict_cells(list(paper.rows()), cases)))
    return worst


if __name__ == "__main__":
    sys.exit(main())
