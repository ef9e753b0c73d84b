"""A prepared data set, as every later step sees it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import pandas as pd

from ..text import shorten

Helpfulness = Literal["ratio", "rank", "none"]
SPLITS = ("train", "validate", "test")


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
        """Each item's name for people to read, indexed by item."""
        return self.reviews.drop_duplicates("item").set_index("item")["title"]

    @cached_property
    def user_names(self) -> pd.Series:
        """Each user's unique name for people to read, indexed by user. Never an address."""
        users = self.reviews["user"].drop_duplicates()
        return pd.Series([f"Reader {n + 1}" for n in range(len(users))], index=users)

    def _split(self, split: str) -> pd.DataFrame:
        return self.reviews[self.reviews["split"] == split].reset_index(drop=True)


def short_texts(rows: pd.DataFrame) -> list[str]:
    """The part of each review that generators learn from and are compared with."""
    return [shorten(text) for text in rows["text"].tolist()]
