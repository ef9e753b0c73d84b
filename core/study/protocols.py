"""The rating experiment: what goes into DeepCoNN's documents, and what comes out."""

from collections import defaultdict
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..data.dataset import SPLITS, Dataset
from ..evidence.stars import load_star_model
from ..ratings.predictor import load_predictor
from ..storage.store import Parts, Step
from .texts import HUMAN, Source, scored_rows, texts_of

if TYPE_CHECKING:
    from ..ratings.deepconn import Documents

RATINGS = Step("ratings", version=1)
PROTOCOLS = {
    "fair": "The text is written without knowing the rating that it must help predict.",
    "published": "The text is written from the very rating that it must help predict.",
}
REVIEWS_PER_DOCUMENT = 10
MIN_PAIRS = 50
CANNED_PHRASES = ("I hated it.", "I did not like it.", "It is okay.", "I liked it.", "I loved it.")


def inner_splits(pairs: int) -> np.ndarray:
    """70/10/20 of the scored rows, which are already in random order."""
    return np.array(SPLITS)[np.searchsorted([0.7, 0.8], np.arange(pairs) / pairs, side="right")]


def predicted_ratings(dataset: Dataset, source: Source, protocol: str, seed: int) -> np.ndarray:
    """The stars that DeepCoNN, or a control without text, predicts for the inner test pairs."""
    rows = scored_rows(dataset)
    ratings, splits = rows["rating"].to_numpy(), inner_splits(len(rows))
    if source.name == "mean":
        return np.full(sum(splits == "test"), ratings[splits == "train"].mean())
    if source.name == "predictor":
        return _predictor_stars(dataset, rows)[splits == "test"]
    own, others = source_texts(dataset, source, protocol)
    star_model = load_star_model(dataset)

    def compute() -> Parts:
        from ..ratings.deepconn import predict_ratings

        made = documents(rows, own, others, protocol)
        predicted = predict_ratings(made, star_model.weights, ratings, splits, seed)
        return {"ratings.safetensors": {"predicted": predicted}}

    entry = RATINGS.entry(dataset, own, others, protocol, seed, star_model.key)
    return entry.fill(compute).read("ratings.safetensors")["predicted"].astype(float)


def source_texts(
    dataset: Dataset, source: Source, protocol: str
) -> tuple[list[str] | None, list[str]]:
    """Each pair's text in its own documents (None to leave it out), and in other pairs'."""
    rows = scored_rows(dataset)
    if source.name == "canned":
        others, blind = _canned(rows["rating"].to_numpy()), _canned(_predictor_stars(dataset, rows))
        return (others if protocol == "published" else blind), others
    others = texts_of(dataset, source, rows, "true")["text"].tolist()
    if source == HUMAN:
        return (others if protocol == "published" else None), others
    own = texts_of(dataset, source, rows, "true" if protocol == "published" else "predicted")
    if source.name != "shuffled":
        return own["text"].tolist(), others
    # Texts move only within an inner split, so that none of a held-out pair reaches training.
    random, splits = np.random.default_rng(0), inner_splits(len(rows))
    order = np.concatenate([random.permutation(np.flatnonzero(splits == s)) for s in SPLITS])
    return own["text"].iloc[order].tolist(), [others[n] for n in order]


def documents(
    rows: pd.DataFrame, own: list[str] | None, others: list[str], protocol: str
) -> "Documents":
    """A pair's documents: its own text if it has one, then other texts of its user or item."""
    from ..ratings.deepconn import Documents, vocabulary_of

    count, training = len(rows), int(sum(inner_splits(len(rows)) == "train"))
    # The inner training pairs come first, so "fair" simply stops at the last of them.
    shared = others if protocol == "published" else others[:training]
    sides = []
    for column in ("user", "item"):
        owners = rows[column].tolist()
        by_owner: dict[str, list[int]] = defaultdict(list)
        for pair, owner in enumerate(owners[: len(shared)]):
            if len(by_owner[owner]) < REVIEWS_PER_DOCUMENT:
                by_owner[owner].append(pair)
        side = np.full((count, REVIEWS_PER_DOCUMENT), -1)
        for pair, owner in enumerate(owners):
            # Equal limits for all, or a document's length would tell training pairs from others.
            rest = [other for other in by_owner[owner] if other != pair][: REVIEWS_PER_DOCUMENT - 1]
            side[pair, 1 : 1 + len(rest)] = rest
        if own is not None:
            side[:, 0] = len(shared) + np.arange(count)
        sides.append(side)
    return Documents(shared + (own or []), sides[0], sides[1], vocabulary_of(others[:training]))


def _predictor_stars(dataset: Dataset, rows: pd.DataFrame) -> np.ndarray:
    return load_predictor(dataset.held_out()).predict(rows["user"].tolist(), rows["item"].tolist())


def _canned(stars: np.ndarray) -> list[str]:
    return [CANNED_PHRASES[round(value) - 1] for value in stars]
