"""Counted statements about an item, such as "14 of 20 who mention the strap like it"."""

from collections import Counter, defaultdict
from dataclasses import asdict, dataclass
from functools import lru_cache

from ..data.dataset import Dataset
from .english import PREPOSITIONS
from .reviews import ITEMS_KEPT, Clause, findings, item_sentences, train_values
from .terms import around, side_of, term_of

MIN_AGREEING = 2
MIN_SHARE_OF_REVIEWS = 0.015
# Below these shares, reviewers name the thing in passing, like the strings under a string winder.
MIN_SHARE_WITH_OPINION = 0.35
MIN_SHARE_JUDGED_BY_NAME = 0.2
_JUDGING_VERBS = frozenset(
    ("is", "are", "was", "were", "feel", "feels", "seem", "seems", "look", "looks", "work", "works")
)


@dataclass(frozen=True)
class Tally:
    """How many reviewers mention an aspect, and how many of those like and dislike it."""

    aspect: str
    mention: int
    like: int
    dislike: int

    def __str__(self) -> str:
        it = "them" if self.aspect.endswith("s") and self.aspect[-2] not in "su" else "it"
        (most, verb), (rest, other) = sorted(
            [(self.like, "like"), (self.dislike, "dislike")], reverse=True
        )
        claim = f"{most} of {self.mention} who mention the {self.aspect} {verb} {it}"
        if most == self.mention:
            return f"{claim}."
        return f"{claim}; {rest or 'none'} {other}{'s' * (rest == 1)} {it}."


@lru_cache(maxsize=ITEMS_KEPT)
def tallies(dataset: Dataset, item: str) -> tuple[Tally, ...]:
    """The aspects on which the item's reviewers have opinions, most judged first."""
    found = [Tally(**fields) for fields in findings(dataset, item, _count_opinions)]
    return tuple(sorted(found, key=lambda tally: (-tally.like - tally.dislike, tally.aspect)))


def _count_opinions(dataset: Dataset, item: str) -> list[dict]:
    leanings: dict[str, Counter[str]] = defaultdict(Counter)
    by_name: Counter[str] = Counter()
    for sentence in item_sentences(dataset, item):
        for clause in sentence.clauses:
            for aspect in clause.aspects:
                places = _places(clause, aspect)
                leaning = _leaning(clause, places, sentence.rating)
                leanings[aspect][sentence.quote.review_id] += leaning
                by_name[aspect] += _is_judged_by_name(clause, places)
    fewest = MIN_SHARE_OF_REVIEWS * len(item_ratings(dataset, item))
    found = []
    for aspect, by_review in leanings.items():
        like = sum(leaning > 0 for leaning in by_review.values())
        dislike = sum(leaning < 0 for leaning in by_review.values())
        if (
            max(like, dislike) >= MIN_AGREEING
            and like + dislike >= max(fewest, MIN_SHARE_WITH_OPINION * len(by_review))
            and by_name[aspect] >= MIN_SHARE_JUDGED_BY_NAME * len(by_review)
        ):
            found.append(asdict(Tally(aspect, len(by_review), like, dislike)))
    return found


@lru_cache(maxsize=ITEMS_KEPT)
def item_ratings(dataset: Dataset, item: str) -> tuple[float, ...]:
    return tuple(train_values(dataset, "item", item, "rating"))


def rating_claim(ratings: tuple[float, ...]) -> str:
    content = sum(rating >= 4 for rating in ratings)
    reviewers = "reviewer" if len(ratings) == 1 else "reviewers"
    return f"{content} of {len(ratings)} {reviewers} gave it 4 stars or more."


def _places(clause: Clause, aspect: str) -> list[int]:
    terms = {term_of(word) for word in aspect.split()}
    return [n for n, (word, _) in enumerate(clause.words) if term_of(word) in terms]


def _is_judged_by_name(clause: Clause, places: list[int]) -> bool:
    """Whether it reads like "the strap is ...", "a great strap" or "love the strap"."""
    before = [word for word in clause.words[: places[0]] if word[0] != "the"][-1:]
    after = [word for word, _ in clause.words[places[-1] + 1 :][:1]]
    is_subject = not _JUDGING_VERBS.isdisjoint(after) and PREPOSITIONS.isdisjoint(dict(before))
    return is_subject or bool(side_of(before))


def _leaning(clause: Clause, places: list[int], rating: float) -> int:
    """1, -1 or 0. With no listed opinion word, the clause must sound like its review's stars."""
    listed = side_of(around(clause.words, places))
    if clause.stars > 3.2 and (listed > 0 or (listed == 0 and clause.stars > 3.9 and rating >= 4)):
        return 1
    if clause.stars < 2.8 and (listed < 0 or (listed == 0 and clause.stars < 2.2 and rating <= 3)):
        return -1
    return 0
