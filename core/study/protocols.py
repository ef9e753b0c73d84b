"""The rating experiment: what goes into DeepCoNN's documents, and what comes out."""

from collections import defaultdict
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..data.dataset import SPLITS, Dataset
from ..metrics.rating_error import ERRORS
from ..progress import Progress, silent
from ..ratings.predictor import load_predictor
from ..ratings.word_tones import WORD_TONES, word_tones
from ..storage.store import Parts, Step
from .authors import Author, Told
from .measuring import Tables
from .sources import CANNED, MEAN, PREDICTOR, SHUFFLED

if TYPE_CHECKING:
    from ..ratings.deepconn import Documents

RATINGS = Step("ratings", version=2, reads=(WORD_TONES,))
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


def rated_pairs(
    dataset: Dataset,
    author: Author,
    rows: pd.DataFrame,
    protocol: str,
    seed: int,
    progress: Progress = silent,
) -> Tables:
    """The inner test pairs, with their own `text` and the stars that were `predicted`.

    The author's source may also be one of this experiment's controls.
    """
    ratings, splits = rows["rating"].to_numpy(), inner_splits(len(rows))
    is_test, own = splits == "test", None
    if author.source == MEAN:
        predicted = np.full(sum(is_test), ratings[splits == "train"].mean())
    elif author.source == PREDICTOR:
        predicted = predictor_stars(dataset, rows[is_test])
    else:
        own, others = author_texts(dataset, author, rows, protocol, progress)

        def compute() -> Parts:
            from ..ratings.deepconn import predict_ratings

            made = documents(rows, own, others, protocol)
            stars = predict_ratings(made, word_tones(dataset), ratings, splits, seed)
            return {"ratings.safetensors": {"predicted": stars}}

        entry = RATINGS.entry(dataset, own, others, protocol, seed).fill(compute)
        predicted = entry.read("ratings.safetensors")["predicted"].astype(float)
    return error_tables(rows.assign(text=own or "")[is_test], predicted)


def error_tables(rows: pd.DataFrame, predicted: np.ndarray | float) -> Tables:
    pairs = rows[["review_id", "item", "rating", "text"]].assign(predicted=predicted)
    return {ERRORS.step.kind: pairs.reset_index(drop=True)}


def author_texts(
    dataset: Dataset, author: Author, rows: pd.DataFrame, protocol: str, progress: Progress = silent
) -> tuple[list[str] | None, list[str]]:
    """Each pair's text in its own documents (None to leave it out), and in other pairs'."""

    def written(told: Told) -> list[str]:
        if author.source == CANNED:
            stars = rows["rating"] if told == "true" else predictor_stars(dataset, rows)
            return [CANNED_PHRASES[round(value) - 1] for value in stars]
        texts = author.texts(dataset, rows, told, progress)
        assert texts is not None
        return texts["text"].tolist()

    others = written("true")
    if author.origin.is_human:
        return (others if protocol == "published" else None), others
    own = others if protocol == "published" else written("predicted")
    if author.source != SHUFFLED:
        return own, others
    # Texts move only within an inner split, so that none of a held-out pair reaches training.
    random, splits = np.random.default_rng(0), inner_splits(len(rows))
    order = np.concatenate([random.permutation(np.flatnonzero(splits == s)) for s in SPLITS])
    return [own[n] for n in order], [others[n] for n in order]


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


def predictor_stars(dataset: Dataset, rows: pd.DataFrame) -> np.ndarray:
    return load_predictor(dataset.held_out()).predict(rows["user"].tolist(), rows["item"].tolist())
