"""Finds a product's topics again from other words: a generated text's, or a reader's."""

from collections.abc import Sequence

from ..data.dataset import Dataset, per_dataset
from .merging import head_of, topic_keys
from .reading import item_opinions


def topics_of(dataset: Dataset, item: str, aspects: Sequence[str]) -> list[str]:
    """Each aspect's topic, by the item's own name for it. Empty where it has no topic.

    An aspect may also be the name of another item's topic. One that none of this item's reviewers
    judge is named by its own main word.
    """
    names = _names(dataset, item)
    keys = topic_keys(dataset, aspects)
    return [key and names.get(key, head_of(one)) for key, one in zip(keys, aspects, strict=True)]


@per_dataset(65536)
def topic_of(dataset: Dataset, item: str, aspect: str) -> str:
    """`topics_of` for one that is asked for again and again, as a reader's interest is."""
    return topics_of(dataset, item, [aspect])[0]


@per_dataset(4096)
def _names(dataset: Dataset, item: str) -> dict[str, str]:
    opinions = item_opinions(dataset, item)
    keys = topic_keys(dataset, opinions["aspect"].tolist())
    return dict(zip(keys, opinions["topic"].tolist(), strict=True))
