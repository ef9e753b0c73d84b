"""Four readability formulas, equal to textstat's, which counts each word anew in every text."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np
import pandas as pd

from ..storage.store import Step
from .estimates import Estimate, from_sums, mean, wasserstein
from .measure import Measure, Statistic, in_english

READABILITY = ("coleman_liau", "flesch", "smog", "dale_chall")
_SENTENCE = re.compile(r"\b[^.!?]+[.!?]*")
_THREE_WORDS = re.compile(r"\w\S*\s\W*\w\S*\s\W*\w")


def readability(texts: Sequence[str]) -> pd.DataFrame:
    """A column for each formula. A text without words has no score, and gets NaN."""
    from textstat.backend import counts, selections, validations

    listed = [selections.list_words(text) for text in texts]
    word_of, distinct = pd.factorize(np.array(list(chain.from_iterable(listed)), dtype=object))
    words = np.array([len(found) for found in listed])
    text_of = np.repeat(np.arange(len(texts)), words)

    def total(per_word: Sequence[float] | np.ndarray) -> np.ndarray:
        return np.bincount(text_of, np.asarray(per_word, dtype=float)[word_of], len(texts))

    syllables = np.array([counts.count_syllables(word, "en_US") for word in distinct])
    letters = total([len(word) - word.count("'") for word in distinct])
    hard = total([validations.is_difficult_word(word, 0, "en_US") for word in distinct])
    # Like textstat, count no fragment of one or two words as a sentence.
    sentences = np.array(
        [max(1, sum(map(bool, map(_THREE_WORDS.match, _SENTENCE.findall(t))))) for t in texts]
    )
    words = np.where(words, words, np.nan)
    sentence_length, hard_percent = words / sentences, 100 * hard / words
    word_length = total(syllables) / words
    scores = {
        "coleman_liau": 5.8 * letters / words - 29.6 / sentence_length - 15.8,
        "flesch": np.where(word_length, 206.835 - 1.015 * sentence_length - 84.6 * word_length, 0),
        "smog": 1.043 * np.sqrt(30 * total(syllables >= 3) / sentences) + 3.1291,
        "dale_chall": 0.1579 * hard_percent
        + 0.0496 * sentence_length
        + 3.6365 * (hard_percent > 5),
    }
    return pd.DataFrame(scores).where(pd.Series(words > 0), axis=0)


def _reading_gap(texts: pd.DataFrame, human: pd.DataFrame) -> Estimate:
    gaps = [wasserstein(texts, texts[formula], human[formula]) for formula in READABILITY]
    spreads = [_spread(human, human[formula]) for formula in READABILITY]
    # A formula that gives all people one score, as SMOG does for short texts, sets no scale.
    scaled = [pair for pair in zip(gaps, spreads, strict=True) if pair[1][0] > 1e-6]
    if not scaled:
        return replace(gaps[0], samples=gaps[0].samples * np.nan)
    with np.errstate(divide="ignore", invalid="ignore"):
        samples = np.mean([gap.samples / spread for gap, spread in scaled], axis=0)
    bias = float(np.mean([gap.bias[0] / spread[0] for gap, spread in scaled]))
    return replace(gaps[0], samples=samples, bias=(bias, 0))


def _spread(table: pd.DataFrame, scores: pd.Series) -> np.ndarray:
    centred = (scores - scores.mean()).fillna(0)
    return from_sums(
        table,
        np.column_stack([scores.notna(), centred, centred**2]),
        lambda sums: np.sqrt(sums[:, 2] / sums[:, 0] - (sums[:, 1] / sums[:, 0]) ** 2),
    ).samples


def _gap_in(formula: str, name: str, meaning: str, ends: tuple[str, str]) -> Measure:
    return Measure(
        formula,
        f"Gap in {name}",
        "Reading level, formula by formula",
        f"How far the texts' spread of {name} lies from people's. {meaning}",
        "Wasserstein distance; formulas of textstat 0.7.8",
        SCORES,
        lambda texts, human: wasserstein(texts, texts[formula], human[formula]),
        higher_is_better=False,
        shown=(formula, name),
        against_human=True,
        ends=ends,
    )


SCORES = Statistic(
    Step("readability", 1), lambda sample: readability(sample.texts), 0.0005, applies=in_english
)
_RISING = ("easier", "harder")
MEASURES = (
    Measure(
        "reading_ease",
        "Reading ease",
        "Readability and variety",
        "Flesch's score, from the lengths of words and sentences: about 30 is hard, and 90 very "
        "easy. It does not know whether a text makes sense.",
        "mean Flesch reading ease, as in textstat 0.7.8",
        SCORES,
        lambda texts, human: mean(texts, texts["flesch"]),
        format="z.0f",
        shown=("flesch", "Flesch reading ease"),
    ),
    Measure(
        "reading_gap",
        "Gap in reading level",
        "Readability and variety",
        "How far the texts' reading level lies from people's, on average over four school "
        "formulas. 1 is as far as people usually lie from their own average.",
        "mean of the four Wasserstein distances, each over people's standard deviation",
        SCORES,
        _reading_gap,
        higher_is_better=False,
        shown=("flesch", "Flesch reading ease"),
        against_human=True,
    ),
    _gap_in(
        "coleman_liau",
        "Coleman-Liau index",
        "The index is a school grade, from letters a word and words a sentence.",
        _RISING,
    ),
    _gap_in(
        "flesch",
        "Flesch reading ease",
        "A higher score is easier: shorter words and shorter sentences.",
        _RISING[::-1],
    ),
    _gap_in(
        "smog",
        "SMOG index",
        "It counts long words. It means little under three sentences, and fragments of "
        "two words are not counted as sentences.",
        _RISING,
    ),
    _gap_in(
        "dale_chall",
        "Dale-Chall score",
        "The score rises with the share of words that a child would not know.",
        _RISING,
    ),
)
