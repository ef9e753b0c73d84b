"""Records written as blocks of `key: value` lines, as in Stanford's SNAP collection."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

import polars as pl

from .headers import known_names
from .json_rows import records_frame
from .unpacking import Unpacked

_LINE = re.compile(r"([^\W\d][\w/. -]{0,60}):(?: (.*))?")
_LINES_SAMPLED = 2000
_BATCH_ROWS = 5000


class KeyValueBlocks:
    """A key that comes again starts the next record. A line with no key continues a value."""

    def __init__(self, file: Unpacked, names: list[str]) -> None:
        self._file, self.names = file, names

    def frames(self, names: list[str], broken: Counter[str]) -> Iterator[pl.DataFrame]:
        records = self._records()
        while batch := list(islice(records, _BATCH_ROWS)):
            yield records_frame([*batch], names, broken)

    def _records(self) -> Iterator[dict[str, str]]:
        record: dict[str, str] = {}
        key, keys, is_after_gap = "", set(self.names), False
        for line in _lines(self._file):
            name, colon, value = line.partition(":")
            if colon and name in keys:
                if record and (name in record or (is_after_gap and name == self.names[0])):
                    yield record
                    record = {}
                key = name
                record[key] = value.strip()
            elif line and record:
                record[key] += f"\n{line}"
            is_after_gap = not line
        if record:
            yield record


def key_value_reader(file: Unpacked) -> KeyValueBlocks | None:
    """The reader for such a file, or None if it holds something else."""
    lines = list(islice(filter(None, _lines(file)), _LINES_SAMPLED))
    counts = Counter(found[1] for found in map(_LINE.fullmatch, lines) if found)
    # A text's own lines may start with "Pros:", but not in most records.
    names = [key for key, count in counts.items() if 4 * count >= max(counts.values())]
    is_keyed = 2 * sum(counts[name] for name in names) > len(lines) and known_names(names) >= 2
    return KeyValueBlocks(file, names) if is_keyed and _LINE.fullmatch(lines[0]) else None


def _lines(file: Unpacked) -> Iterator[str]:
    lines = chain.from_iterable(map(bytes.splitlines, file.line_blocks()))
    return (line.decode().strip("\ufeff \t") for line in lines)
