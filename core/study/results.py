"""A finished study, as pages and the report read it. It stays whole if its runs are deleted."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import pandas as pd

from ..data.dataset import Dataset, per_dataset
from ..errors import InputError
from ..generators.registry import all_generators
from ..storage.store import Entry, Step
from .authors import protected
from .questions import Verdict
from .scorecard import Scorecard
from .sources import Source, known_sources
from .tasks import DONE

STUDIES = Step("studies", version=2, reads=(DONE,))


@dataclass(frozen=True, eq=False)
class Study:
    entry: Entry
    settings: dict[str, Any]
    # Each trained source's first run, and all of its runs.
    runs: dict[str, str]
    trainings: dict[str, list[str]]
    sources: dict[str, Source]
    # What it did not measure, and why. `limits` begins with these.
    left_out: list[str]
    limits: list[str]
    verdicts: dict[str, Verdict]
    # Empty in a study that version 0.1 stored.
    scorecard: Scorecard
    finished_at: str

    @cached_property
    def scores(self) -> pd.DataFrame:
        """A row for each source, metric and protocol, with its value and 95% interval."""
        return self.entry.read("scores.parquet")

    @cached_property
    def statistics(self) -> dict[str, pd.DataFrame]:
        """For each source, its first training's text and statistics for each review."""
        table = self.entry.read("reviews.parquet")
        table = table if self.scorecard else table.assign(text=protected(table["text"]))
        return dict(iter(table.groupby("source", sort=False)))

    @cached_property
    def ratings(self) -> pd.DataFrame:
        """The inner test pairs, with columns "protocol/source" and "text/protocol/source"."""
        return self.entry.read("ratings.parquet")

    @property
    def id(self) -> str:
        return self.entry.key

    @property
    def label(self) -> str:
        day, _, time = self.finished_at.partition("T")
        count = sum(map(len, self.trainings.values()))
        return (
            f"Study {self.id[:4]} of {day} {time[:5]} UTC: size {self.settings['size']}, "
            f"{count or 'no'} trained model{'s' * (count != 1)}, seed {self.settings['seed']}"
        )

    @property
    def omissions(self) -> list[str]:
        """What it left out, and the generators that it was not asked about."""
        others = [
            f"“{one.label}”"
            for name, one in all_generators().items()
            if name not in self.settings["models"]
        ]
        return [*self.left_out, *[f"It was not asked to test {', '.join(others)}."] * bool(others)]

    def protocol_scores(self, protocol: str) -> pd.DataFrame:
        return self.scores[self.scores["protocol"] == protocol]

    def scores_of(self, metric: str, protocol: str | None = None) -> pd.DataFrame:
        rows = self.protocol_scores(protocol) if protocol else self.scores
        return rows[rows["metric"] == metric]

    def score(self, source: str, metric: str) -> pd.Series:
        """The `value`, `low` and `high` of a measure of text. NaN if there is none."""
        rows = self.scores_of(metric).set_index("source")[["value", "low", "high"]]
        return rows.reindex([source]).iloc[0]

    def answers_to(self, asks: str) -> list[Verdict]:
        """One for each decoding."""
        return [verdict for verdict in self.verdicts.values() if verdict.asks == asks]

    def delete(self) -> None:
        self.entry.delete()


def load_study(dataset: Dataset, entry: Entry) -> Study:
    # A study that was deleted and run again has the same place.
    return _read_study(dataset, entry, (entry.folder / "study.json").stat().st_mtime_ns)


@per_dataset(32)
def _read_study(dataset: Dataset, entry: Entry, stored_at: int) -> Study:
    record = entry.read("study.json")
    if "sources" not in record:
        return _released_study(entry, record)
    record["verdicts"] = {stored["claim"]: Verdict(**stored) for stored in record["verdicts"]}
    record["sources"] = {stored["name"]: Source(**stored) for stored in record["sources"]}
    record["scorecard"] = {
        source: {stored["asks"]: Verdict(**stored) for stored in row}
        for source, row in record["scorecard"].items()
    }
    return Study(entry, **record)


def _released_study(entry: Entry, record: dict[str, Any]) -> Study:
    """Version 0.1 trained once from seed 0, judged greedy decoding, and stored no labels."""
    known = {source.name: source for source in known_sources()}
    sources = {
        name: known.get(name) or Source(name, name, "#7E6BC4", "A generator.", "shown")
        for name in entry.read("scores.parquet")["source"].unique()
    }
    decoding = "greedy" if any(source.role == "paper" for source in sources.values()) else None
    verdicts = (Verdict(**stored, decoding=decoding) for stored in record["verdicts"])
    return Study(
        entry,
        record["settings"] | {"trainings": 1, "seed": 0},
        record["runs"],
        {source: [run] for source, run in record["runs"].items()},
        sources,
        [],
        record["limits"],
        {verdict.claim: replace(verdict, asks=verdict.claim) for verdict in verdicts},
        {},
        record["finished_at"],
    )


def list_studies(dataset: Dataset) -> list[Study]:
    """The one last asked for comes first."""
    return [load_study(dataset, entry) for entry in reversed(STUDIES.entries(dataset))]


def latest_study(dataset: Dataset) -> Study:
    if not (entries := STUDIES.entries(dataset)):
        raise InputError(f"{dataset.name} has no study yet. Run: whyrec study {dataset.name}")
    return load_study(dataset, entries[-1])


def run_deletion_warning(dataset: Dataset, run_id: str) -> str:
    studies = sum(
        any(run_id in runs for runs in study.trainings.values()) for study in list_studies(dataset)
    )
    return (
        f"Deleting run {run_id} of {dataset.name} cannot be undone. Links that show its texts "
        f"will change. Studies that used it: {studies}. They keep their results."
    )
