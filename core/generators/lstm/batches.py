"""Encoded reviews, served in batches of similar length so that little work goes on padding."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ...training.loop import in_batches
from .conditions import Conditions
from .vocabulary import END, Vocabulary


class Batch(NamedTuple):
    """`inputs` is (time, batch). `real` indexes its unpadded positions, flattened."""

    inputs: Tensor
    conditions: Conditions
    real: Tensor
    targets: Tensor


class Corpus:
    def __init__(
        self,
        texts: Sequence[str],
        conditions: Conditions,
        vocabulary: Vocabulary,
        device: torch.device,
    ) -> None:
        encoded = [vocabulary.encode(text) for text in texts]
        self.lengths = np.array([len(ids) for ids in encoded], dtype=np.int64)
        self.starts = np.cumsum(self.lengths) - self.lengths
        self.mean_length = float(self.lengths.mean())
        flat = np.fromiter(chain([END], *encoded), dtype=np.int32)
        # Each review's END is also the start symbol of the next one.
        self.tokens = torch.from_numpy(flat).to(device)
        self.conditions = conditions.to(device)

    def __len__(self) -> int:
        return len(self.lengths)

    def by_length(self, batch_size: int) -> list[np.ndarray]:
        return in_batches(np.argsort(self.lengths, kind="stable"), batch_size)

    def batch(self, rows: np.ndarray) -> Batch:
        lengths = self.lengths[rows]
        steps = np.arange(lengths.max())[:, None]
        positions = self.starts[rows] + np.minimum(steps, lengths - 1)
        real = np.flatnonzero(steps < lengths)
        inputs_at, targets_at, real_at, rows_at = (
            torch.from_numpy(index).to(self.tokens.device)
            for index in (positions, positions.ravel()[real] + 1, real, rows)
        )
        inputs, targets = self.tokens[inputs_at], self.tokens[targets_at].long()
        return Batch(inputs, self.conditions.rows(rows_at), real_at, targets)
