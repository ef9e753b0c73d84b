"""A prepared data set, as every later step sees it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import pandas as pd

from ..storage.store import Entry, dataset_folder
from ..text import shorten
from .names import product_names, reader_names

Helpfulness = Literal["ratio", "rank", "none"]
SPLITS = ("train", "validate", "test")
REVIEWS_PART = "reviews.parquet"


@dataclass(frozen=True)
class Dataset:
    """Clean, split reviews. Two data sets are equal when their content is.

    `reviews` has the columns review_id, user, item, title, text and split (all text), rating
    (1 to 5, possibly fractional) and helpful_ratio (0 to 1, NaN when unknown).
    """

    key: str
    name: str = field(compare=False)
    reviews: pd.DataFrame = field(compare=False, repr=False)
    helpfulness: Helpfulness = field(compare=False, default="ratio")
    english: bool = field(compare=False, default=True)
    summary: dict[str, Any] = field(compare=False, repr=False, default_factory=dict)

    @cached_property
    def train(self) -> pd.DataFrame:
        return self._split("train")

    @cached_property
    def validate(self) -> pd.DataFrame:
        return self._split("validate")

    @cached_property
    def test(self) -> pd.DataFrame:
        return self._split("test")

    @cached_property
    def default_helpful_ratio(self) -> float:
        """What an unknown ratio enters a model as: the median of `train`."""
        known = self.train["helpful_ratio"].dropna()
        return float(known.median()) if len(known) else 0.5

    @cached_property
    def titles(self) -> pd.Series:
        """Each item's unique name for people to read, indexed by item."""
        return product_names(self.reviews)

    @cached_property
    def user_names(self) -> pd.Series:
        """Each user's unique name for people to read, indexed by user. Never an address."""
        return reader_names(self.reviews["user"])

    def _split(self, split: str) -> pd.DataFrame:
        return self.reviews[self.reviews["split"] == split].reset_index(drop=True)


def short_texts(rows: pd.DataFrame) -> list[str]:
    """The part of each review that generators learn from and are compared with."""
    return [shorten(text) for text in rows["text"].tolist()]


def stored_reviews(dataset_key: str) -> Entry:
    return Entry(dataset_folder("artifacts", dataset_key) / "reviews")
