"""One step of training for any of the six networks."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import torch
from torch import Tensor
from torch.nn import functional

from ...data.dataset import Dataset, short_texts
from ...training.loop import batch_counts, linear_schedule
from ..interface import true_attributes
from .batches import Corpus
from .conditions import UNKNOWN_ID
from .decoding import Decoder
from .model import Model
from .optimizers import dense_weights, optimizers_for

VALIDATE_ROWS = 2000


class NetworkLearner:
    def __init__(self, model: Model, dataset: Dataset) -> None:
        def corpus(rows: pd.DataFrame) -> Corpus:
            return model.corpus(short_texts(rows), true_attributes(dataset, rows))

        self.model = model
        self.settings: Any = model.network.settings
        self.weights: dict[str, Tensor] = dict(model.network.named_parameters())
        self.optimizers = optimizers_for(model.network)
        self.train = corpus(dataset.train)
        self.lengths = self.train.lengths
        self.validation = corpus(dataset.validate.head(VALIDATE_ROWS))
        self.batches_per_epoch, self.total_batches = batch_counts(self.settings, len(self.train))
        (example,) = true_attributes(dataset, dataset.train.head(1))
        self.examples = [replace(example, rating=stars) for stars in (1, 5)]
        self._clipped = list(dense_weights(model.network).values())

    def learn(self, rows: np.ndarray, step: int) -> float:
        self.model.network.train()
        batch = self.train.batch(rows)
        for ids in (batch.conditions.user, batch.conditions.item):
            hide = torch.rand(len(ids), device=ids.device) < self.settings.id_dropout
            ids.masked_fill_(hide, UNKNOWN_ID)
        total_loss = _summed_cross_entropy(self.model.logits(batch), batch.targets)
        # Dividing by this batch's own tokens would overweight short reviews, which share batches.
        (total_loss / (self.settings.batch_size * self.train.mean_length)).backward()
        torch.nn.utils.clip_grad_value_(self._clipped, self.settings.clip)
        for optimizer in self.optimizers:
            optimizer.param_groups[0]["lr"] = self.settings.learning_rate * self._rate_factor(step)
            optimizer.step()
            optimizer.zero_grad()
        return total_loss.item() / len(batch.targets)

    def validate(self) -> dict[str, Any]:
        self.model.network.eval()
        nats, tokens = self.model.negative_log_likelihood(self.validation)
        texts = self.model.write_greedily(Decoder(self.model.network), self.examples)
        return {
            "validate_loss": float(nats.sum() / tokens.sum()),
            "samples": dict(zip(("1 star", "5 stars"), texts, strict=True)),
        }

    def _rate_factor(self, step: int) -> float:
        if self.settings.schedule == "paper":
            return 0.95 ** max(0, step // self.batches_per_epoch - 9)
        return linear_schedule(step, self.total_batches)


def _summed_cross_entropy(logits: Tensor, targets: Tensor) -> Tensor:
    """Stays in the logits' precision until one number a token is left, which halves the traffic."""
    return functional.nll_loss(logits.log_softmax(1), targets, reduction="none").float().sum()
