"""Real sentences from an item's reviews, chosen for the reader."""

from typing import Any

from ..description import GeneratorInfo


def _load(dataset: Any, run: Any) -> Any:
    from .grounded import GroundedGenerator

    return GroundedGenerator(dataset)


INFO = GeneratorInfo(
    "grounded",
    "Real quotes",
    "#009E73",
    "Sentences chosen from real reviews.",
    _load,
    only_quotes=True,
)
