"""Decoding `best`: of a network's drafts, the sentences that fit the stars and are backed."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from ...data.dataset import Dataset
from ...data.privacy import REMOVED
from ...opinions.check import Checked, check_sentences
from ...opinions.people import names_person
from ...opinions.reader import read_texts
from ...opinions.topics import topics_of
from ...text import SENTENCE_ENDS, ngrams, sentences, word_tokens
from ..copying import copied_from
from ..interface import Attributes, Written
from .model import Model

LEAST_TOKENS, MOST_TOKENS = 4, 28
# Reading and checking take longer than drafting, so only the likeliest sentences get that far.
MOST_READ, MOST_CHECKED = 40, 8
MOST_ON_THE_WHOLE = 2
NOT_BACKED = "No review backs what this network drafted for these stars."
NOTHING_FITS = "This network drafted nothing that fits these stars. Ask for another one."


@dataclass(frozen=True)
class Candidate:
    text: str
    side: int
    # "" stands for the product as a whole.
    topics: frozenset[str]


def select(dataset: Dataset, model: Model, drafts: list[str], request: Attributes) -> Written:
    """New sentences that a review backs. Failing those, one real quote or one unbacked sentence."""
    candidates = _fitting(dataset, _by_likelihood(model, drafts, request), request)
    copies = {one: copied_from(dataset, "item", request.item, one.text) for one in candidates}
    new = [
        one
        for one in candidates
        if not (copies[one] or copied_from(dataset, "user", request.user, one.text))
    ]
    chosen, refused = _backed(dataset, new, request)
    if chosen:
        return _written(chosen)
    for quote in islice(filter(None, copies.values()), MOST_CHECKED):
        is_short = len(quote.text.split()) <= (request.max_words or MOST_TOKENS)
        (checked,) = check_sentences(dataset, [(request.item, quote.text, request.user)])
        fits = is_short and checked.is_quote and _fitting(dataset, [quote.text], request)
        if fits and not names_person(dataset, request.item, [quote.text])[0]:
            return _written([checked])
    if refused and not request.max_words:
        return replace(_written(refused[:1]), notes=(NOT_BACKED,))
    return Written("", notes=(NOTHING_FITS,))


def _by_likelihood(model: Model, drafts: list[str], request: Attributes) -> list[str]:
    """Whole sentences, first those that the network finds likeliest as a review by themselves."""
    whole = list(filter(_is_whole, dict.fromkeys(s for text in drafts for s in sentences(text))))
    if not whole:
        return []
    nats, tokens = model.negative_log_likelihood(model.corpus(whole, [request] * len(whole)))
    return [whole[n][0].upper() + whole[n][1:] for n in np.argsort(nats / tokens, kind="stable")]


def _is_whole(sentence: str) -> bool:
    tokens = word_tokens(sentence)
    pairs = ngrams(tokens, 2)
    return (
        LEAST_TOKENS <= len(tokens) <= MOST_TOKENS
        and tokens[-1] in SENTENCE_ENDS
        and tokens[0][0].isalpha()
        and tokens.count('"') % 2 == 0
        and tokens.count("(") == tokens.count(")")
        and len(set(pairs)) == len(pairs)
        and all(first != second for first, second in pairs)
        and REMOVED not in sentence
    )


def _fitting(dataset: Dataset, texts: list[str], request: Attributes) -> list[Candidate]:
    """Those whose opinions are all on one side, and on a side that the stars allow."""
    texts, fitting = texts[:MOST_READ], []
    for text, opinions in zip(texts, read_texts(texts), strict=True):
        sides = {opinion.side for opinion in opinions}
        if len(sides) == 1 and sides <= set(_sides(request.rating)):
            topics = topics_of(dataset, request.item, [opinion.aspect for opinion in opinions])
            fitting.append(Candidate(text, sides.pop(), frozenset(topics)))
    return fitting


def _sides(rating: float) -> tuple[int, ...]:
    """The sides that a text's sentences take in turn."""
    return (
        (1,) if rating >= 3.5 else (-1,) if rating <= 2.5 else (1, -1) if rating >= 3 else (-1, 1)
    )


def _backed(
    dataset: Dataset, candidates: list[Candidate], request: Attributes
) -> tuple[list[Checked], list[Checked]]:
    """The sentences that passed the check, and those that failed it."""
    kept: list[Candidate] = []
    chosen, refused = [], []
    # Two sentences, and up to two more for a helpful review.
    wanted = 2 + round(2 * request.helpful_ratio)
    for candidate in islice(_in_turn(candidates, kept, request), MOST_CHECKED):
        (checked,) = check_sentences(dataset, [(request.item, candidate.text, request.user)])
        if not checked.backing:
            refused.append(checked)
            continue
        kept.append(candidate)
        chosen.append(checked)
        if len(chosen) == wanted:
            break
    return chosen, refused


def _in_turn(
    candidates: list[Candidate], kept: list[Candidate], request: Attributes
) -> Iterator[Candidate]:
    """The next to try, given those `kept` so far: on the side whose turn it is, if possible."""
    waiting, sides = list(candidates), _sides(request.rating)
    while waiting := [one for one in waiting if _adds(one, kept, request)]:
        side = sides[len(kept) % len(sides)]
        candidate = next((one for one in waiting if one.side == side), waiting[0])
        waiting.remove(candidate)
        yield candidate


def _adds(new: Candidate, kept: list[Candidate], request: Attributes) -> bool:
    """Whether it fits in, and neither repeats nor contradicts what is kept."""
    text = " ".join(one.text for one in (*kept, new))
    runs = ngrams(word_tokens(text), 3)
    return (
        len(set(runs)) == len(runs)
        and len(text.split()) <= (request.max_words or np.inf)
        and all(_is_apart(new, old) for old in kept)
        and sum("" in one.topics for one in (*kept, new)) <= MOST_ON_THE_WHOLE
    )


def _is_apart(new: Candidate, old: Candidate) -> bool:
    shared = new.topics & old.topics
    ours, theirs = (set(word_tokens(one.text)) for one in (new, old))
    is_another_remark = new.side == old.side and len(ours & theirs) <= len(ours) / 2
    return not shared or (shared == {""} and is_another_remark)


def _written(checks: list[Checked]) -> Written:
    quotes = tuple(one.backing for one in checks if one.is_quote and one.backing)
    return Written(" ".join(one.sentence for one in checks), quotes, sentences=tuple(checks))
