"""The sentences of an item's reviews that are fit to quote.

Form and a few plain measures rank all of them. The models judge only the best few.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import pandas as pd

from ..data.dataset import Dataset, per_dataset
from ..data.lookup import Quote, reviews_by
from ..storage.store import Step
from ..text import sentences, word_tokens
from .check import why_unchecked
from .counts import topic_counts
from .entailment import ENTAILING, FIT_TO_QUOTE, entailment
from .people import PEOPLE, names_person
from .reading import OPINIONS, item_opinions
from .stored import remembered
from .tidying import has_contrast, is_clean, is_profane, is_tidy, trimmed

QUOTABLE = Step("quotable", 3, reads=(OPINIONS, ENTAILING, PEOPLE))
MIN_WORDS, BEST_WORDS, MAX_WORDS = 3, 13, 32
# The chance of being fit to print. The lower one serves where no sentence reaches the higher.
FIT, PASSABLE = 0.5, 0.25
# The models judge this many sentences at a time, and at most this many for each that is wanted.
BATCH, TRIES = 6, 5
_REVIEW = ["review_id", "user", "rating", "helpful_ratio", "date"]


@dataclass(frozen=True, slots=True)
class Quotable:
    """A sentence that stands alone and takes one side: 1 for praise and -1 for a complaint.

    Where opinions cannot be read, it has no topics and the side of its review's stars, which
    may be 0. `writers` are the reviewers who wrote these words. `merit` ranks an item's sentences
    for any reader. `is_disputed`: on one of its topics, more reviewers take the other side.
    `fitness` is the chance that it is fit to print.
    """

    quote: Quote
    side: int
    topics: frozenset[str]
    writers: frozenset[str]
    rating: float
    helpful_ratio: float
    length: int
    merit: float
    is_tidy: bool
    is_disputed: bool
    fitness: float = 1.0


def best_quotes(
    dataset: Dataset, item: str, side: int, wanted: int, topic: str = ""
) -> tuple[Quotable, ...]:
    """About `wanted` sentences of one side: on `topic`, or else spread over the topics."""
    return _best_quotes(dataset, item, side, wanted, topic, not why_unchecked(dataset))


@per_dataset(4096)
def _best_quotes(
    dataset: Dataset, item: str, side: int, wanted: int, topic: str, is_read: bool
) -> tuple[Quotable, ...]:
    ranked = _candidates(dataset, item, side, is_read)
    decent = (
        one
        for one in ranked
        if (not topic or topic in one.topics) and not is_profane(one.quote.text)
    )
    fit: list[Quotable] = []
    passable: list[Quotable] = []
    for _ in range(math.ceil(wanted * TRIES / BATCH)):
        if len(fit) >= wanted or not (batch := list(islice(decent, BATCH))):
            break
        chances = _fitness(dataset, batch, side) if is_read else [1.0] * len(batch)
        judged = [
            replace(one, merit=one.merit + 3 * (chance - 1), fitness=chance)
            for one, chance in zip(batch, chances, strict=True)
        ]
        passable += [one for one in judged if PASSABLE <= one.fitness < FIT]
        fit += _naming_nobody(dataset, item, [one for one in judged if one.fitness >= FIT])
    return tuple(fit or _naming_nobody(dataset, item, [] if topic else passable))


def _fitness(dataset: Dataset, batch: list[Quotable], side: int) -> list[float]:
    def judge(texts: list[str]) -> list[float]:
        return [round(one, 3) for one in entailment([(t, FIT_TO_QUOTE[side]) for t in texts])]

    return remembered(dataset, f"{ENTAILING.key} {side}", [one.quote.text for one in batch], judge)


def _naming_nobody(dataset: Dataset, item: str, found: list[Quotable]) -> list[Quotable]:
    named = names_person(dataset, item, [one.quote.text for one in found])
    return [one for one, is_named in zip(found, named, strict=True) if not is_named]


@per_dataset(16)
def _candidates(dataset: Dataset, item: str, side: int, is_read: bool) -> list[Quotable]:
    """Best first, but each further sentence on a topic ranks lower, so that the first ones vary."""
    said = list((_opinions if is_read else _by_stars)(dataset, item, side))
    counts = topic_counts(dataset, item) if is_read else ()
    sharing = {one.topic: (one.praise, one.complaints)[:: side or 1] for one in counts}
    most = max((agree for agree, _ in sharing.values()), default=1)
    newest = max((_year(review["date"]) for _, _, review in said), default=0.0)
    writers = defaultdict(set)
    for text, _, review in said:
        writers[text].add(review["user"])
    found: dict[str, Quotable] = {}
    for text, topics, review in sorted(said, key=lambda one: one[2]["date"], reverse=True):
        length = word_count(text)
        if text in found or not MIN_WORDS <= length <= MAX_WORDS or not is_clean(text):
            continue
        shares = [sharing[topic] for topic in topics]
        tidy, disputed = is_tidy(text), any(disagree > agree for agree, disagree in shares)
        merit = (
            # What many reviewers say is typical of the product.
            max((math.log1p(agree) / math.log1p(most) for agree, _ in shares), default=0.3)
            - 0.6 * abs(math.log(length / BEST_WORDS))
            - 0.1 * min(newest - _year(review["date"]), 8)
            # Praise in a bad review is mostly for something else, or comes with a catch.
            + 0.3 * side * (review["rating"] - 3)
            - 0.5 * (side > 0) * (disputed + has_contrast(text))
            - 3 * (not tidy)
        )
        found[text] = Quotable(
            Quote(review["review_id"], text, review["date"]),
            side,
            topics,
            frozenset(writers[text]),
            review["rating"],
            review["helpful_ratio"],
            length,
            merit,
            tidy,
            disputed,
        )
    return _spread(sorted(found.values(), key=lambda one: -one.merit))


def word_count(text: str) -> int:
    """By spaces, or by characters in a script that has none."""
    return max(len(text.split()), sum(token.isalnum() for token in word_tokens(text)))


def _spread(ranked: list[Quotable]) -> list[Quotable]:
    seen: dict[str, int] = defaultdict(int)
    places = []
    for one in ranked:
        topics = one.topics or {""}
        places.append(0.5 * math.log1p(max(seen[topic] for topic in topics)) - one.merit)
        for topic in topics:
            seen[topic] += 1
    return [ranked[n] for n in sorted(range(len(ranked)), key=places.__getitem__)]


Said = tuple[str, frozenset[str], dict]


def _opinions(dataset: Dataset, item: str, side: int) -> Iterator[Said]:
    """Sentences whose opinions all take this side, with their topics and their review."""
    by_sentence = defaultdict(list)
    table = item_opinions(dataset, item)
    for opinion in _records(table, [*_REVIEW, "sentence", "topic", "side", "opinion_span"]):
        by_sentence[opinion["review_id"], opinion["sentence"]].append(opinion)
    for (_, sentence), opinions in by_sentence.items():
        text = trimmed(sentence)
        kept = [one for one in opinions if one["opinion_span"][0] >= len(sentence) - len(text)]
        if {one["side"] for one in kept} == {side}:
            yield text, frozenset(one["topic"] for one in kept) - {""}, kept[0]


def _by_stars(dataset: Dataset, item: str, side: int) -> Iterator[Said]:
    for review in _records(reviews_by(dataset, "item", item), [*_REVIEW, "text"]):
        if (review["rating"] >= 3.5) - (review["rating"] < 2.5) == side:
            yield from ((trimmed(part), frozenset(), review) for part in sentences(review["text"]))


def _records(table: pd.DataFrame, names: list[str]) -> Iterator[dict]:
    rows = zip(*(table[name].tolist() for name in names), strict=True)
    return (dict(zip(names, row, strict=True)) for row in rows)


def _year(date: str) -> float:
    """An unknown date counts as long ago."""
    return int(date[:4]) + int(date[5:7]) / 12 if date else 0.0
