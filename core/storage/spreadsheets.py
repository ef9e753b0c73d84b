"""Tables as files in which users' text stays text. They are written in slices, to save memory."""

import codecs
import gzip
import io
import json
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO, Any

import pandas as pd

from ..errors import InputError

_FORMULA_START = r"^('*[=+\-@\t\r])"
_ROWS_AT_ONCE = 20_000
_EXCEL_ROWS, _EXCEL_CHARACTERS = 1_048_575, 32_767


def write_delimited(
    table: pd.DataFrame, file: IO[bytes], separator: str = ",", for_excel: bool = True
) -> None:
    """UTF-8. A cell that a spreadsheet would run as a formula gets a leading apostrophe."""
    if for_excel:
        # Without the byte-order mark, Excel assumes the local code page.
        file.write(codecs.BOM_UTF8)
    header = _guarded(pd.Series(table.columns, dtype="str")).tolist()
    for number, rows in enumerate(_slices(table)):
        cells = _flat(rows).apply(_guarded)
        text = cells.to_csv(index=False, sep=separator, header=False if number else header)
        file.write(text.encode())


def unguarded(cells: pd.Series) -> pd.Series:
    """Undo the guard against formulas, so that whyrec's own files read back as they were."""
    return cells.str.replace("^'" + _FORMULA_START[1:], r"\1", regex=True)


def _write_compressed(table: pd.DataFrame, file: IO[bytes]) -> None:
    with gzip.GzipFile("", "wb", 6, file) as packed:
        write_delimited(table, packed)  # type: ignore[arg-type]


def _write_json_lines(table: pd.DataFrame, file: IO[bytes]) -> None:
    for rows in _slices(table) if len(table) else ():
        file.write(rows.to_json(orient="records", lines=True, force_ascii=False).encode())


def _write_json(table: pd.DataFrame, file: IO[bytes]) -> None:
    file.write(b"[")
    for number, rows in enumerate(_slices(table)):
        records = rows.to_json(orient="records", force_ascii=False)[1:-1]
        file.write(b"," * bool(number) + records.encode())
    file.write(b"]")


def _write_parquet(table: pd.DataFrame, file: IO[bytes]) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    convert = partial(pa.Table.from_pandas, preserve_index=False)
    # One slice may have nothing in a column to tell its type by.
    schema = pa.unify_schemas([convert(rows).schema for rows in _slices(table)])
    with pq.ParquetWriter(file, schema) as writer:
        for rows in _slices(table):
            writer.write_table(convert(rows, schema))


def _write_workbook(table: pd.DataFrame, file: IO[bytes]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    too_large = "An xlsx sheet holds at most {:,} {}. Write .csv, .jsonl or .parquet instead."
    if len(table) > _EXCEL_ROWS:
        raise InputError(too_large.format(_EXCEL_ROWS, "rows"))
    book = Workbook(write_only=True)
    sheet = book.create_sheet()

    def cell(value: Any) -> Any:
        if not isinstance(value, str):
            return None if pd.isna(value) else value
        if len(value) > _EXCEL_CHARACTERS:
            sheet.close()
            raise InputError(too_large.format(_EXCEL_CHARACTERS, "characters a cell"))
        text = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("", value))
        # openpyxl takes any text that starts with "=" for a formula.
        text.data_type = "s"
        return text

    sheet.append(list(map(cell, table.columns)))
    for rows in _slices(table):
        for row in _flat(rows).itertuples(index=False):
            sheet.append(list(map(cell, row)))
    book.save(file)


TABLE_WRITERS: dict[str, Callable[[pd.DataFrame, IO[bytes]], None]] = {
    ".csv": write_delimited,
    ".csv.gz": _write_compressed,
    ".tsv": partial(write_delimited, separator="\t"),
    ".txt": write_delimited,
    ".json": _write_json,
    ".jsonl": _write_json_lines,
    ".parquet": _write_parquet,
    ".xlsx": _write_workbook,
}


def table_bytes(table: pd.DataFrame, ending: str = ".csv") -> bytes:
    TABLE_WRITERS[ending](table, file := io.BytesIO())
    return file.getvalue()


def _slices(table: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """At least one, so that an empty table still has its header."""
    for start in range(0, max(1, len(table)), _ROWS_AT_ONCE):
        yield table.iloc[start : start + _ROWS_AT_ONCE]


def _flat(rows: pd.DataFrame) -> pd.DataFrame:
    """Lists become JSON, since a cell holds only text."""

    def flat(value: Any) -> Any:
        return json.dumps(value, ensure_ascii=False) if isinstance(value, list) else value

    return rows.apply(lambda cells: cells.map(flat) if cells.dtype == object else cells)


def _guarded(cells: pd.Series) -> pd.Series:
    is_text = len(cells.dropna()) and pd.api.types.is_string_dtype(cells.dropna())
    return cells.str.replace(_FORMULA_START, r"'\1", regex=True) if is_text else cells
