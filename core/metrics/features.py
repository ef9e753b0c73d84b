"""FMR, FCR and DIV (Li, Zhang and Chen 2020), as in PETER.

The features are the main words of the aspects in the real reviews. PETER's data has one feature
for each review: here, its first.
"""

import numpy as np
import pandas as pd

from ..opinions.merging import head_of
from ..opinions.models import why_unread
from ..opinions.reading import OPINIONS
from ..opinions.stored import stored_opinions
from ..storage.store import Step
from ..text import word_tokens
from .estimates import Estimate, from_sums, share, without_interval
from .measure import Depth, Measure, Sample, Statistic


def _compute(sample: Sample) -> pd.DataFrame:
    heads = (
        [head_of(one.aspect) for one in review if one.is_noun]
        for review in stored_opinions(sample.dataset, sample.references)
    )
    return pd.DataFrame({"features": [" ".join(h.split()[-1] for h in own if h) for own in heads]})


def _mentions(texts: pd.DataFrame) -> pd.DataFrame:
    """Whether each text holds each feature."""
    features = sorted(set(" ".join(texts["features"]).split()))
    tokens = (set(word_tokens(text)) for text in texts["text"])
    return pd.DataFrame([[one in own for one in features] for own in tokens], columns=features)


def _matching(texts: pd.DataFrame, human: pd.DataFrame) -> Estimate:
    first = texts["features"].str.partition(" ")[0]
    found = [one in word_tokens(text) for one, text in zip(first, texts["text"], strict=True)]
    return share(texts, pd.Series(found), first != "")


def _diversity(texts: pd.DataFrame, human: pd.DataFrame) -> Estimate:
    def shared_by_a_pair(sums: np.ndarray) -> np.ndarray:
        pairs = sums * (sums - 1)
        return pairs[:, 1:].sum(axis=1) / pairs[:, 0]

    columns = np.column_stack([np.ones(len(texts)), _mentions(texts)])
    return from_sums(texts, columns, shared_by_a_pair)


FEATURES = Statistic(
    Step("features", 1, reads=(OPINIONS,)),
    _compute,
    0.001,
    Depth.OPINIONS,
    lambda dataset, origin: not why_unread(dataset),
)
_GROUP = "Features, as other papers report them"
_SIGNATURE = "as in PETER; the features are the aspects of the real reviews"
MEASURES = (
    Measure(
        "fmr",
        "Names the reader's feature (FMR)",
        _GROUP,
        "The share of texts that name the first feature which the reader's own review judges.",
        _SIGNATURE,
        FEATURES,
        _matching,
        format="z.1%",
        against_human=True,
    ),
    Measure(
        "fcr",
        "Features covered (FCR)",
        _GROUP,
        "The share of all features that some text names. Compare it only at equal numbers of "
        "reviews.",
        f"{_SIGNATURE}; no interval",
        FEATURES,
        lambda texts, human: without_interval(_mentions(texts).any().mean()),
        format="z.0%",
        against_human=True,
    ),
    Measure(
        "div",
        "Features repeated (DIV)",
        _GROUP,
        "How many features two texts have in common, on average.",
        _SIGNATURE,
        FEATURES,
        _diversity,
        higher_is_better=False,
    ),
)
