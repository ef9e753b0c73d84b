"""Counted statements about an item, such as "14 of 20 who mention the strap like it"."""

from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache

from ..data.dataset import Dataset
from .reviews import ITEMS_KEPT, Clause, item_sentences, train_values
from .terms import opinions

MIN_AGREEING = 2
# Below this share of opinions, reviewers only name the thing in passing.
MIN_SHARE_WITH_OPINION = 0.5


@dataclass(frozen=True)
class Tally:
    """How many reviewers mention an aspect, and how many of those like and dislike it."""

    aspect: str
    mention: int
    like: int
    dislike: int

    def __str__(self) -> str:
        it = "them" if self.aspect.endswith("s") and not self.aspect.endswith("ss") else "it"
        (most, verb), (rest, other) = sorted(
            [(self.like, "like"), (self.dislike, "dislike")], reverse=True
        )
        minority = f"; {rest} {other}{'s' * (rest == 1)} {it}" if rest else ""
        return f"{most} of {self.mention} who mention the {self.aspect} {verb} {it}{minority}."


@lru_cache(maxsize=ITEMS_KEPT)
def tallies(dataset: Dataset, item: str) -> tuple[Tally, ...]:
    """The aspects on which the item's reviewers have opinions, most judged first."""
    leanings: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
    for sentence in item_sentences(dataset, item):
        for clause in sentence.clauses:
            for aspect in clause.aspects:
                leanings[aspect][sentence.quote.review_id] += _leaning(clause, sentence.rating)
    found = []
    for aspect, by_review in leanings.items():
        like = sum(leaning > 0 for leaning in by_review.values())
        dislike = sum(leaning < 0 for leaning in by_review.values())
        if max(like, dislike) >= MIN_AGREEING and (
            like + dislike >= MIN_SHARE_WITH_OPINION * len(by_review)
        ):
            found.append(Tally(aspect, len(by_review), like, dislike))
    return tuple(sorted(found, key=lambda tally: (-tally.like - tally.dislike, tally.aspect)))


@lru_cache(maxsize=ITEMS_KEPT)
def item_ratings(dataset: Dataset, item: str) -> tuple[float, ...]:
    return tuple(train_values(dataset, "item", item, "rating"))


def rating_claim(ratings: tuple[float, ...]) -> str:
    content = sum(rating >= 4 for rating in ratings)
    reviewers = "reviewer" if len(ratings) == 1 else "reviewers"
    return f"{content} of {len(ratings)} {reviewers} gave it 4 stars or more."


def _leaning(clause: Clause, rating: float) -> int:
    """1, -1 or 0. With no listed opinion word, the clause must sound like its review's stars."""
    listed = sum(opinions(clause.words))
    if clause.stars > 3.2 and (listed > 0 or (listed == 0 and clause.stars > 3.6 and rating >= 4)):
        return 1
    if clause.stars < 2.8 and (listed < 0 or (listed == 0 and clause.stars < 2.4 and rating <= 3)):
        return -1
    return 0
