"""The rating predictor, which supplies the stars when nobody gives them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..data.dataset import Dataset, per_dataset
from ..storage.store import key_of

VERSION = 1
# How many average ratings a user or an item may be taken to have before its own.
SHRINKAGES = np.geomspace(1, 64, 13)
ROUNDS = 4


@dataclass(frozen=True)
class Predictor:
    """rating = mean + the user's effect + the item's effect, each shrunk towards zero."""

    key: str
    mean: float
    user_effects: dict[str, float]
    item_effects: dict[str, float]
    user_shrinkage: float

    def predict(self, users: Sequence[str], items: Sequence[str]) -> np.ndarray:
        """Stars from 1 to 5 for each pair. An unknown user or item has no effect."""
        effects = np.array([self.user_effects.get(user, 0.0) for user in users])
        return np.clip(self.usual(items) + effects, 1, 5)

    def new_user_effect(self, ratings: Mapping[str, float]) -> float:
        residual = sum(ratings.values()) - self.usual(list(ratings)).sum()
        return float(residual / (len(ratings) + self.user_shrinkage))

    def usual(self, items: Sequence[str]) -> np.ndarray:
        """What an average user gives each item, before clipping."""
        return self.mean + np.array([self.item_effects.get(item, 0.0) for item in items])


@per_dataset()
def load_predictor(dataset: Dataset) -> Predictor:
    """Fit on the evidence by alternating least squares. That is quick, so nothing is stored."""
    users, user_ids = pd.factorize(dataset.evidence["user"])
    items, item_ids = pd.factorize(dataset.evidence["item"])
    ratings = dataset.evidence["rating"].to_numpy(float)
    mean = float(ratings.mean())
    user_effects = np.zeros(len(user_ids))
    for _ in range(ROUNDS):
        item_effects, _ = _shrunk_means(items, ratings - mean - user_effects[users])
        user_effects, shrinkage = _shrunk_means(users, ratings - mean - item_effects[items])
    return Predictor(
        key_of("predictor", VERSION, dataset.evidence_key),
        mean,
        dict(zip(user_ids.tolist(), user_effects.tolist(), strict=True)),
        dict(zip(item_ids.tolist(), item_effects.tolist(), strict=True)),
        shrinkage,
    )


def _shrunk_means(groups: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, float]:
    """Each group's mean, shrunk by whatever best predicts a value from the others of its group."""
    counts = np.bincount(groups)
    sums, squares = np.bincount(groups, values), np.bincount(groups, values**2)

    def leave_one_out_error(shrinkage: float) -> float:
        share = 1 / (counts - 1 + shrinkage)
        own = 1 + share
        return float(np.sum(own**2 * squares + share * sums**2 * (counts * share - 2 * own)))

    # On a tie, as when everyone writes once, shrink the most.
    shrinkage = float(min(SHRINKAGES[::-1], key=lambda s: round(leave_one_out_error(s), 6)))
    return sums / (counts + shrinkage), shrinkage
