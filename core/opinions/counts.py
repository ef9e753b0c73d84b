"""How many reviewers praise and fault each topic of a product."""

from collections import defaultdict
from dataclasses import dataclass

import pandas as pd

from ..data.dataset import Dataset, per_dataset
from .reading import item_opinions


@dataclass(frozen=True)
class TopicCount:
    """Counts of reviewers. One who both praises and complains is in both, and one judge."""

    topic: str
    praise: int
    complaints: int
    judges: int

    @property
    def mixed(self) -> int:
        return self.praise + self.complaints - self.judges

    def __str__(self) -> str:
        is_plural = self.topic == "staff" or (self.topic[-1] == "s" and self.topic[-2] not in "su")
        it = "them" if is_plural else "it"
        if not self.judges:
            return f"No reviewer was found to judge the {self.topic}."
        if self.judges == 1:
            verdict = f"praises {it}" if self.praise else "complains"
            verdict = "has mixed feelings" if self.mixed else verdict
            return f"The one reviewer who judges the {self.topic} {verdict}."
        both = f" ({_doing(self.mixed, 'does', 'do')} both)" if self.mixed else ""
        return (
            f"Of {self.judges:,} reviewers who judge the {self.topic}, "
            f"{_doing(self.praise, 'praises', 'praise')} {it} "
            f"and {_doing(self.complaints, 'complains', 'complain')}{both}."
        )


@per_dataset(4096)
def topic_counts(dataset: Dataset, item: str) -> tuple[TopicCount, ...]:
    """The item's topics, the most judged first."""
    return count_topics(item_opinions(dataset, item))


def count_topics(opinions: pd.DataFrame) -> tuple[TopicCount, ...]:
    """The same for any rows of `item_opinions`."""
    users: dict[str, dict[int, set[str]]] = defaultdict(lambda: {1: set(), -1: set()})
    columns = (opinions[name].tolist() for name in ("topic", "side", "user"))
    for topic, side, user in zip(*columns, strict=True):
        if topic:
            users[topic][side].add(user)
    counts = (
        TopicCount(topic, len(sides[1]), len(sides[-1]), len(sides[1] | sides[-1]))
        for topic, sides in users.items()
    )
    return tuple(sorted(counts, key=lambda count: (-count.judges, count.topic)))


def _doing(count: int, singular: str, plural: str) -> str:
    return f"{f'{count:,}' if count else 'none'} {singular if count == 1 else plural}"
