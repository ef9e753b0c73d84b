"""A short review in new words: planned from the opinions, written by a model, and checked."""

from typing import Any

from ..description import GeneratorInfo
from .presets import WRITER


def _family() -> Any:
    from . import family

    return family


INFO = GeneratorInfo(
    "verified",
    "Checked review",
    "#0B6E75",
    "Written anew from what reviewers say, and checked against them sentence by sentence.",
    lambda dataset, run: _family().load(dataset, run),
    _family,
    seconds_per_text={"best": 8.0},
    downloads=(WRITER,),
    uses_check=True,
)
