"""A table as spreadsheets save it: finding its header, and reading its numbers."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from flint import fmpq

from exactspe.errors import InputError, did_you_mean, shortened
from exactspe.formats.decimals import is_large, read_number
from exactspe.model.mdp import listed

MAX_ROWS = 1_000_000
MAX_CELLS = 8_000_000
MAX_TITLE_LINES = 100

COLUMNS = {
    "state": ("state", "from", "fromstate", "statefrom", "source", "currentstate", "s"),
    "action": ("action", "a"),
    "next_state": ("nextstate", "to", "tostate", "stateto", "next", "target", "successor", "s'"),
    "probability": ("probability", "prob", "p"),
    "reward": ("reward", "r"),
    "start": ("start",),
}
_REQUIRED = ("state", "action", "next_state")
_COLUMN_OF = {spelling: column for column, spellings in COLUMNS.items() for spelling in spellings}
_REMARKS = ("note", "notes", "comment", "comments", "remark", "remarks", "description")
_DELIMITERS = ",;\t|"
_DATE = r"\d+[-/.]\d\d?[-/.]\d+|\d\d?[-/. ]+[^\W\d]{3,4}|[^\W\d]{3,4}[-/. ]+\d\d?"
_IN_THOUSANDS = re.compile(r"[-−+]?[1-9][0-9]{0,2}[.,][0-9]{3}")


class Row(NamedTuple):
    line: int
    state: str
    action: str
    next_state: str
    probability: str
    reward: str
    start: str


def read_rows(text: str) -> tuple[list[Row], str]:
    """The rows below the header that are not empty, and the delimiter."""
    if max(map(text.count, "\r\n")) > MAX_ROWS:
        raise InputError(f"the table passes the limit of {MAX_ROWS} lines")
    if max(map(text.count, _DELIMITERS)) > MAX_CELLS:
        raise InputError(f"the table passes the limit of {MAX_CELLS} cells")
    stream = io.StringIO(text, newline=None)
    header_line, delimiter, header = _find_header(stream)
    places = _places(header, header_line)
    # A first column with no heading numbers the rows, as pandas writes it.
    headed = {0, *(place for place, heading in enumerate(header) if heading)}
    rows: list[Row] = []
    for line, cells in _records(stream, delimiter, header_line):
        if not any(cells) or cells == header:
            continue
        for place, cell in enumerate(cells):
            if cell and place not in headed:
                hint = "; write decimals with a point, or quote the cell" * (delimiter == ",")
                raise InputError(f"`{shortened(cell)}` is under no heading{hint}", line=line)
        rows.append(Row(line, *(cells[p] if 0 <= p < len(cells) else "" for p in places)))
    return rows, delimiter


def _records(lines: Iterable[str], delimiter: str, above: int) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    line = above + 1
    try:
        for cells in reader:
            yield line, [unicodedata.normalize("NFC", cell).strip() for cell in cells]
            line = above + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"this is not valid CSV: {error}", line=line) from None


def _plain(heading: str) -> str:
    return re.sub(r"[\s_.-]", "", heading.casefold().replace("’", "'").replace("′", "'"))


def _find_header(lines: Iterator[str]) -> tuple[int, str, list[str]]:
    nearest: tuple[int, int, list[str]] = (0, 1, list(_REQUIRED))
    for line, text in enumerate(islice(lines, MAX_TITLE_LINES), 1):
        for delimiter in _DELIMITERS:
            _, cells = next(_records([text], delimiter, line - 1), (line, []))
            found = {_COLUMN_OF.get(_plain(cell)) for cell in set(cells)}
            missing = [column for column in _REQUIRED if column not in found]
            if not missing:
                return line, delimiter, cells
            if (count := len(found - {None})) > nearest[0]:
                nearest = count, line, missing
    raise InputError(
        f"the table needs a header such as `{','.join(list(COLUMNS)[:5])}` in its first "
        f"{MAX_TITLE_LINES} lines, and no column is headed {listed(nearest[2], 'or')}",
        line=nearest[1],
    )


def _places(header: list[str], line: int) -> list[int]:
    """Where each column is, or -1. An unknown one might change the model, so it is refused."""
    places: dict[str, int] = {}
    for place, heading in enumerate(header):
        column = _COLUMN_OF.get(heading and _plain(heading))
        if column in places:
            raise InputError(f"two columns give the {column}", line=line)
        if column is not None:
            places[column] = place
        elif heading and heading[0] != "#" and _plain(heading) not in _REMARKS:
            hint = did_you_mean(heading, COLUMNS) or "; put # before its heading to leave it out"
            raise InputError(f"the column {shortened(heading)!r} is unknown{hint}", line=line)
    return [places.get(column, -1) for column in COLUMNS]


class CellNumbers:
    """Reads a table's numbers. The others in it show whether 1,250 has a decimal comma."""

    def __init__(self, rows: list[Row], delimiter: str) -> None:
        clear = {row.reward for row in rows if not _IN_THOUSANDS.fullmatch(row.reward)}
        clear |= {cell for row in rows for cell in (row.probability, row.start)}
        self._marks = {mark for mark in ".," if any(mark in cell for cell in clear)}
        if not self._marks and delimiter != ";":
            self._marks = {"."}
        self._known: dict[str, fmpq] = {}

    def read(self, cell: str, column: str) -> fmpq:
        is_doubtful = column == "reward" and _IN_THOUSANDS.fullmatch(cell)
        if is_doubtful and self._marks != {cell[-4]}:
            raise InputError(
                f"the reward {cell} could be in thousands or have decimals: "
                f"write {cell[:-4]}{cell[-3:]} or {cell}0"
            )
        if cell in self._known:
            return self._known[cell]
        value = read_number(cell.replace(",", "."))
        if value is None:
            raise InputError(
                f"the {column} `{shortened(cell)}` is not a number such as 0.25, 1/4 or 25%"
                + _slip(cell)
            )
        return value if is_large(value) else self._known.setdefault(cell, value)


def _slip(cell: str) -> str:
    if re.fullmatch(_DATE, cell):
        return "; a spreadsheet may have turned a fraction into a date"
    return "; leave out separators of thousands" * bool(re.search(r"\d[.,'\s]\d{3}\b", cell))
