"""A text's tone: to TextBlob, which no generator may use, and to the reader."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..opinions.models import why_unread
from ..opinions.reading import OPINIONS
from ..opinions.stored import stored_opinions
from ..storage.store import Step
from ..text import plain_marks
from .estimates import pearson
from .measure import Depth, Measure, Sample, Statistic, in_english

_IRREGULAR = {"ca": "can", "wo": "will", "sha": "shall", "ai": "is"}
_CONTRACTION = re.compile(r"\b(\w+)n't\b", re.IGNORECASE)


def expanded(text: str) -> str:
    """Write "n't" as " not", the only form that TextBlob takes as a denial."""
    return _CONTRACTION.sub(
        lambda found: f"{_IRREGULAR.get(found[1].lower(), found[1])} not", plain_marks(text)
    )


def polarity(texts: Sequence[str]) -> np.ndarray:
    """From -1 to 1. A blank text has no tone, and gets NaN."""
    from textblob.en import sentiment

    return np.array([sentiment(expanded(text))[0] if text.strip() else np.nan for text in texts])


def _sides(sample: Sample) -> pd.DataFrame:
    found = stored_opinions(sample.dataset, sample.texts)
    sides = [np.mean([one.side for one in opinions] or [0]) for opinions in found]
    return pd.DataFrame({"side": sides}).where(pd.Series(sample.texts).str.strip() != "", axis=0)


def _p_value(texts: pd.DataFrame) -> float:
    from scipy.stats import pearsonr

    defined = texts.dropna(subset="polarity")
    return float(pearsonr(defined["polarity"], defined["rating"]).pvalue)


POLARITY = Statistic(
    Step("polarity", 1),
    lambda sample: pd.DataFrame({"polarity": polarity(sample.texts)}),
    0.0007,
    applies=in_english,
)
_SIDES = Statistic(
    Step("sides", 1, reads=(OPINIONS,)),
    _sides,
    0.015,
    Depth.OPINIONS,
    lambda dataset, origin: not why_unread(dataset),
)
MEASURES = (
    Measure(
        "tone",
        "Tone follows stars",
        "Tone",
        "How closely happy and unhappy wording follows the stars: 0 is not at all, 1 is exactly. "
        "This is the paper's measure. Its word list misses some denials.",
        "Pearson's r of stars and TextBlob polarity, contractions expanded",
        POLARITY,
        lambda texts, human: pearson(texts, texts["polarity"], texts["rating"]),
        shown=("polarity", "Tone (-1 to 1)"),
        p_value=_p_value,
    ),
    Measure(
        "reader_tone",
        "Opinions follow stars",
        "Tone",
        "The same, for the praise and complaints that whyrec's opinion reader finds. It hears "
        "denials, but flatters a generator that chose its sentences with that reader.",
        "Pearson's r of stars and the mean side of a text's opinions",
        _SIDES,
        lambda texts, human: pearson(texts, texts["side"], texts["rating"]),
        shown=("side", "Opinions (-1 to 1)"),
    ),
)
