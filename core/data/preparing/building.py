"""The second pass: write the chosen reviews as Parquet, with a key made from their content."""

import hashlib
import io
import threading
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from itertools import chain
from typing import IO

import numpy as np
import polars as pl
import pyarrow.parquet as pq

from ...progress import Progress, Update, silent
from .. import privacy
from ..dataset import SPLITS
from ..reading.dates import iso_dates
from ..reading.questions import Question
from ..reading.tables import ahead
from ..summary import Contents, Helpfulness, Provenance, SplitBy, Summary
from .filters import Filter, Funnel, nothing_left, run_filter
from .language import is_english
from .splitting import generated_ids, hexadecimal, split_numbers
from .staging import Staged
from .titles import TitleTable, titles_note

_TEXTS_SAMPLED = 1000
_READING = threading.Lock()


@dataclass(frozen=True)
class Built:
    """A finished table in a scratch file. It has no name yet."""

    summary: Summary
    parquet: IO[bytes]

    @classmethod
    def of(cls, provenance: Provenance, contents: Contents, parquet: IO[bytes]) -> "Built":
        return cls({**provenance, **contents, "name": "", "made_up": False, "extends": []}, parquet)

    def reviews(self) -> pl.DataFrame:
        with _READING:  # The demo's is shared by the app's threads.
            self.parquet.seek(0)
            content = self.parquet.read()
        return pl.read_parquet(content)


def build(
    staged: Staged,
    settings: Filter,
    title_table: TitleTable | None = None,
    seed: int = 0,
    split_by: SplitBy = "random",
    progress: Progress = silent,
) -> Built:
    """The reviews that pass the filter, split, titled and without personal details."""
    funnel = run_filter(staged, settings, seed)
    rows, helpfulness = kept_rows(staged, settings, funnel)
    rows = _with_split(staged, rows, seed, split_by)
    provenance = provenance_of(staged, settings, funnel, seed, split_by, helpfulness, title_table)
    titles = own_titles(staged, rows)
    if title_table:
        titles, note = title_table.applied(titles, staged.reading.columns.get("item", ()))
        provenance["notes"] += [note, *titles_note(titles)]
    file = staged.scratch()
    batches = ahead(final_batches(staged, rows, titles))
    contents = write_reviews(batches, len(rows), bool(rows["time"].count()), file, progress)
    return Built.of(provenance, contents, file)


def kept_rows(staged: Staged, settings: Filter, funnel: Funnel) -> tuple[pl.DataFrame, Helpfulness]:
    """The staged rows that pass, with their `helpful_ratio`."""
    if not funnel.kept.any():
        raise nothing_left(staged, settings, funnel)
    rows = staged.rows if funnel.kept.all() else staged.rows.filter(funnel.kept)
    ratios, helpfulness = _helpful_ratios(rows)
    return rows.with_columns(helpful_ratio=ratios), helpfulness


def provenance_of(
    staged: Staged,
    settings: Filter,
    funnel: Funnel,
    seed: int,
    split_by: SplitBy,
    helpfulness: Helpfulness,
    title_table: TitleTable | None,
) -> Provenance:
    paths = [*staged.table.paths, *(title_table.table.paths if title_table else ())]
    return {
        "source": staged.table.name,
        "paths": sorted({str(path) for path in paths}),
        "layout": staged.layout,
        "header_key": staged.table.header_key,
        "columns": staged.headers,
        "chosen_columns": staged.chosen_columns,
        "product": staged.reading.product,
        "shared_users": sorted(staged.reading.shared_users),
        "scale": asdict(staged.scale),
        "date_order": staged.reading.date_order,
        "filter": asdict(settings),
        "seed": seed,
        "split_by": split_by,
        "read": staged.read,
        "dropped": funnel.dropped,
        "funnel": funnel.steps,
        "helpfulness": helpfulness,
        "notes": list(staged.notes),
    }


def own_titles(staged: Staged, rows: pl.DataFrame) -> pl.DataFrame:
    """Each `item` and the first `title` that the reviews give it, or else its id again."""
    is_titled = pl.col("item").is_in(pl.col("item").filter("titled").implode())
    firsts = rows.select("position", "item", "titled").filter(pl.col("titled") | ~is_titled)
    batches = staged.texts(firsts.filter(pl.col("item").is_first_distinct()), ["item", "title"])
    title = pl.when("titled").then("title_text").otherwise("item_text")
    return pl.concat(batch.select(item="item_text", title=title) for batch in batches)


