"""Four readability formulas, equal to textstat's, which counts each word anew in every text."""

import re
from collections.abc import Sequence
from itertools import chain

import numpy as np
import pandas as pd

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
