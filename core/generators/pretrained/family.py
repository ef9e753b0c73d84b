"""Tuning and loading the language model, as `runs` asks for it."""

import torch

from ...data.dataset import Dataset
from ...errors import InputError
from ...storage.store import Parts
from ...training.hardware import pick_device
from ...training.loop import History, TrainingOptions, assign_weights, run_training
from ..runs import Run, RunSpec
from . import hub
from .language_model import LanguageModel
from .learner import PretrainedLearner
from .presets import PRESETS, PretrainedSettings
from .writer import PretrainedWriter

_OPERATIONS_PER_EXAMPLE = 3.5e11


def preset(model: str, size: str) -> PretrainedSettings:
    return PRESETS[size]


def version(settings: PretrainedSettings) -> tuple[int, str]:
    """A model can change under its name, so its identity is part of a run's key."""
    return 1, hub.identity(settings)


def training_operations(dataset: Dataset, spec: RunSpec) -> float:
    examples = min(spec.settings.examples, len(dataset.train))
    return _OPERATIONS_PER_EXAMPLE * examples * spec.settings.epochs


def fit(dataset: Dataset, spec: RunSpec, options: TrainingOptions) -> tuple[Parts, History]:
    torch.manual_seed(spec.seed)
    model = LanguageModel.load(spec.settings, options.device)
    if options.device.type == "cpu":
        # Fused attention has a slow backward pass there.
        model.network.set_attn_implementation("eager")
    learner = PretrainedLearner(model, dataset, spec.settings, spec.uses_helpful(dataset))
    history = run_training(learner, options)
    weights = {name: w.detach().float().cpu().numpy() for name, w in model.tuned_weights.items()}
    base = hub.identity(spec.settings)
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
