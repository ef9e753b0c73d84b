"""How far to trust the network and each n-gram expert at each step, learned on `validate`."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch

from ...data.dataset import Dataset, short_texts
from ..interface import true_attributes
from .memory import EXPERTS, MAX_REQUESTS, Matches, Memory, contexts
from .model import Model

FITTED_TOKENS = 60_000
_FEATURES, _HIDDEN = 3 * EXPERTS + 1, 24


def gate_features(matches: Matches, confidence: np.ndarray) -> np.ndarray:
    """Whether each expert knows the context, how well, and how sure the network is."""
    columns = [matches.counts > 0, np.log1p(matches.totals), np.log1p(matches.counts)]
    return np.concatenate([*columns, confidence[:, None]], axis=1, dtype=np.float32)


@dataclass(frozen=True)
class Observed:
    """For each token of some reviews: the gate's features, and everyone's probability of it."""

    features: torch.Tensor
    probabilities: torch.Tensor
    lengths: np.ndarray

    @classmethod
    def of(cls, model: Model, dataset: Dataset, rows: pd.DataFrame) -> "Observed":
        memory = Memory(dataset, model.vocabulary, merge_rare=True)
        features, probabilities, lengths = [], [], []
        for start in range(0, len(rows), MAX_REQUESTS):
            chunk = rows.iloc[start : start + MAX_REQUESTS]
            corpus = model.corpus(dataset, chunk)
            of_network, confidence = model.predictions(corpus)
            encoded = [model.vocabulary.encode(text) for text in short_texts(chunk)]
            matches = memory.recall(true_attributes(dataset, chunk)).find(
                np.repeat(np.arange(len(chunk)), corpus.lengths),
                contexts(encoded, memory.orders[-1]),
            )
            of_experts = matches.probabilities(model.vocabulary.classes[np.concatenate(encoded)])
            features.append(gate_features(matches, confidence))
            probabilities.append(np.column_stack([of_network, of_experts]).astype(np.float32))
            lengths.append(corpus.lengths)
        tensors = (torch.from_numpy(np.concatenate(part)) for part in (features, probabilities))
        return cls(next(tensors), next(tensors), np.concatenate(lengths))


@dataclass(frozen=True)
class Gate:
    """A perceptron with one hidden layer. The last row of each matrix is its bias."""

    hidden: torch.Tensor
    output: torch.Tensor

    @classmethod
    def fit(cls, model: Model, dataset: Dataset) -> "Gate":
        rows = dataset.validate.head(2 * FITTED_TOKENS // model.vocabulary.max_tokens)
        observed = Observed.of(model, dataset, rows)
        random = torch.Generator().manual_seed(0)
        hidden = torch.randn(_FEATURES + 1, _HIDDEN, generator=random) * 0.1
        output = torch.zeros(_HIDDEN + 1, EXPERTS + 1)
        output[-1, 0] = 3
        gate = cls(hidden.requires_grad_(), output.requires_grad_())
        optimizer = torch.optim.AdamW([hidden, output], weight_decay=0.05)
        for rate in np.linspace(0.02, 0, 300):
            optimizer.param_groups[0]["lr"] = rate
            at = torch.randint(len(observed.features), (2048,), generator=random)
            gate.losses(observed.features[at], observed.probabilities[at]).mean().backward()
            optimizer.step()
            optimizer.zero_grad()
        return cls(hidden.detach(), output.detach())

    def shares(self, features: torch.Tensor) -> torch.Tensor:
        """The network's share, then each expert's. One that does not know the context has none."""
        hidden = torch.addmm(self.hidden[-1], features, self.hidden[:-1]).tanh()
        scores = torch.addmm(self.output[-1], hidden, self.output[:-1])
        silent = torch.nn.functional.pad(features[:, :EXPERTS] == 0, (1, 0))
        return scores.masked_fill(silent, -torch.inf).softmax(dim=1)

    def losses(self, features: torch.Tensor, probabilities: torch.Tensor) -> torch.Tensor:
        return -(self.shares(features) * probabilities).sum(dim=1).log()
