"""The sentences of an item's reviews that are worth quoting."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from ..data.dataset import Dataset
from ..generators.interface import Quote
from .lexicon import Lexicon, load_lexicon
from .reviews import ITEMS_KEPT, Sentence, item_sentences
from .stars import load_star_model
from .terms import opinions
from .wording import doubt, is_reservation, phrases, stands_alone

MIN_WORDS, BEST_WORDS, MAX_WORDS = 4, 16, 36
KEPT_PER_STAR = 60


@dataclass(frozen=True, slots=True)
class Quotable:
    """A sentence that stands alone and says something specific.

    `stars` is how the sentence sounds and `rating` what its review gave. `side` is 1 for praise,
    -1 for a complaint and 0 for neither. `merit` ranks an item's sentences for any reader.
    """

    quote: Quote
    stars: float
    rating: float
    helpful_ratio: float
    side: int
    merit: float
    length: int
    terms: frozenset[str]
    aspects: frozenset[str]
    phrases: frozenset[tuple[str, ...]]


@lru_cache(maxsize=ITEMS_KEPT)
def quotable_sentences(dataset: Dataset, item: str) -> tuple[Quotable, ...]:
    """The item's quotable `train` sentences, best first, with no more than 60 for each star."""
    sentences = item_sentences(dataset, item)
    weights = _term_weights(sentences, load_lexicon(dataset))
    judged = [found for sentence in sentences if (found := _judge(dataset, sentence, weights))]
    kept: dict[str, Quotable] = {}
    per_star: Counter[int] = Counter()
    for quotable in sorted(judged, key=lambda quotable: -quotable.merit):
        if quotable.quote.text not in kept and per_star[round(quotable.rating)] < KEPT_PER_STAR:
            per_star[round(quotable.rating)] += 1
            kept[quotable.quote.text] = quotable
    return tuple(kept.values())


def _term_weights(sentences: tuple[Sentence, ...], lexicon: Lexicon) -> dict[str, float]:
    """A term tells most when several of this item's reviewers use it and few others do."""
    uses = {
        (sentence.quote.review_id, term)
        for sentence in sentences
        for clause in sentence.clauses
        for term in clause.terms
    }
    reviewers = Counter(term for _, term in uses)
    scale = math.log1p(max(reviewers.values(), default=1))
    return {
        term: lexicon.rarity(term) * (0.2 + math.log(count) / scale)
        for term, count in reviewers.items()
    }


def _judge(dataset: Dataset, sentence: Sentence, weights: dict[str, float]) -> Quotable | None:
    text = sentence.quote.text
    words = [word for clause in sentence.clauses for word in clause.words]
    if not MIN_WORDS <= len(words) <= MAX_WORDS or not stands_alone(text, dataset.english):
        return None
    terms = frozenset(term for clause in sentence.clauses for term in clause.terms)
    aspects = frozenset(aspect for clause in sentence.clauses for aspect in clause.aspects)
    judgements = opinions(words)
    runs = phrases(text)
    if len(terms) - len(judgements) < (1 if aspects else 2) or len(set(runs)) < len(runs):
        return None
    stars = load_star_model(dataset).stars_of(words)
    side = _side(sentence, stars, judgements)
    counts = load_lexicon(dataset).counts
    misspelt = sum(counts.get(term, 0) < 2 for term in terms)
    merit = (
        1.5 * math.tanh(math.fsum(weights[term] for term in terms) / 1.5)
        + 0.5 * min(len(aspects), 2)
        + 0.4 * min(judgements.count(side), 2)
        + 0.3 * side * (stars - 3)
        - 0.5 * abs(math.log(len(words) / BEST_WORDS))
        - 0.5 * misspelt
        - doubt(text)
    )
    return Quotable(
        sentence.quote,
        stars,
        sentence.rating,
        sentence.helpful_ratio,
        side,
        merit,
        len(words),
        terms,
        aspects,
        frozenset(runs),
    )


def _side(sentence: Sentence, stars: float, judgements: list[int]) -> int:
    """Wording and rating must agree: praise in a one-star review is mostly for something else."""
    if sentence.rating >= 3 and stars >= 3.4 and sum(judgements) >= 0:
        return 1
    if sentence.rating <= 3 and stars <= 2.6 and sum(judgements) <= 0:
        return -1
    if stars <= 2.8 and sum(judgements) <= 0 and is_reservation(sentence.quote.text):
        return -1
    return 0
