"""Each source's texts for `test` reviews, and their statistics. Both are cached steps."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

import numpy as np
import pandas as pd

from ..data.dataset import Dataset, short_texts
from ..errors import InputError
from ..evidence.reviews import VERSIONS as CHECK_VERSIONS
from ..explaining.explain import requests_for
from ..generators.baselines import BASELINES, Baseline
from ..generators.interface import Attributes, Decoding, Generator, Predicting, true_attributes
from ..generators.loading import load_generator
from ..metrics.bleu import bleu_counts
from ..metrics.catalog import SWAPPED_COUNTS
from ..metrics.statistics import review_statistics
from ..storage.store import Parts, Step, key_of
from .sources import NETWORKS

TEXTS = Step("texts", version=1)
STATISTICS = Step("statistics", version=1)
# A little more than the paper's test set.
MAX_ROWS = 60_000

# What a text is written from: the review's own attributes; the predicted stars and the default
# helpful ratio; or its own attributes but another pair's user.
Told = Literal["true", "predicted", "swapped"]


@dataclass(frozen=True)
class Source:
    """Where texts come from. `name` is what tables call it."""

    name: str
    model: str
    run: str | None = None
    decoding: Decoding = "greedy"

    def generator(self, dataset: Dataset) -> Generator:
        if self.model in BASELINES:
            return Baseline(dataset, self.model)
        return load_generator(dataset, self.model, self.run)


HUMAN = Source("human", "human")


@lru_cache(maxsize=4)
def scored_rows(dataset: Dataset) -> pd.DataFrame:
    """`test` in a fixed random order, so that its first rows are always a fair sample."""
    if dataset.test.empty:
        raise InputError(f"{dataset.name} has no `test` reviews to measure on. Prepare more.")
    order = pd.util.hash_pandas_object(dataset.test["review_id"] + "/scored", index=False)
    return dataset.test.iloc[np.argsort(order)[:MAX_ROWS]].reset_index(drop=True)


def texts_of(dataset: Dataset, source: Source, rows: pd.DataFrame, told: Told) -> pd.DataFrame:
    """A `text` and a `note` for each row."""
    if source == HUMAN:
        return pd.DataFrame({"text": short_texts(rows), "note": ""})
    generator, requests = source.generator(dataset), _requests(dataset, rows, told)

    def compute() -> Parts:
        written = generator.write(requests, source.decoding)
        table = {"text": [w.text for w in written], "note": [" ".join(w.notes) for w in written]}
        return {"texts.parquet": pd.DataFrame(table)}

    asked = key_of([list(vars(request).values()) for request in requests])
    entry = TEXTS.entry(dataset, generator.key, source.decoding, asked)
    return entry.fill(compute).read("texts.parquet")


def statistics_of(
    dataset: Dataset, source: Source, rows: pd.DataFrame, told: Told = "true"
) -> pd.DataFrame:
    """`review_statistics` of the source's texts, and for a network what only a network has."""
    texts = texts_of(dataset, source, rows, told)
    table = text_statistics(dataset, rows, texts["text"].tolist()).assign(note=texts["note"])
    if source.model not in NETWORKS:
        return table
    generator = source.generator(dataset)
    assert isinstance(generator, Predicting)

    def compute() -> Parts:
        nats, tokens = generator.negative_log_likelihood(rows)
        extra = pd.DataFrame({f"{source.model.partition('-')[2]}_nats": nats, "tokens": tokens})
        if told == "true" and source.decoding == "greedy":
            swapped = texts_of(dataset, source, rows, "swapped")["text"].tolist()
            extra[list(SWAPPED_COUNTS)] = bleu_counts(swapped, short_texts(rows))
        return {"table.parquet": extra}

    identity = (generator.key, source.decoding, told, rows["review_id"].tolist())
    return table.join(STATISTICS.entry(dataset, identity).fill(compute).read("table.parquet"))


def text_statistics(dataset: Dataset, rows: pd.DataFrame, texts: list[str]) -> pd.DataFrame:
    entry = STATISTICS.entry(dataset, rows["review_id"].tolist(), texts, CHECK_VERSIONS)
    entry.fill(lambda: {"table.parquet": review_statistics(dataset, rows, texts)})
    return entry.read("table.parquet")


def _requests(dataset: Dataset, rows: pd.DataFrame, told: Told) -> list[Attributes]:
    if told == "predicted":
        return requests_for(dataset, rows[["user", "item"]])[0]
    requests = true_attributes(dataset, rows)
    if told == "true":
        return requests
    others = np.random.default_rng(0).permutation(len(requests))
    return [replace(own, user=requests[n].user) for own, n in zip(requests, others, strict=True)]
