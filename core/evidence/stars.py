"""How many stars a text sounds like."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np
import pandas as pd

from ..data.dataset import Dataset, short_texts
from ..storage.store import Parts, Step
from .english import COMPLAINT, PRAISE
from .terms import SignedWords, signed_words

STEP = Step("stars", 2, "models")
REVIEWS_PER_STAR = 12_000
MIN_REVIEWS_PER_FEATURE = 3
INVERSE_PENALTY = 3.0
# Listed opinion words start from this weight, so that a few hundred reviews are enough.
OPINION_PRIOR = 4.0


@dataclass(frozen=True)
class StarModel:
    """Logistic regression on words and word pairs. It has no intercept: no evidence is 3 stars."""

    key: str
    weights: dict[str, float]

    def predict(self, texts: Sequence[str]) -> np.ndarray:
        """The stars, from 1 to 5, that each text or sentence sounds like."""
        return np.array([self.stars_of(signed_words(text)) for text in texts])

    def stars_of(self, words: SignedWords) -> float:
        features = _features(words)
        total = sum(self.weights.get(feature, 0.0) for feature in features)
        return 3 + 2 * math.tanh(total * _scale(features) / 2)


@lru_cache(maxsize=4)
def load_star_model(dataset: Dataset) -> StarModel:
    entry = STEP.entry(dataset).fill(lambda: _fit(dataset.train))
    return StarModel(entry.key, entry.read("weights.json"))


def shuffled(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows in a random order that depends on their ids alone."""
    return rows.iloc[np.argsort(pd.util.hash_pandas_object(rows["review_id"], index=False))]


def _features(words: SignedWords) -> list[str]:
    singles = [f"~{word}" if negated else word for word, negated in words]
    # A denial is usually bad news, unless what it denies is a fault.
    denied = {word for word, negated in words if negated}
    denial = ["~"] if denied and denied.isdisjoint(COMPLAINT) else []
    return list(dict.fromkeys([*denial, *singles, *map(" ".join, pairwise(singles))]))


def _scale(features: list[str]) -> float:
    return 1 / math.sqrt(len(features) + 4)


def _prior() -> dict[str, float]:
    signs = dict.fromkeys(sorted(PRAISE), 1) | dict.fromkeys(sorted(COMPLAINT), -1)
    plain = {word: OPINION_PRIOR * sign for word, sign in signs.items()}
    return plain | {f"~{word}": -weight for word, weight in plain.items()}


def _fit(train: pd.DataFrame) -> Parts:
    from scipy.optimize import minimize
    from scipy.sparse import csr_array
    from scipy.special import expit

    drawn = shuffled(train)
    rows = drawn.groupby(drawn["rating"].round()).head(REVIEWS_PER_STAR)
    documents = [_features(signed_words(text)) for text in short_texts(rows)]
    counts = Counter(feature for features in documents for feature in features)
    prior = _prior()
    common = [feature for feature, count in counts.items() if count >= MIN_REVIEWS_PER_FEATURE]
    columns = {feature: n for n, feature in enumerate(dict.fromkeys([*prior, *common]))}
    known = [[columns[f] for f in features if f in columns] for features in documents]
    lengths = [len(found) for found in known]
    matrix = csr_array(
        (
            np.repeat([_scale(features) for features in documents], lengths),
            np.array([column for found in known for column in found], dtype=int),
            np.cumsum([0, *lengths]),
        ),
        shape=(len(known), len(columns)),
    )
    start = np.array([prior.get(feature, 0.0) for feature in columns])
    targets = (rows["rating"].to_numpy(float) - 1) / 4
    # Praise, complaint and the middle count the same, however rare complaints are.
    _, side, sizes = np.unique(
        np.sign(rows["rating"].round() - 3), return_inverse=True, return_counts=True
    )
    importance = INVERSE_PENALTY * sizes.mean() / sizes[side]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits, moved = matrix @ weights, weights - start
        misfit = importance @ (np.logaddexp(0, logits) - targets * logits)
        slope = matrix.T @ (importance * (expit(logits) - targets))
        return misfit + moved @ moved / 2, slope + moved

    fitted = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 60}).x
    return {"weights.json": dict(zip(columns, fitted.round(3).tolist(), strict=True))}
