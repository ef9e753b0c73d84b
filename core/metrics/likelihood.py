"""How probable a network finds real reviews, under the distribution that it samples from."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from ..generators.description import Unit
from ..storage.store import Step
from .estimates import Estimate, from_sums
from .measure import Measure, Sample, Statistic


def _statistic(unit: Unit, seconds: float) -> Statistic:
    def compute(sample: Sample) -> pd.DataFrame:
        nats, tokens = sample.generator.negative_log_likelihood(sample.rows)
        return pd.DataFrame({f"{unit}_nats": nats, f"{unit}_tokens": tokens})

    step = Step(f"{unit}-likelihood", 1)
    return Statistic(step, compute, seconds, applies=lambda dataset, origin: origin.unit == unit)


def _per_token(texts: pd.DataFrame, unit: Unit, scale: Callable) -> Estimate:
    columns = texts[[f"{unit}_nats", f"{unit}_tokens"]]
    return from_sums(texts, columns, lambda sums: scale(sums[:, 0] / sums[:, 1]))


_GROUP = "Surprise at real reviews"
MEASURES = (
    Measure(
        "perplexity",
        "Perplexity",
        _GROUP,
        "Among how many words the model hesitates, on average, as it reads real reviews.",
        "per word token and end symbol; words under 16 in train merged; at most 100 tokens",
        _statistic("word", 0.004),
        lambda texts, human: _per_token(texts, "word", np.exp),
        higher_is_better=False,
        format=".1f",
    ),
    Measure(
        "bits_per_character",
        "Bits per character",
        _GROUP,
        "How surprised the model is by each letter of real reviews.",
        "per character and end symbol; at most 500 characters",
        _statistic("char", 0.008),
        lambda texts, human: _per_token(texts, "char", lambda nats: nats / np.log(2)),
        higher_is_better=False,
    ),
)
