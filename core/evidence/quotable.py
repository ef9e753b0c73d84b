"""The sentences of an item's reviews that are worth quoting."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from ..data.dataset import Dataset
from ..data.lookup import Quote
from ..text import ngrams
from .lexicon import Lexicon, load_lexicon
from .meanings import OPPOSITES, meaning_of
from .reviews import ITEMS_KEPT, Sentence, findings, item_sentences
from .stars import load_star_model
from .terms import opinions, term_of
from .wording import doubt, is_reservation, is_verdict, names_in, opens_with_product, stands_alone

MIN_WORDS, BEST_WORDS, MAX_WORDS = 4, 16, 36
KEPT_PER_STAR = 60
_SETS = ("terms", "topics", "phrases")


@dataclass(frozen=True)
class Quotable:
    """A sentence that stands alone and says something specific.

    `stars` is how the sentence sounds and `rating` what its review gave. `side` is 1 for praise,
    -1 for a complaint and 0 for neither. `merit` ranks an item's sentences for any reader.
    `topics` are its aspects, with one term for those that mean the same. `is_partial` is true
    if it judges a part of the product and not the whole.
    """

    quote: Quote
    stars: float
    rating: float
    helpful_ratio: float
    side: int
    merit: float
    length: int
    terms: frozenset[str]
    topics: frozenset[str]
    is_partial: bool
    phrases: frozenset[str]


@dataclass(frozen=True)
class _Usage:
    """How the item's reviewers write: the reviews that use each term, and uses of each phrase."""

    reviewers: Counter[str]
    phrases: Counter[str]
    scale: float


@lru_cache(maxsize=ITEMS_KEPT)
def quotable_sentences(dataset: Dataset, item: str) -> tuple[Quotable, ...]:
    """The item's quotable `train` sentences, best first, with no more than 60 for each star."""
    found = findings(dataset, item, _best_sentences)
    for fields in found:
        fields["quote"] = Quote(**fields["quote"])
        fields.update({name: frozenset(fields[name]) for name in _SETS})
    return tuple(Quotable(**fields) for fields in found)


def _best_sentences(dataset: Dataset, item: str) -> list[dict]:
    sentences = item_sentences(dataset, item)
    uses = {(s.quote.review_id, term) for s in sentences for c in s.clauses for term in c.terms}
    reviewers = Counter(term for _, term in uses)
    usage = _Usage(
        reviewers,
        Counter(phrase for sentence in sentences for phrase in _phrases(sentence)),
        math.log1p(max(reviewers.values(), default=1)),
    )
    judged = [found for sentence in sentences if (found := _judge(dataset, sentence, usage))]
    kept: dict[str, Quotable] = {}
    per_star: Counter[int] = Counter()
    for quotable in sorted(judged, key=lambda quotable: -quotable.merit):
        if quotable.quote.text not in kept and per_star[round(quotable.rating)] < KEPT_PER_STAR:
            per_star[round(quotable.rating)] += 1
            kept[quotable.quote.text] = quotable
    return [
        vars(quotable)
        | {"quote": vars(quotable.quote)}
        | {name: sorted(getattr(quotable, name)) for name in _SETS}
        for quotable in kept.values()
    ]


def _phrases(sentence: Sentence) -> list[str]:
    words = [word for clause in sentence.clauses for word, _ in clause.words]
    return list(map(" ".join, ngrams(words, 3)))


def _judge(dataset: Dataset, sentence: Sentence, usage: _Usage) -> Quotable | None:
    text = sentence.quote.text
    words = [word for clause in sentence.clauses for word in clause.words]
    if not MIN_WORDS <= len(words) <= MAX_WORDS or not stands_alone(text, dataset.english):
        return None
    terms = frozenset(term for clause in sentence.clauses for term in clause.terms)
    aspects = frozenset(aspect for clause in sentence.clauses for aspect in clause.aspects)
    judgements, phrases = opinions(words), _phrases(sentence)
    if len(terms) - len(judgements) < (1 if aspects else 2) or len(set(phrases)) < len(phrases):
        return None
    stars = load_star_model(dataset).stars_of(words)
    side = _side(sentence, stars, judgements)
    merit = (
        _substance(terms, usage, load_lexicon(dataset))
        + (0, 0.5, 0.7)[min(len(aspects), 2)]
        + 0.4 * min(judgements.count(side), 2)
        + 0.3 * side * (stars - 3)
        # What others put the same way is representative, and rarely garbled.
        + 1.2 * sum(usage.phrases[phrase] > 1 for phrase in phrases) / max(len(phrases), 1)
        - 0.5 * abs(math.log(len(words) / BEST_WORDS))
    )
    if dataset.english:
        # A name that no other reviewer uses is mostly another product's.
        strange = any(usage.reviewers[term_of(name)] == 1 for name in names_in(text))
        merit -= doubt(text) + 0.5 * strange
    topics = _topics(aspects, [word for word, _ in words])
    # A remark against its own review's stars is not that review's verdict.
    is_aside = side * (sentence.rating - 3) < 0 or is_reservation(text)
    is_partial = is_aside or (bool(topics) or sentence.rating == 3) and not is_verdict(text)
    return Quotable(
        sentence.quote,
        stars,
        sentence.rating,
        sentence.helpful_ratio,
        side,
        merit,
        len(words),
        terms,
        topics,
        is_partial,
        frozenset(phrases),
    )


def _topics(aspects: frozenset[str], words: list[str]) -> frozenset[str]:
    named = {meaning_of(word) for aspect in aspects for word in aspect.split()}
    # "Sturdy" and "flimsy" are one topic.
    scales = {min(term, OPPOSITES[term]) for term in map(meaning_of, words) if term in OPPOSITES}
    return frozenset(named | scales)


def _substance(terms: frozenset[str], usage: _Usage, lexicon: Lexicon) -> float:
    """A term tells most when several of this item's reviewers use it and few others do."""
    told = math.fsum(
        lexicon.rarity(term) * (0.2 + math.log(usage.reviewers[term]) / usage.scale)
        for term in terms
    )
    # Among enough reviews, a word that only one of them uses is often misspelt.
    misspelt = sum(lexicon.counts.get(term, 0) < 2 for term in terms)
    return 1.5 * math.tanh(told / 1.5) - 0.5 * misspelt * min(1, lexicon.reviews / 3000)


def _side(sentence: Sentence, stars: float, judgements: list[int]) -> int:
    """Wording and rating must agree: praise in a one-star review is mostly for something else."""
    if is_reservation(sentence.quote.text):
        return -1 if stars <= 3.4 and sum(judgements) <= 0 else 0
    if sentence.rating >= 3 and stars >= 3.4 and sum(judgements) >= 0:
        # Praise with a catch ("fine, but thin") is for middling stars.
        return int(all(clause.stars > 2.7 for clause in sentence.clauses))
    if sentence.rating <= 3 and sum(judgements) <= 0 and stars <= (2.6 if judgements else 2.3):
        return -1
    # A content customer's complaint is mostly about what they had before.
    if stars <= 2.3 and sum(judgements) < 0 and opens_with_product(sentence.quote.text):
        return -1 if sentence.rating <= 4 else 0
    return 0
