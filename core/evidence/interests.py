"""What a reader cares about, going by their own reviews."""

import math
from collections import Counter
from functools import lru_cache

from ..data.dataset import Dataset
from .lexicon import load_lexicon
from .quotable import Quotable
from .reviews import train_values
from .terms import signed_words, terms_of

READER_REVIEWS = 30


@lru_cache(maxsize=8192)
def reader_interests(dataset: Dataset, user: str) -> dict[str, float]:
    """How much a reader's own reviews dwell on each term. Aspects count double."""
    texts = train_values(dataset, "user", user, "text")[:READER_REVIEWS]
    lexicon = load_lexicon(dataset)
    uses = Counter(term for text in texts for term in terms_of(signed_words(text)))
    return {
        term: lexicon.rarity(term) * count / (count + 1) * (2 if term in lexicon.aspects else 1)
        for term, count in uses.items()
    }


def interest_in(quotable: Quotable, interests: dict[str, float]) -> float:
    shared = math.fsum(interests.get(term, 0.0) for term in quotable.terms)
    return math.tanh(shared / math.sqrt(len(quotable.terms)))
