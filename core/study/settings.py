"""What a user can choose about a study. This module imports nothing heavy."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..errors import InputError
from ..generators.description import SIZES
from ..generators.registry import BUILT_IN, NETWORKS, all_generators


def default_models() -> tuple[str, ...]:
    """The six networks, every plug-in, and whatever needs neither training nor a download."""
    others = (
        info.name
        for info in all_generators().values()
        if info not in BUILT_IN or not info.needs_training
        if all(model.folder for model in info.downloads)
    )
    return (*NETWORKS, *others)


@dataclass(frozen=True)
class StudySettings:
    size: str = "quick"
    models: Sequence[str] = field(default_factory=default_models)
    # How often DeepCoNN is fitted for a source. With several trainings, it is once for each.
    seeds: int = 3
    # Whether each network is also trained without the helpful ratio.
    without_helpful: bool = True
    budget_seconds: float | None = None
    # How often each generator is trained. All seeds count up from `seed`.
    trainings: int = 3
    seed: int = 0
    # How many texts of each source have their sentences checked.
    checked: int = 100
    bertscore: bool = False
    # Replaces settings of the networks' presets by name.
    overrides: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        object.__setattr__(self, "overrides", {k: str(v) for k, v in self.overrides.items()})
        if not self.models or any(model not in all_generators() for model in self.models):
            named = ", ".join(map(str, self.models)) or "none"
            raise InputError(
                f"Choose models from {', '.join(all_generators())}. You named: {named}."
            )
        if self.size not in SIZES:
            raise InputError(f"There is no size {self.size!r}. Choose from: {', '.join(SIZES)}.")
        if min(self.seeds, self.trainings) < 1 or self.checked < 0:
            raise InputError(
                "`seeds` and `trainings` must be at least 1, and `checked` at least 0."
            )
        if not 0 <= self.seed <= 2**31 - max(self.seeds, self.trainings):
            raise InputError(f"Seeds must be from 0 to {2**31 - 1}, not from {self.seed} on.")


def budget_seconds(text: str) -> float:
    found = re.fullmatch(r"(\d+(?:\.\d+)?) *(s|m|min|h)", text.strip().lower())
    if not found:
        raise InputError(f"The budget {text!r} is not a time. Write it like 90s, 20m or 1.5h.")
    return float(found[1]) * {"s": 1, "m": 60, "h": 3600}[found[2][0]]
