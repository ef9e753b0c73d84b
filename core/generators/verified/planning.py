"""Which points a text makes: from the item's reviewers, the reader's interests and the sliders."""

from collections.abc import Mapping
from dataclasses import dataclass

from ...data.dataset import Dataset
from ...opinions.interests import reader_interests
from ...opinions.quotable import word_count
from ...opinions.topics import topics_of
from ...text import word_tokens
from ..interface import Attributes
from .bank import Wordings, reviewers
from .points import Point, ranked_points, verdict

LEVELS = 4
# By stars, the sides of the points that each level of detail adds.
_SIDES = {
    1: ((-1,), (-1,), (-1,), (-1,)),
    2: ((-1,), (-1,), (1,), (-1,)),
    3: ((1, -1), (-1,), (1,), (-1,)),
    4: ((1,), (1,), (-1,), (1,)),
    5: ((1,), (1,), (1,), (1,)),
}
# Without helpful votes there is no slider.
USUAL_LEVEL = 3
MAX_INTERESTS, VERDICTS = 2, 3
# A sentence repeats another if they share this many of their longer words.
REPEATED_WORDS = 2
_COMMON = {"this", "that", "with", "very", "have", "there"}


@dataclass(frozen=True)
class Plan:
    """`verdicts` and each side's `points` are in order of preference."""

    stars: int
    level: int
    verdicts: tuple[Point, ...]
    points: Mapping[int, tuple[Point, ...]]
    max_words: int | None

    @property
    def main_side(self) -> int:
        return verdict(self.stars).side

    @property
    def first_side(self) -> int:
        return self.main_side or 1

    def chosen(self, known: Mapping[Point, Wordings]) -> list[Point]:
        """The best points, the verdict first, on the hope that those not yet written will pass."""
        chosen: list[Point] = []

        def add(points: tuple[Point, ...]) -> bool:
            point = next((point for point in points if self._fits(point, chosen, known)), None)
            chosen.extend(filter(None, [point]))
            return bool(point)

        add(self.verdicts)
        for side in (side for level in _SIDES[self.stars][: self.level] for side in level):
            lead = sum(point.side * side for point in chosen if not point.stars)
            # The other side is a remark on the main one, and must not outweigh it.
            is_outweighed = lead < 0 if self.main_side else lead < 1
            if not (side == self.main_side or is_outweighed) or not add(self.points[side]):
                add(self.points.get(self.main_side, ()))
        return chosen

    def _fits(self, point: Point, chosen: list[Point], known: Mapping[Point, Wordings]) -> bool:
        if point in chosen or (point.topic and any(point.topic == one.topic for one in chosen)):
            return False
        # A remark on the whole product cannot go against the main view, and two would overlap.
        if point.is_remark and (point.side != self.main_side or any(p.is_remark for p in chosen)):
            return False
        if point not in known:
            return True
        if not known[point]:
            return False
        own, said = known[point][0], {one: known[one][0] for one in chosen if one in known}
        # A quote takes no joining word, so it cannot turn the text; and two would make a list.
        is_quotable = point.side == self.first_side and not any(s.is_quote for s in said.values())
        # A good review would not bring up a complaint that most reviewers dispute.
        if (own.is_quote and not is_quotable) or (own.is_disputed and self.main_side > 0):
            return False
        # Two may be joined by a word.
        words = sum(_longest(known[one]) + 1 for one in (point, *said))
        has_room = self.max_words is None or words <= self.max_words
        return has_room and not any(_overlap(point, other, known) for other in said)


def plan_for(dataset: Dataset, request: Attributes, helpful: bool, draft: int) -> Plan:
    item, is_reason = request.item, request.max_words is not None
    stars = 5 if is_reason else min(5, max(1, int(request.rating + 0.5)))
    level = min(LEVELS, 1 + int(request.helpful_ratio * LEVELS))
    # All readers who have not reviewed the item share its ranking.
    reader = request.user if request.user in reviewers(dataset, item) else ""
    wished = [interest.topic for interest in reader_interests(dataset, request.user)]
    interests = [topic for topic in topics_of(dataset, item, wished[:MAX_INTERESTS]) if topic]
    points = {}
    for side in {side for level in _SIDES[stars] for side in level}:
        ranked = ranked_points(dataset, item, reader, side)
        turn = draft % max(1, len(ranked))
        turned = ranked[turn:] + ranked[:turn]
        points[side] = tuple(sorted(turned, key=lambda point: point.topic not in interests))
    verdicts = tuple(verdict(stars, (draft + n) % VERDICTS) for n in range(VERDICTS))
    return Plan(
        stars,
        level if helpful and not is_reason else USUAL_LEVEL,
        verdicts,
        points,
        request.max_words,
    )


def _longest(wordings: Wordings) -> int:
    return max(word_count(one.sentence) for one in wordings)


def _overlap(one: Point, other: Point, known: Mapping[Point, Wordings]) -> bool:
    """Whether two points use the same words, or one strays into the other's topic."""
    first, second = (
        {word[:5] for wording in known[point] for word in word_tokens(wording.sentence)} - _COMMON
        for point in (one, other)
    )
    shared = {word for word in first & second if len(word) > 3}
    strays = one.topic[:5] in second or other.topic[:5] in first
    return strays or len(shared) >= REPEATED_WORDS or "recom" in shared
