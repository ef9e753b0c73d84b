"""The first pass over a file: clean every row, and drop and count those that cannot be used.

Ids and texts go to a scratch file. Memory holds a few numbers a review, which is all that the
filters and the split need.
"""

import tempfile
import threading
import weakref
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import IO

import numpy as np
import pandas as pd
import polars as pl

from ..errors import InputError
from ..progress import Progress, Update, silent
from ..storage.files import home
from ..text import UNSPACED
from .dataset import SPLITS
from .reading.cleaning import change_where, plain_ids, plain_text
from .reading.columns import ROLES, choose_columns
from .reading.scales import FIVE_STARS, Scale, on_one_scale, read_ratings
from .reading.tables import Table, ahead
from .splitting import mixed, stable_hashes

_TEXT_ROLES = ["review_id", "user", "item", "title", "text"]
_NOBODY = ["", "anonymous", "guest", "amazon customer", "kindle customer"]
_ROUNDED_ID = r"^[0-9][.,][0-9]+E\+[0-9]+$"
_SPLIT_NUMBERS = {
    **{name: number for number, name in enumerate(SPLITS)},
    **{"training": 0, "validation": 1, "valid": 1, "val": 1, "dev": 1, "testing": 2},
}


class Staged:
    """A file's usable reviews, before any filter.

    `rows` has one row for each: `position` in the scratch file; hashes of `user`, `item` and
    `review_id` (0 if it has none); `rating`; the vote columns; and the number of its `split`.
    """

    def __init__(
        self,
        table: Table,
        columns: Mapping[str, str] | None = None,
        scale: Scale | None = None,
        progress: Progress = silent,
    ) -> None:
        choice = choose_columns(table.sample, columns)
        self.source_name, self.layout = table.name, choice.layout
        self.columns = choice.settled(table.columns)
        self.dropped: Counter[str] = Counter()
        self._spool = _Spool()
        self.read = 0
        parts = []
        for batch in ahead(table.batches(list(self.columns.values()))):
            parts.append(self._stage(batch))
            self.read += len(batch)
            progress(Update(f"Read {self.read:,} rows", 0.8 * table.fraction_read))
        self.read += table.broken.total()
        self.dropped += table.broken
        self.notes = list(table.notes)
        if not any(map(len, parts)):
            raise self._nothing_usable()
        self.rows = self._first_reviews(self._with_stars(pl.concat(parts), scale))
        if "user" not in self.columns:
            self.notes.append("No column names the reviewer, so every review is anonymous.")

    def texts(self, rows: pl.DataFrame, roles: list[str]) -> Iterator[pl.DataFrame]:
        """Some of `self.rows` in batches, each with its text for `roles` as `<role>_text`."""
        positions, start = rows["position"].to_numpy(), 0
        for number, length in enumerate(self._spool.lengths):
            first, last = np.searchsorted(positions, np.array([start, start + length], np.uint32))
            if last > first:
                texts = self._spool.read(number, roles)[positions[first:last] - start]
                yield rows[first:last].hstack(texts.rename(lambda role: f"{role}_text"))
            start += length

    @cached_property
    def word_counts(self) -> np.ndarray:
        batches = self.texts(self.rows.select("position"), ["text"])
        return np.concatenate([_count_words(batch["text_text"]) for batch in batches])

    def _stage(self, batch: pl.DataFrame) -> pl.DataFrame:
        blank = pl.repeat("", len(batch), eager=True)
        raw = {role: batch[self.columns[role]] if role in self.columns else blank for role in ROLES}
        rows = pl.DataFrame(
            {
                **{role: plain_ids(raw[role]) for role in ("review_id", "user", "item")},
                **{role: plain_text(raw[role]) for role in ("title", "text")},
                **read_ratings(raw["rating"]).to_dict(),
                **self._optional_numbers(raw),
            }
        )
        problems = {
            "no item": rows["item"] == "",
            # Such as 9.78031E+12, which would merge different books.
            "item id was rounded by a spreadsheet": rows["item"].str.contains(_ROUNDED_ID),
            "no rating": plain_ids(raw["rating"]) == "",
            "unreadable rating": rows["rating"].is_null(),
            "no text": rows["text"] == "",
        }
        if "split" in self.columns:
            problems["split is not train, validate or test"] = rows["split"].is_null()
        usable = pl.repeat(True, len(rows), eager=True)
        for reason, has_problem in problems.items():
            self.dropped[reason] += int((usable & has_problem).sum())
            usable &= ~has_problem
        rows = rows.filter(usable)
        anonymous = rows["user"].str.to_lowercase().is_in(_NOBODY)
        # An anonymous reviewer is known by the review, so that the order of rows does not matter.
        identity = (
            pl.when(anonymous).then(pl.concat_str("item", "rating", "text")).otherwise("user")
        )
        start = sum(self._spool.lengths)
        self._spool.append(rows.select(_TEXT_ROLES))
        numbers = rows.drop(_TEXT_ROLES).with_columns(
            position=pl.int_range(start, start + len(rows), dtype=pl.UInt32, eager=True),
            anonymous=anonymous,
            titled=rows["title"] != "",
            user=stable_hashes(rows.select(identity).to_series()),
            item=stable_hashes(rows["item"]),
        )
        if "review_id" in self.columns:
            numbers = numbers.with_columns(review_id=stable_hashes(rows["review_id"]))
        return numbers

    def _optional_numbers(self, raw: dict[str, pl.Series]) -> dict[str, pl.Series]:
        numbers = {}
        if "helpful_votes" in self.columns:
            numbers["helpful_votes"], numbers["total_votes"] = _read_votes(raw["helpful_votes"])
        if "total_votes" in self.columns:
            numbers["total_votes"] = _read_votes(raw["total_votes"])[0]
        if "helpful_ratio" in self.columns:
            ratio = plain_ids(raw["helpful_ratio"]).str.replace(",", ".").cast(float, strict=False)
            numbers["helpful_ratio"] = ratio.set(~ratio.is_between(0, 1).fill_null(False), None)
        if "split" in self.columns:
            names = plain_ids(raw["split"]).str.to_lowercase()
            numbers["split"] = names.replace_strict(
                _SPLIT_NUMBERS, default=None, return_dtype=pl.Int8
            )
        return numbers

    def _with_stars(self, rows: pl.DataFrame, chosen: Scale | None) -> pl.DataFrame:
        stars, self.scale = on_one_scale(
            rows["rating"].to_numpy(), rows["out_of"].to_numpy(), chosen
        )
        if self.scale != FIVE_STARS:
            self.notes.append(f"Ratings from {self.scale} were mapped linearly to 1 to 5 stars.")
        rows = rows.drop("out_of").with_columns(rating=stars)
        return self._keep(rows, ~np.isnan(stars), f"rating outside {self.scale}")

    def _first_reviews(self, rows: pl.DataFrame) -> pl.DataFrame:
        user = rows["user"].to_numpy().copy()
        # Two anonymous rows that say the same are still two people.
        twins = rows.filter("anonymous").select(pl.col("user").cum_count().over("user"))["user"]
        user[rows["anonymous"].to_numpy()] += twins.to_numpy()
        repeated = pd.Index(mixed(user, rows["item"].to_numpy())).duplicated()
        reason = "user reviewed the item before"
        return self._keep(rows.with_columns(user=user), ~repeated, reason)

    def _keep(self, rows: pl.DataFrame, kept: np.ndarray, reason: str) -> pl.DataFrame:
        self.dropped += Counter({reason: int((~kept).sum())})
        if not kept.any():
            raise self._nothing_usable()
        return rows if kept.all() else rows.filter(kept)

    def _nothing_usable(self) -> InputError:
        if not self.read:
            return InputError(f"{self.source_name} has a header but no rows. Choose another file.")
        reasons = "; ".join(f"{reason}: {count:,}" for reason, count in self.dropped.items())
        used = ", ".join(f"{role}={header}" for role, header in self.columns.items())
        return InputError(
            f"No row of {self.source_name} is a usable review ({reasons}). The columns used were "
            f"{used}. Change one with --column ROLE=HEADER, or leave it out with --column ROLE=."
        )


