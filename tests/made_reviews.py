"""Small data sets written out in a test."""

import numpy as np
import pandas as pd

from whyrec.core.data.dataset import Dataset
from whyrec.core.storage.store import key_of


def made_dataset(rows, **options):
    """Rows are dicts. What a row leaves out is filled in: its own user, `train`, no votes."""
    usual = {
        "item": "it",
        "rating": 5.0,
        "text": "Fine.",
        "helpful_ratio": np.nan,
        "split": "train",
        "date": "",
    }
    filled = [{"review_id": f"r{n}", "user": f"u{n}", **usual, **row} for n, row in enumerate(rows)]
    reviews = pd.DataFrame(filled).astype({"rating": float})
    reviews["title"] = reviews["item"]
    return Dataset(key_of(reviews.to_csv(), options), "made", reviews, **options)


def with_held_out_changed(dataset):
    """The same `train`, with other stars and text in `validate` and `test`."""
    reviews = dataset.reviews.copy()
    held_out = reviews["split"] != "train"
    reviews.loc[held_out, "rating"] = 6 - reviews.loc[held_out, "rating"]
    reviews.loc[held_out, "text"] = "The plot is a wonderful secret that nobody may quote."
    return Dataset(key_of(dataset.key, "changed"), "changed", reviews)
