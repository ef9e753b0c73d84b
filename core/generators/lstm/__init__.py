"""The paper's six LSTM generators: their shapes, their training and their decoding."""

from functools import partial
from typing import Any

from ..description import GeneratorInfo, Network, Unit

# The paper's name, ours, a hue (Okabe-Ito) with a lighter one for characters, and what it does.
_ARCHITECTURES: dict[Any, tuple[str, ...]] = {
    "concat": ("GCN", "Reminded", "#0072B2", "#56B4E9", "is reminded of the sliders at every step"),
    "context": (
        "context",
        "Briefed",
        "#B87A00",
        "#E6B84D",
        "is told the sliders once, at the start",
    ),
    "attention": (
        "attention",
        "Attentive",
        "#A8487F",
        "#DB9CC0",
        "chooses which slider to look at",
    ),
}


def _family(network: Network) -> Any:
    from .family import NetworkFamily

    return NetworkFamily(network)


def _info(architecture: Any, unit: Unit) -> GeneratorInfo:
    paper_name, label, dark, light, habit = _ARCHITECTURES[architecture]
    step, colour, cost = {"word": ("word", dark, 1), "char": ("letter", light, 2)}[unit]
    name, network = f"{architecture}-{unit}", Network(architecture, unit, paper_name)
    return GeneratorInfo(
        name,
        f"{label}, by {step}",
        colour,
        f"Writes {step} by {step} and {habit}: the paper's {paper_name} model ({name}).",
        lambda dataset, run: _family(network).load(dataset, run),
        partial(_family, network),
        needs_training=True,
        seconds_per_text={"greedy": 0.003 * cost, "sample": 0.003 * cost, "best": 1.0 * cost},
        uses_check=True,
        network=network,
    )


INFOS = (
    *(_info(architecture, "word") for architecture in _ARCHITECTURES),
    *(_info(architecture, "char") for architecture in _ARCHITECTURES),
)
