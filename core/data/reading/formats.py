"""A reader for each format. The format is told by a file's content, never by its name."""

import io
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from ...errors import InputError
from ...storage.spreadsheets import unguarded
from .grids import Delimited, Sheet, visible_sheets
from .json_rows import cell_text, json_reader
from .key_values import key_value_reader
from .unpacking import BLOCK_BYTES, ZIP, Unpacked

SAMPLE_ROWS = 2000
_BATCH_ROWS = 20_000
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


class Reader(Protocol):
    names: list[str]

    def frames(self, names: list[str], broken: Counter[str]) -> Iterator[pl.DataFrame]:
        """The named columns in batches. Rows that cannot be read are counted in `broken`."""


def readers_of(file: Unpacked) -> dict[str, Reader]:
    """One for each sheet of a workbook, by its title. Any other file has one, with no title."""
    with file.open() as stream:
        magic = stream.read(4)
    if magic == _OLD_EXCEL:
        raise InputError(
            f"{file.name} is an old or password-protected workbook. Save it as xlsx or CSV."
        )
    if magic == b"PAR1":
        return {"": _Parquet(file)}
    if magic == ZIP:
        return {sheet.title: _Grid(sheet) for sheet in visible_sheets(file)}
    return {"": json_reader(file) or key_value_reader(file) or _Grid(Delimited(file))}


class _Grid:
    def __init__(self, grid: Delimited | Sheet) -> None:
        self._grid = grid
        self.names = _distinct(grid.names)

    def frames(self, names: list[str], broken: Counter[str]) -> Iterator[pl.DataFrame]:
        positions = [self.names.index(name) for name in names]
        width = len(self.names)
        batch: list[list[str]] = []
        size, most_rows = 0, SAMPLE_ROWS  # The first batch may be all that is wanted.
        for row in self._grid.rows(broken):
            if content := "".join(row).strip():
                batch.append(row if len(row) >= width else row + [""] * (width - len(row)))
                size += len(content) + 60 * width  # what Python spends on a string
            if size > BLOCK_BYTES or len(batch) == most_rows:
                yield self._frame(batch, positions)
                batch, size, most_rows = [], 0, _BATCH_ROWS
        if batch:
            yield self._frame(batch, positions)

    def _frame(self, rows: list[list[str]], positions: list[int]) -> pl.DataFrame:
        columns = [pl.Series(self.names[n], [row[n] for row in rows], pl.String) for n in positions]
        return pl.DataFrame(
            pl.Series(cells.name, unguarded(cells.to_pandas()))
            if isinstance(self._grid, Delimited) and cells.str.starts_with("'").any()
            else cells
            for cells in columns
        )


class _Parquet:
    def __init__(self, file: Unpacked) -> None:
        self._file = file
        with self._open() as parquet:
            self.names = parquet.schema_arrow.names
            groups = map(parquet.metadata.row_group, range(parquet.num_row_groups))
            file.check_size(sum(group.total_byte_size for group in groups))

    def frames(self, names: list[str], broken: Counter[str]) -> Iterator[pl.DataFrame]:
        size = 0
        with self._open() as parquet:
            # Small batches, because one stored value can stand for any number of cells.
            for batch in parquet.iter_batches(2000, columns=names):
                self._file.check_size(size := size + batch.nbytes)
                yield pl.DataFrame([_as_text(pl.Series(name, batch[name])) for name in names])

    @contextmanager
    def _open(self) -> Iterator[pq.ParquetFile]:
        with self._file.path.open("rb") as stream:
            is_packed = stream.read(4) != b"PAR1"
        source = io.BytesIO(b"".join(self._file.blocks())) if is_packed else self._file.path
        try:
            with pq.ParquetFile(source) as parquet:
                yield parquet
        except (pa.ArrowInvalid, pa.ArrowNotImplementedError, OSError) as error:
            raise InputError(
                f"{self._file.name} is a damaged Parquet file ({error}). Save it again."
            ) from error


class InMemory:
    def __init__(self, frame: pd.DataFrame) -> None:
        levels = [name for name in frame.index.names if name and name not in frame.columns]
        self._frame = frame.reset_index(levels) if levels else frame
        self.names = _distinct([str(name) for name in self._frame.columns])

    def frames(self, names: list[str], broken: Counter[str]) -> Iterator[pl.DataFrame]:
        for start in range(0, len(self._frame), _BATCH_ROWS):
            rows = self._frame.iloc[start : start + _BATCH_ROWS].set_axis(self.names, axis=1)
            yield pl.DataFrame([_as_text(_from_pandas(rows[name])) for name in names])


def _from_pandas(cells: pd.Series) -> pl.Series:
    if cells.dtype.kind in "iuf" or isinstance(cells.dtype, pd.StringDtype):
        return pl.Series(cells.name, cells)
    values = cells.astype(object).where(cells.notna(), None)
    return pl.Series(cells.name, [cell_text(value) for value in values], pl.String)


def _as_text(cells: pl.Series) -> pl.Series:
    if cells.dtype.is_float():  # An id column with a gap holds 7.0 for 7.
        return cells.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    if cells.dtype.is_nested() or cells.dtype in (pl.Binary, pl.Duration):
        return pl.Series(cells.name, [cell_text(value) for value in cells.to_list()], pl.String)
    return cells.cast(pl.String)


def _distinct(names: list[str]) -> list[str]:
    distinct: dict[str, None] = {}
    for position, written in enumerate(names, start=1):
        name = " ".join(written.replace("\ufeff", "").split()) or f"column {position}"
        distinct[f"{name} ({position})" if name in distinct else name] = None
    return list(distinct)
