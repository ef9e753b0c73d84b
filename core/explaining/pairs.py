"""Lists from the caller's own systems: pairs to be explained, and products to choose among."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from ..data.dataset import Dataset
from ..data.reading.tables import read_table
from ..errors import InputError
from .explanation import Explanation
from .rows import reason_rows, text_rows
from .selection import Reader, because

_IDS = ("review_id", "user", "item")


def read_pairs(path: Path) -> pd.DataFrame:
    """The file, with its ids under the names of _IDS and all else as it is."""
    table = read_table(path).fillna("")
    plain = {name.strip().lower().replace(" ", "_"): name for name in reversed(table.columns)}
    found = {plain.get(role) or plain.get(f"{role}_id"): role for role in _IDS}
    table = table.rename(columns=found)
    if missing := [column for column in ("user", "item") if column not in table]:
        raise InputError(
            f"{path.name} has no column {missing[0]!r}. It needs user and item; "
            f"it has: {', '.join(table.columns)}."
        )
    return table.assign(user=table["user"].str.strip(), item=table["item"].str.strip())


def read_candidates(dataset: Dataset, path: Path) -> list[str]:
    """The item ids in a file: the column that holds most of them, with or without a header."""
    table = read_table(path).fillna("")
    known = dataset.titles.index
    columns = [pd.Index([name, *table[name]]).str.strip() for name in table.columns]
    headers = {"item", str(dataset.summary["columns"].get("item")).lower()}
    named = [column for column in columns if column[0].lower() in headers]
    matches = [known.intersection(column) for column in named or columns]
    most = max(matches, key=len)
    if any(len(other) == len(most) and set(other) != set(most) for other in matches):
        raise InputError(
            f"Several columns of {path.name} hold product ids. Name the right one item."
        )
    return most.tolist()


def explain_table(
    dataset: Dataset,
    pairs: pd.DataFrame,
    explanations: Sequence[Explanation],
    only_texts: bool = False,
) -> pd.DataFrame:
    """A row for each pair. Its other columns follow, as `input_NAME` where a name is taken."""
    if only_texts:
        table = text_rows(explanations)
    else:
        readers = [Reader.of(dataset, user) for user in pairs["user"]]
        table = reason_rows(
            dataset, explanations, because(dataset, readers, pairs["item"].tolist())
        )
    table.insert(0, "review_id", pairs["review_id"].tolist() if "review_id" in pairs else "")
    for name in pairs.columns.difference(_IDS, sort=False):
        free = name
        while free in table or (free != name and free in pairs):
            free = f"input_{free}"
        table[free] = pairs[name].to_numpy()
    return table


def asked_attributes(
    dataset: Dataset,
    pairs: pd.DataFrame,
    rating: float | None,
    helpful: float | None,
    true_ratings: bool,
) -> pd.DataFrame:
    """Each pair with the stars and helpful ratio that are given, or those of its own review."""
    asked = pairs[["user", "item"]]
    if true_ratings:
        asked = asked.merge(
            dataset.reviews[["user", "item", "rating", "helpful_ratio"]], how="left"
        )
        if unrated := int(asked["rating"].isna().sum()):
            raise InputError(
                f"{unrated:,} of {len(pairs):,} pairs have no review in {dataset.name}, and so no "
                "true stars. Leave out --true-ratings to use predicted stars."
            )
    given = {"rating": rating, "helpful_ratio": helpful}
    return asked.assign(**{column: value for column, value in given.items() if value is not None})
