"""Whether a clause or a draft does what its point needs: a second opinion on the reader's."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ...data.dataset import Dataset, per_dataset
from ...opinions.entailment import FIT_TO_QUOTE, entailment
from ...opinions.merging import head_of
from ...opinions.reader import embed
from ...opinions.reading import item_opinions
from .points import Point

# What a verdict of each side amounts to. These are never shown.
_VERDICTS = {
    1: ("I highly recommend this {}.", "This {} is very good."),
    0: ("This {} is nothing special.", "This {} is a mixed bag."),
    -1: ("I do not recommend this {}.", "This {} is disappointing."),
}


def fitness(dataset: Dataset, item: str, point: Point, texts: Sequence[str]) -> list[float]:
    """The chance that each is fit to print on the point's side, or that it gives its verdict."""
    claims = _verdicts(dataset, item, point.side) if point.stars else [FIT_TO_QUOTE[point.side]]
    whole = [f"{text[0].upper()}{text[1:].rstrip('.!')}." for text in texts]
    pairs = [(sentence, claim) for sentence in whole for claim in claims]
    chances = np.reshape(entailment(pairs), (-1, len(claims)))
    # There are two ways to be middling, and either will do.
    return (chances.min(axis=1) if point.side else chances.max(axis=1)).tolist()


def nearness_to_verdict(dataset: Dataset, item: str, side: int, vectors: np.ndarray) -> np.ndarray:
    """How close each embedded text is to a judgement of the whole product."""
    return (vectors @ embed(_verdicts(dataset, item, side)).T).max(axis=1)


@per_dataset(256)
def _verdicts(dataset: Dataset, item: str, side: int) -> list[str]:
    """With the reviewers' own word for the product, such as "hotel"."""
    opinions = item_opinions(dataset, item)
    aspects = opinions.loc[(opinions["topic"] == "") & opinions["is_noun"], "aspect"]
    nouns = Counter(filter(None, map(head_of, aspects))).most_common(1) or [("product", 0)]
    return [verdict.format(nouns[0][0]) for verdict in _VERDICTS[side]]
