"""How positive a text sounds to TextBlob. Only measures use this; no generator may."""

import re
from collections.abc import Sequence

import numpy as np

from ..text import plain_marks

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
