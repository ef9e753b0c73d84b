"""Whether a real review of the item says what a sentence says."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import lru_cache

import regex

from ..data.dataset import Dataset
from ..generators.interface import Quote
from ..text import sentences, word_tokens
from .lexicon import Lexicon, load_lexicon
from .meanings import OPPOSITES, REMOVING, meaning_of
from .reviews import ITEMS_KEPT, Clause, Sentence, item_sentences, read_clauses
from .terms import around, opinions, side_of
from .wording import is_hearsay

# The share of a clause's meaning, weighted by rarity, that the review's clause must hold too.
MIN_COVERED = 0.72
_NAMED_PRODUCT = regex.compile(r"\b(?:this|these) (?:little )?(\w+)")


@dataclass(frozen=True)
class Checked:
    sentence: str
    backing: Quote | None


@dataclass(frozen=True)
class _Evidence:
    sentences: tuple[Sentence, ...]
    # For each term, the clauses that hold it, as (sentence, clause). "" lists those that judge.
    places: dict[str, list[tuple[int, int]]]
    verbatim: dict[str, Quote]
    # What reviewers call the item ("this strap"), and so what their "it" stands for.
    product: str


def check(dataset: Dataset, item: str, text: str) -> list[Checked]:
    """Each sentence of `text`, with a sentence of the item's `train` reviews that backs it."""
    evidence = _evidence(dataset, item)
    return [Checked(part, _backing(dataset, evidence, part)) for part in sentences(text)]


@lru_cache(maxsize=ITEMS_KEPT)
def _evidence(dataset: Dataset, item: str) -> _Evidence:
    found = item_sentences(dataset, item)
    places = defaultdict(list)
    for n, sentence in enumerate(found):
        for m, clause in enumerate(sentence.clauses):
            for term in _meanings(clause) | ({"": False} if opinions(clause.words) else {}):
                places[term].append((n, m))
    names = Counter(
        name
        for sentence in found
        for word in _NAMED_PRODUCT.findall(sentence.quote.text.lower())
        if (name := meaning_of(word))
    )
    verbatim = {_plain(sentence.quote.text): sentence.quote for sentence in found}
    return _Evidence(found, dict(places), verbatim, max(names, key=names.__getitem__, default=""))


def _backing(dataset: Dataset, evidence: _Evidence, sentence: str) -> Quote | None:
    # Negation and opinion words are known for English alone. Elsewhere only the same words count.
    if (same := evidence.verbatim.get(_plain(sentence))) or not dataset.english:
        return same
    lexicon = load_lexicon(dataset)
    claims = [c for c in read_clauses(dataset, sentence) if _meanings(c) or opinions(c.words)]
    supports = [_support(claim, evidence, lexicon) for claim in claims]
    if not supports:
        return None
    backing_all = [n for n in supports[0] if all(n in support for support in supports)]
    for n in sorted(backing_all, key=lambda n: -sum(support[n] for support in supports)):
        quote = evidence.sentences[n].quote
        if is_hearsay(sentence) or not is_hearsay(quote.text):
            return quote
    return None


def _support(claim: Clause, evidence: _Evidence, lexicon: Lexicon) -> dict[int, float]:
    """The sentences with a clause that backs `claim`, and how closely each does."""
    weights = {t: 0.1 + lexicon.rarity(t) for t in _meanings(claim) if t != evidence.product}
    weights = weights or {"" if opinions(claim.words) else evidence.product: 1.0}
    covered: dict[tuple[int, int], float] = defaultdict(float)
    total = sum(weights.values())
    for term, weight in weights.items():
        for place in evidence.places.get(term, ()):
            covered[place] += weight / total
    support: dict[int, float] = {}
    for (n, m), share in covered.items():
        sentence = evidence.sentences[n]
        clause = sentence.clauses[m]
        extra = len(clause.terms - claim.terms)
        # In a long clause, shared words are more often chance.
        if share < MIN_COVERED or extra > 3 + 3 * len(weights):
            continue
        if "" in weights:
            is_backed = _same_verdict(claim, clause, sentence.rating, evidence.product)
        else:
            is_backed = _agrees(claim, clause)
        if is_backed:
            support[n] = share - 0.02 * extra
    return support


def _same_verdict(claim: Clause, clause: Clause, rating: float, product: str) -> bool:
    """Whether the clause, like the claim, judges the item as a whole, and the same way."""
    side = side_of(claim.words)
    is_about_part = any(meaning_of(aspect) != product for aspect in clause.aspects)
    return (
        side == side_of(clause.words)
        and min(side * (rating - 3), side * (clause.stars - 3)) > 0
        and not is_about_part
        and side_of([word for word in clause.words if not meaning_of(word[0])]) == side
    )


def _agrees(claim: Clause, clause: Clause) -> bool:
    """Whether two clauses on one subject take the same view of it."""
    claimed, said = _meanings(claim), _meanings(clause)
    if claimed.keys() & REMOVING != said.keys() & REMOVING or any(
        OPPOSITES.get(term) in said or term[0].isdigit() for term in claimed.keys() - said.keys()
    ):
        return False
    shared = [n for n, (word, _) in enumerate(clause.words) if meaning_of(word) in claimed]
    same_denial = any(claimed.values()) == any(clause.words[n][1] for n in shared)
    side, their_side = side_of(claim.words), side_of(around(clause.words, shared))
    if side and their_side:
        # "No complaints about the price" backs "a good price", if it sounds like it.
        return side == their_side and (same_denial or side * (clause.stars - 3) > 0.5)
    if side:
        return same_denial and side * (clause.stars - 3) > 0.8
    return same_denial and (claim.stars - 3) * (clause.stars - 3) > -0.3


def _meanings(clause: Clause) -> dict[str, bool]:
    """What the clause is about, and whether each part of that is denied."""
    return {term: negated for word, negated in clause.words if (term := meaning_of(word))}


def _plain(sentence: str) -> str:
    return " ".join(word_tokens(sentence.rstrip(".!。！")))
