"""What is counted, not written: it stands beside the text of any generator."""

from dataclasses import replace

from ..data.dataset import Dataset, per_dataset
from ..data.lookup import Quote, values_by
from ..opinions.counts import TopicCount, topic_counts
from ..opinions.interests import Interest, reader_interests
from ..opinions.people import names_person
from ..opinions.reading import item_opinions
from ..opinions.topics import topic_of
from ..text import word_tokens

LIKED_STARS = 4
MOST_COUNTS, MOST_INTERESTS, LEAST_JUDGES = 3, 2, 2
# A drawback is shared by this many reviewers, and by this share of them. Its complaints outnumber
# the praise, or else are common, and not a small part of the topic's judgements.
LEAST_COMPLAINTS, LEAST_SHARE, COMMON_SHARE, LEAST_SHARE_OF_JUDGES = 3, 0.015, 0.1, 1 / 3


@per_dataset(4096)
def rating_claim(dataset: Dataset, item: str) -> str:
    ratings = values_by(dataset, "item", item, "rating")
    content = sum(rating >= LIKED_STARS for rating in ratings)
    reviewers = "reviewer" if len(ratings) == 1 else "reviewers"
    return f"{content} of {len(ratings)} {reviewers} gave it 4 stars or more." if ratings else ""


@per_dataset(4096)
def leading_counts(
    dataset: Dataset, item: str, text: str, only_praised: bool
) -> tuple[TopicCount, ...]:
    words = set(word_tokens(text))
    counts = [
        count
        for count in _shared_counts(dataset, item)
        if not only_praised
        or (count.praise > count.complaints and count != drawback(dataset, item))
    ]
    counts.sort(key=lambda count: not words.issuperset(count.topic.split()))
    return tuple(counts[:MOST_COUNTS])


@per_dataset(4096)
def drawback(dataset: Dataset, item: str) -> TopicCount | None:
    reviews = len(values_by(dataset, "item", item, "rating"))
    shared = [
        count
        for count in _shared_counts(dataset, item)
        if count.complaints >= max(LEAST_COMPLAINTS, LEAST_SHARE * reviews)
        and (
            count.complaints > count.praise
            or count.complaints >= max(COMMON_SHARE * reviews, LEAST_SHARE_OF_JUDGES * count.judges)
        )
    ]
    # Many complaints, of which few are offset by praise.
    return max(shared, key=lambda count: count.complaints**2 / count.judges, default=None)


def shared_interests(dataset: Dataset, user: str, item: str) -> tuple[Interest, ...]:
    """Under the item's own names for them."""
    if not _shared_counts(dataset, item):
        return ()
    named = {
        topic: replace(interest, topic=topic)
        for interest in reversed(reader_interests(dataset, user))
        if (topic := _judged_topic(dataset, item, interest.topic))
    }
    return tuple(reversed(named.values()))[:MOST_INTERESTS]


@per_dataset(1024)
def sentences_behind(
    dataset: Dataset, item: str, topic: str, side: int, user: str, most: int
) -> list[Quote]:
    """What the latest few reviewers in a count wrote, other than this user."""
    rows = item_opinions(dataset, item)
    rows = rows[(rows["topic"] == topic) & (rows["side"] == side) & (rows["user"] != user)]
    rows = rows.sort_values("date", ascending=False, kind="stable")
    rows = rows.drop_duplicates("user").drop_duplicates("sentence").head(most)
    quotes = list(map(Quote, rows["review_id"], rows["sentence"], rows["date"]))
    is_private = names_person(dataset, item, [quote.text for quote in quotes])
    return [quote for quote, private in zip(quotes, is_private, strict=True) if not private]


@per_dataset(4096)
def _shared_counts(dataset: Dataset, item: str) -> list[TopicCount]:
    return [count for count in topic_counts(dataset, item) if count.judges >= LEAST_JUDGES]


@per_dataset(65536)
def _judged_topic(dataset: Dataset, item: str, topic: str) -> str:
    name = topic_of(dataset, item, topic)
    return name if any(count.topic == name for count in _shared_counts(dataset, item)) else ""
