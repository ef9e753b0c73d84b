"""A small open language model, steered by the same four attributes."""

from typing import Any

from ..description import GeneratorInfo
from .presets import DEFAULT_BASE


def _family() -> Any:
    from . import family

    return family


INFO = GeneratorInfo(
    "pretrained",
    "Language model",
    "#D55E00",
    "A small open language model, tuned on these reviews.",
    lambda dataset, run: _family().load(dataset, run),
    _family,
    needs_training=True,
    seconds_per_text={"best": 3.0, "sample": 2.0, "greedy": 2.0},
    downloads=(DEFAULT_BASE,),
)
