"""What every generator takes and returns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import numpy as np
import pandas as pd

from ..data.dataset import Dataset
from ..data.lookup import Quote
from ..opinions.check import Checked
from ..storage.store import key_of
from .description import Decoding


@dataclass(frozen=True)
class Attributes:
    """What a text is written from. The user and the item may be unknown.

    `max_words` is set for a recommendation's reason, which is praise alone and has little room.
    `temperature` is for decoding `sample`.
    """

    user: str
    item: str
    rating: float
    helpful_ratio: float
    max_words: int | None = None
    temperature: float = 1.0

    def seed(self, draft: int) -> int:
        """The same for every position of the sliders, and in every batch."""
        return int(key_of(self.user, self.item, draft), 16)


def true_attributes(dataset: Dataset, rows: pd.DataFrame) -> list[Attributes]:
    """The attributes of reviews, with the default in place of an unknown helpful ratio."""
    helpful = rows["helpful_ratio"].fillna(dataset.default_helpful_ratio)
    columns = (rows["user"], rows["item"], rows["rating"], helpful)
    return list(map(Attributes, *(column.tolist() for column in columns)))


@dataclass(frozen=True)
class Written:
    """A generator's answer.

    `text` is ready to read and is what measures score. `claims` are counted statements about the
    item's reviews. `notes` tell the reader of limits, such as too little evidence. A generator
    that has checked its `sentences` already passes them on.
    """

    text: str
    quotes: tuple[Quote, ...] = ()
    claims: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    sentences: tuple[Checked, ...] = ()


class Generator(Protocol):
    @property
    def key(self) -> str:
        """Changes whenever the texts would, so that it can key what is computed from them."""

    def write(
        self, requests: Sequence[Attributes], decoding: Decoding = "best", draft: int = 0
    ) -> list[Written]:
        """One text for each request. The same request and draft give the same text."""


@runtime_checkable
class Streaming(Protocol):
    """A generator that is slow enough to show its text as it grows."""

    def stream(self, request: Attributes, draft: int = 0) -> Iterator[Written]:
        """The text so far, again and again. The last one is the answer."""


@runtime_checkable
class Attending(Protocol):
    def attention(self, text: str, request: Attributes) -> pd.DataFrame:
        """A row for each word of `text`, with the weight that each attribute had."""


@runtime_checkable
class Predicting(Protocol):
    """A generator that gives real text a probability, and so has a perplexity."""

    def negative_log_likelihood(self, rows: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        """For each real review, in nats, and its tokens. Decoding `sample` draws from the same."""