def scratch_file() -> IO[bytes]:
    """A file that vanishes with its process. The system's own folder for these may be memory."""
    folder = home() / "artifacts"
    folder.mkdir(parents=True, exist_ok=True)
    return tempfile.TemporaryFile(dir=folder)


class _Spool:
    """Batches of text, kept on disk."""

    def __init__(self) -> None:
        self.lengths: list[int] = []
        self._offsets = [0]
        self._file = scratch_file()
        self._lock = threading.Lock()
        weakref.finalize(self, self._file.close)

    def append(self, batch: pl.DataFrame) -> None:
        # The oldest layout stores just the strings, not the buffers that they were cut from.
        content = batch.write_ipc(None, compat_level=pl.CompatLevel.oldest())
        self._offsets.append(self._offsets[-1] + self._file.write(content.getbuffer()))
        self.lengths.append(len(batch))

    def read(self, number: int, columns: list[str]) -> pl.DataFrame:
        with self._lock:
            self._file.seek(self._offsets[number])
            content = self._file.read(self._offsets[number + 1] - self._offsets[number])
        return pl.read_ipc(content, columns=columns)


def _read_votes(cells: pl.Series) -> tuple[pl.Series, pl.Series]:
    """Helpful and total votes from "3", "1,204", "3/4", "[3, 4]" or "3 of 4 people"."""
    written = cells.unique()
    paired = written.str.normalize("NFKC").str.replace(r"^\s*[\[(]\s*(\d+)[.0]*\s*[, ]", "$1/")
    grouped = paired.str.replace_all(r"(\d)[,.'’ ](\d{3})\b", "$1$2")
    found = grouped.str.extract_groups(r"^[^\d-]*(\d+)(?:[.,]\d+)?(?:\s*(?:/|of|out of)\s*(\d+))?")
    helpful, total = (
        cells.replace_strict(written, part.cast(pl.Float32)) for part in found.struct.unnest()
    )
    return helpful, total


def _count_words(texts: pl.Series) -> np.ndarray:
    """Cleaned text has one space or line break between words. Some scripts have none."""
    texts = change_where(
        texts,
        f"[{UNSPACED}]",
        lambda unspaced: unspaced.str.replace_all(rf"\s*[{UNSPACED}]\s*", "x ").str.strip_chars(),
    )
    gaps = texts.str.count_matches(" ", literal=True) + texts.str.count_matches("\n", literal=True)
    return gaps.to_numpy() + 1
