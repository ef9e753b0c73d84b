"""Which rows say again what another row says."""

import numpy as np
import pandas as pd
import polars as pl

from .splitting import mixed

# Two people may write the same few words, but not the same paragraph. Both are in bytes, so that
# they mean about as much in every script.
_SHORT_TEXT, _LONG_TEXT = 30, 200


def anonymous_copies(rows: pl.DataFrame) -> np.ndarray:
    """The rows with no reviewer that repeat an earlier one, as overlapping scrapes do.

    `user` is a hash of what such a row says, and `wording` one of its text alone.
    """
    anonymous = rows.filter("anonymous")
    review_id = pl.col("review_id") if "review_id" in rows.columns else pl.lit(None, pl.UInt64)
    is_stock_phrase = (pl.col("length") < _SHORT_TEXT) | (
        pl.col("user").n_unique().over("wording") > 1
    )
    same_in_all = ~pl.struct("user", "time", review_id.alias("id")).is_first_distinct()
    is_copy = (same_in_all & (review_id.is_not_null() | ~is_stock_phrase)) | (
        ~pl.col("user").is_first_distinct() & (pl.col("length") >= _LONG_TEXT)
    )
    copies = np.zeros(len(rows), dtype=bool)
    copies[rows["anonymous"].to_numpy()] = anonymous.select(is_copy).to_series().to_numpy()
    return copies


def superseded(rows: pl.DataFrame) -> np.ndarray:
    """All but a user's latest review of each item. Of equally late ones, the first stays."""
    pairs = mixed(rows["user"].to_numpy(), rows["item"].to_numpy())
    repeated = np.flatnonzero(pd.Index(pairs).duplicated(keep=False))
    times = rows["time"].gather(repeated).fill_null(0).to_numpy()
    latest_first = repeated[np.argsort(-times, kind="stable")]
    dropped = np.zeros(len(rows), dtype=bool)
    dropped[latest_first] = pd.Index(pairs[latest_first]).duplicated()
    return dropped
