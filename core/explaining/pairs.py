"""Another recommender's list of users and items, to be explained."""

from pathlib import Path

import pandas as pd

from ..data.dataset import Dataset
from ..data.reading.tables import read_table
from ..errors import InputError


def read_pairs(path: Path) -> pd.DataFrame:
    table = read_table(path)
    table = table.rename(columns=lambda name: name.strip().lower().replace(" ", "_"))
    table = table.rename(columns={f"{c}_id": c for c in ("user", "item") if c not in table})
    if missing := [column for column in ("user", "item") if column not in table]:
        raise InputError(
            f"{path.name} has no column {missing[0]!r}. It needs user and item; "
            f"it has: {', '.join(table.columns)}."
        )
    return table.fillna("")


def with_true_ratings(dataset: Dataset, pairs: pd.DataFrame) -> pd.DataFrame:
    """Each pair with the stars and helpful ratio of its own review."""
    known = dataset.reviews[["user", "item", "rating", "helpful_ratio"]]
    rated = pairs[["user", "item"]].merge(known, how="left")
    if unrated := int(rated["rating"].isna().sum()):
        raise InputError(
            f"{unrated:,} of {len(pairs):,} pairs have no review in {dataset.name}, and so no true "
            "stars. Leave out --true-ratings to use predicted stars."
        )
    return rated
