"""The prepared data sets, by name."""

from functools import cache

import numpy as np

from ..errors import InputError
from ..store import key_of
from .dataset import SPLITS, Dataset
from .demo import simulate


def dataset_names() -> list[str]:
    return ["demo"]


@cache
def load_dataset(name: str) -> Dataset:
    if name != "demo":
        raise InputError(f"There is no data set named {name!r}. Prepare it with: whyrec prepare")
    rows = simulate().reviews
    rows = rows.assign(
        rating=rows["rating"].astype(float),
        helpful_ratio=rows["helpful_votes"] / rows["total_votes"],
        split=np.random.default_rng(0).choice(SPLITS, len(rows), p=(0.7, 0.1, 0.2)),
    ).drop(columns=["helpful_votes", "total_votes", "detail"])
    return Dataset(key_of(rows.to_csv()), name, rows, summary={"made_up": True})
