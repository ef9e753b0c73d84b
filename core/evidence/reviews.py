"""An item's `train` reviews, read sentence by sentence when someone first asks about the item."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

from ..data.dataset import Dataset
from ..generators.interface import Quote
from ..text import sentences
from .lexicon import load_lexicon
from .stars import load_star_model
from .terms import SignedWords, clauses, terms_of

ITEMS_KEPT = 1024
SCRUBBED = "[removed]"


@dataclass(frozen=True, slots=True)
class Clause:
    words: SignedWords
    terms: frozenset[str]
    aspects: frozenset[str]
    stars: float


@dataclass(frozen=True, slots=True)
class Sentence:
    """One sentence of a review. `rating` and `helpful_ratio` are the whole review's."""

    quote: Quote
    clauses: tuple[Clause, ...]
    position: int
    rating: float
    helpful_ratio: float


def read_clauses(dataset: Dataset, sentence: str) -> tuple[Clause, ...]:
    lexicon, star_model = load_lexicon(dataset), load_star_model(dataset)
    return tuple(
        Clause(words, terms_of(words), lexicon.aspects_in(words), star_model.stars_of(words))
        for words in clauses(sentence)
    )


@lru_cache(maxsize=ITEMS_KEPT)
def item_sentences(dataset: Dataset, item: str) -> tuple[Sentence, ...]:
    """Every sentence of the item's reviews, but for those from which an address was removed."""
    columns = ("review_id", "text", "rating", "helpful_ratio")
    values = [train_values(dataset, "item", item, column) for column in columns]
    return tuple(
        Sentence(Quote(review_id, text), read_clauses(dataset, text), position, rating, helpful)
        for review_id, review, rating, helpful in sorted(zip(*values, strict=True))
        for position, text in enumerate(sentences(review))
        if SCRUBBED not in text
    )


def train_values(dataset: Dataset, owner: str, name: str, column: str) -> list:
    """A column of the `train` rows of one user or item (`owner`), without a pass over them all."""
    names, order, starts = _rows_by(dataset, owner)
    if name not in names:
        return []
    position = names[name]
    values = dataset.train[column].array
    return [values[row] for row in order[starts[position] : starts[position + 1]].tolist()]


@lru_cache(maxsize=8)
def _rows_by(dataset: Dataset, owner: str) -> tuple[dict[str, int], np.ndarray, np.ndarray]:
    codes, names = pd.factorize(dataset.train[owner])
    starts = np.concatenate([[0], np.bincount(codes).cumsum()])
    positions = {name: position for position, name in enumerate(names.tolist())}
    return positions, np.argsort(codes, kind="stable"), starts
