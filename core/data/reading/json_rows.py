"""Records from JSON Lines, from a JSON array, and from Amazon's files of Python literals."""

import ast
import json
import math
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

import polars as pl

from ...errors import InputError
from . import limits
from .unpacking import Unpacked

# Some keys are rare: Amazon 2018 leaves `vote` out of nine rows in ten.
_RECORDS_SAMPLED = 5000
_DECODER = json.JSONDecoder(strict=False)
# An array, or an object whose first line leaves something open.
_DOCUMENT_START = re.compile(rb"\[\s*[\[\]{]|{(?:[^\n]*[\[{])?[ \r]*\n")
_LAST_COMMA = re.compile(r",\s*}$")
_SPACE = re.compile(r"[\s,]*")
Record = dict[str, Any]


class JsonLines:
    """One record a line. Nested keys are named with dots, such as `user.id`."""

    def __init__(self, file: Unpacked) -> None:
        self._file = file
        lines = chain.from_iterable(map(bytes.splitlines, file.line_blocks()))
        self.names = _keys(filter(None, map(_record, islice(lines, _RECORDS_SAMPLED))))

    def frames(self, names: list[str], broken: Counter[str]) -> Iterator[pl.DataFrame]:
        for block in self._file.line_blocks():
            frame = None if any("." in name for name in names) else _read_at_once(block, names)
            if frame is None:
                frame = records_frame(
                    [_record(n) for n in block.splitlines() if n.strip()], names, broken
                )
            yield frame


class JsonDocument:
    """An array of records, by itself or inside an object, or records one after another."""

    def __init__(self, file: Unpacked) -> None:
        content = bytearray()
        for block in file.utf8_blocks():
            content += block
            if len(content) > limits.JSON_DOCUMENT_BYTES:
                raise InputError(
                    f"{file.name} is one JSON document of over "
                    f"{limits.JSON_DOCUMENT_BYTES // limits.MEGABYTE} MB. Save it as JSON Lines, "
                    "one review a line."
                )
        values = _values(content.decode(), file.name)
        rows = values if len(values) > 1 else _longest_array(values[0]) or values
        self._records = [_flat(row) if isinstance(row, dict) else None for row in rows]
        self.names = _keys(filter(None, self._records))

    def frames(self, names: list[str], broken: Counter[str]) -> Iterator[pl.DataFrame]:
        yield records_frame(self._records, names, broken)


def json_reader(file: Unpacked) -> JsonLines | JsonDocument | None:
    """The reader for a file's kind of JSON, or None if it holds something else."""
    start = next(file.utf8_blocks(), b"").lstrip()
    lines = [line for line in start.splitlines()[:50] if line.strip()]
    is_document = _DOCUMENT_START.match(start) or (start.startswith(b'{"') and len(lines) == 1)
    if is_document:
        return JsonDocument(file)
    if start.startswith(b"{") or 2 * sum(line.startswith(b"{") for line in lines) > len(lines):
        return JsonLines(file)
    return None


def _read_at_once(block: bytes, names: list[str]) -> pl.DataFrame | None:
    """The fast path, which one odd line closes for its block."""
    try:
        return pl.read_ndjson(block, schema=dict.fromkeys(names, pl.String))
    except pl.exceptions.PolarsError:
        return None


def _record(line: bytes) -> Record | None:
    text = line.decode().strip("\ufeff\x1a \t,")
    try:
        if text.startswith("{'"):
            with warnings.catch_warnings(action="ignore"):  # about unknown escapes
                value = ast.literal_eval(text)
        else:
            value = _DECODER.decode(_LAST_COMMA.sub("}", text))
    except (ValueError, SyntaxError, TypeError, MemoryError):
        return None
    except RecursionError as error:
        raise _too_deep() from error
    return _flat(value) if isinstance(value, dict) else None


def _values(text: str, file_name: str) -> list[Any]:
    values, position = [], 0
    try:
        while (position := _SPACE.match(text, position).end()) < len(text):  # type: ignore[union-attr]
            value, position = _DECODER.raw_decode(text, position)
            values.append(value)
    except ValueError as error:
        raise InputError(f"{file_name} is not valid JSON: {error}. Save it again.") from error
    except RecursionError as error:
        raise _too_deep() from error
    return values


def _longest_array(value: Any, depth: int = 0) -> list[Any]:
    if isinstance(value, dict) and depth < 3:
        return max((_longest_array(v, depth + 1) for v in value.values()), key=len, default=[])
    has_records = isinstance(value, list) and any(isinstance(row, dict) for row in value)
    return value if has_records else []


def _flat(record: Record, prefix: str = "", depth: int = 0) -> Record:
    if depth > limits.NESTING:
        raise _too_deep()
    flat = {}
    for key, value in record.items():
        if isinstance(value, dict):
            flat.update(_flat(value, f"{prefix}{key}.", depth + 1))
        else:
            flat[f"{prefix}{key}"] = value
    return flat


def _keys(records: Iterable[Record]) -> list[str]:
    """Amazon 2023's products have thousands of rare nested details, which no role needs."""
    counts = Counter(key for record in records for key in record)
    nested = sorted((key for key in counts if "." in key), key=lambda key: -counts[key])
    rare = set(nested[limits.NESTED_KEYS :])
    return [key for key in counts if key not in rare]


def records_frame(
    records: list[Record | None], names: list[str], broken: Counter[str]
) -> pl.DataFrame:
    sound = [record for record in records if record is not None]
    broken["not a JSON object"] += len(records) - len(sound)
    cells = {name: [cell_text(record.get(name)) for record in sound] for name in names}
    return pl.DataFrame(cells, schema=dict.fromkeys(names, pl.String))


def cell_text(value: Any) -> str:
    """Any value as text, spelled as polars' JSON reader spells it."""
    if isinstance(value, str):
        return value.encode(errors="ignore").decode()  # without halves of an emoji
    if isinstance(value, float) and not math.isfinite(value) or value is None:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def _too_deep() -> InputError:
    return InputError(
        f"The file nests values more than {limits.NESTING} levels deep. "
        "Save each review as one flat record."
    )
