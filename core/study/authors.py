"""Whatever writes a source's texts for `test` reviews. All of them see `train` alone."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd
import polars as pl

from ..data.dataset import Dataset, per_dataset, short_texts
from ..data.privacy import protected_texts
from ..errors import InputError
from ..explaining.explain import requests_for
from ..generators.baselines import Baseline
from ..generators.description import Decoding
from ..generators.interface import Attributes, Generator, true_attributes
from ..generators.loading import load_generator
from ..generators.registry import NETWORKS, generator_info
from ..generators.specs import RunSpec
from ..metrics.measure import Origin
from ..progress import Progress, Update, silent
from ..storage.store import Parts, Step, key_of
from ..text import shorten
from .sources import CONSTANT, HUMAN, UNTRAINED, Source

TEXTS = Step("texts", version=2)
# A little more than the paper's test set.
MAX_ROWS = 60_000
CONSTANT_TEXT = "I really like it. It is very good. I would recommend it to anyone."
# How much writing is stored at once, and may be lost by a stop.
_BLOCK_SECONDS = 8

# What a text is written from: the review's own attributes; the predicted stars and the default
# helpful ratio; or its own attributes but another pair's user.
Told = Literal["true", "predicted", "swapped"]


@per_dataset()
def scored_rows(dataset: Dataset) -> pd.DataFrame:
    """`test` in a fixed random order, so that its first rows are always a fair sample."""
    if dataset.test.empty:
        raise InputError(f"{dataset.name} has no `test` reviews to measure on. Prepare more.")
    order = pd.util.hash_pandas_object(dataset.test["review_id"] + "/scored", index=False)
    return dataset.test.iloc[np.argsort(order)[:MAX_ROWS]].reset_index(drop=True)


def protected(texts: pd.Series) -> list[str]:
    """For texts that did not come from today's prepared reviews, and so may name an address."""
    return protected_texts(pl.Series(texts.tolist(), dtype=pl.String)).to_list()


@dataclass(frozen=True)
class Author:
    source: Source

    @property
    def origin(self) -> Origin:
        return Origin()

    @property
    def seconds_per_text(self) -> float:
        return 0.0001

    def generator(self, dataset: Dataset) -> Generator | None:
        return None

    def texts(
        self, dataset: Dataset, rows: pd.DataFrame, told: Told, progress: Progress = silent
    ) -> pd.DataFrame | None:
        """A `text` and a `note` for each row. None if it cannot be told that."""
        raise NotImplementedError


@dataclass(frozen=True)
class People(Author):
    source: Source = HUMAN

    @property
    def origin(self) -> Origin:
        return Origin(is_human=True)

    def texts(
        self, dataset: Dataset, rows: pd.DataFrame, told: Told, progress: Progress = silent
    ) -> pd.DataFrame:
        return pd.DataFrame({"text": short_texts(rows), "note": ""})


@dataclass(frozen=True)
class Constant(Author):
    source: Source = CONSTANT

    def texts(
        self, dataset: Dataset, rows: pd.DataFrame, told: Told, progress: Progress = silent
    ) -> pd.DataFrame:
        return pd.DataFrame({"text": [CONSTANT_TEXT] * len(rows), "note": ""})


@dataclass(frozen=True)
class Copier(Author):
    """One of the paper's baselines."""

    seed: int = 0

    def texts(
        self, dataset: Dataset, rows: pd.DataFrame, told: Told, progress: Progress = silent
    ) -> pd.DataFrame:
        baseline = Baseline(dataset.held_out(), self.source.name)
        return _written(baseline, _requests(dataset, rows, told), "best", self.seed)


@dataclass(frozen=True)
class Generated(Author):
    """A generator under one decoding. If it is trained, one training of it."""

    model: str
    decoding: Decoding
    run: str | None = None

    @property
    def origin(self) -> Origin:
        info, is_best = generator_info(self.model), self.decoding == "best"
        unit = info.network.unit if info.network and not is_best else None
        return Origin(unit=unit, chosen_by_check=info.uses_check and is_best)

    @property
    def seconds_per_text(self) -> float:
        return generator_info(self.model).seconds_per_text[self.decoding]

    def generator(self, dataset: Dataset) -> Generator:
        return load_generator(dataset.held_out(), self.model, self.run)

    def texts(
        self, dataset: Dataset, rows: pd.DataFrame, told: Told, progress: Progress = silent
    ) -> pd.DataFrame:
        generator, requests = self.generator(dataset), _requests(dataset, rows, told)
        size = max(1, int(_BLOCK_SECONDS / max(self.seconds_per_text, 0.001)))

        def block(start: int) -> pd.DataFrame:
            progress(Update(f"{self.source.label} is writing", start / len(requests)))
            asked = requests[start : start + size]

            def compute() -> Parts:
                return {"texts.parquet": _written(generator, asked, self.decoding)}

            # A plug-in's key need only differ from its own earlier ones.
            identity = (self.model, generator.key, self.decoding)
            entry = TEXTS.entry(dataset, identity, key_of([[*vars(r).values()] for r in asked]))
            return entry.fill(compute).read("texts.parquet")

        return pd.concat(map(block, range(0, len(requests), size)), ignore_index=True)


@dataclass(frozen=True)
class Untrained(Generated):
    """Shows how much of a network's score comes from choosing among its drafts."""

    source: Source = UNTRAINED
    model: str = NETWORKS[0]
    decoding: Decoding = "best"
    seed: int = 0

    def generator(self, dataset: Dataset) -> Generator:
        return _untrained(dataset.held_out(), self.model, self.seed)


@per_dataset(1)
def _untrained(dataset: Dataset, model: str, seed: int) -> Generator:
    family: Any = RunSpec(model).family
    return family.untrained(dataset, seed)


def _written(
    generator: Generator, requests: list[Attributes], decoding: Decoding, draft: int = 0
) -> pd.DataFrame:
    written = generator.write(requests, decoding, draft)
    if len(written) != len(requests):
        raise InputError(f"A generator gave {len(written)} texts for {len(requests)} requests.")
    return pd.DataFrame(
        {"text": [shorten(w.text) for w in written], "note": [" ".join(w.notes) for w in written]}
    )


def _requests(dataset: Dataset, rows: pd.DataFrame, told: Told) -> list[Attributes]:
    if told == "predicted":
        return requests_for(dataset.held_out(), rows[["user", "item"]])[0]
    requests = true_attributes(dataset, rows)
    if told == "true":
        return requests
    others = np.random.default_rng(0).permutation(len(requests))
    return [replace(own, user=requests[n].user) for own, n in zip(requests, others, strict=True)]
