"""Text that waits on disk between the two passes over a file."""

import tempfile
import threading
import weakref
from collections.abc import Iterator
from typing import IO

import numpy as np
import polars as pl

from ...storage.files import home


def scratch_file() -> IO[bytes]:
    """A file that vanishes with its process. The system's own folder for these may be memory."""
    folder = home() / "artifacts"
    folder.mkdir(parents=True, exist_ok=True)
    return tempfile.TemporaryFile(dir=folder)


class Spool:
    """Batches of text, found again by each row's position."""

    def __init__(self, file: IO[bytes]) -> None:
        self._starts, self._offsets = [0], [0]
        self._file = file
        self._lock = threading.Lock()
        weakref.finalize(self, file.close)

    def append(self, batch: pl.DataFrame) -> pl.Series:
        """Returns the rows' positions."""
        # The oldest layout stores just the strings, not the buffers that they were cut from.
        content = batch.write_ipc(None, compat_level=pl.CompatLevel.oldest())
        self._offsets.append(self._offsets[-1] + self._file.write(content.getbuffer()))
        self._starts.append(self._starts[-1] + len(batch))
        return pl.int_range(*self._starts[-2:], dtype=pl.UInt32, eager=True)

    def texts(self, rows: pl.DataFrame, columns: list[str]) -> Iterator[pl.DataFrame]:
        """Rows sorted by `position`, in batches, each with its text as `<column>_text`."""
        positions = rows["position"].to_numpy()
        borders = np.searchsorted(positions, np.array(self._starts, np.uint32))
        for number in np.flatnonzero(np.diff(borders)).tolist():
            first, last = borders[number : number + 2]
            texts = self._read(number, columns)[positions[first:last] - self._starts[number]]
            yield rows[first:last].hstack(texts.rename(lambda column: f"{column}_text"))

    def _read(self, number: int, columns: list[str]) -> pl.DataFrame:
        with self._lock:
            self._file.seek(self._offsets[number])
            content = self._file.read(self._offsets[number + 1] - self._offsets[number])
        return pl.read_ipc(content, columns=columns)
