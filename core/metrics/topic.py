"""Which item a text is nearest to. Only measures use this; no generator may."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..data.dataset import Dataset, per_dataset
from ..storage.store import Step
from .estimates import share
from .measure import Measure, Sample, Statistic

_CELLS_AT_ONCE = 20_000_000


def on_topic(dataset: Dataset, texts: Sequence[str], items: Sequence[str]) -> np.ndarray:
    """Whether each text's own item is its nearest, by TF-IDF cosine with the `train` reviews."""
    vectorizer, profiles, names = _profiles(dataset)
    vectors, rows = vectorizer.transform(texts), max(1, _CELLS_AT_ONCE // len(names))
    nearest: list[str | None] = []
    for start in range(0, len(texts), rows):
        cosines = (vectors[start : start + rows] @ profiles).toarray()
        nearest += [names[row.argmax()] if row.any() else None for row in cosines]
    return np.array([found == item for found, item in zip(nearest, items, strict=True)])


@per_dataset()
def _profiles(dataset: Dataset) -> tuple[Any, Any, np.ndarray]:
    from sklearn.feature_extraction.text import TfidfVectorizer

    joined = dataset.train.groupby("item")["text"].agg(" ".join)
    vectorizer = TfidfVectorizer(sublinear_tf=True, stop_words="english", dtype=np.float32)
    return vectorizer, vectorizer.fit_transform(joined).T.tocsr(), joined.index.to_numpy(object)


def _compute(sample: Sample) -> pd.DataFrame:
    items = sample.rows["item"].tolist()
    return pd.DataFrame({"on_topic": on_topic(sample.dataset, sample.texts, items)})


MEASURES = (
    Measure(
        "on_topic",
        "On topic",
        "Truth and copying",
        "The share of texts whose words point to the right product and no other. "
        "Copying scores high, so people's figure is a floor, not a goal.",
        "nearest item by TF-IDF cosine; sublinear tf; English stop words",
        Statistic(Step("on-topic", 1), _compute),
        lambda texts, human: share(texts, texts["on_topic"]),
        format="z.1%",
        shown=("on_topic", "On topic"),
    ),
)
