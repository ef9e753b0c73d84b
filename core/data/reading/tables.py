"""Any supported files, or a DataFrame, as batches of columns in which every cell is text."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeAlias

import pandas as pd
import polars as pl

from ...errors import InputError
from ...storage.store import key_of
from ..privacy import protected_name
from . import limits
from .formats import SAMPLE_ROWS, InMemory, Reader, readers_of
from .headers import FILE_NAME, known_names, names_reviews, plain_header
from .locating import files_at, unpacked_files
from .unpacking import Unpacked, check_encoding

TableInput: TypeAlias = str | Path | Sequence[str | Path] | pd.DataFrame
_ENDINGS = re.compile(r"(\.[a-z][a-z\d]{1,6})?(\.gz)?$", re.IGNORECASE)


@dataclass
class _Part:
    """One file or sheet. `names` maps the table's columns to the reader's."""

    reader: Reader
    file: Unpacked | None = None
    sheet: str = ""

    def __post_init__(self) -> None:
        if len(self.reader.names) > limits.COLUMNS:
            raise InputError(
                f"{self.label} has over {limits.COLUMNS:,} columns. Save one review a row."
            )
        self.names: dict[str, str] = {}
        for position, name in enumerate(self.reader.names, start=1):
            shown = protected_name(name)
            if not re.fullmatch(r"\*|\^.*\$", name):  # polars would take these for patterns
                self.names[f"{shown} ({position})" if shown in self.names else shown] = name

    @property
    def label(self) -> str:
        name = self.file.name if self.file else "The DataFrame"
        return f"{name}, sheet {protected_name(self.sheet)}" if self.sheet else name

    def adopt_spelling(self, columns: Sequence[str]) -> None:
        """Take "Rating" for another part's "rating"."""
        spelled = {plain_header(name): name for name in columns if name not in self.names}
        self.names = {
            name if name in columns else spelled.pop(plain_header(name), name): own
            for name, own in self.names.items()
        }


class Table:
    """Opened files or sheets with the same kind of header, read as one.

    With several, the column FILE_NAME tells where a row is from.
    """

    def __init__(self, source: TableInput, encoding: str | None = None) -> None:
        if encoding:
            check_encoding(encoding)
        self.broken: Counter[str] = Counter()
        self.paths: list[Path] = []
        if isinstance(source, pd.DataFrame):
            self.name, self.stem, parts = "The DataFrame", "product", [_Part(InMemory(source))]
        else:
            places = [source] if isinstance(source, str | Path) else list(source)
            self.paths = files_at(places)
            self.name, self.stem = _names_of(places, self.paths)
            files = [file for path in self.paths for file in unpacked_files(path, encoding)]
            parts = [_Part(r, f, sheet) for f in files for sheet, r in readers_of(f).items()]
        self._is_encoding_given = bool(encoding)
        self._parts, self._others = _alike([part for part in parts if part.names])
        self.columns = list(dict.fromkeys(name for part in self._parts for name in part.names))
        if not self.columns:
            raise InputError(f"{self.name} is empty. Choose a file with a header and some rows.")
        self.header_key = key_of(sorted(self.columns))
        self._origins = _origins(self._parts) if FILE_NAME not in self.columns else []
        self.columns += [FILE_NAME] * bool(self._origins)

    @property
    def fraction_read(self) -> float:
        files = {part.file for part in self._parts if part.file}
        return sum(file.fraction * file.size for file in files) / (sum(f.size for f in files) or 1)

    @property
    def notes(self) -> list[str]:
        """What was decided while reading, for the user to check."""
        notes = []
        if len(self._parts) > 1:
            notes.append(f"Read together: {_some(self._parts)}.")
        if self._others:
            notes.append(f"Left out, because the columns differ: {_some(self._others)}.")
        encodings = {part.file.encoding or "ascii" for part in self._parts if part.file}
        pages = sorted(e for e in encodings if not e.lower().startswith(("ascii", "utf")))
        if pages and not self._is_encoding_given:
            advice = "If letters look wrong, give the encoding or save the file as CSV UTF-8."
            notes.append(f"The text was read as {' and '.join(pages)}. {advice}")
        return notes

    @cached_property
    def sample(self) -> pl.DataFrame:
        """The first rows, with every column."""
        return self.head(self.columns)

    def head(self, columns: list[str]) -> pl.DataFrame:
        empty = pl.DataFrame(schema=dict.fromkeys(columns, pl.String))
        return next(self.batches(columns), empty).head(SAMPLE_ROWS)

    def batches(self, columns: list[str]) -> Iterator[pl.DataFrame]:
        """Read from the start. A missing cell is an empty string."""
        self.broken = Counter()
        waiting: list[pl.DataFrame] = []
        for number, part in enumerate(self._parts):
            for frame in self._frames(number, list(dict.fromkeys(columns))):
                waiting.append(_within_limits(frame, part).fill_null(""))
                # Small files go together, since a batch costs the same whatever its size.
                if sum(map(len, waiting)) >= SAMPLE_ROWS:
                    yield pl.concat(waiting, rechunk=len(waiting) > 1)
                    waiting = []
        if any(map(len, waiting)):
            yield pl.concat(waiting, rechunk=True)
        for part in (part for part in self._others if names_reviews(list(part.names))):
            frames = part.reader.frames(list(part.names.values()), Counter())
            self.broken["in a file or sheet with other columns"] += sum(map(len, frames))

    def _frames(self, number: int, columns: list[str]) -> Iterator[pl.DataFrame]:
        part = self._parts[number]
        absent = {FILE_NAME: self._origins[number]} if self._origins else {}
        own = [part.names[name] for name in columns if name in part.names]
        for frame in part.reader.frames(own or [*part.names.values()][:1], self.broken):
            yield pl.DataFrame(
                frame[part.names[name]].alias(name)
                if name in part.names
                else pl.repeat(absent.get(name, ""), len(frame), eager=True).alias(name)
                for name in columns
            )


