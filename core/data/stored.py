"""A data set's table of reviews in the store."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import pandas as pd
import polars as pl

from ..errors import DamagedError, InputError
from ..storage.store import Entry, dataset_folder
from . import privacy
from .cleaning import plain_ids, plain_text
from .summary import Summary

_REVIEWS = "reviews.parquet"
_CORRECTIONS = "corrections.parquet"
_IDS = ("review_id", "user", "item")
_ROWS_AT_ONCE = 50_000


def store_table(home: Path, key: str, parquet: IO[bytes]) -> None:
    """Keep a written table under its key. It takes the place of a damaged copy."""
    entry = table_entry(home, key)
    try:
        if entry.exists:
            entry.verify()
    except DamagedError:
        entry.delete()
    entry.fill(lambda: {_REVIEWS: _WrittenTable(parquet)})


def read_reviews(home: Path, summary: Summary) -> pd.DataFrame:
    """The only way to stored reviews, so that those of any age get today's protection."""
    entry = table_entry(home, summary["key"])
    try:
        reviews = entry.read(_REVIEWS)
    except (DamagedError, FileNotFoundError) as error:
        raise InputError(
            f"The stored reviews of {summary['name']} are missing or damaged. Prepare its files "
            "again, as before; models and results are kept."
        ) from error
    if "date" not in reviews:
        reviews["date"] = ""
    if summary["privacy_version"] < privacy.VERSION:
        for column, changes in _stored_corrections(entry, reviews).groupby("column"):
            reviews.loc[changes["row"].to_numpy(), column] = changes["value"].to_numpy()
    return reviews


def table_entry(home: Path, key: str) -> Entry:
    return Entry(dataset_folder(home, "artifacts", key) / "reviews")


def _stored_corrections(table: Entry, reviews: pd.DataFrame) -> pd.DataFrame:
    """Beside the table and not in it, because its key, runs and studies must stay as they are."""
    entry = Entry(table.folder.with_name(f"privacy-{privacy.VERSION}"))
    try:
        return entry.fill(lambda: {_CORRECTIONS: _corrections(reviews)}).read(_CORRECTIONS)
    except (OSError, DamagedError):  # A read-only or full home is protected too.
        return _corrections(reviews)


def _corrections(reviews: pd.DataFrame) -> pd.DataFrame:
    """The `row`, `column` and new `value` of each cell that today's cleaning changes."""
    parts = []
    for start in range(0, len(reviews), _ROWS_AT_ONCE):
        old = pl.from_pandas(reviews[[*_IDS, "title", "text"]][start : start + _ROWS_AT_ONCE])
        new = {role: plain_ids(old[role]) for role in _IDS}
        titles = new["item"].zip_with(old["title"] == old["item"], plain_text(old["title"]))
        new["title"] = privacy.protected_names(titles)
        new["text"] = privacy.protected_texts(plain_text(old["text"]))
        for column, cells in new.items():
            rows = (cells != old[column]).arg_true()
            changes = pl.DataFrame({"row": rows + start, "value": cells.gather(rows)})
            parts.append(changes.with_columns(column=pl.lit(column)))
    return pl.concat(parts).to_pandas()


@dataclass(frozen=True)
class _WrittenTable:
    """Stands in for a DataFrame in the store, so that the reviews are never all in memory."""

    file: IO[bytes]

    def to_parquet(self, path: Path, index: bool) -> None:
        self.file.seek(0)
        with path.open("wb") as target:
            shutil.copyfileobj(self.file, target)
