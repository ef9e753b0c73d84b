"""Seeded choices that depend on a review's user and item, never on its place in the file."""

import numpy as np
import pandas as pd
import polars as pl

_SPLIT_ENDS = (0.7, 0.8)


def stable_hashes(texts: pl.Series) -> np.ndarray:
    """64 bits for each text. polars' own hash changes between releases; pandas' does not."""
    return pd.util.hash_array(texts.to_numpy(), categorize=False)


def hashed_pairs(reviews: pl.DataFrame) -> pl.DataFrame:
    return pl.DataFrame({role: stable_hashes(reviews[role]) for role in ("user", "item")})


def hexadecimal(hashes: np.ndarray) -> pl.Series:
    return pl.Series(np.frombuffer(hashes.astype(">u8").tobytes().hex().encode(), "S16")).cast(str)


def generated_ids(users: np.ndarray, items: np.ndarray) -> pl.Series:
    """Review ids for a file that has none."""
    return "r" + hexadecimal(mixed(users, items))


def mixed(hashes: np.ndarray, other: np.ndarray | int) -> np.ndarray:
    """A new hash from two."""
    salt = np.uint64(other % 2**64) if isinstance(other, int) else other
    return pd.util.hash_array(pd.util.hash_array(hashes) + salt)


def split_numbers(
    users: np.ndarray, items: np.ndarray, seed: int, times: np.ndarray | None = None
) -> np.ndarray:
    """0 (train), 1 (validate) or 2 (test) for each review, in shares of 70, 10 and 20%.

    With `times`, the oldest reviews are in train and the newest in test.
    """
    lots = mixed(mixed(users, items), seed)
    order = lots.argsort() if times is None else np.lexsort((lots, times))
    numbers = np.zeros(len(order), dtype=np.int8)
    for end in _SPLIT_ENDS:
        numbers[order[round(end * len(order)) :]] += 1
    return numbers


def whole_histories(users: np.ndarray, limit: int, seed: int) -> np.ndarray:
    """Which reviews to keep: all those of randomly drawn users, and at most `limit` in all."""
    _, user_of_row, sizes = np.unique(mixed(users, seed), return_inverse=True, return_counts=True)
    fits = sizes <= limit
    drawn = fits & (np.cumsum(sizes * fits) <= limit)
    room = limit - sizes[drawn].sum()
    # The next user has too many reviews for what room is left, but later ones may not.
    for user in np.flatnonzero(~drawn & (sizes <= room)):
        if sizes[user] <= room:
            drawn[user], room = True, room - sizes[user]
        if not room:
            break
    return drawn[user_of_row]
