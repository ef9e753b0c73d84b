"""Whether texts repeat each other, or themselves."""

import pandas as pd

from ..storage.store import Step
from ..text import ngrams, word_tokens
from .estimates import share, without_interval
from .measure import Measure, Statistic


def has_loop(text: str) -> bool:
    runs = ngrams(word_tokens(text), 4)
    return len(set(runs)) < len(runs)


LOOPS = Statistic(
    Step("loops", 1), lambda sample: pd.DataFrame({"loops": list(map(has_loop, sample.texts))})
)
MEASURES = (
    Measure(
        "loops",
        "Goes in circles",
        "Readability and variety",
        "The share of texts that repeat four words in a row.",
        "some four word tokens in a row occur twice",
        LOOPS,
        lambda texts, human: share(texts, texts["loops"]),
        higher_is_better=False,
        format="z.1%",
        shown=("loops", "Goes in circles"),
    ),
    Measure(
        "distinct",
        "Different texts",
        "Readability and variety",
        "The share of texts that are not repeats. It falls as more reviews are scored, "
        "so compare it only at equal numbers of reviews.",
        "different texts / all texts; no interval",
        LOOPS,
        lambda texts, human: without_interval(texts["text"].nunique() / len(texts)),
        format="z.0%",
    ),
)
