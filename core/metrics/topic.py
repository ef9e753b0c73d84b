"""Which item a text is nearest to. Only measures use this; no generator may."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from ..data.dataset import Dataset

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


@lru_cache(maxsize=2)
def _profiles(dataset: Dataset) -> tuple[Any, Any, np.ndarray]:
    from sklearn.feature_extraction.text import TfidfVectorizer

    joined = dataset.train.groupby("item")["text"].agg(" ".join)
    vectorizer = TfidfVectorizer(sublinear_tf=True, stop_words="english", dtype=np.float32)
    return vectorizer, vectorizer.fit_transform(joined).T.tocsr(), joined.index.to_numpy(object)
