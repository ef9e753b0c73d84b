"""One step of LoRA tuning."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ...data.dataset import Dataset
from ...training.hardware import mixed_precision
from ...training.loop import batch_counts, linear_schedule
from ..causal.language_model import LanguageModel
from .presets import PretrainedSettings
from .prompts import Example, tuning_examples, validation_examples

VALIDATE_EXAMPLES = 20


class PretrainedLearner:
    def __init__(
        self, model: LanguageModel, dataset: Dataset, settings: PretrainedSettings, helpful: bool
    ) -> None:
        self.model = model
        self.settings: Any = settings
        self.weights = model.tuned_weights
        self.optimizers: list[torch.optim.Optimizer] = [
            torch.optim.AdamW(self.weights.values(), settings.learning_rate, fused=True)
        ]
        self.train = self._encoded(tuning_examples(dataset, settings.examples, helpful))
        self.validation = self._encoded(validation_examples(dataset, VALIDATE_EXAMPLES, helpful))
        self.lengths = np.array([len(ids) for ids, _ in self.train])
        _, self.total_batches = batch_counts(settings, len(self.train))

    def learn(self, rows: np.ndarray, step: int) -> float:
        loss = self._losses([self.train[row] for row in rows]).mean()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.weights.values(), 1.0)
        (optimizer,) = self.optimizers
        rate = self.settings.learning_rate * linear_schedule(step, self.total_batches)
        optimizer.param_groups[0]["lr"] = rate
        optimizer.step()
        optimizer.zero_grad()
        return loss.item()

    @torch.no_grad()
    def validate(self) -> dict[str, Any]:
        losses = torch.cat([self._losses([example]) for example in self.validation])
        # Method 1 chose its prompts by the text to be predicted, so its losses do not compare.
        return {"validate_loss": losses.mean().item(), "validation_method": 2}

    def _encoded(self, examples: Sequence[Example]) -> list[tuple[list[int], int]]:
        """Each example's tokens, and how many at its end are the review. A line break ends it."""
        encode = self.model.encode
        targets = [encode(example.target) + encode("\n") for example in examples]
        return [
            (encode(example.context) + encode(example.order) + target, len(target))
            for example, target in zip(examples, targets, strict=True)
        ]

    def _losses(self, examples: Sequence[tuple[list[int], int]]) -> Tensor:
        from peft.helpers import disable_input_dtype_casting

        ids, mask = self.model.padded([tokens for tokens, _ in examples])
        lengths = torch.tensor([length for _, length in examples], device=ids.device)
        keep = int(lengths.max())
        # LoRA would otherwise copy each input to float32, and autocast copy it back.
        with mixed_precision(ids.device), disable_input_dtype_casting(self.model.network):
            logits = self.model.logits(ids[:, :-1], mask[:, :-1], keep=keep)
        is_review = torch.arange(keep, 0, -1, device=ids.device) <= lengths[:, None]
        targets = ids[:, -keep:][is_review]
        return functional.cross_entropy(logits[is_review].float(), targets, reduction="none")
