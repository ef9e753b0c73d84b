"""ROUGE (Lin 2004), equal to rouge-score's F-measures without stemming."""

import re
from collections import Counter

import pandas as pd

from ..storage.store import Step
from ..text import ngrams, word_tokens
from .estimates import mean
from .measure import Measure, Sample, Statistic, not_human

_TOKEN = re.compile("[a-z0-9]+")


def rouge(text: str, reference: str, english: bool = True) -> list[float]:
    """ROUGE-1, -2 and -L. rouge-score's tokens would leave nothing of other alphabets."""
    ours, theirs = (
        _TOKEN.findall(one.lower()) if english else word_tokens(one) for one in (text, reference)
    )
    scores = []
    for size in (1, 2):
        first, second = Counter(ngrams(ours, size)), Counter(ngrams(theirs, size))
        scores.append(2 * (first & second).total() / max(1, first.total() + second.total()))
    return [*scores, 2 * _common_subsequence(ours, theirs) / max(1, len(ours) + len(theirs))]


def _common_subsequence(first: list[str], second: list[str]) -> int:
    """Its length, with a row of the usual table in the bits of one number (Hyyrö 2004)."""
    places: dict[str, int] = {}
    for place, token in enumerate(first):
        places[token] = places.get(token, 0) | 1 << place
    row = everything = (1 << len(first)) - 1
    for token in second:
        matched = row & places.get(token, 0)
        row = (row + matched | row - matched) & everything
    return len(first) - row.bit_count()


_KINDS = {
    "rouge_1": ("ROUGE-1", "single words"),
    "rouge_2": ("ROUGE-2", "pairs of words"),
    "rouge_l": ("ROUGE-L", "words in the same order"),
}


def _compute(sample: Sample) -> pd.DataFrame:
    pairs = zip(sample.texts, sample.references, strict=True)
    return pd.DataFrame([rouge(*pair, sample.dataset.english) for pair in pairs], columns=[*_KINDS])


def _measure(name: str, label: str, shared: str) -> Measure:
    return Measure(
        name,
        label,
        "Overlap, as other papers report it",
        f"How much the text and the reader's own review share, in {shared}.",
        "mean F-measure, as in rouge-score; no stemming",
        _SCORES,
        lambda texts, human: mean(texts, texts[name]),
        format="z.1%",
        shown=(name, label),
    )


_SCORES = Statistic(Step("rouge", 1), _compute, 0.0003, applies=not_human)
MEASURES = tuple(_measure(name, *words) for name, words in _KINDS.items())
