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
# A sentence repeats another if they share this much of the shorter one's longer words.
REPEATS = 0.5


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
            lead = sum(point.side * side for point in chosen)
            # The other side is a remark on the main one, and must not outweigh it.
            is_outweighed = lead < 0 if self.main_side else lead < 1
            if not (side == self.main_side or is_outweighed) or not add(self.points[side]):
                add(self.points.get(self.main_side, ()))
        return chosen

    def _fits(self, point: Point, chosen: list[Point], known: Mapping[Point, Wordings]) -> bool:
        if point in chosen or (point.topic and any(point.topic == one.topic for one in chosen)):
            return False
        # Against the main view, only a remark on a part of the product can be true as well.
        if not (point.topic or point.stars) and point.side != self.main_side:
            return False
        if point not in known:
            return True
        if not known[point]:
            return False
        said = [known[one][0] for one in chosen if one in known]
        # A quote takes no joining word, so it cannot turn the text; and two would make a list.
        is_quotable = point.side == self.first_side and not any(one.is_quote for one in said)
        if known[point][0].is_quote and not is_quotable:
            return False
        own, others = known[point][0].sentence, [one.sentence for one in said]
        # Two may be joined by a word.
        words = sum(word_count(sentence) + 1 for sentence in (own, *others))
        has_room = self.max_words is None or words <= self.max_words
        return has_room and not any(_repeats(own, other) for other in others)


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


def _repeats(one: str, other: str) -> bool:
    first, second = ({w[:5] for w in word_tokens(text) if len(w) > 4} for text in (one, other))
    return len(first & second) >= max(1, REPEATS * min(len(first), len(second)))
