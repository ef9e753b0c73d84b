"""A text's words and clauses, with negation resolved."""

from functools import lru_cache

import regex
import snowballstemmer

from ..text import word_tokens
from .english import CLAUSE_BREAKS, COMPLAINT, FILLER, NEGATIONS, PRAISE

NEGATION_REACH = 4
OPINION_REACH = 5

_CLAUSE_BREAK = regex.compile(
    r"""[;；] | \s(?:but|although|though|however|whereas|while|except|yet)\b
    | \sand\s(?=(?:the|its?|they|i|this|there)\b) | ,\s(?=(?:the|its?|they|i|this)\b)""",
    regex.VERBOSE | regex.IGNORECASE,
)

SignedWords = list[tuple[str, bool]]


def signed_words(text: str) -> SignedWords:
    """Each word, and whether a negation shortly before it in its clause turns it around."""
    signed = []
    reach = 0
    for token in word_tokens(text):
        if token in CLAUSE_BREAKS:
            reach = 0
        if token in NEGATIONS or token.endswith("n't"):
            reach = NEGATION_REACH
        elif token[0].isalnum():
            # "Could not be happier", "not only cheap" and "don't waste your money" deny nothing.
            reach *= token not in ("only", "better", "happier", "more", "waste")
            signed.append((token, reach > 0))
            reach -= reach > 0
    return signed


def clauses(sentence: str) -> list[SignedWords]:
    """The parts of a sentence that can each hold an opinion of their own."""
    return [words for part in _CLAUSE_BREAK.split(sentence) if (words := signed_words(part))]


@lru_cache(maxsize=200_000)
def term_of(word: str) -> str:
    """The stem of a lower-case word, or nothing for a word that carries no claim."""
    word = word.removesuffix("'s")
    # A stemmer keeps state while it works, so threads cannot share one.
    return "" if word in FILLER else snowballstemmer.stemmer("english").stemWord(word)


def terms_of(words: SignedWords) -> frozenset[str]:
    return frozenset(term for word, _ in words if (term := term_of(word)))


def opinions(words: SignedWords) -> list[int]:
    """1 for each listed word that praises and -1 for each that complains, after negation."""
    return [
        1 if (word in PRAISE) != negated else -1
        for word, negated in words
        if word in PRAISE or word in COMPLAINT
    ]


def around(words: SignedWords, positions: list[int]) -> SignedWords:
    """The stretch of a clause that is close enough to these words to be about them."""
    return words[max(0, min(positions) - OPINION_REACH) : max(positions) + OPINION_REACH + 1]


def side_of(words: SignedWords) -> int:
    """1 if the listed words mostly praise, -1 if they mostly complain, and otherwise 0."""
    total = sum(opinions(words))
    return (total > 0) - (total < 0)
