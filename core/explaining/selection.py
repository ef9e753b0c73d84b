"""Which items a reader is offered, and which of their own leads to each."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..data.dataset import Dataset
from ..data.lookup import values_by
from ..errors import InputError
from ..ratings.predictor import load_predictor
from ..ratings.ranking import history_of, load_ranker
from .facts import LIKED_STARS

LEAST_STARS = 3


@dataclass(frozen=True, slots=True)
class Reader:
    """A user, or with no id a new reader. `effect` is how much kinder than others they rate."""

    user: str
    ratings: Mapping[str, float]
    effect: float

    @classmethod
    def of(
        cls, dataset: Dataset, user: str, ratings: Mapping[str, float] | None = None
    ) -> "Reader":
        predictor = load_predictor(dataset)
        if not ratings:
            return cls(user, user_ratings(dataset, user), predictor.user_effects.get(user, 0.0))
        if user:
            raise InputError("Ratings describe a new reader. Give either a user or ratings.")
        for item, rating in ratings.items():
            if item not in dataset.titles.index:
                raise InputError(f"{dataset.name} has no item {item!r}. Use an id from your file.")
            if not 1 <= rating <= 5:
                raise InputError(f"The stars for {item!r} must be from 1 to 5, not {rating:g}.")
        return cls("", ratings, predictor.new_user_effect(ratings))


class Lead(NamedTuple):
    """An item that a reader liked, with the stars that they gave it."""

    item: str
    rating: float


def user_ratings(dataset: Dataset, user: str) -> dict[str, float]:
    """The stars that a user gave, by item."""
    items, ratings = (values_by(dataset, "user", user, name) for name in ("item", "rating"))
    return dict(zip(items, map(float, ratings), strict=True))


def candidates(dataset: Dataset, among: Iterable[str] | None) -> pd.Index:
    """The items that may be recommended: those with reviews, and of them those `among`."""
    items = load_ranker(dataset).items
    if among is None:
        return items
    if isinstance(among, str):
        raise InputError("among must be a list of item ids, not one text.")
    chosen = items[items.isin([str(item) for item in among])]
    if chosen.empty:
        raise InputError(
            f"None of the products to choose among has a review in {dataset.name}. "
            f"Use the ids of its reviews, such as {items[0]!r}."
        )
    return chosen


def top_items(
    dataset: Dataset, readers: Sequence[Reader], top: int, allowed: pd.Index
) -> Iterator[list[str]]:
    """For each reader, new items that are predicted at least 3 stars."""
    if top < 1:
        raise InputError(f"top must be at least 1, not {top}.")
    ranker = load_ranker(dataset)
    usual = load_predictor(dataset).usual(ranker.items.tolist())
    return ranker.rank(
        [history_of(reader.ratings, bought=bool(reader.user)) for reader in readers],
        min(top, len(allowed)),
        np.where(ranker.items.isin(allowed), usual, -np.inf),
        [LEAST_STARS - reader.effect for reader in readers],
    )


def predicted_stars(
    dataset: Dataset, readers: Sequence[Reader], items: Sequence[str]
) -> list[float]:
    effects = np.array([reader.effect for reader in readers])
    return np.clip(load_predictor(dataset).usual(items) + effects, 1, 5).tolist()


def because(dataset: Dataset, readers: Sequence[Reader], items: Sequence[str]) -> list[Lead | None]:
    """For each reader and item, the item that the reader liked and that leads to it most."""
    liked = [
        {
            own: stars
            for own, stars in reader.ratings.items()
            if stars >= LIKED_STARS and own != item
        }
        for reader, item in zip(readers, items, strict=True)
    ]
    leads = load_ranker(dataset).leads(liked, items)
    return [Lead(lead, own[lead]) if lead else None for lead, own in zip(leads, liked, strict=True)]


def why_short(reader: Reader, listed: int, top: int, allowed: pd.Index) -> str:
    """Empty if the list is full."""
    if listed >= top:
        return ""
    reviewed = sum(item in allowed for item in reader.ratings)
    causes = {
        "already rated by this reader": reviewed,
        f"predicted under {LEAST_STARS} stars for this reader": len(allowed) - reviewed - listed,
    }
    left_out = "; ".join(f"{cause}: {count:,}" for cause, count in causes.items() if count)
    products = "1 product" if len(allowed) == 1 else f"{len(allowed):,} products"
    return f"The list is short. Of {products} to choose from, {listed:,} can be recommended" + (
        f" ({left_out})." if left_out else "."
    )
