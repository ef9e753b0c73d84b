"""Tuning and loading the language model, as `runs` asks for it."""

from importlib.util import find_spec

import torch

from ...data.dataset import Dataset
from ...errors import InputError
from ...opinions.quotable import QUOTABLE
from ...storage.store import Parts, key_of
from ...training.downloads import Pinned
from ...training.hardware import pick_device
from ...training.loop import History, TrainingOptions, assign_weights, run_training
from ...training.runs import Run
from ..causal.half import halve_weights
from ..causal.language_model import LanguageModel
from .learner import PretrainedLearner
from .presets import PRESETS, PretrainedSettings
from .writer import PretrainedWriter

_OPERATIONS_PER_EXAMPLE = 3.5e11


def preset(size: str) -> PretrainedSettings:
    return PRESETS[size]


def version(settings: PretrainedSettings) -> tuple[str, str]:
    """A model can change under its name, so its identity is part of a run's key."""
    return key_of(2, QUOTABLE), settings.model.identity


def downloads(settings: PretrainedSettings) -> tuple[Pinned, ...]:
    return settings.model.downloads


def training_operations(dataset: Dataset, settings: PretrainedSettings) -> float:
    examples = min(settings.examples, len(dataset.train))
    return _OPERATIONS_PER_EXAMPLE * examples * settings.epochs


def fit(
    dataset: Dataset, settings: PretrainedSettings, helpful: bool, options: TrainingOptions
) -> tuple[Parts, History]:
    torch.manual_seed(options.seed)
    model = _with_lora(settings, options.device)
    if options.device.type == "cpu":
        # Fused attention has a slow backward pass there.
        model.network.set_attn_implementation("eager")
    learner = PretrainedLearner(model, dataset, settings, helpful)
    history = run_training(learner, options)
    weights = {name: w.detach().float().cpu().numpy() for name, w in model.tuned_weights.items()}
    base = settings.model.identity
    return {"weights.safetensors": weights, "base.json": base}, history


def load(dataset: Dataset, run: Run) -> PretrainedWriter:
    settings = PretrainedSettings(**run.settings)
    model = _with_lora(settings, pick_device())
    if settings.model.identity != run.entry.read("base.json"):
        raise InputError(f"{settings.base} has changed since run {run.id} was tuned. Train again.")
    stored = run.entry.read("weights.safetensors")
    assign_weights(model.tuned_weights, {name: torch.from_numpy(w) for name, w in stored.items()})
    model.network = model.network.merge_and_unload()
    halve_weights(model.network)
    return PretrainedWriter(dataset, model, run.id, run.spec.uses_helpful(dataset))


def _with_lora(settings: PretrainedSettings, device: torch.device) -> LanguageModel:
    if not find_spec("peft"):
        raise InputError(
            "The language model needs an optional part of whyrec. "
            'In whyrec\'s folder, run: pip install ".[pretrained]"'
        )
    if (folder := settings.model.folder) is None:
        raise InputError(
            f"{settings.base} is not on this computer. Download it on the Train page, "
            "or with: whyrec train NAME --model pretrained --download"
        )
    from peft import LoraConfig, get_peft_model

    model = LanguageModel.load(folder, device)
    lora = LoraConfig(r=settings.rank, lora_alpha=2 * settings.rank, target_modules="all-linear")
    model.network = get_peft_model(model.network, lora).eval()
    return model
