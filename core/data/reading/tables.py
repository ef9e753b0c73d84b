"""Any supported file, or a DataFrame, as batches of columns in which every cell is text."""

import io
import os
import re
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Protocol, TypeAlias

import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from ...errors import InputError
from ...storage.spreadsheets import unguarded
from ...storage.store import key_of
from . import limits
from .grids import Delimited, Workbook
from .json_rows import cell_text, json_reader
from .unpacking import BLOCK_BYTES, ZIP, Unpacked

Source: TypeAlias = str | Path | pd.DataFrame
_BATCH_ROWS = 20_000
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


class _Reader(Protocol):
    names: list[str]

    def frames(self, names: list[str], broken: Counter[str]) -> Iterator[pl.DataFrame]:
        """The named columns in batches. Rows that cannot be read are counted in `broken`."""


class Table:
    """An opened source. Its format is told by its content, never by its name."""

    def __init__(self, source: Source) -> None:
        self.broken: Counter[str] = Counter()
        self._notes: list[str] = []
        self._file: Unpacked | None = None
        self._reader: _Reader
        if isinstance(source, pd.DataFrame):
            self.name, self._reader = "The DataFrame", _InMemory(source)
        else:
            self._file = Unpacked(_existing(source))
            self.name = self._file.path.name
            self._reader = self._open(self._file)
        # polars would take these names for patterns.
        self.columns = [n for n in self._reader.names if not re.fullmatch(r"\*|\^.*\$", n)]
        if not self.columns:
            raise InputError(f"{self.name} is empty. Choose a file with a header and some rows.")
        if len(self.columns) > limits.COLUMNS:
            raise InputError(
                f"{self.name} has over {limits.COLUMNS:,} columns. Save one review a row."
            )

    @property
    def fraction_read(self) -> float:
        return self._file.fraction if self._file else 0.0

    @property
    def notes(self) -> list[str]:
        """What was decided while reading, for the user to check."""
        encoding = self._file.encoding if self._file else "ascii"
        if encoding.lower().startswith(("ascii", "utf")):
            return self._notes
        advice = "If letters look wrong, save the file as CSV UTF-8."
        return [*self._notes, f"The text was read as {encoding}. {advice}"]

    @cached_property
    def sample(self) -> pl.DataFrame:
        """The first rows, with every column."""
        empty = pl.DataFrame(schema=dict.fromkeys(self.columns, pl.String))
        return next(self.batches(self.columns), empty).head(2000)

    def batches(self, columns: list[str]) -> Iterator[pl.DataFrame]:
        """Read from the start. A missing cell is an empty string."""
        self.broken = Counter()
        for frame in self._reader.frames(list(dict.fromkeys(columns)), self.broken):
            for cells in frame:
                long = cells.filter(cells.str.len_bytes() > limits.FIELD_CHARACTERS)
                if (long.str.len_chars() > limits.FIELD_CHARACTERS).any():
                    raise InputError(
                        f"A cell in the column {cells.name!r} of {self.name} has over "
                        f"{limits.FIELD_CHARACTERS:,} characters. Shorten or remove it."
                    )
            if len(frame):
                yield frame.fill_null("")

    def _open(self, file: Unpacked) -> _Reader:
        with file.open() as stream:
            magic = stream.read(4)
        if magic == _OLD_EXCEL:
            raise InputError(
                f"{self.name} is an old or password-protected workbook. Save it as xlsx or CSV."
            )
        if magic == b"PAR1":
            return _Parquet(file)
        if magic == ZIP:
            workbook = Workbook(file)
            self._notes = workbook.notes
            return _Grid(workbook)
        return json_reader(file) or _Grid(Delimited(file))


def read_table(source: Source) -> pd.DataFrame:
    """A whole table, every cell as text. Unlike `prepare`, it refuses a file with broken rows."""
    table = Table(source)
    frames = [table.sample.clear(), *table.batches(table.columns)]
    if table.broken.total():
        reasons = "; ".join(f"{reason}: {count}" for reason, count in (+table.broken).items())
        raise InputError(f"{table.name} has broken rows ({reasons}). Mend or remove them.")
    return pl.concat(frames).to_pandas()


def ahead(batches: Iterator[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Make the next batch on a second core while the caller works on this one."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, batches, None)
        while (batch := coming.result()) is not None:
            coming = pool.submit(next, batches, None)
            yield batch


def file_version(path: Path) -> str:
    """Changes when the file does, without reading it."""
    status = _existing(path).stat()
    return key_of(str(path), status.st_size, status.st_mtime_ns)


class _Grid:
    def __init__(self, grid: Delimited | Workbook) -> None:
        self._grid = grid
        self.names = _distinct(grid.names)

    def frames(self, names: list[str], broken: Counter[str]) -> Iterator[pl.DataFrame]:
        positions = [self.names.index(name) for name in names]
        batch: list[list[str]] = []
        size = 0
        for row in self._grid.rows(broken):
            if content := "".join(row).strip():
                batch.append(row + [""] * (len(self.names) - len(row)))
                size += len(content) + 60 * len(self.names)  # what Python spends on a string
            if size > BLOCK_BYTES:
                yield self._frame(batch, positions)
                batch, size = [], 0
        if batch:
            yield self._frame(batch, positions)

    def _frame(self, rows: list[list[str]], positions: list[int]) -> pl.DataFrame:
        columns = [pl.Series(self.names[n], [row[n] for row in rows]) for n in positions]
        return pl.DataFrame(
            pl.Series(cells.name, unguarded(cells.to_pandas()))
            if cells.str.starts_with("'").any()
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
                f"{self._file.path.name} is a damaged Parquet file ({error}). Save it again."
            ) from error


class _InMemory:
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


def _existing(source: str | Path) -> Path:
    path = Path(source).expanduser()
    if not os.path.isfile(path):  # noqa: PTH113 - unlike pathlib, it takes any text for a name
        problem = "is a folder" if os.path.isdir(path) else "does not exist"  # noqa: PTH112
        raise InputError(f"{source} {problem}. Give the path of a file.")
    return path
