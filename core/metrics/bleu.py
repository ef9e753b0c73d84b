"""Corpus BLEU from counts kept for each review, so that an interval needs only their sums."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ..storage.store import Step
from ..text import ngrams, word_tokens
from .estimates import Estimate, from_sums
from .measure import Measure, Sample, Statistic, not_human

ORDERS = (1, 2, 3, 4)
BLEU_COUNTS = (
    *(f"matched_{n}" for n in ORDERS),
    *(f"written_{n}" for n in ORDERS),
    "length",
    "reference_length",
)
SWAPPED_COUNTS = tuple(f"swapped_{name}" for name in BLEU_COUNTS)
_UNSWAPPED_COUNTS = tuple(f"unswapped_{name}" for name in BLEU_COUNTS)


def bleu_counts(texts: Sequence[str], references: Sequence[str]) -> np.ndarray:
    """A row of BLEU_COUNTS for each text."""
    pairs = zip(map(word_tokens, texts), map(word_tokens, references), strict=True)
    return np.array([_counts(*pair) for pair in pairs]).reshape(-1, len(BLEU_COUNTS))


def bleu(sums: np.ndarray, order: int = 4) -> np.ndarray:
    """BLEU x 100, without smoothing, for each row of summed BLEU_COUNTS."""
    precisions = sums[:, :order] / sums[:, 4 : 4 + order]
    brevity = np.exp(np.minimum(0, 1 - sums[:, 9] / sums[:, 8].clip(min=1e-9)))
    return 100 * brevity * precisions.prod(axis=1) ** (1 / order)


def _counts(text: list[str], reference: list[str]) -> list[int]:
    matched = [0] * len(ORDERS)
    for n in ORDERS:
        matched[n - 1] = (Counter(ngrams(text, n)) & Counter(ngrams(reference, n))).total()
        if not matched[n - 1]:
            break
    # nltk counts at least one n-gram for each text, however short.
    written = [max(1, len(text) - n + 1) for n in ORDERS]
    return [*matched, *written, len(text), len(reference)]


def _own(sample: Sample) -> pd.DataFrame:
    return pd.DataFrame(bleu_counts(sample.texts, sample.references), columns=BLEU_COUNTS)


def _own_and_swapped(sample: Sample) -> pd.DataFrame:
    both = [bleu_counts(texts or [], sample.references) for texts in (sample.texts, sample.retold)]
    return pd.DataFrame(np.hstack(both), columns=[*_UNSWAPPED_COUNTS, *SWAPPED_COUNTS])


def _bleu(texts: pd.DataFrame, columns: Sequence[str] = BLEU_COUNTS, order: int = 4) -> Estimate:
    estimate = from_sums(texts, texts[list(columns)], lambda sums: bleu(sums, order))
    return replace(estimate, bounds=(0, 100))


COUNTS = Statistic(Step("bleu-counts", 1), _own, 0.0005, applies=not_human)
_SWAPPED = Statistic(
    Step("swapped-bleu-counts", 1),
    _own_and_swapped,
    0.001,
    applies=lambda dataset, origin: origin.unit is not None,
    retold="swapped",
)
_SIGNATURE = "corpus BLEU-{} x 100; lower-cased word tokens; one reference; no smoothing"
GROUP = "Likeness to the reader's own review"
MEASURES = (
    Measure(
        "bleu",
        "Word overlap (BLEU-4)",
        GROUP,
        "How many phrases the text shares with what this reader really wrote, from 0 to 100. "
        "Two people who review one product share very few, so scores are small.",
        _SIGNATURE.format(4),
        COUNTS,
        lambda texts, human: _bleu(texts),
        shown=("matched_2", "Word pairs shared"),
    ),
    Measure(
        "bleu_1",
        "Single words (BLEU-1)",
        GROUP,
        "How many of the text's words the reader also wrote, from 0 to 100.",
        _SIGNATURE.format(1),
        COUNTS,
        lambda texts, human: _bleu(texts, order=1),
        shown=("matched_1", "Words shared"),
    ),
    Measure(
        "personal",
        "Personal",
        GROUP,
        "How much word overlap falls when the text is written for another reader.",
        "BLEU minus BLEU with readers swapped between pairs",
        _SWAPPED,
        lambda texts, human: _bleu(texts, _UNSWAPPED_COUNTS) - _bleu(texts, SWAPPED_COUNTS),
    ),
)
