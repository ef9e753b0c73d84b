"""RMSE of the predictor and NDCG@10 of the ranker, beside baselines tuned on `validate`.

Usage: python benchmarks/ranking.py NAME... [--split validate]
"""

import argparse
import time

import numpy as np
import pandas as pd

from whyrec.core.data.dataset import Dataset
from whyrec.core.data.library import load_dataset
from whyrec.core.explaining.selection import user_ratings
from whyrec.core.ratings.predictor import load_predictor
from whyrec.core.ratings.ranking import history_of, load_ranker

TOP = 10
EASE_PENALTIES = (30, 100, 300, 1000)
EASE_MAX_ITEMS = 5000


def relevant_items(rows: pd.DataFrame) -> dict[str, set[str]]:
    return rows[rows["rating"] >= 4].groupby("user")["item"].agg(set).to_dict()


def ndcg(lists: list[list[str]], relevant: dict[str, set[str]]) -> np.ndarray:
    """NDCG@10 of each user's list, in the order of `relevant`."""
    gains = 1 / np.log2(np.arange(TOP) + 2)
    return np.array(
        [
            sum(gains[n] for n, item in enumerate(items) if item in liked)
            / gains[: len(liked)].sum()
            for items, liked in zip(lists, relevant.values(), strict=True)
        ]
    )


def ease_lists(dataset: Dataset, users: list[str], penalty: float) -> list[list[str]]:
    """EASE (Steck 2019). A user whom `train` lacks gets the most reviewed items."""
    table = pd.crosstab(dataset.train["user"], dataset.train["item"]).astype(np.float32)
    bought = table.to_numpy()
    inverse = np.linalg.inv(bought.T @ bought + penalty * np.eye(bought.shape[1]))
    weights = np.eye(bought.shape[1]) - inverse / np.diag(inverse)
    known = table.reindex(users, fill_value=0).to_numpy()
    scores = np.where(known > 0, -np.inf, known @ weights + 1e-9 * bought.sum(axis=0))
    return table.columns.to_numpy()[np.argsort(-scores, axis=1)[:, :TOP]].tolist()


def report(dataset: Dataset, split: str) -> None:
    rows = getattr(dataset, split)
    predicted = load_predictor(dataset).predict(rows["user"].tolist(), rows["item"].tolist())
    for label, guess in (("predictor", predicted), ("mean", dataset.train["rating"].mean())):
        print(f"{dataset.name} RMSE, {label}: {np.mean((rows['rating'] - guess) ** 2) ** 0.5:.4f}")

    relevant = relevant_items(rows)
    ranker = load_ranker(dataset)
    start = time.perf_counter()
    histories = [history_of(user_ratings(dataset, user), bought=True) for user in relevant]
    ours = ndcg(list(ranker.rank(histories, TOP)), relevant)
    speed = len(ours) / (time.perf_counter() - start)
    print(f"{dataset.name} NDCG@10, whyrec: {ours.mean():.4f} ({speed:,.0f} users a second)")
    if len(ranker.items) > EASE_MAX_ITEMS:
        return
    tuning = relevant_items(dataset.validate)
    penalty = max(
        EASE_PENALTIES, key=lambda p: ndcg(ease_lists(dataset, list(tuning), p), tuning).mean()
    )
    ease = ndcg(ease_lists(dataset, list(relevant), penalty), relevant)
    random = np.random.default_rng(0)
    gaps = [random.choice(ours - ease, len(ours)).mean() for _ in range(1000)]
    low, high = np.percentile(gaps, [2.5, 97.5])
    print(f"{dataset.name} NDCG@10, EASE: {ease.mean():.4f} (whyrec {low:+.4f} to {high:+.4f})")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="+", metavar="NAME")
    parser.add_argument("--split", choices=["validate", "test"], default="test")
    options = parser.parse_args()
    for name in options.names:
        report(load_dataset(name).held_out(), options.split)
