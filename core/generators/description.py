"""What whyrec knows about a generator without loading it. This module imports nothing heavy."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, Protocol

if TYPE_CHECKING:
    from ..data.dataset import Dataset
    from ..storage.store import Parts
    from ..training.downloads import Pinned
    from ..training.loop import History, TrainingOptions
    from ..training.runs import Run
    from .interface import Generator

Decoding = Literal["best", "sample", "greedy"]
Unit = Literal["word", "char"]
SIZES = ("quick", "standard", "paper")
DECODING_LABELS: dict[Decoding, str] = {
    "best": "best of several drafts",
    "sample": "sampled",
    "greedy": "as in the paper",
}


@dataclass(frozen=True)
class Network:
    """One of the paper's six."""

    architecture: Literal["concat", "context", "attention"]
    unit: Unit
    paper_name: str


class Family(Protocol):
    """Trains one kind of generator. `settings` is a dataclass whose fields `--set` can change."""

    def preset(self, size: str) -> Any: ...

    def version(self, settings: Any) -> Any:
        """Part of a run's key. It changes whenever training would give other weights."""

    def downloads(self, settings: Any) -> tuple[Pinned, ...]: ...

    def training_operations(self, dataset: Dataset, settings: Any) -> float: ...

    def fit(
        self, dataset: Dataset, settings: Any, helpful: bool, options: TrainingOptions
    ) -> tuple[Parts, History]: ...


@dataclass(frozen=True, eq=False)
class GeneratorInfo:
    """`load` and `family` import their code when called, because PyTorch is slow to load."""

    name: str
    label: str
    colour: str
    meaning: str
    # Takes the run to use, which is None for a generator that has none.
    load: Callable[[Dataset, Run | None], Generator]
    family: Callable[[], Family] | None = None
    needs_training: bool = False
    # Its decodings, with rough seconds of one core for a text. Its bare name means the first.
    seconds_per_text: Mapping[Decoding, float] = field(default_factory=lambda: {"best": 0.003})
    # What it needs with its default settings, beyond the models of `whyrec setup`.
    downloads: tuple[Pinned, ...] = ()
    only_quotes: bool = False
    # Whether its decoding `best` chooses sentences with the check, which then cannot judge it.
    uses_check: bool = False
    network: Network | None = None

    @property
    def decodings(self) -> tuple[Decoding, ...]:
        return tuple(self.seconds_per_text)
