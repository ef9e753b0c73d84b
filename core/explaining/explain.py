"""Explanations for pairs of a user and an item, from any generator."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

import numpy as np
import pandas as pd

from ..data.dataset import Dataset
from ..data.lookup import evidence_rows
from ..errors import InputError
from ..generators.interface import Attributes, Decoding, Quote, Written
from ..generators.loading import load_generator
from ..ratings.predictor import load_predictor


@dataclass(frozen=True)
class Explanation:
    """A generated text, what it was written from, and what a reader should know about it."""

    text: str
    attributes: Attributes
    predicted_rating: float
    quotes: tuple[Quote, ...]
    claims: tuple[str, ...]
    notes: tuple[str, ...]

    @property
    def rating(self) -> float:
        return self.attributes.rating


def explain(
    dataset: Dataset,
    user: str,
    item: str,
    model: str = "grounded",
    *,
    rating: float | None = None,
    helpful: float | None = None,
    run: str | None = None,
    decoding: Decoding = "best",
    draft: int = 0,
) -> Explanation:
    """Explain one pair. The stars default to the predicted ones, helpfulness to the usual."""
    pair = {"user": [str(user)], "item": [str(item)], "rating": rating, "helpful_ratio": helpful}
    return explain_pairs(dataset, pd.DataFrame(pair), model, run, decoding, draft)[0]


def explain_pairs(
    dataset: Dataset,
    pairs: pd.DataFrame,
    model: str = "grounded",
    run: str | None = None,
    decoding: Decoding = "best",
    draft: int = 0,
) -> list[Explanation]:
    """Explain each row's `user` and `item`, from its `rating` and `helpful_ratio` if given."""
    if decoding not in get_args(Decoding):
        raise InputError(f"There is no decoding {decoding!r}. Choose best or greedy.")
    requests, predicted = requests_for(dataset, pairs)
    written = load_generator(dataset, model, run).write(requests, decoding, draft)
    return [explanation(dataset, *row) for row in zip(written, requests, predicted, strict=True)]


def requests_for(dataset: Dataset, pairs: pd.DataFrame) -> tuple[list[Attributes], list[float]]:
    """Each pair's attributes, with the defaults filled in, and its predicted stars."""
    users, items = pairs["user"].tolist(), pairs["item"].tolist()
    predicted = load_predictor(dataset).predict(users, items)
    ratings = _column(pairs, "rating", 1, 5, predicted)
    helpful = _column(pairs, "helpful_ratio", 0, 1, dataset.default_helpful_ratio)
    return list(map(Attributes, users, items, ratings, helpful)), predicted.tolist()


def explanation(
    dataset: Dataset, written: Written, request: Attributes, predicted_rating: float
) -> Explanation:
    unknown = [
        f"This {noun} has no reviews to learn from, so the text is written for an unknown {noun}."
        for column, noun in (("user", "reader"), ("item", "product"))
        if getattr(request, column) not in evidence_rows(dataset, column)
    ]
    notes = (*unknown, *written.notes)
    return Explanation(
        written.text, request, predicted_rating, written.quotes, written.claims, notes
    )


def explanation_table(pairs: pd.DataFrame, explanations: Sequence[Explanation]) -> pd.DataFrame:
    return pairs.reindex(columns=["review_id", "user", "item"], fill_value="").assign(
        predicted_rating=[round(one.predicted_rating, 4) for one in explanations],
        text=[one.text for one in explanations],
        rating=[round(one.rating, 4) for one in explanations],
        quoted_reviews=[" ".join(q.review_id for q in one.quotes) for one in explanations],
        notes=[" ".join(one.notes) for one in explanations],
    )


def _column(
    pairs: pd.DataFrame, name: str, low: float, high: float, default: float | np.ndarray
) -> list[float]:
    given = pairs[name].astype(float).to_numpy() if name in pairs else np.full(len(pairs), np.nan)
    if len(outside := given[(given < low) | (given > high)]):
        raise InputError(f"{name} must be from {low} to {high}, not {outside[0]:g}.")
    return np.where(np.isnan(given), default, given).tolist()
