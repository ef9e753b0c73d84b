"""Every source of text or ratings, with the name and colour that it has on every screen."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class SourceInfo:
    label: str
    colour: str
    meaning: str


_ARCHITECTURES = {
    # A hue for each architecture (Okabe-Ito), lighter for the character models.
    "concat": ("Reminded", "#0072B2", "#56B4E9", "is reminded of the sliders at every step"),
    "context": ("Briefed", "#B87A00", "#E6B84D", "is told the sliders once, before it starts"),
    "attention": ("Attentive", "#A8487F", "#DB9CC0", "chooses which slider to look at as it goes"),
}

NETWORKS = tuple(f"{kind}-{unit}" for unit in ("word", "char") for kind in _ARCHITECTURES)
TRAINED_MODELS = (*NETWORKS, "pretrained")
# Generators that need no training.
READY_MODELS = ("grounded",)
MODELS = (*READY_MODELS, *TRAINED_MODELS)
SIZES = ("quick", "standard", "paper")
# Endings of a source's name. A network's bare name stands for the paper's greedy decoding.
NO_HELPFUL, BEST = "-no-helpful", "-best"
_VARIANT = re.compile(
    rf"(?P<plain>.+?)(?P<twin>{NO_HELPFUL})?(?P<best>{BEST})?(?P<detail> \(.*\))?"
)

SOURCES = {
    "human": SourceInfo("Real reviews", "#7A7A7A", "What customers wrote."),
    "grounded": SourceInfo("Real quotes", "#009E73", "Sentences chosen from real reviews."),
    "pretrained": SourceInfo(
        "Language model", "#D55E00", "A small open language model, tuned on these reviews."
    ),
    **{
        f"{kind}-{unit}": SourceInfo(
            f"{label}, by {step}", colour, f"Writes {step} by {step} and {habit} ({kind}-{unit})."
        )
        for kind, (label, dark, light, habit) in _ARCHITECTURES.items()
        for unit, step, colour in (("word", "word", dark), ("char", "letter", light))
    },
    "rand": SourceInfo("Any review", "#B5B5B5", "A real review picked at random."),
    "user-nn": SourceInfo("Same reader's review", "#8C9BAB", "Another review by this reader."),
    "item-nn": SourceInfo("Same product's review", "#A39887", "Another review of this product."),
    "mean": SourceInfo("Average rating", "#B5B5B5", "Always guesses the average stars."),
    "predictor": SourceInfo("Stars alone, no text", "#6B7F99", "Predicts from past ratings."),
    "canned": SourceInfo("Five canned phrases", "#94866E", "One fixed phrase for each star."),
    "shuffled": SourceInfo("Shuffled texts", "#9A8FA8", "Generated texts, given to other pairs."),
}


def source_info(source: str) -> SourceInfo:
    """Describe a source. A name that whyrec does not know is another system's imported output."""
    if source in SOURCES:
        return SOURCES[source]
    found = _VARIANT.fullmatch(source)
    if found and found["plain"] in SOURCES:
        plain = SOURCES[found["plain"]]
        label = plain.label + ", no helpfulness" * bool(found["twin"])
        label += ", our best writing" * bool(found["best"]) + (found["detail"] or "")
        meaning = plain.meaning + " It is never told the helpfulness." * bool(found["twin"])
        meaning += " The best sentences of many drafts are kept." * bool(found["best"])
        return SourceInfo(label, plain.colour, meaning)
    return SourceInfo(source, "#7E6BC4", "Another system's output.")


def source_order(source: str) -> tuple[int, str]:
    """Sorts sources as SOURCES lists them, each followed by its variants, and imports last."""
    plain = source.removesuffix(BEST).removesuffix(NO_HELPFUL)
    return (list(SOURCES).index(plain) if plain in SOURCES else len(SOURCES)), source
