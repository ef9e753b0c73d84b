"""Training and loading one of the six networks."""

from dataclasses import dataclass

import torch

from ...data.dataset import Dataset, short_texts
from ...storage.store import Parts
from ...training.hardware import pick_device
from ...training.loop import History, TrainingOptions, batch_counts, run_training
from ...training.runs import Run
from ..description import Network
from .learner import NetworkLearner
from .model import Model
from .presets import PRESETS, NetworkSettings
from .vocabulary import MAX_TOKENS, split
from .writer import NetworkWriter


@dataclass(frozen=True)
class NetworkFamily:
    network: Network

    def preset(self, size: str) -> NetworkSettings:
        return PRESETS[self.network.unit, size]

    def version(self, settings: NetworkSettings) -> int:
        return 1

    def downloads(self, settings: NetworkSettings) -> tuple[()]:
        return ()

    def training_operations(self, dataset: Dataset, settings: NetworkSettings) -> float:
        """Six operations for each weight and token, and a share for the work between products."""
        unit, reviews = self.network.unit, len(dataset.train)
        texts = short_texts(dataset.train[:300])
        sample = [split(text, unit)[: MAX_TOKENS[unit]] for text in texts]
        length = sum(map(len, sample)) / len(sample)
        types = len({token for tokens in sample for token in tokens})
        # Heaps' law: the vocabulary grows as a power of the text's size.
        vocabulary = types * (reviews / len(sample)) ** 0.25 if unit == "word" else types
        hidden = settings.hidden_size
        inputs = (settings.embedding_size or vocabulary) + hidden * (2 * settings.layers - 1)
        weights = 4 * hidden * inputs + hidden * vocabulary + 600 * hidden
        _, batches = batch_counts(settings, reviews)
        return 6 * weights * batches * settings.batch_size * length

    def fit(
        self, dataset: Dataset, settings: NetworkSettings, helpful: bool, options: TrainingOptions
    ) -> tuple[Parts, History]:
        torch.manual_seed(options.seed)
        model = Model.untrained(self.network, settings, helpful, dataset.train)
        model.network.to(options.device)
        history = run_training(NetworkLearner(model, dataset), options)
        return model.parts(), history

    def load(self, dataset: Dataset, run: Run) -> NetworkWriter:
        model = Model.load(self.network, run.entry)
        model.network.to(pick_device())
        return NetworkWriter(dataset, model, run.id)

    def untrained(self, dataset: Dataset, seed: int = 0) -> NetworkWriter:
        """The study's control: the quick network as it is before training."""
        torch.manual_seed(seed)
        model = Model.untrained(self.network, self.preset("quick"), True, dataset.train)
        model.network.eval().requires_grad_(False).to(pick_device())
        return NetworkWriter(dataset, model, f"untrained {self.network} {seed}")
