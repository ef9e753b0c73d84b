"""A source is a row of the scores. It has one name, label and colour on every screen."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Literal

from ..generators.description import Decoding
from ..generators.registry import all_generators
from ..generators.variant import Variant

# "shown" is a generator as people see it, and "paper" a network under the paper's decodings.
Role = Literal["people", "shown", "paper", "twin", "baseline", "control", "import"]
PAPER_DECODINGS: tuple[Decoding, ...] = ("greedy", "sample")
_DECODING_MEANINGS = {
    "greedy": "It always takes the likeliest next word or letter, as in the paper.",
    "sample": "It draws each word or letter by chance.",
    "best": "The best sentences of several drafts are kept.",
}


@dataclass(frozen=True)
class Source:
    name: str
    label: str
    colour: str
    meaning: str
    role: Role
    decoding: Decoding | None = None
    only_quotes: bool = False

    @property
    def quoted(self) -> str:
        return f"“{self.label}”"


HUMAN = Source("human", "Real reviews", "#7A7A7A", "What customers wrote.", "people")
RAND = Source("rand", "Any review", "#B5B5B5", "A real review picked at random.", "baseline")
USER_NN = Source(
    "user-nn", "Same reader's review", "#8C9BAB", "Another review by this reader.", "baseline"
)
ITEM_NN = Source(
    "item-nn", "Same product's review", "#A39887", "Another review of this product.", "baseline"
)
CONSTANT = Source(
    "constant", "One text for all", "#5F6B5A", "The same bland praise for every product.", "control"
)
UNTRAINED = Source(
    "untrained",
    "Untrained network",
    "#6E5F6B",
    "A network that has learned nothing, with the best sentences of its drafts kept.",
    "control",
)
MEAN = Source("mean", "Average rating", "#B5B5B5", "Always guesses the average stars.", "baseline")
PREDICTOR = Source(
    "predictor", "Stars alone, no text", "#6B7F99", "Predicts from past ratings.", "baseline"
)
CANNED = Source(
    "canned", "Five canned phrases", "#94866E", "One fixed phrase for each star.", "baseline"
)
SHUFFLED = Source(
    "shuffled", "Shuffled texts", "#9A8FA8", "Generated texts, given to other pairs.", "baseline"
)
COPIES = (RAND, USER_NN, ITEM_NN)
YARDSTICKS = (*COPIES, CONSTANT, UNTRAINED, MEAN, PREDICTOR, CANNED, SHUFFLED)


def shown_decoding(model: str) -> Decoding:
    decodings = all_generators()[model].decodings
    return "best" if "best" in decodings else decodings[0]


def source_of(variant: Variant) -> Source:
    """All seeds of a variant are one source."""
    info = all_generators()[variant.model]
    decoding = variant.decoding or info.decodings[0]
    meanings = [info.meaning]
    meanings += [_DECODING_MEANINGS[decoding]] * (len(info.decodings) > 1)
    meanings += ["It is never told the helpfulness."] * (not variant.helpful)
    role: Role = "shown" if decoding == shown_decoding(info.name) else "paper"
    return Source(
        variant.name,
        variant.label + ", likeliest" * (decoding == "greedy" and len(info.decodings) > 1),
        info.colour,
        " ".join(meanings),
        role if variant.helpful else "twin",
        decoding,
        info.only_quotes,
    )


def known_sources() -> Iterator[Source]:
    """Every source that a study can have today, in the order of its tables."""
    yield HUMAN
    for info in all_generators().values():
        for helpful, decoding in product((True, False), info.decodings):
            yield source_of(Variant(info.name, helpful=helpful, decoding=decoding))
    yield from YARDSTICKS
