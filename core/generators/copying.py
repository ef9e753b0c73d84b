"""Keeps a generator from passing off a customer's words as its own."""

from collections.abc import Iterable

from ..text import ngrams, word_tokens

COPIED_WORDS = 12


def long_runs(texts: Iterable[str]) -> set[tuple[str, ...]]:
    """Every run of 12 words in the texts, whatever its capitals and punctuation."""
    return {
        run
        for text in texts
        for run in ngrams([t for t in word_tokens(text) if t[0].isalnum()], COPIED_WORDS)
    }
