"""Which language model is tuned, and for how long."""

from dataclasses import dataclass, replace

from ...settings import setting
from ...training.downloads import Pinned
from ..causal.base import Base, absolute

DEFAULT_BASE = Pinned(
    "HuggingFaceTB/SmolLM2-360M", "f8027fd0eaeea54caa13c31d31b9fdc459c38b49", megabytes=727
)


@dataclass(frozen=True)
class PretrainedSettings:
    # A causal model's name on the Hugging Face hub, or its folder.
    base: str = DEFAULT_BASE.name
    # Empty means the pinned revision of the default model, and "main" of any other.
    revision: str = ""
    rank: int = setting(16, low=1)
    learning_rate: float = setting(0.0007)
    batch_size: int = setting(4, low=1)
    # How many `train` reviews are learned from, spread evenly over the stars.
    examples: int = setting(640, low=1)
    epochs: int = setting(1, low=1)
    max_batches: int = setting(0)

    def __post_init__(self) -> None:
        object.__setattr__(self, "base", absolute(self.base))

    @property
    def model(self) -> Base:
        return Base(self.base, self.revision, DEFAULT_BASE)


_QUICK = PretrainedSettings()
PRESETS = {
    "quick": _QUICK,
    "standard": replace(_QUICK, examples=3000, batch_size=8),
    "paper": replace(_QUICK, examples=20_000, batch_size=16),
}
