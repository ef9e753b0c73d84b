"""Rows of cells from CSV, TSV and xlsx files, wherever their header stands."""

import csv
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from ...errors import InputError
from . import limits
from .headers import known_names
from .unpacking import DAMAGE, Unpacked

_DELIMITERS = ",;\t|"
_ROWS_SEARCHED = 50
_WORKBOOK_DAMAGE: Any = (*DAMAGE, OSError, LookupError, ValueError, TypeError, SyntaxError)
_VALUE = re.compile(r"\d[\d.,:/ T-]*|\S+@\S+\.\w+")
_QUOTED_CELL = re.compile(r'^\s*"(.*)"\s*$')


@dataclass(frozen=True)
class _Header:
    first_row: int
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
        records = _records(self._lines(), self._delimiter, width, self._header.first_row)
        for cells in records:
            if cells is None:
                broken["a quotation mark is out of place"] += 1
            elif len(cells) > width and any(cell.strip() for cell in cells[width:]):
                broken["more cells than the header has"] += 1
            else:
                yield cells

    def _lines(self) -> Iterator[str]:
        blocks = self._file.line_blocks()
        return map(bytes.decode, chain.from_iterable(b.splitlines(keepends=True) for b in blocks))


class Sheet:
    """One sheet of an xlsx file."""

    def __init__(self, sheet: Any, file: Unpacked) -> None:
        self._sheet, self._file = sheet, file
        self.title: str = sheet.title
        self._header = _find_header(self._cells())
        self.names = self._header.names

    def rows(self, broken: Counter[str]) -> Iterator[list[str]]:
        return islice(self._cells(), self._header.first_row, None)

    def _cells(self) -> Iterator[list[str]]:
        self._sheet.reset_dimensions()  # Some programs store a wrong size.
        try:
            for row in self._sheet.iter_rows():
                yield [_shown(cell) for cell in row]
        except _WORKBOOK_DAMAGE as error:
            raise _unreadable(self._file) from error


def visible_sheets(file: Unpacked) -> list[Sheet]:
    from openpyxl import load_workbook

    content = io.BytesIO(b"".join(file.blocks()))
    try:
        file.check_size(sum(member.file_size for member in zipfile.ZipFile(content).infolist()))
        with warnings.catch_warnings(action="ignore"):  # about styles, which we do not use
            book = load_workbook(content, read_only=True, data_only=True)
    except _WORKBOOK_DAMAGE as error:
        raise _unreadable(file) from error
    return [Sheet(sheet, file) for sheet in book.worksheets if sheet.sheet_state == "visible"]


def _unreadable(file: Unpacked) -> InputError:
    return InputError(f"{file.name} is not a readable workbook. Save it as xlsx or CSV.")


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
        _Header(number, row, (max(known_names(row), 1), 2 * count > usual_width, rows_alike))
        for number, (row, count) in enumerate(zip(rows, filled, strict=True), start=1)
        if count
    ]
    best = max(headers, key=lambda header: header.score, default=_Header(0, [], ()))
    if not _is_data(best.names):
        return best
    first = next(header for header in headers if len(header.names) == len(best.names))
    return _Header(first.first_row - 1, [""] * len(best.names), best.score)


def _is_data(row: list[str]) -> bool:
    """Whether the row that is most like a header holds a review instead."""
    cells = [cell.strip() for cell in row if cell.strip()]
    is_numbered = cells == [str(number) for number in range(len(cells))]  # as pandas does
    values = sum(bool(_VALUE.fullmatch(cell)) for cell in cells)
    return not is_numbered and values > 0 and known_names(row) < 2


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
            sound = len(taken) == 1 or not _are_rows(taken, delimiter, width)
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


def _are_rows(lines: list[str], delimiter: str, width: int) -> bool:
    """Whether lines between two quotation marks are rows of their own, and not one cell's text."""
    rows = [line.split(delimiter) for line in lines if line.strip()]
    if len(rows) < 2 or any(len(row) < width for row in rows):
        return False
    if delimiter == "\t":  # Most TSV files have no quoting, and text has no tabs.
        return all(len(row) == width for row in rows)
    # Prose has commas too, but not a number between the same two on every line.
    places = [*range(width), *range(-width, 0)]
    return any(all(_VALUE.fullmatch(row[place].strip()) for row in rows) for place in places)


def _repaired(line: str, delimiter: str, width: int) -> list[str] | None:
    """Read a line whose quotation marks are escaped with backslashes, or are just text."""
    if '\\"' in line and delimiter != "\t":
        cells = next(csv.reader([line], delimiter=delimiter, escapechar="\\"))
        if len(cells) == width:
            return cells
    cells = next(csv.reader([line], delimiter=delimiter, quoting=csv.QUOTE_NONE))
    return [_QUOTED_CELL.sub(r"\1", cell) for cell in cells] if len(cells) == width else None
