"""What a reader often writes about, going by their own reviews."""

from collections import defaultdict
from dataclasses import dataclass

from ..data.dataset import Dataset, per_dataset
from ..data.lookup import Quote, values_by
from .merging import name_topics
from .models import require_readable
from .stored import stored_opinions

LATEST_REVIEWS = 30
# "Often" means in this many of those reviews, and in this share of them.
LEAST_REVIEWS, LEAST_SHARE = 3, 0.5


@dataclass(frozen=True)
class Interest:
    """A topic, with the reader's own sentence on it from each review that has one.

    `topics_of` gives a product's name for the same topic.
    """

    topic: str
    quotes: tuple[Quote, ...]


@per_dataset(8192)
def reader_interests(dataset: Dataset, user: str) -> tuple[Interest, ...]:
    """The strongest first. Most readers have none. Only the reader's own reviews are read."""
    columns = (values_by(dataset, "user", user, name) for name in ("date", "review_id", "text"))
    reviews = sorted(zip(*columns, strict=True), reverse=True)[:LATEST_REVIEWS]
    if len(reviews) < LEAST_REVIEWS:
        return ()
    require_readable(dataset)
    found = stored_opinions(dataset, [text for _, _, text in reviews])
    topics = iter(name_topics(dataset, [opinion for review in found for opinion in review]))
    quotes: dict[str, dict[str, Quote]] = defaultdict(dict)
    for (date, review_id, _), opinions in zip(reviews, found, strict=True):
        for opinion in opinions:
            quotes[next(topics)].setdefault(review_id, Quote(review_id, opinion.sentence, date))
    least = max(LEAST_REVIEWS, LEAST_SHARE * len(reviews))
    interests = (
        Interest(topic, tuple(said.values()))
        for topic, said in quotes.items()
        if topic and len(said) >= least
    )
    return tuple(sorted(interests, key=lambda one: (-len(one.quotes), one.topic)))
