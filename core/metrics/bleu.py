"""Corpus BLEU-4 from counts kept for each review, so that a bootstrap is one matrix product."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ..text import ngrams, word_tokens

ORDERS = (1, 2, 3, 4)
BLEU_COUNTS = (
    *(f"matched_{n}" for n in ORDERS),
    *(f"written_{n}" for n in ORDERS),
    "length",
    "reference_length",
)


def bleu_counts(texts: Sequence[str], references: Sequence[str]) -> np.ndarray:
    """A row of BLEU_COUNTS for each text."""
    pairs = zip(map(word_tokens, texts), map(word_tokens, references), strict=True)
    return np.array([_counts(*pair) for pair in pairs]).reshape(-1, len(BLEU_COUNTS))


def bleu(sums: np.ndarray) -> np.ndarray:
    """BLEU x 100, without smoothing, for each row of summed BLEU_COUNTS."""
    precisions = sums[:, :4] / sums[:, 4:8]
    brevity = np.exp(np.minimum(0, 1 - sums[:, 9] / sums[:, 8].clip(min=1e-9)))
    return 100 * brevity * precisions.prod(axis=1) ** 0.25


def _counts(text: list[str], reference: list[str]) -> list[int]:
    matched = [0] * len(ORDERS)
    for n in ORDERS:
        matched[n - 1] = (Counter(ngrams(text, n)) & Counter(ngrams(reference, n))).total()
        if not matched[n - 1]:
            break
    # nltk counts at least one n-gram for each text, however short.
    written = [max(1, len(text) - n + 1) for n in ORDERS]
    return [*matched, *written, len(text), len(reference)]
