"""Which usable reviews are kept, and how many each step keeps."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd
import polars as pl

from ..reading.questions import Question
from ..summary import NOT_SAMPLED, drop_warning
from .splitting import whole_histories
from .staging import Staged


@dataclass(frozen=True)
class Filter:
    """Thresholds, in the order that they apply. The defaults keep every usable review.

    The paper leaves open which `votes` count, and whether the thresholds on users and items are
    applied once or `repeat` until they all hold.
    """

    max_words: int | None = None
    min_votes: int = 0
    votes: Literal["helpful", "total"] = "helpful"
    min_user_reviews: int = 1
    min_item_reviews: int = 1
    repeat: bool = True
    max_reviews: int | None = None


FILTERS = {
    "keep": Filter(),
    "paper": Filter(max_words=70, min_votes=1, min_user_reviews=5, min_item_reviews=5),
}
_LOOSER: tuple[dict[str, Any], ...] = (
    {"min_votes": 0},
    {"min_user_reviews": 1},
    {"min_user_reviews": 2, "min_item_reviews": 2},
    {"min_votes": 0, "min_user_reviews": 1, "min_item_reviews": 1},
)
_WORDS = {
    "min_votes": "{}+ votes",
    "min_user_reviews": "{}+ reviews a reader",
    "min_item_reviews": "{}+ reviews a product",
}


@dataclass(frozen=True)
class Funnel:
    """`kept` marks the staged rows that pass. `steps` has the reviews left after each step."""

    kept: np.ndarray
    steps: dict[str, int]
    dropped: dict[str, int]

    @property
    def finding(self) -> str:
        read, *_, left = self.steps.values()
        return f"{left:,} of {read:,} rows are kept"

    @property
    def warning(self) -> str:
        return drop_warning(next(iter(self.steps.values())), self.dropped)


def run_filter(
    staged: Staged, settings: Filter, seed: int = 0, earlier: pl.DataFrame | None = None
) -> Funnel:
    """`earlier` has the `user` and `item` hashes of reviews that these are added to."""
    kept = np.ones(len(staged.rows), dtype=bool)
    steps = {"Rows in the file": staged.read, "Usable reviews": len(kept)}
    dropped = dict(staged.dropped)

    def record(step: str, reason: str) -> None:
        left = int(kept.sum())
        if lost := list(steps.values())[-1] - left:
            dropped[reason] = lost
        steps[step] = left

    if settings.max_words is not None:
        kept &= staged.word_counts <= settings.max_words
        record(f"At most {settings.max_words} words", f"over {settings.max_words} words")
    if settings.min_votes > 0:
        kept &= _votes(staged, settings.votes) >= settings.min_votes
        noun = "helpful votes" if settings.votes == "helpful" else "votes"
        record(f"{settings.min_votes} or more {noun}", f"too few {noun}")
    if max(settings.min_user_reviews, settings.min_item_reviews) > 1:
        pairs = staged.rows.select("user", "item").filter(kept)
        if earlier is not None:
            pairs = pl.concat([pairs, earlier]).unique(keep="first", maintain_order=True)
        passes = _well_reviewed(pairs["user"].to_numpy(), pairs["item"].to_numpy(), settings)
        kept[kept] = passes[: kept.sum()]
        record(
            f"{settings.min_user_reviews}+ a reader, {settings.min_item_reviews}+ a product",
            "user or item has too few reviews",
        )
    if settings.max_reviews is not None:
        users = staged.rows["user"].to_numpy()
        kept[kept] = whole_histories(users[kept], settings.max_reviews, seed)
        record(f"A sample of at most {settings.max_reviews:,}", NOT_SAMPLED)
    return Funnel(kept, steps, dropped)


def nothing_left(staged: Staged, settings: Filter, funnel: Funnel) -> Question:
    """Say which step emptied the data, and which looser settings would keep how many."""
    counts = list(funnel.steps.values())
    step = counts.index(0)
    options, controls = ["With looser settings:"], ["With looser settings:"]
    for changes in _LOOSER:
        if count := run_filter(staged, replace(settings, **changes)).kept.sum():
            flags = [f"--{name.replace('_', '-')} {value}" for name, value in changes.items()]
            words = [_WORDS[name].format(value) for name, value in changes.items()]
            options.append(f"{' '.join(flags)} would keep {count:,}")
            controls.append(f"{', '.join(words)} would keep {count:,}")
    loosest = f"no thresholds at all would keep {len(funnel.kept):,}"
    return Question(
        f'The step "{list(funnel.steps)[step]}" dropped the last {counts[step - 1]:,} reviews.',
        "\n  ".join([*options, loosest]),
        "\n  ".join([*controls, loosest]),
    )


def _votes(staged: Staged, kind: str) -> np.ndarray:
    """A file without totals has at least its helpful votes; a known ratio means a vote."""
    rows, votes = staged.rows, np.zeros(len(staged.rows), dtype=np.float32)
    for column in ("helpful_votes", "total_votes")[: 1 if kind == "helpful" else 2]:
        if column in rows.columns:
            votes = np.fmax(votes, rows[column].to_numpy())
    if "helpful_ratio" in rows.columns:
        ratio = rows["helpful_ratio"].to_numpy()
        votes = np.fmax(votes, ratio > 0 if kind == "helpful" else ratio >= 0)
    return votes


def _well_reviewed(users: np.ndarray, items: np.ndarray, settings: Filter) -> np.ndarray:
    rows = np.arange(len(users))
    user, item = pd.factorize(users)[0], pd.factorize(items)[0]
    while True:
        passes = np.bincount(user)[user] >= settings.min_user_reviews
        passes &= np.bincount(item)[item] >= settings.min_item_reviews
        rows, user, item = rows[passes], user[passes], item[passes]
        if passes.all() or not settings.repeat:
            kept = np.zeros(len(users), dtype=bool)
            kept[rows] = True
            return kept
