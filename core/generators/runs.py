"""Trained models: asking for one, finding one, and what is recorded about each."""

import shutil
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, cast

from ..data.dataset import Dataset
from ..errors import InputError, NotTrainedError
from ..progress import Progress, silent
from ..settings import overridden
from ..storage.store import Entry, Parts, Step
from .interface import Generator
from .sources import NO_HELPFUL, SIZES, TRAINED_MODELS

if TYPE_CHECKING:
    from ..training.loop import History, TrainingOptions

RUNS = Step("runs", version=1, area="models")


@dataclass(frozen=True)
class RunSpec:
    """What to train. `overrides` replaces settings of the size's preset by name."""

    model: str
    size: str = "quick"
    seed: int = 0
    helpful: bool = True
    overrides: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        # As text, so that a path or a NumPy number can be stored with the run.
        object.__setattr__(self, "overrides", {k: str(v) for k, v in self.overrides.items()})
        if self.model not in TRAINED_MODELS:
            choices = ", ".join(TRAINED_MODELS)
            raise InputError(f"{self.model!r} is not a model to train. Choose from: {choices}.")
        if self.size not in SIZES:
            raise InputError(f"There is no size {self.size!r}. Choose from: {', '.join(SIZES)}.")
        if not 0 <= self.seed < 2**31:
            raise InputError(f"The seed must be from 0 to {2**31 - 1}, not {self.seed}.")

    @property
    def source(self) -> str:
        return self.model if self.helpful else self.model + NO_HELPFUL

    @property
    def family(self) -> "Family":
        return family_of(self.model)

    @property
    def settings(self) -> Any:
        preset = self.family.preset(self.model, self.size)
        # Whoever names a number of epochs means all of them.
        uncapped = {"max_batches": 0} if "epochs" in self.overrides else {}
        return overridden(preset, {**uncapped, **self.overrides})

    def uses_helpful(self, dataset: Dataset) -> bool:
        return self.helpful and dataset.helpfulness != "none"

    def entry(self, dataset: Dataset) -> Entry:
        identity = (self.model, self.settings, self.seed, self.uses_helpful(dataset))
        return RUNS.entry(dataset, self.family.version(self.settings), identity)


@dataclass(frozen=True)
class Run:
    """A finished training. `epochs` has each epoch's losses, time and sample texts."""

    entry: Entry
    spec: RunSpec
    settings: dict[str, Any]
    epochs: list[dict[str, Any]]
    seconds: float
    device: str
    finished_at: str

    @classmethod
    def load(cls, entry: Entry) -> "Run":
        return _read_run(entry, entry.stored_at)

    @property
    def id(self) -> str:
        return self.entry.key

    @property
    def validate_loss(self) -> float:
        return min(epoch["validate_loss"] for epoch in self.epochs)

    @property
    def variant(self) -> str:
        """Tells this run from the others of its model."""
        spec = self.spec
        changes = [f"{name}={value}" for name, value in spec.overrides.items()]
        changes += [f"seed {spec.seed}"] * bool(spec.seed)
        return ", ".join([spec.size, *changes])

    def summary(self) -> dict[str, Any]:
        return {
            "run": self.id,
            "model": self.spec.source,
            "size": self.spec.size,
            "seed": self.spec.seed,
            "epochs": len(self.epochs),
            "validate_loss": round(self.validate_loss, 4),
            "seconds": round(self.seconds, 1),
            "device": self.device,
            "finished_at": self.finished_at,
        }


@lru_cache(maxsize=512)
def _read_run(entry: Entry, stored_at: int) -> Run:
    """Pages list the runs on every slider move."""
    record = entry.read("run.json")
    return Run(entry, **{**record, "spec": RunSpec(**record["spec"])})


class Family(Protocol):
    """A module that trains and loads one kind of generator."""

    def version(self, settings: Any) -> Any:
        """Part of a run's key. It changes whenever training would give other weights."""

    def preset(self, model: str, size: str) -> Any: ...

    def training_operations(self, dataset: Dataset, spec: RunSpec) -> float: ...

    def fit(
        self, dataset: Dataset, spec: RunSpec, options: "TrainingOptions"
    ) -> tuple[Parts, "History"]: ...

    def load(self, dataset: Dataset, run: Run) -> Generator: ...


def family_of(model: str) -> Family:
    """Imported on use, because PyTorch is slow to load and transformers is optional."""
    package = "pretrained" if model == "pretrained" else "lstm"
    return cast(Family, import_module(f".{package}.family", __package__))


def train(
    dataset: Dataset, spec: RunSpec, device: str | None = None, progress: Progress = silent
) -> Run:
    """The run for `spec`: from the cache, resumed from its checkpoint, or trained afresh."""
    entry = spec.entry(dataset)

    def compute() -> Parts:
        from ..training.hardware import describe, pick_device
        from ..training.loop import TrainingOptions

        if dataset.validate.empty:
            raise InputError(
                f"{dataset.name} has no `validate` reviews, so training cannot tell when a model "
                "is at its best. Prepare more reviews, or mark some rows `validate`."
            )
        options = TrainingOptions(spec.seed, pick_device(device), checkpoints(entry), progress)
        parts, history = spec.family.fit(dataset, spec, options)
        record = {
            "spec": asdict(spec),
            "settings": asdict(spec.settings),
            "epochs": history.epochs,
            "seconds": history.seconds,
            "device": describe(options.device),
            "finished_at": datetime.now(UTC).isoformat(timespec="seconds"),
        }
        return {**parts, "run.json": record}

    entry.fill(compute)
    shutil.rmtree(checkpoints(entry), ignore_errors=True)
    return Run.load(entry)


def checkpoints(entry: Entry) -> Path:
    return entry.folder / "checkpoint"


def estimate_seconds(dataset: Dataset, spec: RunSpec, threads: int | None = None) -> float:
    """Roughly how long `train` will take here. Zero for a cached run."""
    from ..training.hardware import operations_per_second, pick_device

    if spec.entry(dataset).exists:
        return 0.0
    rate = operations_per_second(pick_device(), threads)
    return 3 + spec.family.training_operations(dataset, spec) / rate


def scan_runs(dataset: Dataset) -> tuple[list[Run], dict[str, str]]:
    """The finished runs, oldest first, and by id the reason why any other cannot be opened."""
    runs, unreadable = [], {}
    for entry in RUNS.entries(dataset):
        try:
            runs.append(Run.load(entry))
        except InputError as error:
            unreadable[entry.key] = str(error)
    return runs, unreadable


def list_runs(dataset: Dataset) -> list[Run]:
    return scan_runs(dataset)[0]


def run_entry(dataset: Dataset, run_id: str) -> Entry:
    for entry in RUNS.entries(dataset):
        if entry.key == run_id:
            return entry
    raise InputError(f"{dataset.name} has no run {run_id!r}. `whyrec runs` lists them.")


def best_run(dataset: Dataset, model: str) -> Run:
    """The model's best run on `validate`, among those with all the data set's attributes."""
    runs, unreadable = scan_runs(dataset)
    complete = [
        run
        for run in runs
        if run.spec.model == model and (run.spec.helpful or dataset.helpfulness == "none")
    ]
    if complete:
        return min(complete, key=lambda run: run.validate_loss)
    if unreadable and (default := RunSpec(model).entry(dataset).key) in unreadable:
        raise InputError(unreadable[default])
    raise NotTrainedError(dataset.name, model)
