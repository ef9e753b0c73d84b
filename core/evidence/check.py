"""Whether a real review of the item says what a sentence says."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise, takewhile

import regex

from ..data.dataset import Dataset
from ..data.lookup import Quote
from ..text import sentences, word_tokens
from .lexicon import Lexicon, load_lexicon
from .meanings import OPPOSITES, REMOVING, VAGUE, meaning_of
from .reviews import ITEMS_KEPT, Clause, Sentence, item_sentences, read_clauses
from .terms import SignedWords, around, opinions, side_of
from .wording import is_hearsay

# The share of a clause's meaning, weighted by rarity, that the review's clause must hold too.
MIN_COVERED = 0.66
MAX_VERDICT_WORDS = 7
# Stands for a judgement such as "great" among a clause's terms.
_VERDICT = "<verdict>"
_NAMED_PRODUCT = regex.compile(r"\b(?:this|these) (?:is an? )?(\w+ ?\w*)")


@dataclass(frozen=True)
class Checked:
    sentence: str
    backing: Quote | None


@dataclass(frozen=True)
class _Evidence:
    sentences: tuple[Sentence, ...]
    # For each term, the clauses that hold it, as (sentence, clause).
    places: dict[str, list[tuple[int, int]]]
    verbatim: dict[str, Quote]
    # What reviewers call the item ("this strap"), and so what their "it" stands for.
    names: frozenset[str]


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
            for term in _meanings(clause) | ({_VERDICT} if opinions(clause.words) else set()):
                places[term].append((n, m))
    names = Counter(
        name
        for sentence in found
        for words in _NAMED_PRODUCT.findall(sentence.quote.text.lower())
        for word in words.split()
        if (name := meaning_of(word))
    )
    verbatim = {_plain(sentence.quote.text): sentence.quote for sentence in found}
    uses = {name: count * len(places[name]) for name, count in names.items()}
    fewest = max(3, max(uses.values(), default=0) / 5)
    common = frozenset(name for name in uses if uses[name] >= fewest)
    return _Evidence(found, dict(places), verbatim, common)


def _backing(dataset: Dataset, evidence: _Evidence, sentence: str) -> Quote | None:
    # Negation and opinion words are known for English alone. Elsewhere only the same words count.
    if (same := evidence.verbatim.get(_plain(sentence))) or not dataset.english:
        return same
    supports = [
        _support(claim, evidence, load_lexicon(dataset))
        for claim in read_clauses(dataset, sentence)
        if _meanings(claim) or opinions(claim.words) or _is_denial(claim.words)
    ]
    backing_all = set.intersection(*map(set, supports)) if supports else set()
    for n in sorted(backing_all, key=lambda n: (-sum(support[n] for support in supports), n)):
        quote = evidence.sentences[n].quote
        if is_hearsay(sentence) or not is_hearsay(quote.text):
            return quote
    return None


def _support(claim: Clause, evidence: _Evidence, lexicon: Lexicon) -> dict[int, float]:
    """The sentences with a clause that backs `claim`, and how closely each does."""
    product = _product_named(claim, evidence.names)
    weights = {
        term: 0.1 if term in VAGUE else 0.1 + lexicon.rarity(term)
        for term in sorted(_meanings(claim))
        if term != product
    } or {_VERDICT: 1.0}
    covered: dict[tuple[int, int], float] = defaultdict(float)
    total = sum(weights.values())
    for term, weight in weights.items():
        for place in evidence.places.get(term, ()):
            covered[place] += weight / total
    # A partial match says nothing beside a fuller one that disagrees.
    needed = max(MIN_COVERED, 0.9 * max(covered.values(), default=0))
    support = {}
    for (n, m), share in covered.items():
        sentence = evidence.sentences[n]
        clause = sentence.clauses[m]
        if share >= needed and (
            _same_verdict(claim, clause, sentence.rating, evidence.names)
            if _VERDICT in weights
            else _agrees(claim, clause, set(weights))
        ):
            support[n] = share - 0.02 * len(clause.terms - claim.terms)
    return support


def _product_named(claim: Clause, names: frozenset[str]) -> str:
    """The claim's name for the item, as in "the tuner is" or "a great tuner", if it has one."""
    for (before, _), (word, _) in pairwise(claim.words):
        is_noun = before in ("the", "this", "these", "little") or opinions([(before, False)])
        if is_noun and meaning_of(word) in names:
            return meaning_of(word)
    return ""


def _same_verdict(claim: Clause, clause: Clause, rating: float, names: frozenset[str]) -> bool:
    """Whether the clause, like the claim, judges the item as a whole, and the same way."""
    side = side_of(claim.words)
    return (
        {"he", "she"}.isdisjoint(dict(claim.words))
        and len(claim.words) <= MAX_VERDICT_WORDS
        and len(clause.terms) <= MAX_VERDICT_WORDS
        and side == side_of([word for word in clause.words if not meaning_of(word[0])])
        and min(side * (rating - 3), side * (clause.stars - 3)) > 0
        and all(meaning_of(aspect) in names for aspect in clause.aspects)
    )


def _agrees(claim: Clause, clause: Clause, terms: set[str]) -> bool:
    """Whether two clauses that share most of `terms` take the same view of them."""
    places = [n for n, (word, _) in enumerate(clause.words) if meaning_of(word) in terms]
    side, their_side = side_of(claim.words), side_of(around(clause.words, places))
    # Words far apart, or one word in a long clause, are shared by chance.
    is_scattered = places[-1] - places[0] > 4 + 3 * len(terms)
    is_slight = len(terms) == 1 and not side and len(clause.terms) > 4
    # What someone did is no finding, so synonyms do not back it.
    is_other_story = claim.words[0][0] == "i" and not side and not claim.terms <= clause.terms
    if is_scattered or is_slight or is_other_story or _differs(claim, clause):
        return False
    if _is_denial(claim.words):
        # In "no tools and stays put", the denial ends at "and".
        denied = list(takewhile(lambda word: word != ("and", True), clause.words))
        same_denial = _is_denial([denied[n] for n in places if n < len(denied)])
    else:
        # A denial can reach far: "no hiss, hum or buzz".
        same_denial = not _is_denial(clause.words[: places[-1] + 1])
    if side and their_side:
        # "No complaints about the price" backs "a good price", if it sounds like it.
        return side == their_side and (same_denial or side * (clause.stars - 3) > 0.5)
    if side:
        return same_denial and side * (clause.stars - 3) > 0.8 and len(clause.words) < 16
    sound_alike = (claim.stars - 3) * (clause.stars - 3) > -0.3
    return same_denial and (sound_alike or _meanings(clause) <= _meanings(claim))


def _differs(claim: Clause, clause: Clause) -> bool:
    """Whether one small word sets them apart: a quality, a number, "reduces" or "too"."""
    claimed, said = _meanings(claim), _meanings(clause)
    return (
        claimed & REMOVING != said & REMOVING
        or any(term in OPPOSITES or term[0].isdigit() for term in claimed - said)
        or ("too" in dict(claim.words) and "too" not in dict(clause.words) and clause.stars > 2.7)
    )


def _is_denial(words: SignedWords) -> bool:
    return any(negated for _, negated in words)


def _meanings(clause: Clause) -> set[str]:
    return {term for word, _ in clause.words if (term := meaning_of(word))}


def _plain(sentence: str) -> str:
    return " ".join(word_tokens(sentence.rstrip(".!。！")))