def read_table(source: TableInput) -> pd.DataFrame:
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


def _alike(parts: list[_Part]) -> tuple[list[_Part], list[_Part]]:
    """The parts that have most columns of the likeliest table of reviews, and the others."""
    if len(parts) < 2:
        return parts, []
    headers = Counter(tuple(part.names) for part in parts)
    best = max(headers, key=lambda h: (names_reviews(h), min(known_names(h), 3), headers[h]))
    alike: list[_Part] = []
    others: list[_Part] = []
    for part in parts:
        part.adopt_spelling(best)
        common = [name for name in best if name in part.names]
        fits = 2 * len(common) > min(len(best), len(part.names))
        (alike if fits and names_reviews(common) == names_reviews(best) else others).append(part)
    return alike, others


def _origins(parts: list[_Part]) -> list[str]:
    """For each of several parts, what tells it from the others: its file's name or its sheet's."""
    if len(parts) < 2:
        return []
    files = [part.file for part in parts if part.file]
    paths = [file.path / file.member for file in files]
    if len(set(paths)) == 1:
        return [part.sheet for part in parts]
    stems = [_stem(path.name) for path in paths]
    return stems if len(set(stems)) > 1 else [path.parent.name for path in paths]


def _names_of(places: list[str | Path], paths: list[Path]) -> tuple[str, str]:
    """What to call the files in a message, and their product if no column names one."""
    name = Path(places[0]).name or paths[0].parent.name
    more = f" and {len(places) - 1:,} more" if len(places) > 1 else ""
    return protected_name(name) + more, _stem(name).strip("*?_- ") or paths[0].parent.name


def _stem(name: str) -> str:
    return _ENDINGS.sub("", name.encode(errors="replace").decode(), count=1)


def _some(parts: list[_Part]) -> str:
    more = f" and {len(parts) - 4:,} more" if len(parts) > 4 else ""
    return "; ".join(part.label for part in parts[:4]) + more


def _within_limits(frame: pl.DataFrame, part: _Part) -> pl.DataFrame:
    for cells in frame:
        long = cells.filter(cells.str.len_bytes() > limits.FIELD_CHARACTERS)
        if (long.str.len_chars() > limits.FIELD_CHARACTERS).any():
            raise InputError(
                f"A cell in the column {cells.name!r} of {part.label} has over "
                f"{limits.FIELD_CHARACTERS:,} characters. Shorten or remove it."
            )
    return frame
