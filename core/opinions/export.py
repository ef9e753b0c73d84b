"""Opinions as one table: of a product, of a whole data set, or of texts from elsewhere."""

from pathlib import Path

import pandas as pd

from ..data.dataset import Dataset
from ..data.lookup import evidence_rows, reviews_by
from ..data.reading.tables import read_table
from ..errors import InputError
from ..progress import Progress, silent
from .reader import read_texts
from .reading import in_blocks, opinion_table, opinions_in

COLUMNS = ["review_id", "item", "topic", "aspect", "opinion", "side", "text", "clause"]


def dataset_opinions(dataset: Dataset, item: str | None = None) -> pd.DataFrame:
    """A row for each opinion on one item, or on all. `text` is the opinion's sentence."""
    items = list(evidence_rows(dataset, "item")) if item is None else [item]
    reviews = (reviews_by(dataset, "item", one) for one in items)
    tables = (_exported(opinions_in(dataset, rows)) for rows in reviews)
    return pd.concat(tables, ignore_index=True)


def file_opinions(dataset: Dataset, path: Path, progress: Progress = silent) -> pd.DataFrame:
    """The same for a table with the columns review_id and text, and perhaps item."""
    table = read_table(path).rename(columns=lambda name: name.strip().lower().replace(" ", "_"))
    table = table.loc[:, ~table.columns.duplicated()].fillna("")
    if missing := [column for column in ("review_id", "text") if column not in table]:
        raise InputError(
            f"{path.name} has no column {missing[0]!r}. It needs review_id and text; "
            f"it has: {', '.join(table.columns)}."
        )
    found = [
        one for texts in in_blocks(table["text"].tolist(), progress) for one in read_texts(texts)
    ]
    reviews = table.reindex(columns=["review_id", "item"], fill_value="")
    return _exported(opinion_table(dataset, reviews, found))


def _exported(opinions: pd.DataFrame) -> pd.DataFrame:
    return opinions.rename(columns={"sentence": "text"})[COLUMNS]
