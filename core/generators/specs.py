"""Asking for a trained generator."""

import shutil
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from ..data.dataset import Dataset
from ..errors import DamagedError, InputError
from ..progress import Progress, silent
from ..settings import overridden
from ..storage.store import Entry, Parts
from ..training.downloads import Pinned
from ..training.runs import RUNS, Recipe, Run, open_run
from .description import SIZES, Family
from .registry import all_generators


@dataclass(frozen=True)
class RunSpec(Recipe):
    """What to train. `overrides` replaces settings of the size's preset by name."""

    def __post_init__(self) -> None:
        # As text, so that a path or a NumPy number can be stored with the run.
        object.__setattr__(self, "overrides", {k: str(v) for k, v in self.overrides.items()})
        if self.model not in (trainable := trainable_models()):
            choices = ", ".join(trainable)
            raise InputError(f"{self.model!r} is not a model to train. Choose from: {choices}.")
        if self.size not in SIZES:
            raise InputError(f"There is no size {self.size!r}. Choose from: {', '.join(SIZES)}.")
        if not 0 <= self.seed < 2**31:
            raise InputError(f"The seed must be from 0 to {2**31 - 1}, not {self.seed}.")

    @property
    def family(self) -> Family:
        family = all_generators()[self.model].family
        assert family
        return family()

    @property
    def settings(self) -> Any:
        preset = self.family.preset(self.size)
        # Whoever names a number of epochs means all of them.
        is_capped = "epochs" in self.overrides and hasattr(preset, "max_batches")
        return overridden(preset, {**({"max_batches": 0} if is_capped else {}), **self.overrides})

    @property
    def missing_downloads(self) -> list[Pinned]:
        return [model for model in self.family.downloads(self.settings) if not model.folder]

    def entry(self, dataset: Dataset) -> Entry:
        identity = (self.model, self.settings, self.seed, self.uses_helpful(dataset))
        # In format 1 every seed had the dropout of seed 0, so only that one's runs still match.
        dropout = ["own dropout"] * bool(self.seed)
        return RUNS.entry(dataset, self.family.version(self.settings), identity, *dropout)

    def is_trained(self, dataset: Dataset) -> bool:
        """A run with a damaged file is not."""
        entry = self.entry(dataset)
        try:
            return entry.exists and bool(open_run(dataset, entry))
        except DamagedError:
            return False


def trainable_models() -> list[str]:
    return [name for name, info in all_generators().items() if info.family]


def train(
    dataset: Dataset, spec: RunSpec, device: str | None = None, progress: Progress = silent
) -> Run:
    """The run for `spec`: from the cache, resumed from its checkpoint, or trained afresh."""
    entry = spec.entry(dataset)

    def compute() -> Parts:
        from ..training.hardware import describe, pick_device
        from ..training.loop import TrainingOptions

        # What a model learns is measured, so it learns from `train` alone.
        needs_training = all_generators()[spec.model].needs_training
        if needs_training and dataset.validate.empty:
            raise InputError(
                f"{dataset.name} has no `validate` reviews, so training cannot tell when a model "
                "is at its best. Prepare more reviews, or mark some rows `validate`."
            )
        options = TrainingOptions(spec.seed, pick_device(device), checkpoints(entry), progress)
        seen = dataset.held_out() if needs_training else dataset
        parts, history = spec.family.fit(seen, spec.settings, spec.uses_helpful(dataset), options)
        record = {
            "spec": asdict(spec),
            "settings": asdict(spec.settings),
            "epochs": history.epochs,
            "seconds": history.seconds,
            "device": describe(options.device),
            "finished_at": datetime.now(UTC).isoformat(timespec="seconds"),
        }
        return {**parts, "run.json": record}

    if entry.exists and not spec.is_trained(dataset):
        entry.delete()
    entry.fill(compute)
    shutil.rmtree(checkpoints(entry), ignore_errors=True)
    return open_run(dataset, entry)


def checkpoints(entry: Entry) -> Path:
    return entry.folder / "checkpoint"


def estimate_seconds(dataset: Dataset, spec: RunSpec, threads: int | None = None) -> float:
    """Roughly how long `train` will take here. Zero for a cached run."""
    from ..training.hardware import operations_per_second, pick_device

    if spec.is_trained(dataset):
        return 0.0
    rate = operations_per_second(pick_device(), threads)
    return 3 + spec.family.training_operations(dataset, spec.settings) / rate
