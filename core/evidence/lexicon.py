"""What `train` says about words: how rare each is, and which name an aspect of a product."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import pandas as pd
import regex

from ..data.dataset import Dataset, short_texts
from ..storage.store import Parts, Step
from .english import COMPLAINT, NOT_ASPECTS, PRAISE, PREPOSITIONS
from .stars import shuffled
from .terms import SignedWords, opinions, signed_words, term_of, terms_of

STEP = Step("lexicon", 6, "models")
REVIEWS_READ = 60_000
# An aspect is what reviewers pass judgement on: "the plot is", "the battery life was".
_SUBJECT = regex.compile(
    rf"(?<!\b(?:{'|'.join(PREPOSITIONS)}) )"  # "the end of the road is" judges no road
    r"\b(?:the|its) ([a-z]+(?: [a-z]+)??) (?:is|are|was|were|feels?|felt|seems?|isn't|aren't)\b"
    r"(?=([^.!?]{0,40}))"
)
_PRODUCT_ITSELF = regex.compile(r"\bthis ([a-z]+)")
_NAME = regex.compile(r"\b[Tt]he ([A-Z]\w+)")
_COMMON_NOUN = regex.compile(r"\b(?:[Tt]he|[Ii]ts) ([a-z]+)")
MAX_SHARE_AS_NAME = 0.3
MIN_SHARE_AS_SUBJECT = 0.025
MIN_SHARE_JUDGED = 0.15
MAX_SHARE_AS_PRODUCT = 0.05


@dataclass(frozen=True)
class Lexicon:
    reviews: int
    # For each term, how many of the reviews use it.
    counts: dict[str, int]
    # From an aspect's one or two terms to the name that reviewers most often give it.
    aspects: dict[str, str]

    def rarity(self, term: str) -> float:
        """From 0 for a term that every review uses to 1 for one that none does."""
        return 1 - math.log1p(self.counts.get(term, 0)) / math.log(self.reviews + 2)

    def aspects_in(self, words: SignedWords) -> frozenset[str]:
        """The names of the aspects mentioned. "Sound quality" is not also "sound"."""
        terms = [term_of(word) for word, _ in words]
        found = set()
        for n, pair in enumerate(map(" ".join, pairwise(terms))):
            if pair in self.aspects:
                found.add(self.aspects[pair])
                terms[n] = terms[n + 1] = ""
        for term, (word, _) in zip(terms, words, strict=True):
            # "Writing" is an aspect, and "writes" is not.
            if (name := self.aspects.get(term)) and name.rstrip("s") == word.rstrip("s"):
                found.add(name)
        return frozenset(found)


@lru_cache(maxsize=4)
def load_lexicon(dataset: Dataset) -> Lexicon:
    return Lexicon(**STEP.entry(dataset).fill(lambda: _fit(dataset.train)).read("words.json"))


def _fit(train: pd.DataFrame) -> Parts:
    written = short_texts(shuffled(train).head(REVIEWS_READ))
    texts = [text.lower() for text in written]
    # "The Flies" and "the Net" are parts of titles.
    capitalised = Counter(word.lower() for text in written for word in _NAME.findall(text))
    plain = Counter(word for text in written for word in _COMMON_NOUN.findall(text))
    counts = Counter(term for text in texts for term in sorted(terms_of(signed_words(text))))
    statements = [found for text in texts for found in _SUBJECT.findall(text)]
    subjects = Counter(name for name, _ in statements)
    judged = Counter(name for name, said in statements if opinions(signed_words(said)))
    products = Counter(term_of(word) for text in texts for word in _PRODUCT_ITSELF.findall(text))
    aspects: dict[str, str] = {}
    for name, uses in subjects.most_common():
        words = name.split()
        terms = [term_of(word) for word in words]
        rarest = min(counts[term] for term in terms)
        if (
            all(terms)
            and uses >= max(len(words) + 1, MIN_SHARE_AS_SUBJECT * rarest)
            and judged[name] >= MIN_SHARE_JUDGED * uses
            and (NOT_ASPECTS | PRAISE | COMPLAINT).isdisjoint(words)
            and capitalised[words[0]] <= MAX_SHARE_AS_NAME * plain[words[0]]
            and products[terms[-1]] <= max(uses, MAX_SHARE_AS_PRODUCT * len(texts))
        ):
            aspects.setdefault(" ".join(terms), name)
    return {"words.json": {"reviews": len(texts), "counts": counts, "aspects": aspects}}
