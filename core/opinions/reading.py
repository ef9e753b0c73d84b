"""The opinions in a data set's reviews: a product's when first asked for, or all in one job."""

from collections.abc import Iterable, Iterator
from dataclasses import fields, replace

import numpy as np
import pandas as pd

from ..data.dataset import Dataset, per_dataset
from ..data.lookup import evidence_rows, reviews_by
from ..progress import Progress, Update, silent
from ..storage.store import Step
from .merging import name_topics, topic_keys
from .models import require_readable
from .reader import Opinion
from .stored import MARKS, stored_opinions, unread_sentences

OPINIONS = Step("opinions", 4, reads=(MARKS,))
REVIEW_COLUMNS = ["review_id", "user", "item", "rating", "helpful_ratio", "date"]
# How much is read between two saves, and in one task: about 4 and 20 seconds of a core.
BLOCK_CHARACTERS, TASK_CHARACTERS = 60_000, 300_000
CHARACTERS_PER_SECOND = 18_000


@per_dataset(64)
def item_opinions(dataset: Dataset, item: str) -> pd.DataFrame:
    """A row for each opinion in the item's evidence. Callers share the table: do not change it.

    Its columns are REVIEW_COLUMNS, topic, and the fields of `Opinion`.
    """
    return opinions_in(dataset, reviews_by(dataset, "item", item))


def opinions_in(dataset: Dataset, reviews: pd.DataFrame) -> pd.DataFrame:
    """The table of `item_opinions` for any of the data set's reviews."""
    require_readable(dataset)
    blocks = in_blocks(reviews["text"].tolist())
    found = [one for texts in blocks for one in stored_opinions(dataset, texts)]
    return opinion_table(dataset, reviews[REVIEW_COLUMNS], found)


def opinion_table(
    dataset: Dataset, reviews: pd.DataFrame, found: list[list[Opinion]]
) -> pd.DataFrame:
    """A row for each opinion, with its topic and the columns of its review."""
    opinions = [opinion for review in found for opinion in review]
    rows = np.repeat(np.arange(len(found)), [len(review) for review in found])
    types = {str: "str", int: "int64", bool: "bool"}
    columns = {"topic": pd.Series(name_topics(dataset, opinions), dtype="str")} | {
        field.name: pd.Series(
            [getattr(opinion, field.name) for opinion in opinions],
            dtype=types.get(field.type, object),  # type: ignore[arg-type]
        )
        for field in fields(Opinion)
    }
    return pd.concat([reviews.iloc[rows].reset_index(drop=True), pd.DataFrame(columns)], axis=1)


def read_item(dataset: Dataset, item: str, progress: Progress = silent) -> None:
    """Read what is left of an item's reviews, for a caller that wants to show the wait."""
    require_readable(dataset)
    _read_rows(dataset, evidence_rows(dataset, "item").get(item, np.empty(0, int)), progress)


def read_dataset(
    dataset: Dataset,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> None:
    """Read all of the evidence, the most reviewed items first. A second call goes on from there."""
    from ..training.cluster import run_tasks

    require_readable(dataset)
    by_item = sorted(evidence_rows(dataset, "item").values(), key=len, reverse=True)
    rows = np.concatenate([np.empty(0, int), *by_item])
    lengths = dataset.evidence["text"].str.len().to_numpy()[rows]
    tasks = _slices(lengths, TASK_CHARACTERS)
    run_tasks(
        _read_rows,
        dataset,
        [rows[task] for task in tasks],
        [lengths[task].sum() / CHARACTERS_PER_SECOND for task in tasks],
        workers=1 if len(tasks) < 2 else workers,
        scheduler=scheduler,
        progress=lambda update: progress(replace(update, message="Reading the reviews")),
    )


def unread_seconds(
    dataset: Dataset, items: Iterable[str] | None = None, sampled: int = 2000
) -> float:
    """Roughly how long one core needs for what is left to read of these items, or of all."""
    by_item = evidence_rows(dataset, "item")
    rows = np.arange(len(dataset.evidence))
    if items is not None:
        rows = np.sort(
            np.concatenate([rows[:0], *(by_item[i] for i in set(items) if i in by_item)])
        )
    sample = rows[:: 1 + len(rows) // sampled]
    unread = unread_sentences(dataset, dataset.evidence["text"].iloc[sample].tolist())
    return sum(map(len, unread)) * len(rows) / max(1, len(sample)) / CHARACTERS_PER_SECOND


def in_blocks(texts: list[str], progress: Progress = silent) -> Iterator[list[str]]:
    """The texts, as many at a time as are best read together."""
    for block in _slices(np.array([len(text) for text in texts]), BLOCK_CHARACTERS):
        done = block.start
        progress(Update(f"Reading review {done + 1:,} of {len(texts):,}", done / len(texts)))
        yield texts[block]


def _read_rows(dataset: Dataset, rows: np.ndarray, progress: Progress) -> None:
    for texts in in_blocks(dataset.evidence["text"].iloc[rows].tolist(), progress):
        found = stored_opinions(dataset, texts)
        topic_keys(dataset, [opinion.aspect for review in found for opinion in review])


def _slices(lengths: np.ndarray, total: int) -> list[slice]:
    """Consecutive runs whose lengths add up to about `total`."""
    starts = np.unique(np.cumsum(lengths) // total, return_index=True)[1].tolist()
    return list(map(slice, starts, [*starts[1:], len(lengths)]))
