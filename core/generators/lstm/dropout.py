"""Dropout for a CPU, where drawing a random number for each value takes 8% of training."""

import torch
from torch import Tensor, nn


class Dropout(nn.Dropout):
    """Each draw of 64 bits decides four values."""

    def forward(self, values: Tensor) -> Tensor:
        if not (self.training and self.p and values.is_cpu):
            return super().forward(values)
        bits = torch.empty(values.numel() // 4 + 1, dtype=torch.int64).random_(-(2**63), None)
        draws = bits.view(torch.int16)[: values.numel()].view(values.shape)
        return values * draws.ge_(round((self.p - 0.5) * 2**16)).to(values.dtype) / (1 - self.p)
