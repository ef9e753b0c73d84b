"""Finished trainings: what is recorded about each, and finding one."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ..data.dataset import Dataset, per_dataset
from ..errors import InputError, NotTrainedError
from ..storage.store import Entry, Step

RUNS = Step("runs", version=1, area="models")


@dataclass(frozen=True)
class Recipe:
    """What was trained. `overrides` replaces settings of the size's preset by name."""

    model: str
    size: str = "quick"
    seed: int = 0
    helpful: bool = True
    overrides: Mapping[str, Any] = field(default_factory=dict)

    def uses_helpful(self, dataset: Dataset) -> bool:
        return self.helpful and dataset.helpfulness != "none"

    def has_all_attributes(self, dataset: Dataset) -> bool:
        return self.helpful or dataset.helpfulness == "none"


@dataclass(frozen=True)
class Run:
    """A finished training. `epochs` has each epoch's losses, time and sample texts."""

    entry: Entry
    spec: Recipe
    settings: dict[str, Any]
    epochs: list[dict[str, Any]]
    seconds: float
    device: str
    finished_at: str

    @property
    def id(self) -> str:
        return self.entry.key

    @property
    def validate_loss(self) -> float:
        """NaN for a generator that was prepared and not fitted."""
        return min((epoch["validate_loss"] for epoch in self.epochs), default=math.nan)

    @property
    def validation_method(self) -> int:
        """A learner raises it when its losses no longer compare with its earlier ones."""
        return self.epochs[0].get("validation_method", 1) if self.epochs else 1

    def learned_from(self, dataset: Dataset) -> str:
        """Says which reviews it learned from, if others have been added since."""
        for earlier in dataset.summary.get("extends", ()):
            added = len(dataset.reviews) - earlier["reviews"]
            if earlier["key"] == self.entry.dataset_key and added > 0:
                return (
                    f"This generator was trained when there were {earlier['reviews']:,} reviews "
                    f"(up to {earlier['source']}), before {added:,} more were added."
                )
        return ""


def open_run(dataset: Dataset, entry: Entry) -> Run:
    """Raises InputError if any of its files is damaged."""
    return _read_run(dataset, entry, entry.file_states)


@per_dataset(512)
def _read_run(dataset: Dataset, entry: Entry, file_states: tuple) -> Run:
    """Pages list the runs on every slider move, so only changed files are read again."""
    entry.verify()
    record = entry.read("run.json")
    return Run(entry, **{**record, "spec": Recipe(**record["spec"])})


def scan_runs(dataset: Dataset) -> tuple[list[Run], dict[str, str]]:
    """The finished runs, oldest first, and by id the reason why any other cannot be opened."""
    runs, unreadable = [], {}
    for entry in _entries(dataset):
        try:
            runs.append(open_run(dataset, entry))
        except InputError as error:
            unreadable[entry.key] = str(error)
    return runs, unreadable


def list_runs(dataset: Dataset) -> list[Run]:
    return scan_runs(dataset)[0]


def run_entry(dataset: Dataset, run_id: str) -> Entry:
    for entry in _entries(dataset):
        if entry.key == run_id:
            return entry
    raise InputError(f"{dataset.name} has no run {run_id!r}. `whyrec runs` lists them.")


def best_run(dataset: Dataset, model: str) -> Run:
    """The model's best run on `validate`, among those with all the data set's attributes.

    Losses compare only on the same reviews and by the same method, so the latest come first.
    """
    complete = [
        run
        for run in reversed(list_runs(dataset))
        if run.spec.model == model and run.spec.has_all_attributes(dataset)
    ]
    if not complete:
        raise NotTrainedError(dataset.name, model)
    return min(
        complete,
        key=lambda run: (
            dataset.lineage.index(run.entry.dataset_key),
            -run.validation_method,
            run.validate_loss if run.epochs else 0,
        ),
    )


def _entries(dataset: Dataset) -> list[Entry]:
    return [entry for key in reversed(dataset.lineage) for entry in RUNS.entries(dataset, key)]
