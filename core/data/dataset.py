"""A prepared data set, as every later step sees it."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, lru_cache, partial, wraps
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

import pandas as pd

from ..storage import files
from ..storage.store import key_of
from ..text import shorten
from .names import product_names, reader_names
from .summary import Helpfulness, Summary, lineage

SPLITS = ("train", "validate", "test")

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Dataset:
    """Clean, split reviews. Two data sets are equal when their content is.

    `reviews` has the columns review_id, user, item, title, text, split and date (all text; a date
    is ISO, or empty), rating (1 to 5, possibly fractional) and helpful_ratio (0 to 1, or NaN).
    """

    key: str
    name: str = field(compare=False)
    reviews: pd.DataFrame = field(compare=False, repr=False)
    helpfulness: Helpfulness = field(compare=False, default="ratio")
    english: bool = field(compare=False, default=True)
    summary: Summary = field(compare=False, repr=False, default_factory=lambda: cast(Summary, {}))
    home: Path = field(repr=False, default_factory=files.home)
    is_held_out: bool = False
    _memos: dict[Callable, Callable] = field(
        init=False, compare=False, repr=False, default_factory=dict
    )

    def __getstate__(self) -> dict[str, Any]:
        """What was computed from it stays behind."""
        return {**{each.name: getattr(self, each.name) for each in fields(self)}, "_memos": {}}

    def held_out(self) -> "Dataset":
        """The same data set as a measurement sees it: with `train` as its only evidence."""
        return self if self.is_held_out else self._held_out

    @cached_property
    def _held_out(self) -> "Dataset":
        return replace(self, is_held_out=True)

    @property
    def evidence(self) -> pd.DataFrame:
        """The reviews that quotes, counts, checks, histories and predictions draw on."""
        return self.train if self.is_held_out else self.reviews

    @property
    def evidence_key(self) -> str:
        return key_of(self.key, self.is_held_out)

    @property
    def lineage(self) -> tuple[str, ...]:
        """Its key, then those of the data sets that it extends, the latest first."""
        return lineage(self.summary) if self.summary.get("extends") else (self.key,)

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


def per_dataset(
    maxsize: int | None = None,
) -> Callable[
    [Callable[Concatenate[Dataset, Arguments], Result]],
    Callable[Concatenate[Dataset, Arguments], Result],
]:
    """Like `lru_cache`, but the data set holds the results, so that they go when it does."""

    def decorate(function: Any) -> Any:
        @wraps(function)
        def memoised(dataset: Dataset, /, *arguments: Any, **options: Any) -> Any:
            if function not in dataset._memos:
                dataset._memos[function] = lru_cache(maxsize)(partial(function, dataset))
            return dataset._memos[function](*arguments, **options)

        return memoised

    return decorate


def short_texts(rows: pd.DataFrame) -> list[str]:
    """The part of each review that generators learn from and are compared with."""
    return [shorten(text) for text in rows["text"].tolist()]
