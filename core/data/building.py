"""The second pass: write the chosen reviews to the store, under a key made from their content."""

import hashlib
import shutil
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from itertools import chain
from pathlib import Path
from typing import IO, Any

import numpy as np
import polars as pl
import pyarrow.parquet as pq

from ..errors import InputError
from ..progress import Progress, Update, silent
from ..storage.files import home
from .dataset import REVIEWS_PART, SPLITS, Helpfulness, stored_reviews
from .filters import Filter, nothing_left, run_filter
from .language import is_english
from .privacy import without_contacts
from .reading.cleaning import plain_ids, plain_text
from .reading.columns import title_columns
from .reading.tables import Source, Table, ahead
from .splitting import mixed, split_numbers, stable_hashes
from .staging import Staged, scratch_file

_TEXTS_SAMPLED = 1000


def build(
    staged: Staged,
    settings: Filter,
    items: Source | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> dict[str, Any]:
    """Store the reviews that pass the filter. Returns their summary, which holds their `key`."""
    funnel = run_filter(staged, settings, seed)
    if not funnel.kept.any():
        raise nothing_left(staged, settings, funnel)
    rows = staged.rows if funnel.kept.all() else staged.rows.filter(funnel.kept)
    ratios, helpfulness = _helpful_ratios(rows)
    rows = _with_split(rows, seed).with_columns(helpful_ratio=ratios)
    titles = _titles(staged, rows, None if items is None else Table(items))
    with scratch_file() as file:
        key, english = _write(ahead(_reviews(staged, rows, titles)), len(rows), file, progress)
        stored_reviews(home(), key).fill(lambda: {REVIEWS_PART: _WrittenTable(file)})
    item_count = rows["item"].n_unique()
    notes = list(staged.notes)
    if items is not None and len(titles) < item_count:
        notes.append(f"{item_count - len(titles):,} of {item_count:,} products have no title.")
    return {
        "key": key,
        "source": staged.source_name,
        "layout": staged.layout,
        "columns": staged.columns,
        "scale": asdict(staged.scale),
        "filter": asdict(settings),
        "seed": seed,
        "read": staged.read,
        "reviews": len(rows),
        "users": rows["user"].n_unique(),
        "items": item_count,
        "mean_rating": round(float(rows["rating"].to_numpy().mean()), 4),
        "dropped": funnel.dropped,
        "funnel": funnel.steps,
        "splits": {name: int((rows["split"] == n).sum()) for n, name in enumerate(SPLITS)},
        "helpfulness": helpfulness,
        "english": english,
        "made_up": False,
        "notes": notes,
    }


def _helpful_ratios(rows: pl.DataFrame) -> tuple[pl.Series, Helpfulness]:
    if "helpful_ratio" in rows.columns and rows["helpful_ratio"].count():
        return rows["helpful_ratio"], "ratio"
    if "helpful_votes" in rows.columns:
        helpful = rows["helpful_votes"].cast(pl.Float64).fill_null(0)
        total = rows["total_votes"].cast(pl.Float64)
        if (total > 0).any():
            return (helpful / total.replace(0, None)).clip(0, 1).round(6), "ratio"
        if helpful.n_unique() > 1:
            return ((helpful.rank("average") - 1) / (len(rows) - 1)).round(6), "rank"
    return pl.repeat(None, len(rows), dtype=pl.Float64, eager=True), "none"


def _with_split(rows: pl.DataFrame, seed: int) -> pl.DataFrame:
    if "split" not in rows.columns:
        numbers = split_numbers(rows["user"].to_numpy(), rows["item"].to_numpy(), seed)
        return rows.with_columns(split=numbers)
    if not (rows["split"] == 0).any():
        raise InputError(
            "The file's split column puts no review in train. Mend it, or let whyrec split the "
            "reviews with --column split=."
        )
    return rows


def _titles(staged: Staged, rows: pl.DataFrame, items: Table | None) -> pl.DataFrame:
    """The first `title` of each `item` that has one, sorted by the item's hash."""
    parts = [pl.DataFrame(schema={"item": pl.UInt64, "title": pl.String})]
    if items:
        item, title = title_columns(items.columns, staged.columns["item"])
        for batch in items.batches([item, title]):
            named = {
                "item": stable_hashes(plain_ids(batch[item])),
                "title": plain_text(batch[title]),
            }
            parts.append(pl.DataFrame(named).filter(pl.col("title") != ""))
        parts = [pl.concat(parts).join(rows, on="item", how="semi", maintain_order="left")]
        if parts[0].is_empty():
            raise InputError(
                f"{items.name} has no title for any reviewed product. Its column {item!r} must "
                f"hold the same ids as the reviews' column {staged.columns['item']!r}."
            )
    if "title" in staged.columns:
        firsts = rows.filter("titled").filter(pl.col("item").is_first_distinct())
        parts += [b.select("item", title="title_text") for b in staged.texts(firsts, ["title"])]
    return pl.concat(parts).unique("item", keep="first").sort("item").rechunk()


def _reviews(staged: Staged, rows: pl.DataFrame, titles: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """The final table, in batches and in the file's order."""
    own_id = pl.col("review_id").is_unique() if "review_id" in rows.columns else pl.lit(False)
    titled_items = titles["item"].to_numpy()
    for batch in staged.texts(
        rows.with_columns(own_id=own_id), ["review_id", "user", "item", "text"]
    ):
        users, items = batch["user"].to_numpy(), batch["item"].to_numpy()
        title = batch["item_text"]
        if len(titles):
            found = titles[np.searchsorted(titled_items, items).clip(max=len(titles) - 1)]
            title = found["title"].zip_with(found["item"] == batch["item"], title)
        yield batch.select(
            review_id=pl.when(pl.col("own_id") & (pl.col("review_id_text") != ""))
            .then("review_id_text")
            .otherwise("r" + _hexadecimal(mixed(users, items))),
            user=pl.when("anonymous")
            .then("anonymous-" + _hexadecimal(users))
            .otherwise("user_text"),
            item="item_text",
            title=title,
            rating="rating",
            helpful_ratio="helpful_ratio",
            text=without_contacts(batch["text_text"]),
            split=pl.Series(SPLITS).gather(batch["split"]),
        )


def _hexadecimal(hashes: np.ndarray) -> pl.Series:
    return pl.Series(np.frombuffer(hashes.astype(">u8").tobytes().hex().encode(), "S16")).cast(str)


def _write(
    batches: Iterator[pl.DataFrame], count: int, file: IO[bytes], progress: Progress
) -> tuple[str, bool]:
    """Write Parquet. Returns the content's key, and whether the reviews are mainly English."""
    digest, sample, written = hashlib.sha256(), [], 0
    first = next(batches)
    with pq.ParquetWriter(file, first.to_arrow().schema, write_statistics=False) as writer:
        for batch in chain([first], batches):
            writer.write_table(batch.to_arrow())
            digest.update(batch.write_csv(include_header=False, float_precision=6).encode())
            sample += batch["text"].gather_every(count // _TEXTS_SAMPLED + 1).to_list()
            written += len(batch)
            progress(Update(f"Stored {written:,} reviews", 0.8 + 0.2 * written / count))
    return digest.hexdigest()[:16], is_english(sample)


@dataclass(frozen=True)
class _WrittenTable:
    """Stands in for a DataFrame in the store, so that the reviews are never all in memory."""

    file: IO[bytes]

    def to_parquet(self, path: Path, index: bool) -> None:
        self.file.seek(0)
        with path.open("wb") as target:
            shutil.copyfileobj(self.file, target)
