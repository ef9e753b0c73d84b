"""An item's `train` reviews, read sentence by sentence when someone first asks about the item."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import pandas as pd

from ..data.dataset import Dataset
from ..data.lookup import Quote, evidence_rows
from ..data.privacy import REMOVED
from ..storage.store import Step
from ..text import sentences
from .lexicon import STEP as LEXICON, load_lexicon
from .stars import STEP as STARS, load_star_model
from .terms import SignedWords, clauses, terms_of

ITEMS_KEPT = 1024
# Raise its version whenever the choice of quotable sentences or the counting of opinions changes.
FINDINGS = Step("findings", 4)
VERSIONS = (FINDINGS.version, LEXICON.version, STARS.version)
# Fewer reviews than this are read again faster than they are stored.
MIN_REVIEWS_STORED = 200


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
        Sentence(Quote(review_id, text), read_clauses(dataset, text), float(rating), float(helpful))
        for review_id, review, rating, helpful in sorted(zip(*values, strict=True))
        for text in sentences(review)
        if REMOVED not in text
    )


def findings(dataset: Dataset, item: str, find: Callable[[Dataset, str], list[dict]]) -> list[dict]:
    """What `find` returns for an item, from the store if the item has many reviews."""
    if len(evidence_rows(dataset.held_out(), "item").get(item, ())) < MIN_REVIEWS_STORED:
        return find(dataset, item)
    entry = FINDINGS.entry(dataset, VERSIONS, item, find.__name__)
    return entry.fill(lambda: {"found.json": find(dataset, item)}).read("found.json")


def train_values(dataset: Dataset, owner: str, name: str, column: str) -> list:
    """A column of the `train` rows of one user or item (`owner`), without a pass over them all."""
    rows = evidence_rows(dataset.held_out(), owner).get(name)
    values = _column(dataset, column)
    return [] if rows is None else [values[row] for row in rows.tolist()]


@lru_cache(maxsize=32)
def _column(dataset: Dataset, column: str) -> pd.api.extensions.ExtensionArray:
    # Selecting a column takes longer than reading a few of its values.
    return dataset.train[column].array
