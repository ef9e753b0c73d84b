"""A finished study, as pages and the report read it. It stays whole if its runs are deleted."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import pandas as pd

from ..data.dataset import Dataset
from ..errors import InputError
from ..storage.store import Entry, Step
from .verdicts import Verdict

STUDIES = Step("studies", version=1)


@dataclass(frozen=True, eq=False)
class Study:
    entry: Entry
    settings: dict[str, Any]
    runs: dict[str, str]
    limits: list[str]
    verdicts: dict[str, Verdict]
    finished_at: str

    @cached_property
    def scores(self) -> pd.DataFrame:
        """A row for each source, metric and protocol, with its value and 95% interval."""
        return self.entry.read("scores.parquet")

    @cached_property
    def statistics(self) -> dict[str, pd.DataFrame]:
        """For each source, its text and statistics for each review."""
        return dict(iter(self.entry.read("reviews.parquet").groupby("source", sort=False)))

    @cached_property
    def ratings(self) -> pd.DataFrame:
        """The inner test pairs, with a column of predictions for each "protocol/source"."""
        return self.entry.read("ratings.parquet")

    @property
    def label(self) -> str:
        day, _, time = self.finished_at.partition("T")
        return (
            f"Size {self.settings['size']}, {len(self.runs)} trained models, {day} {time[:5]} UTC"
        )

    def protocol_scores(self, protocol: str) -> pd.DataFrame:
        return self.scores[self.scores["protocol"] == protocol]

    def scores_of(self, metric: str, protocol: str | None = None) -> pd.DataFrame:
        rows = self.protocol_scores(protocol) if protocol else self.scores
        return rows[rows["metric"] == metric]


@lru_cache(maxsize=4)
def load_study(entry: Entry) -> Study:
    record = entry.read("study.json")
    record["verdicts"] = {stored["claim"]: Verdict(**stored) for stored in record["verdicts"]}
    return Study(entry, **record)


def list_studies(dataset: Dataset) -> list[Study]:
    """The one last asked for comes first."""
    return [load_study(entry) for entry in reversed(STUDIES.entries(dataset))]


def latest_study(dataset: Dataset) -> Study:
    if not (entries := STUDIES.entries(dataset)):
        raise InputError(f"{dataset.name} has no study yet. Run: whyrec study {dataset.name}")
    return load_study(entries[-1])


def deletion_warning(dataset: Dataset, run_id: str) -> str:
    studies = sum(run_id in study.runs.values() for study in list_studies(dataset))
    return (
        f"Deleting run {run_id} of {dataset.name} cannot be undone. Links that show its texts "
        f"will change. Studies that used it: {studies}. They keep their results."
    )
