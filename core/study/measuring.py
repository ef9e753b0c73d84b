"""From an author's texts to the statistics of each review. Each statistic is a cached step."""

from dataclasses import dataclass
from functools import cache

import pandas as pd

from ..data.dataset import Dataset
from ..metrics.catalog import text_statistics
from ..metrics.measure import Depth, Sample, Statistic
from ..progress import Progress, Update, silent
from .authors import Author, Told

# Reading a text for its opinions takes far less time than checking its sentences.
READ_PER_CHECKED = 5
TEXTS_TABLE = "texts"
# One training's tables, by the kind of their statistic's step, and TEXTS_TABLE.
Tables = dict[str, pd.DataFrame]


@dataclass(frozen=True)
class Effort:
    """On how many of the first rows an author is measured, at each depth."""

    rows: int
    read: int = 0
    checked: int = 0
    on_request: bool = False

    @classmethod
    def checking(cls, rows: int, checked: int, on_request: bool = False) -> "Effort":
        return cls(rows, READ_PER_CHECKED * checked, checked, on_request)

    def rows_at(self, depth: Depth) -> int:
        return min(self.rows, (self.rows, self.read, self.checked)[depth])

    def statistics(self, dataset: Dataset, author: Author) -> list[Statistic]:
        return [
            one
            for one in text_statistics()
            if self.rows_at(one.depth)
            and (self.on_request or not one.on_request)
            and one.applies(dataset, author.origin)
        ]

    def seconds(self, dataset: Dataset, author: Author, writing: float) -> float:
        """Roughly, on one core, if nothing is cached and a text takes `writing` seconds."""
        return self.rows * writing + sum(
            self.rows_at(one.depth) * (one.seconds + writing * bool(one.retold))
            for one in self.statistics(dataset, author)
        )


def measure(
    dataset: Dataset,
    author: Author,
    rows: pd.DataFrame,
    effort: Effort,
    told: Told = "true",
    progress: Progress = silent,
) -> Tables:
    dataset, rows = dataset.held_out(), rows.head(effort.rows).reset_index(drop=True)
    own = author.texts(dataset, rows, told, progress)
    assert own is not None
    texts = rows[["review_id", "item", "rating"]].join(own)
    generator = author.generator(dataset) if author.origin.unit else None

    @cache
    def retold(how: Told, count: int) -> list[str] | None:
        found = own if how == told else author.texts(dataset, rows.head(count), how, progress)
        return None if found is None else found["text"].head(count).tolist()

    def table(statistic: Statistic) -> pd.DataFrame | None:
        progress(Update(f"Measuring {author.source.label}", 0))
        first = texts.head(effort.rows_at(statistic.depth))
        if statistic.retold == "swapped" and told != "true":
            return None
        second = retold(statistic.retold, len(first)) if statistic.retold else None
        if statistic.retold and second is None:
            return None
        written = first["text"].tolist()
        sample = Sample(dataset, rows.head(len(first)), written, second, generator, progress)
        inputs = (first["review_id"].tolist(), written, second, generator, statistic.depends_on())
        entry = statistic.step.entry(dataset, *inputs)
        entry.fill(lambda: {"table.parquet": statistic.compute(sample)})
        return first.join(entry.read("table.parquet"))

    tables = {one.step.kind: table(one) for one in effort.statistics(dataset, author)}
    return {TEXTS_TABLE: texts} | {kind: one for kind, one in tables.items() if one is not None}


def side_by_side(tables: Tables) -> pd.DataFrame:
    """All statistics in one table. One that covers only the first rows is NaN in the others."""
    texts = tables[TEXTS_TABLE]
    own = (table.drop(columns=texts.columns, errors="ignore") for table in tables.values())
    joined = pd.concat([texts, *own], axis=1)
    return joined.astype(dict.fromkeys(joined.select_dtypes(["bool", object], "str"), float))
