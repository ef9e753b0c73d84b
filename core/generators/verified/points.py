"""The points that can be made about an item, the most widely shared first."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from ...data.dataset import Dataset, per_dataset
from ...opinions.reading import item_opinions

# Enough for the longest text and some failures. It bounds what a product costs.
POINTS_A_SIDE = 7
# Remarks with no topic ("stays in tune") rank like a topic with this much weight behind it.
REMARKS, REMARK_WEIGHT = 3, 1.5
ENOUGH_REVIEWERS, REVIEWERS_PER_SLIP = 3, 60


@dataclass(frozen=True)
class Point:
    """What one sentence says: a side of a topic, or with `stars` the verdict on the whole product.

    `side` is 0 for a mixed verdict. A higher `rank` says something else of the same kind.
    """

    topic: str
    side: int
    stars: int = 0
    rank: int = 0

    @property
    def is_remark(self) -> bool:
        return not (self.topic or self.stars)


def verdict(stars: int, rank: int = 0) -> Point:
    return Point("", (stars > 3) - (stars < 3), stars, rank)


def conviction(rating: Any, side: int) -> Any:
    """From 0.2 to 1. Praise in a bad review is mostly for something else, or has a catch."""
    return 0.6 + 0.2 * side * (rating - 3)


@per_dataset(256)
def ranked_points(dataset: Dataset, item: str, reader: str, side: int) -> tuple[Point, ...]:
    """Going by the reviews other than the reader's own. Praise that most dispute is left out."""
    opinions = item_opinions(dataset, item)
    columns = (opinions[name].tolist() for name in ("topic", "side", "user", "rating"))
    reviewers: dict[tuple[str, int], dict[str, float]] = defaultdict(dict)
    for topic, taken, user, rating in zip(*columns, strict=True):
        if user != reader:
            reviewers[topic, taken][user] = conviction(rating, taken)
    # The more reviews there are, the likelier that one or two were misread.
    least = min(ENOUGH_REVIEWERS, 1 + opinions["user"].nunique() // REVIEWERS_PER_SLIP)
    weights: dict[Point, float] = {}
    for (topic, taken), agreeing in reviewers.items():
        if taken != side:
            continue
        weight, against = sum(agreeing.values()), len(reviewers.get((topic, -side), ()))
        if not topic:
            remarks = range(min(REMARKS, len(agreeing)))
            weights |= {Point("", side, rank=n): min(weight, REMARK_WEIGHT) for n in remarks}
        elif len(agreeing) >= least and (side < 0 or len(agreeing) >= against):
            # A few complaints among much praise are more likely to be misread.
            weights[Point(topic, side)] = (
                weight * (len(agreeing) / (len(agreeing) + against)) ** 0.5
            )
    ranked = sorted(weights, key=lambda point: (-weights[point], point.topic, point.rank))
    return tuple(ranked[:POINTS_A_SIDE])
