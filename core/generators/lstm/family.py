"""Training and loading the six networks, as `runs` asks for it."""

import torch

from ...data.dataset import Dataset, short_texts
from ...storage.store import Parts
from ...training.hardware import pick_device
from ...training.loop import History, TrainingOptions, batch_counts, run_training
from ..runs import Run, RunSpec
from .learner import NetworkLearner
from .model import Model
from .presets import PRESETS, NetworkSettings
from .vocabulary import MAX_TOKENS, split
from .writer import NetworkWriter


def version(settings: NetworkSettings) -> int:
    return 1


def preset(model: str, size: str) -> NetworkSettings:
    return PRESETS[model.partition("-")[2], size]


def training_operations(dataset: Dataset, spec: RunSpec) -> float:
    """Six operations for each weight and token, and a share for the work between the products."""
    settings, unit = spec.settings, spec.model.partition("-")[2]
    sample = [split(text, unit)[: MAX_TOKENS[unit]] for text in short_texts(dataset.train[:300])]
    length = sum(map(len, sample)) / len(sample)
    types = len({token for tokens in sample for token in tokens})
    # Heaps' law: the vocabulary grows as a power of the text's size.
    vocabulary = types * (len(dataset.train) / len(sample)) ** 0.25 if unit == "word" else types
    hidden = settings.hidden_size
    inputs = (settings.embedding_size or vocabulary) + hidden * (2 * settings.layers - 1)
    weights = 4 * hidden * inputs + hidden * vocabulary + 600 * hidden
    _, batches = batch_counts(settings, len(dataset.train))
    return 6 * weights * batches * settings.batch_size * length


def fit(dataset: Dataset, spec: RunSpec, options: TrainingOptions) -> tuple[Parts, History]:
    torch.manual_seed(spec.seed)
    model = Model.untrained(spec.model, spec.settings, spec.uses_helpful(dataset), dataset.train)
    model.network.to(options.device)
    history = run_training(NetworkLearner(model, dataset), options)
    return model.parts(), history


def load(dataset: Dataset, run: Run) -> NetworkWriter:
    model = Model.load(run.entry)
    model.network.to(pick_device())
    return NetworkWriter(dataset, model, run.id)
