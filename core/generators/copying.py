"""Keeps a generator from passing off a customer's words as its own."""

from ..data.dataset import Dataset, per_dataset
from ..data.lookup import Quote, values_by
from ..text import ngrams, sentences, word_tokens

LEAST_WORDS, RUN_WORDS = 5, 8


def copied_from(dataset: Dataset, column: str, name: str, sentence: str) -> Quote | None:
    """The sentence of an item's or a user's reviews that this one copies, if there is one.

    A copy has five words or more, and holds eight in a row from that sentence or equals it.
    """
    known = _runs_of(dataset, column, name)
    return next((known[run] for run in _runs(sentence) if run in known), None)


@per_dataset(64)
def _runs_of(dataset: Dataset, column: str, name: str) -> dict[int, Quote]:
    columns = (values_by(dataset, column, name, wanted) for wanted in ("review_id", "text", "date"))
    quotes = (
        Quote(review_id, sentence, date)
        for review_id, text, date in zip(*columns, strict=True)
        for sentence in sentences(text)
    )
    return {run: quote for quote in quotes for run in _runs(quote.text)}


def _runs(sentence: str) -> list[int]:
    words = [token for token in word_tokens(sentence) if token[0].isalnum()]
    if len(words) < LEAST_WORDS:
        return []
    return list(map(hash, ngrams(words, min(len(words), RUN_WORDS))))