def final_batches(
    staged: Staged, rows: pl.DataFrame, titles: pl.DataFrame
) -> Iterator[pl.DataFrame]:
    """The table of reviews, in batches and in the file's order."""
    own_id = pl.col("review_id").is_unique() if "review_id" in rows.columns else pl.lit(False)
    titles = titles.with_columns(hash=pl.col("item").hash()).sort("hash").rechunk()
    hashes, names = titles["hash"].to_numpy(), privacy.protected_names(titles["title"])
    roles = ["review_id", "user", "item", "text"]
    for batch in staged.texts(rows.with_columns(own_id=own_id), roles):
        users, items = batch["user"].to_numpy(), batch["item"].to_numpy()
        yield batch.select(
            review_id=pl.when(pl.col("own_id") & (pl.col("review_id_text") != ""))
            .then("review_id_text")
            .otherwise(generated_ids(users, items)),
            user=pl.when("anonymous")
            .then("anonymous-" + hexadecimal(users))
            .otherwise("user_text"),
            item="item_text",
            title=names.gather(np.searchsorted(hashes, batch["item_text"].hash().to_numpy())),
            rating="rating",
            helpful_ratio="helpful_ratio",
            text=privacy.protected_texts(batch["text_text"]),
            split=pl.Series(SPLITS).gather(batch["split"]),
            date=iso_dates(batch["time"]),
        )


def write_reviews(
    batches: Iterator[pl.DataFrame],
    count: int,
    has_dates: bool,
    file: IO[bytes],
    progress: Progress = silent,
) -> Contents:
    digest, sample, written, total_stars = hashlib.sha256(), [], 0, 0.0
    users, items, dates = [], [], set[str]()
    splits: Counter[str] = Counter()
    first = next(batches)
    schema, repeating = first.to_arrow().schema, ["item", "title", "rating", "split", "date"]
    with pq.ParquetWriter(file, schema, use_dictionary=repeating, write_statistics=False) as writer:
        for batch in chain([first], batches):
            writer.write_table(batch.to_arrow())
            # Without dates, reviews have the key that they had before dates were read.
            keyed = batch if has_dates else batch.drop("date")
            keyed.write_csv(lines := io.BytesIO(), include_header=False, float_precision=6)
            digest.update(lines.getbuffer())
            sample += batch["text"].gather_every(count // _TEXTS_SAMPLED + 1).to_list()
            users.append(batch["user"].hash())
            items.append(batch["item"].hash())
            dates.update(batch["date"].unique())
            splits.update(dict(batch["split"].value_counts().rows()))
            total_stars += float(batch["rating"].sum())
            written += len(batch)
            progress(Update(f"Stored {written:,} reviews", 0.8 + 0.2 * written / count))
    dates.discard("")
    return {
        "key": digest.hexdigest()[:16],
        "reviews": written,
        "users": pl.concat(users).n_unique(),
        "items": pl.concat(items).n_unique(),
        "mean_rating": round(total_stars / written, 4),
        "splits": {split: splits[split] for split in SPLITS},
        "dates": [min(dates), max(dates)] if dates else [],
        "english": is_english(sample),
        "privacy_version": privacy.VERSION,
    }


def check_dates(staged: Staged, times: pl.Series) -> None:
    """Raise unless there are enough dates to split by."""
    if staged.date_question:
        raise staged.date_question
    if 2 * times.count() <= len(times):
        raise Question(
            f"Only {times.count():,} of {len(times):,} reviews have a date, so they cannot be "
            "split by time.",
            "Name the column with --column date=HEADER.",
            'Choose the column under "Date".',
        )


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


def _with_split(staged: Staged, rows: pl.DataFrame, seed: int, split_by: SplitBy) -> pl.DataFrame:
    users, items = rows["user"].to_numpy(), rows["item"].to_numpy()
    if split_by == "time":
        check_dates(staged, rows["time"])
        times = rows["time"].fill_null(0).to_numpy()  # An undated review counts as old.
        return rows.with_columns(split=split_numbers(users, items, seed, times))
    if "split" not in rows.columns:
        return rows.with_columns(split=split_numbers(users, items, seed))
    if not (rows["split"] == 0).any():
        raise Question(
            "The file's split column puts no review in train. Mend it, or let whyrec split the "
            "reviews",
            "with --column split=.",
            'by choosing (none) under "Split".',
        )
    return rows
