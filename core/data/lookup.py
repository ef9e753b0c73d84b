"""Finding reviews, users and items without scanning them all."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from .dataset import Dataset, per_dataset

LISTED_NAMES = 1500


@dataclass(frozen=True)
class Quote:
    """Words taken verbatim from a real review. `date` is the review's, or empty."""

    review_id: str
    text: str
    date: str = ""


@per_dataset()
def evidence_rows(dataset: Dataset, column: str) -> dict[str, np.ndarray]:
    """The positions in `dataset.evidence` of each user's or each item's reviews."""
    return dict(dataset.evidence.groupby(column, sort=False).indices)


def reviews_by(dataset: Dataset, column: str, name: str) -> pd.DataFrame:
    """The evidence from one user or on one item. Empty for an unknown one."""
    return dataset.evidence.iloc[evidence_rows(dataset, column).get(name, [])]


def values_by(dataset: Dataset, column: str, name: str, wanted: str) -> list:
    """One column of `reviews_by`, many times faster."""
    rows = evidence_rows(dataset, column).get(name)
    values = _values(dataset, wanted)
    return [] if rows is None else [values[row] for row in rows.tolist()]


@per_dataset(1024)
def reviewers_of(dataset: Dataset, item: str) -> frozenset[str]:
    return frozenset(values_by(dataset, "item", item, "user"))


@per_dataset()
def _values(dataset: Dataset, column: str) -> pd.api.extensions.ExtensionArray:
    # Selecting a column takes longer than reading a few of its values.
    return dataset.evidence[column].array


def nearest_reviews(
    dataset: Dataset, item: str, rating: float, count: int, user: str = ""
) -> pd.DataFrame:
    """Others' reviews of the item that are closest in stars, the more helpful and newer first."""
    reviews = reviews_by(dataset, "item", item)
    reviews = reviews[reviews["user"] != user]
    ranked = reviews.assign(gap=(reviews["rating"] - rating).abs().round())
    order = ["gap", "helpful_ratio", "date"]
    return ranked.sort_values(order, ascending=[True, False, False]).head(count)


def quoted_review(dataset: Dataset, column: str, name: str, review_id: str) -> pd.Series | None:
    """One of a user's or an item's reviews, if it has one with this id."""
    reviews = reviews_by(dataset, column, name)
    found = reviews[reviews["review_id"] == review_id]
    return None if found.empty else found.iloc[0]


def names_of(dataset: Dataset, column: str) -> pd.Series:
    return dataset.user_names if column == "user" else dataset.titles


@per_dataset()
def listed_names(dataset: Dataset, column: str) -> list[str]:
    """The names of the most reviewed users or items: as many as a menu can hold."""
    most_reviewed = dataset.evidence[column].value_counts().index[:LISTED_NAMES]
    return names_of(dataset, column)[most_reviewed].tolist()


@per_dataset(256)
def find_by_name(dataset: Dataset, column: str, typed: str) -> tuple[str, str] | None:
    """The id and name of the user or item with this name, this id, or these words in its name."""
    names = names_of(dataset, column)
    matches = names[names == typed]
    if matches.empty:
        matches = names[names.index == typed]
    if matches.empty:
        matches = names[names.str.contains(typed, case=False, regex=False)]
    return None if matches.empty else (matches.index[0], matches.iloc[0])
