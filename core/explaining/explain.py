"""Explanations for pairs of a user and an item, from any generator."""

import math
from collections.abc import Iterator, Sequence
from typing import get_args

import numpy as np
import pandas as pd

from ..data.dataset import Dataset
from ..data.lookup import evidence_rows
from ..errors import InputError
from ..generators.description import Decoding
from ..generators.interface import Attributes, Streaming, Written
from ..generators.loading import Loaded, Model, load_model
from ..generators.registry import DEFAULT_MODEL
from ..opinions.check import why_unchecked
from ..ratings.predictor import load_predictor
from .explanation import Explanation

TEMPERATURES = (0.1, 2.0)


def explain(
    dataset: Dataset,
    user: str,
    item: str,
    model: Model = DEFAULT_MODEL,
    *,
    rating: float | None = None,
    helpful: float | None = None,
    run: str | None = None,
    decoding: Decoding = "best",
    draft: int = 0,
    temperature: float = 1.0,
    held_out: bool = False,
) -> Explanation:
    """Explain one pair. The stars default to the predicted ones, helpfulness to the usual.

    With `held_out`, only `train` is evidence, as in a measurement.
    """
    pair = _pair(user, item, rating, helpful)
    return explain_pairs(
        dataset, pair, model, run, decoding, draft, temperature=temperature, held_out=held_out
    )[0]


def explain_pairs(
    dataset: Dataset,
    pairs: pd.DataFrame,
    model: Model = DEFAULT_MODEL,
    run: str | None = None,
    decoding: Decoding = "best",
    draft: int = 0,
    *,
    temperature: float = 1.0,
    held_out: bool = False,
) -> list[Explanation]:
    """Explain each row's `user` and `item`, from its `rating` and `helpful_ratio` if given."""
    if decoding not in get_args(Decoding):
        choices = ", ".join(get_args(Decoding))
        raise InputError(f"There is no decoding {decoding!r}. Choose from: {choices}.")
    dataset = dataset.held_out() if held_out else dataset
    requests, predicted = requests_for(dataset, pairs, temperature)
    loaded = load_model(dataset, model, run)
    written = write(loaded, requests, decoding, draft)
    return explanations(dataset, loaded, written, requests, predicted, decoding)


def explain_growing(
    dataset: Dataset,
    user: str,
    item: str,
    model: str,
    *,
    rating: float,
    run: str | None,
    helpful: float | None = None,
    decoding: Decoding = "best",
    draft: int = 0,
    temperature: float = 1.0,
) -> Iterator[Explanation]:
    """Like `explain`, with the text so far again and again if the generator is slow."""
    requests, predicted = requests_for(dataset, _pair(user, item, rating, helpful), temperature)
    loaded = load_model(dataset, model, run)
    if isinstance(loaded.generator, Streaming) and decoding == "best":
        steps = loaded.generator.stream(requests[0], draft)
    else:
        steps = iter(write(loaded, requests, decoding, draft))
    for written in steps:
        yield from explanations(dataset, loaded, [written], requests, predicted, decoding)


def requests_for(
    dataset: Dataset, pairs: pd.DataFrame, temperature: float = 1.0
) -> tuple[list[Attributes], list[float]]:
    """Each pair's attributes, with the defaults filled in, and its predicted stars."""
    if missing := [column for column in ("user", "item") if column not in pairs]:
        raise InputError(f"The pairs have no column {missing[0]!r}. They need user and item.")
    if not TEMPERATURES[0] <= temperature <= TEMPERATURES[1]:
        raise InputError("temperature must be from {:g} to {:g}.".format(*TEMPERATURES))
    users, items = ([str(name) for name in pairs[column].tolist()] for column in ("user", "item"))
    predicted = load_predictor(dataset).predict(users, items)
    ratings = _column(pairs, "rating", 1, 5, predicted)
    helpful = _column(pairs, "helpful_ratio", 0, 1, dataset.default_helpful_ratio)
    rows = zip(users, items, ratings, helpful, strict=True)
    return [Attributes(*row, temperature=temperature) for row in rows], predicted.tolist()


def write(
    loaded: Loaded, requests: Sequence[Attributes], decoding: Decoding = "best", draft: int = 0
) -> list[Written]:
    """The generator may be another package's, so its answer is checked."""
    written = list(loaded.generator.write(requests, decoding, draft))
    if len(written) != len(requests) or not all(isinstance(one, Written) for one in written):
        raise InputError(f"{loaded.info.name} must return one Written for each request.")
    return written


def explanations(
    dataset: Dataset,
    loaded: Loaded,
    written: Sequence[Written],
    requests: Sequence[Attributes],
    predicted: Sequence[float],
    decoding: Decoding = "best",
) -> list[Explanation]:
    info, unread = loaded.info, why_unchecked(dataset)
    limits = [
        decoding not in ("best", *info.decodings) and f"“{info.label}” has one way of writing.",
        loaded.run and loaded.run.learned_from(dataset),
        unread,
    ]
    learned = dataset.held_out() if info.needs_training else dataset
    known = {column: evidence_rows(learned, column) for column in ("user", "item")}

    def notes(one: Written, request: Attributes) -> tuple[str, ...]:
        # A reader with no id is new by the caller's own word.
        unknown = [
            f"This {noun} has no reviews to learn from, so the text is for an unknown {noun}."
            for name, column, noun in (
                (request.user, "user", "reader"),
                (request.item, "item", "product"),
            )
            if name not in known[column] and (name or column == "item")
        ]
        return tuple(dict.fromkeys(note for note in (*unknown, *one.notes, *limits) if note))

    byline = (info.name, info.label, info.colour, info.only_quotes)
    return [
        Explanation(
            one.text,
            request,
            stars,
            one.quotes,
            notes(one, request),
            *byline,
            dataset,
            one,
            not unread,
        )
        for one, request, stars in zip(written, requests, predicted, strict=True)
    ]


def _pair(user: str, item: str, rating: float | None, helpful: float | None) -> pd.DataFrame:
    if any(value is not None and math.isnan(value) for value in (rating, helpful)):
        raise InputError("The stars and the helpfulness must be numbers, not nan.")
    return pd.DataFrame(
        {"user": [user], "item": [item], "rating": rating, "helpful_ratio": helpful}
    )


def _column(
    pairs: pd.DataFrame, name: str, low: float, high: float, default: float | np.ndarray
) -> list[float]:
    given = pairs[name].astype(float).to_numpy() if name in pairs else np.full(len(pairs), np.nan)
    if len(outside := given[(given < low) | (given > high)]):
        raise InputError(f"{name} must be from {low} to {high}, not {outside[0]:g}.")
    return np.where(np.isnan(given), default, given).tolist()
