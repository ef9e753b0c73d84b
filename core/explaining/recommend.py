"""A reader's top items, each with its predicted stars and its reason."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import pandas as pd

from ..data.dataset import Dataset
from ..errors import InputError
from ..evidence.reviews import train_values
from ..progress import Progress, Update, silent
from ..ratings.predictor import load_predictor
from ..ratings.ranking import history_of, load_ranker
from .explain import Explanation, explain_pairs

PAIRS_AT_ONCE = 20_000


@dataclass(frozen=True)
class Recommendation:
    """`because` is the title of the reader's item that leads to this one most, if any does."""

    user: str
    rank: int
    item: str
    title: str
    explanation: Explanation
    because: str | None = None


def recommend(
    dataset: Dataset,
    user: str = "",
    model: str = "grounded",
    *,
    ratings: Mapping[str, float] | None = None,
    top: int = 10,
    run: str | None = None,
) -> list[Recommendation]:
    """The top items for a user, or for a new reader who gave `ratings` (item: stars).

    A reader of whom nothing is known gets the items that most people like.
    """
    _check(dataset, user, ratings, top)
    user = str(user)
    history = history_of(ratings or user_ratings(dataset, user), bought=not ratings)
    ranker = load_ranker(dataset)
    items = next(ranker.rank([history], top))
    pairs = pd.DataFrame({"user": user, "item": items})
    if ratings:
        pairs["rating"] = load_predictor(dataset).predict_for_new_user(ratings, items)
    explanations = explain_pairs(dataset, pairs, model, run)
    if not user:
        # Whoever describes a new reader need not be told, ten times, that the reader is new.
        explanations = [
            replace(one, predicted_rating=one.rating, notes=one.notes[1:]) for one in explanations
        ]
    titles, sources = dataset.titles, ranker.sources(history, items)
    return [
        Recommendation(user, n + 1, item, titles[item], explanations[n], source and titles[source])
        for n, (item, source) in enumerate(zip(items, sources, strict=True))
    ]


def recommend_all(
    dataset: Dataset,
    model: str = "grounded",
    *,
    top: int = 10,
    run: str | None = None,
    progress: Progress = silent,
) -> pd.DataFrame:
    """The top items of every user, as the table of `recommendation_table`."""
    _check(dataset, "", None, top)
    users = dataset.reviews["user"].unique().tolist()
    histories = [history_of(user_ratings(dataset, user), bought=True) for user in users]
    rows = []
    for n, items in enumerate(load_ranker(dataset).rank(histories, top)):
        progress(Update("Ranking", n / len(users) / 2))
        rows += [(users[n], rank, item) for rank, item in enumerate(items, 1)]
    table = pd.DataFrame(rows, columns=["user", "rank", "item"])
    # Item by item, so that each item's reviews are read once.
    table = table.sort_values("item", kind="stable")
    explained: list[tuple] = []
    for start in range(0, len(table), PAIRS_AT_ONCE):
        progress(Update("Writing reasons", (1 + start / len(table)) / 2))
        pairs = table.iloc[start : start + PAIRS_AT_ONCE]
        explained += map(_reason, explain_pairs(dataset, pairs, model, run))
    table["title"] = table["item"].map(dataset.titles)
    return table.join(pd.DataFrame(explained, table.index, _REASON_COLUMNS)).sort_index()


def recommendation_table(recommendations: list[Recommendation]) -> pd.DataFrame:
    rows = [(r.user, r.rank, r.item, r.title, *_reason(r.explanation)) for r in recommendations]
    return pd.DataFrame(rows, columns=["user", "rank", "item", "title", *_REASON_COLUMNS])


def user_ratings(dataset: Dataset, user: str) -> dict[str, float]:
    """The stars that a user gave in `train`, by item."""
    items, ratings = (train_values(dataset, "user", user, name) for name in ("item", "rating"))
    return dict(zip(items, ratings, strict=True))


_REASON_COLUMNS = ["predicted_rating", "text", "claims", "quoted_reviews", "notes"]


def _reason(explanation: Explanation) -> tuple[float, str, str, str, str]:
    return (
        round(explanation.predicted_rating, 4),
        explanation.text,
        " ".join(explanation.claims),
        " ".join(quote.review_id for quote in explanation.quotes),
        " ".join(explanation.notes),
    )


def _check(dataset: Dataset, user: str, ratings: Mapping[str, float] | None, top: int) -> None:
    if top < 1:
        raise InputError(f"top must be at least 1, not {top}.")
    if ratings and user:
        raise InputError("Ratings describe a new reader. Give either a user or ratings.")
    for item, rating in (ratings or {}).items():
        if item not in dataset.titles.index:
            raise InputError(f"{dataset.name} has no item {item!r}. Use an item id from your file.")
        if not 1 <= rating <= 5:
            raise InputError(f"The stars for {item!r} must be from 1 to 5, not {rating:g}.")
