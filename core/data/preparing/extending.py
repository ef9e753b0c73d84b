"""Adding reviews or titles to a data set. What it holds already keeps its ids and its split."""

from collections import Counter

import polars as pl

from ..dataset import SPLITS
from ..privacy import REMOVED, protected_names
from ..reading.columns import listed
from ..summary import Extended, Provenance, Summary, counted
from .building import (
    Built,
    check_dates,
    final_batches,
    kept_rows,
    own_titles,
    provenance_of,
    write_reviews,
)
from .filters import Filter, run_filter
from .splitting import generated_ids, hashed_pairs, split_numbers
from .spool import scratch_file
from .staging import Staged
from .titles import TitleTable, titles_note

_PAIR = ["user", "item"]
_IDENTITY = ["review_id", *_PAIR, "rating", "split"]
_BATCH_ROWS = 20_000


def with_reviews(
    earlier: Summary,
    reviews: pl.DataFrame,
    staged: Staged,
    settings: Filter,
    title_table: TitleTable | None,
) -> Built:
    """`reviews`, which `earlier` describes, and the staged ones that pass the filter."""
    seed, split_by = earlier["seed"], earlier["split_by"]
    funnel = run_filter(staged, settings, seed, hashed_pairs(reviews))
    rows, helpfulness = kept_rows(staged, settings, funnel)
    if split_by == "time":
        check_dates(staged, rows["time"])
    provenance = provenance_of(
        staged, settings, funnel, seed, split_by, earlier["helpfulness"], title_table
    )
    has_own_split = "split" in rows.columns and split_by != "time"
    rows = rows if has_own_split else rows.with_columns(split=0)
    given = pl.concat(final_batches(staged, rows, own_titles(staged, rows)))
    if helpfulness != earlier["helpfulness"]:
        given = given.with_columns(helpful_ratio=pl.lit(None, pl.Float64))
        if helpfulness != "none":
            provenance["notes"].append("This file's votes are of another kind, and were left out.")

    new = given.join(reviews, on=_PAIR, how="anti", maintain_order="left")
    new = new if has_own_split else new.with_columns(split=_splits(new, reviews, earlier))
    kept, outcomes = _updated(reviews, given)
    merged = pl.concat([kept, _with_free_ids(new, kept["review_id"])])
    replaced = outcomes.pop("replaced", 0)
    provenance["dropped"] = dict(Counter(provenance["dropped"]) + outcomes)
    provenance["notes"].insert(
        0,
        f"Added {counted(len(new), 'review')} to the {earlier['reviews']:,} there were"
        + (f", and replaced {replaced:,} by the same reader's later one." if replaced else "."),
    )
    return _finished(provenance, merged, title_table)


def with_titles(earlier: Summary, reviews: pl.DataFrame, title_table: TitleTable) -> Built:
    paths = [str(path) for path in title_table.table.paths]
    provenance: Summary = {**earlier, "paths": paths, "notes": []}
    return _finished(provenance, reviews, title_table)


def has_same_reviews(built: Built, reviews: pl.DataFrame) -> bool:
    """Titles and dates may differ, and so may what was removed from a text as personal."""
    new = built.reviews()
    is_redacted = [table["text"].str.contains(REMOVED, literal=True) for table in (new, reviews)]
    is_same_text = (new["text"] == reviews["text"]) | is_redacted[0] | is_redacted[1]
    return new[_IDENTITY].equals(reviews[_IDENTITY]) and is_same_text.all()


def extending(summary: Summary, earlier: Summary) -> Summary:
    """The summary, with `earlier` in its lineage."""
    latest = Extended(key=earlier["key"], reviews=earlier["reviews"], source=earlier["source"])
    return {
        **summary,
        "paths": sorted({*summary["paths"], *earlier["paths"]}),
        "extends": [one for one in [latest, *earlier["extends"]] if one["key"] != summary["key"]],
    }


def _splits(new: pl.DataFrame, reviews: pl.DataFrame, earlier: Summary) -> pl.Series:
    if earlier["split_by"] == "random":
        users, items = hashed_pairs(new).to_numpy().T
        return pl.Series(SPLITS).gather(split_numbers(users, items, earlier["seed"]))
    # The borders stay where they are, so that train stays older than test.
    ends = [reviews.filter(pl.col("split").is_in(SPLITS[:n]))["date"].max() for n in (1, 2)]
    return pl.Series(SPLITS).gather(sum((new["date"] > end).cast(int) for end in ends))


def _updated(reviews: pl.DataFrame, given: pl.DataFrame) -> tuple[pl.DataFrame, Counter[str]]:
    """The earlier reviews, each replaced by its user's later one. It keeps its id and split."""
    both = reviews.join(given, on=_PAIR, how="left", suffix="_given", maintain_order="left")
    is_given = pl.col("text_given").is_not_null()
    is_same = (pl.col("text") == pl.col("text_given")) & (
        pl.col("rating") == pl.col("rating_given")
    )
    is_older = (pl.col("date_given") != "") & (pl.col("date_given") < pl.col("date"))
    replaces = is_given & ~is_same & ~is_older
    outcomes = both.select(
        replaces.sum().alias("replaced"),
        (is_given & is_same).sum().alias("already in the data set"),
        (is_given & ~is_same & is_older).sum().alias("the data set has the user's later review"),
    )
    changed = ["rating", "helpful_ratio", "text", "date"]
    updated = both.with_columns(
        *(pl.when(replaces).then(f"{name}_given").otherwise(name).alias(name) for name in changed),
        title=pl.when(pl.col("title") == pl.col("item"))
        .then(pl.coalesce("title_given", "title"))
        .otherwise("title"),
    ).with_columns(
        date=pl.when(is_given & (pl.col("date") == "")).then("date_given").otherwise("date")
    )
    return updated[reviews.columns], Counter(outcomes.row(0, named=True))


def _with_free_ids(new: pl.DataFrame, taken: pl.Series) -> pl.DataFrame:
    """Some exports number their rows from 1 each month."""
    spare = generated_ids(*hashed_pairs(new).to_numpy().T)
    is_taken = new["review_id"].is_in(taken.implode())
    return new.with_columns(review_id=spare.zip_with(is_taken, new["review_id"]))


def _finished(
    provenance: Provenance, reviews: pl.DataFrame, title_table: TitleTable | None
) -> Built:
    """Give each item one title, and write the table."""
    title = pl.col("title")
    best = title.filter(title != pl.col("item")).first().fill_null(title.first())
    titles = reviews.group_by("item", maintain_order=True).agg(best)
    if title_table:
        titles, note = title_table.applied(titles, listed(provenance["columns"].get("item", "")))
        provenance["notes"] += [note, *titles_note(titles)]
    names = protected_names(titles["title"])
    reviews = reviews.with_columns(title=pl.col("item").replace_strict(titles["item"], names))
    file, has_dates = scratch_file(), bool((reviews["date"] != "").any())
    contents = write_reviews(reviews.iter_slices(_BATCH_ROWS), len(reviews), has_dates, file)
    return Built.of(provenance, contents, file)
