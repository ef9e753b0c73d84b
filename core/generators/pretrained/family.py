"""Tuning and loading the language model, as `runs` asks for it."""

from pathlib import Path

import torch

from ...data.dataset import Dataset
from ...errors import InputError
from ...storage.store import Parts
from ...training.downloads import Pinned
from ...training.hardware import pick_device
from ...training.loop import History, TrainingOptions, assign_weights, run_training
from ...training.runs import Run
from . import hub
from .language_model import LanguageModel
from .learner import PretrainedLearner
from .presets import PRESETS, PretrainedSettings
from .writer import PretrainedWriter

_OPERATIONS_PER_EXAMPLE = 3.5e11


def preset(size: str) -> PretrainedSettings:
    return PRESETS[size]


def version(settings: PretrainedSettings) -> tuple[int, str]:
    """A model can change under its name, so its identity is part of a run's key."""
    return 1, hub.identity(settings)


def downloads(settings: PretrainedSettings) -> tuple[Pinned, ...]:
    return (
        () if Path(settings.base).is_dir() else (Pinned(settings.base, settings.hub_revision, 0),)
    )


def training_operations(dataset: Dataset, settings: PretrainedSettings) -> float:
    examples = min(settings.examples, len(dataset.train))
    return _OPERATIONS_PER_EXAMPLE * examples * settings.epochs


def fit(
    dataset: Dataset, settings: PretrainedSettings, helpful: bool, options: TrainingOptions
) -> tuple[Parts, History]:
    torch.manual_seed(options.seed)
    model = LanguageModel.load(settings, options.device)
    if options.device.type == "cpu":
        # Fused attention has a slow backward pass there.
        model.network.set_attn_implementation("eager")
    learner = PretrainedLearner(model, dataset, settings, helpful)
    history = run_training(learner, options)
    weights = {name: w.detach().float().cpu().numpy() for name, w in model.tuned_weights.items()}
    base = hub.identity(settings)
    return {"weights.safetensors": weights, "base.json": base}, history


def load(dataset: Dataset, run: Run) -> PretrainedWriter:
    settings = PretrainedSettings(**run.settings)
    model = LanguageModel.load(settings, pick_device())
    if hub.identity(settings) != run.entry.read("base.json"):
        raise InputError(f"{settings.base} has changed since run {run.id} was tuned. Train again.")
    stored = run.entry.read("weights.safetensors")
    assign_weights(model.tuned_weights, {name: torch.from_numpy(w) for name, w in stored.items()})
    model.network = model.network.merge_and_unload()
    return PretrainedWriter(dataset, model, run.id, run.spec.uses_helpful(dataset))
