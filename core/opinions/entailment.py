"""The entailment models. Nothing here loads PyTorch until there is a pair to judge."""

from collections.abc import Sequence
from pathlib import Path

from ..storage.store import Step
from ..training.downloads import Pinned

_FILES = ("config.json", "model.safetensors", "tokenizer.json")
ENTAILMENT = Pinned(
    "MoritzLaurer/deberta-v3-xsmall-zeroshot-v1.1-all-33",
    "262ae02f29173eec1c250f90804dc7edc677dcff",
    megabytes=151,
    files=_FILES,
)
JUDGE = Pinned(
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
    "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    megabytes=378,
    files=_FILES,
)
ADAPTERS = {ENTAILMENT: Path(__file__).with_name("adapter") / "check.safetensors"}
# Besides entailment, the adapter learns that a sentence fit to print "entails" one of these.
FIT_TO_QUOTE = {1: "Quotable praise.", -1: "Quotable complaint."}
# Likewise, a whole sentence that makes sense "entails" this.
MAKES_SENSE = "Makes sense."
# Raise its version with each new adapter.
ENTAILING = Step("entailing", 3)


def entailment(pairs: Sequence[tuple[str, str]], model: Pinned = ENTAILMENT) -> list[float]:
    """For each (premise, hypothesis), the chance that the first entails the second."""
    if not pairs:
        return []
    from .deberta import entailment_chances

    return entailment_chances(pairs, model, ADAPTERS.get(model))
