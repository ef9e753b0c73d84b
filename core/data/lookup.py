"""Finding reviews, users and items without scanning them all."""

from functools import lru_cache

import numpy as np
import pandas as pd

from .dataset import Dataset

LISTED_NAMES = 1500


@lru_cache(maxsize=8)
def train_rows(dataset: Dataset, column: str) -> dict[str, np.ndarray]:
    """The positions in `dataset.train` of each user's or each item's reviews."""
    return dict(dataset.train.groupby(column, sort=False).indices)


def reviews_by(dataset: Dataset, column: str, name: str) -> pd.DataFrame:
    """The `train` reviews of one user or one item. Empty for an unknown one."""
    return dataset.train.iloc[train_rows(dataset, column).get(name, [])]


def nearest_reviews(dataset: Dataset, item: str, rating: float, count: int) -> pd.DataFrame:
    """The item's `train` reviews that are closest in stars, the more helpful first."""
    reviews = reviews_by(dataset, "item", item)
    ranked = reviews.assign(gap=(reviews["rating"] - rating).abs().round())
    return ranked.sort_values(["gap", "helpful_ratio"], ascending=[True, False]).head(count)


def quoted_review(dataset: Dataset, item: str, review_id: str) -> pd.Series:
    positions = train_rows(dataset, "item")[item]
    ids = dataset.train["review_id"].array
    return dataset.train.iloc[next(at for at in positions if ids[at] == review_id)]


def names_of(dataset: Dataset, column: str) -> pd.Series:
    return dataset.user_names if column == "user" else dataset.titles


@lru_cache(maxsize=8)
def listed_names(dataset: Dataset, column: str) -> list[str]:
    """The names of the most reviewed users or items: as many as a menu can hold."""
    most_reviewed = dataset.train[column].value_counts().index[:LISTED_NAMES]
    return names_of(dataset, column)[most_reviewed].tolist()


@lru_cache(maxsize=256)
def find_by_name(dataset: Dataset, column: str, typed: str) -> tuple[str, str] | None:
    """The id and name of the user or item with this name, this id, or these words in its name."""
    names = names_of(dataset, column)
    matches = names[names == typed]
    if matches.empty:
        matches = names[names.index == typed]
    if matches.empty:
        matches = names[names.str.contains(typed, case=False, regex=False)]
    return None if matches.empty else (matches.index[0], matches.iloc[0])
