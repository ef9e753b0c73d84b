"""The one training loop: epochs, checkpoints, the best weights on `validate`, and progress."""

import math
import time
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import torch
from torch import Tensor
from torch.optim import Optimizer

from ..errors import InputError
from ..progress import Progress, Stopped, Update
from .checkpoints import load_checkpoint, save_checkpoint
from .hardware import reuse_freed_memory

CHECKPOINT_SECONDS = 60
# A few epochs of a small file are too few steps to learn anything.
MIN_BATCHES = 150


class Learner(Protocol):
    """A model in training."""

    # With batch_size, epochs and max_batches.
    settings: Any
    weights: dict[str, Tensor]
    optimizers: list[Optimizer]
    # The tokens in each training example.
    lengths: np.ndarray

    def learn(self, rows: np.ndarray, step: int) -> float:
        """Update the weights from one batch, and return its loss."""

    def validate(self) -> dict[str, Any]:
        """The "validate_loss" of the current weights, and any "samples" of their writing."""


@dataclass(frozen=True)
class TrainingOptions:
    """How one run goes, as opposed to what the model is."""

    seed: int
    device: torch.device
    checkpoint_folder: Path
    progress: Progress


@dataclass
class History:
    step: int = 0
    seconds: float = 0.0
    loss_sum: float = 0.0
    epochs: list[dict[str, Any]] = field(default_factory=list)

    @property
    def best_loss(self) -> float:
        return min((epoch["validate_loss"] for epoch in self.epochs), default=math.inf)


def run_training(learner: Learner, options: TrainingOptions) -> History:
    """Train to the end, from the checkpoint if there is one. Leaves the best weights in place.

    All randomness is drawn from the seed and the step, so resuming changes nothing.
    """
    reuse_freed_memory()
    if options.device.type == "cuda":
        # Otherwise the backward pass of index_select adds in any order there.
        torch.use_deterministic_algorithms(True, warn_only=True)
    history, best = History(), {}
    if restored := load_checkpoint(options.checkpoint_folder, learner.optimizers):
        groups, record = restored
        assign_weights(learner.weights, groups["current"])
        history, best = History(**record), groups.get("best", {})
    saved_at = time.monotonic()
    started_at = saved_at - history.seconds
    per_epoch, total = batch_counts(learner.settings, len(learner.lengths))

    def checkpoint() -> None:
        groups = {"current": learner.weights, "best": best}
        save_checkpoint(options.checkpoint_folder, groups, learner.optimizers, asdict(history))

    while history.step < total:
        epoch, done = divmod(history.step, per_epoch)
        random = np.random.default_rng([options.seed, epoch])
        batches = batches_of_similar_length(learner.lengths, learner.settings.batch_size, random)
        batches = batches[: total - epoch * per_epoch]
        for position, rows in enumerate(batches[done:], done + 1):
            # The CPU's generator reads only the low 32 bits of its seed.
            torch.manual_seed((options.seed * 0x9E3779B1 + history.step) % 2**32)
            history.loss_sum += _finite(learner.learn(rows, history.step))
            history.step += 1
            history.seconds = time.monotonic() - started_at
            if ends_epoch := position == len(batches):
                validation = learner.validate()
                if _finite(validation["validate_loss"]) < history.best_loss:
                    best = {name: w.detach().clone() for name, w in learner.weights.items()}
                train_loss, history.loss_sum = history.loss_sum / len(batches), 0.0
                summary = {"epoch": epoch + 1, "train_loss": train_loss, "seconds": history.seconds}
                history.epochs.append(summary | validation)
            if ends_epoch or time.monotonic() - saved_at > CHECKPOINT_SECONDS:
                checkpoint()
                saved_at = time.monotonic()
            left = history.seconds / history.step * (total - history.step)
            message = f"Epoch {epoch + 1} of {math.ceil(total / per_epoch)}"
            try:
                options.progress(Update(message, history.step / total, left, history.epochs))
            except Stopped:
                checkpoint()
                raise
    assign_weights(learner.weights, best)
    return history


def batch_counts(settings: Any, examples: int) -> tuple[int, int]:
    """The batches in one epoch and in the whole training."""
    per_epoch = math.ceil(examples / settings.batch_size)
    total = per_epoch * settings.epochs
    if settings.max_batches:
        total = min(max(total, MIN_BATCHES), settings.max_batches)
    return per_epoch, total


def in_batches(order: np.ndarray, size: int) -> list[np.ndarray]:
    return [order[start : start + size] for start in range(0, len(order), size)]


def batches_of_similar_length(
    lengths: np.ndarray, size: int, random: np.random.Generator
) -> list[np.ndarray]:
    """One epoch's batches. The jitter lets an example meet other neighbours each time."""
    batches = in_batches(np.argsort(lengths * random.uniform(0.96, 1.04, len(lengths))), size)
    return [batches[n] for n in random.permutation(len(batches))]


def linear_schedule(step: int, total: int) -> float:
    """The learning rate's factor: up in ten steps, level for a third, then down to zero."""
    return min(1, (step + 1) / 10, 1.5 * (1 - step / total))


def _finite(loss: float) -> float:
    if not math.isfinite(loss):
        raise InputError(
            "Training broke down: the loss is not a number. Nothing else was changed. "
            "Train again with a lower learning rate, such as the setting learning_rate=0.001."
        )
    return loss


@torch.no_grad()
def assign_weights(weights: dict[str, Tensor], values: dict[str, Tensor]) -> None:
    for name, weight in weights.items():
        weight.copy_(values[name])
