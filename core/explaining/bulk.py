"""Every reader's top items, as one table."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from ..data.dataset import Dataset
from ..data.lookup import evidence_rows
from ..errors import InputError
from ..generators.loading import Model, load_model
from ..generators.registry import DEFAULT_MODEL
from ..progress import Progress, Update, silent
from ..training.cluster import run_tasks
from .recommend import reasons
from .rows import RECOMMENDATION_COLUMNS, reason_rows
from .selection import LEAST_STARS, Reader, because, candidates, top_items, why_short

PAIRS_IN_A_TASK, PAIRS_AT_ONCE = 1000, 10_000
# Roughly, for one that has not been read yet.
SECONDS_A_REVIEW = 0.02


def recommend_all(
    dataset: Dataset,
    model: Model = DEFAULT_MODEL,
    *,
    top: int = 10,
    run: str | None = None,
    among: Iterable[str] | None = None,
    held_out: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> pd.DataFrame:
    """`recommend` for every user, with a row for each item.

    `attrs["note"]` says how many users get fewer than `top`. Their rows' notes say why.
    """
    if not isinstance(model, str) and (workers or scheduler):
        raise InputError("Only a generator with a name can run in other processes.")
    dataset = dataset.held_out() if held_out else dataset
    load_model(dataset, model, run)  # A missing model should fail now, not after the ranking.
    allowed = candidates(dataset, among)
    readers = [Reader.of(dataset, user) for user in dataset.reviews["user"].unique().tolist()]
    listed, short = [], 0
    for n, items in enumerate(top_items(dataset, readers, top, allowed)):
        progress(Update("Ranking", 0.1 * n / len(readers)))
        note = why_short(readers[n], len(items), top, allowed)
        short += bool(note)
        listed += [(readers[n].user, rank, item, note) for rank, item in enumerate(items, 1)]
    pairs = pd.DataFrame(listed, columns=["user", "rank", "item", "note"], dtype=object)
    tasks, explain = _by_item(pairs), partial(_explained, model=model, run=run)

    def report(update: Update) -> None:
        progress(replace(update, message="Writing reasons", fraction=0.1 + 0.9 * update.fraction))

    # Each process loads the models anew, so sharing the work takes a gigabyte a worker.
    if workers or scheduler:
        reviews = evidence_rows(dataset, "item")
        seconds = [SECONDS_A_REVIEW * sum(len(reviews[i]) for i in set(t["item"])) for t in tasks]
        tables = run_tasks(explain, dataset, tasks, seconds, workers, scheduler, report)
    else:
        tables = []
        for task in tasks:
            report(Update("", len(tables) / len(tasks)))
            tables.append(explain(dataset, task, silent))
    table = pd.concat(tables).sort_index() if tables else pd.DataFrame()
    table = table.assign(rank=pairs["rank"].astype(int)).reindex(columns=RECOMMENDATION_COLUMNS)
    note = (
        f"{short:,} of {len(readers):,} users get fewer than {top:,}: they have rated the other "
        f"products, or are predicted to give them under {LEAST_STARS} stars."
    )
    table.attrs["note"] = note if short else ""
    return table


def _by_item(pairs: pd.DataFrame) -> list[pd.DataFrame]:
    """Tasks of whole items, so that each item's reviews are read once."""
    sizes = pairs["item"].value_counts()
    task_of = (np.cumsum(sizes) - sizes) // PAIRS_IN_A_TASK
    ordered = pairs.sort_values("item", kind="stable")
    return [task for _, task in ordered.groupby(ordered["item"].map(task_of))]


def _explained(
    dataset: Dataset, pairs: pd.DataFrame, progress: Progress, model: Model, run: str | None
) -> pd.DataFrame:
    tables = []
    for start in range(0, len(pairs), PAIRS_AT_ONCE):
        progress(Update("Writing reasons", start / len(pairs)))
        rows = pairs.iloc[start : start + PAIRS_AT_ONCE]
        readers = [Reader.of(dataset, user) for user in rows["user"].tolist()]
        items = rows["item"].tolist()
        explained = reasons(dataset, readers, items, model, run)
        table = reason_rows(
            dataset, explained, because(dataset, readers, items), rows["note"].tolist()
        )
        tables.append(table.set_axis(rows.index))
    return pd.concat(tables)
