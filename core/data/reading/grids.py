"""Rows of cells from CSV, TSV and xlsx files, wherever their header stands."""

import csv
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from ...errors import InputError
from . import limits
from .columns import known_names
from .unpacking import DAMAGE, Unpacked

_DELIMITERS = ",;\t|"
_ROWS_SEARCHED = 50
_WORKBOOK_DAMAGE: Any = (*DAMAGE, OSError, LookupError, ValueError, TypeError, SyntaxError)
_QUOTED_CELL = re.compile(r'^\s*"(.*)"\s*$')


@dataclass(frozen=True)
class _Header:
    position: int
    names: list[str]
    score: tuple[int, ...]


class Delimited:
    """CSV and its kin. The delimiter is the one that gives the best header."""

    def __init__(self, file: Unpacked) -> None:
        self._file = file
        csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_BYTES))
        lines = list(islice(self._lines(), 4 * _ROWS_SEARCHED))
        headers = {mark: _find_header(_records(iter(lines), mark)) for mark in _DELIMITERS}
        self._delimiter, self._header = max(headers.items(), key=lambda pair: pair[1].score)
        self.names = self._header.names

    def rows(self, broken: Counter[str]) -> Iterator[list[str]]:
        width = len(self.names)
        records = _records(self._lines(), self._delimiter, width, self._header.position + 1)
        for cells in records:
            if cells is None:
                broken["a quotation mark is out of place"] += 1
            elif any(cell.strip() for cell in cells[width:]):
                broken["more cells than the header has"] += 1
            else:
                yield cells

    def _lines(self) -> Iterator[str]:
        blocks = self._file.line_blocks()
        return chain.from_iterable(io.StringIO(block.decode(), newline="") for block in blocks)


class Workbook:
    """An xlsx file: the sheet with the best header, and any other with the same header."""

    def __init__(self, file: Unpacked) -> None:
        self._file, self._content = file, b"".join(file.blocks())
        with closing(self._open()) as book:
            sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            headers = {sheet.title: _find_header(self._cells(sheet)) for sheet in sheets}
        self.names = max(headers.values(), key=lambda h: h.score, default=_find_header([])).names
        self._headers = {title: h for title, h in headers.items() if h.names == self.names}
        self.notes = []
        if len(headers) > 1:
            self.notes = [f"Of {len(headers)} sheets, read: {', '.join(self._headers)}."]

    def rows(self, broken: Counter[str]) -> Iterator[list[str]]:
        with closing(self._open()) as book:
            for title, header in self._headers.items():
                yield from islice(self._cells(book[title]), header.position + 1, None)

    def _open(self) -> Any:
        from openpyxl import load_workbook

        try:
            members = zipfile.ZipFile(io.BytesIO(self._content)).infolist()
            self._file.check_size(sum(member.file_size for member in members))
            with warnings.catch_warnings(action="ignore"):  # about styles, which we do not use
                return load_workbook(io.BytesIO(self._content), read_only=True, data_only=True)
        except _WORKBOOK_DAMAGE as error:
            raise self._unreadable() from error

    def _cells(self, sheet: Any) -> Iterator[list[str]]:
        sheet.reset_dimensions()  # Some programs store a wrong size.
        try:
            for row in sheet.iter_rows():
                yield [_shown(cell) for cell in row]
        except _WORKBOOK_DAMAGE as error:
            raise self._unreadable() from error

    def _unreadable(self) -> InputError:
        return InputError(
            f"{self._file.path.name} is not a readable workbook. Save it as xlsx or CSV."
        )


def _shown(cell: Any) -> str:
    """A cell as the spreadsheet shows it: an ISBN keeps the zeros that its format adds."""
    value = cell.value
    if value is None or cell.data_type == "e":
        return ""
    if cell.data_type == "n" and float(value).is_integer():
        zeros = cell.number_format if re.fullmatch("0+", cell.number_format) else ""
        return str(int(value)).zfill(len(zeros))
    return str(value)


def _find_header(records: Iterable[list[str] | None]) -> _Header:
    """The first row that names most columns we know, or else the first that is full enough."""
    rows = [row or [] for row in islice(records, _ROWS_SEARCHED)]
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    usual_width, rows_alike = max(widths.items(), key=lambda pair: pair[::-1], default=(1, 0))
    headers = [
        _Header(position, row, (max(known_names(row), 1), 2 * count > usual_width, rows_alike))
        for position, (row, count) in enumerate(zip(rows, filled, strict=True))
        if count
    ]
    return max(headers, key=lambda header: header.score, default=_Header(0, [], ()))


def _records(
    lines: Iterator[str], delimiter: str, width: int = 0, skip: int = 0
) -> Iterator[list[str] | None]:
    """Split lines into records; None stands for a broken one.

    A stray quotation mark makes a CSV reader swallow the lines after it. Those are read again, so
    that it costs one row at most.
    """
    taken: list[str] = []
    again: list[str] = []

    def feed() -> Iterator[str]:
        while line := again.pop() if again else next(lines, ""):
            taken.append(line)
            yield line

    def reader() -> Iterator[list[str]]:
        return csv.reader(feed(), delimiter=delimiter, strict=True, skipinitialspace=True)

    records = reader()
    while True:
        taken.clear()
        cells: list[str] | None
        try:
            cells = next(records)
            # Most TSV files have no quoting: lines that are each a full row are separate rows.
            sound = len(taken) == 1 or any(line.count("\t") != width - 1 for line in taken)
            sound = sound or delimiter != "\t"
        except StopIteration:
            return
        except csv.Error:
            sound = False
        if not sound:
            again.extend(reversed(taken[1:]))
            cells, records = _repaired(taken[0], delimiter, width), reader()
        if skip:
            skip -= 1
        else:
            yield cells


def _repaired(line: str, delimiter: str, width: int) -> list[str] | None:
    """Read a line whose quotation marks are escaped with backslashes, or are just text."""
    if '\\"' in line and delimiter != "\t":
        cells = next(csv.reader([line], delimiter=delimiter, escapechar="\\"))
        if len(cells) == width:
            return cells
    cells = next(csv.reader([line], delimiter=delimiter, quoting=csv.QUOTE_NONE))
    return [_QUOTED_CELL.sub(r"\1", cell) for cell in cells] if len(cells) == width else None
