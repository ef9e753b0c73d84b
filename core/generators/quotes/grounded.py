"""The default generator: real sentences from the item's reviews, chosen for the reader."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

from ...data.dataset import Dataset, per_dataset
from ...data.lookup import reviewers_of
from ...opinions.check import why_unchecked
from ...opinions.interests import reader_interests
from ...opinions.quotable import QUOTABLE, Quotable, best_quotes
from ...opinions.topics import topic_of
from ...storage.store import key_of
from ...text import word_tokens
from ..interface import Attributes, Decoding, Written
from ..limits import evidence_notes

VERSION = 4
MAX_QUOTES, MAX_WORDS = 3, 64
# How many sentences of a side there are to choose from. A first reason needs few, and
# `recommend --all` asks for one on every item.
CHOICES, REASON_CHOICES, INTEREST_CHOICES = 12, 5, 1
# A reason is better short than padded, so it keeps to sentences this fit to print, if it has any.
SURELY_FIT = 0.7
MAX_INTERESTS = 2
MAX_SHARED_WORDS = 0.5
DRAFTS = 20

# The lowest stars of each band, and the sides that its sentences take, the main one first.
# Side 0 is a middling review's, where opinions cannot be read.
_PLANS = (
    (4.15, (1, 1, 1)),
    (3.5, (1, 1, -1)),
    (3.0, (0, 0, 1, -1, -1)),
    (2.5, (0, 0, -1, 1, -1)),
    (-math.inf, (-1, -1, -1)),
)


@dataclass(frozen=True)
class GroundedGenerator:
    """Quotes up to three sentences. It writes no word of its own into the text."""

    dataset: Dataset

    @property
    def key(self) -> str:
        is_read = not why_unchecked(self.dataset)
        return key_of("grounded", VERSION, QUOTABLE, self.dataset.evidence_key, is_read)

    def write(
        self, requests: Sequence[Attributes], decoding: Decoding = "best", draft: int = 0
    ) -> list[Written]:
        """One text for each request. There is nothing to decode, so `decoding` has no effect."""
        dataset, is_read = self.dataset, not why_unchecked(self.dataset)
        interests_of = cache(partial(_interests, dataset))
        written = {}
        # Item by item, so that each item's reviews are read once however many there are.
        for request in sorted(requests, key=lambda request: request.item):
            interests = interests_of(request.user) if is_read else ()
            topics = tuple(topic_of(dataset, request.item, interest) for interest in interests)
            # All readers with these interests who have not reviewed the item get the same text.
            is_reviewer = request.user in reviewers_of(dataset, request.item)
            shared = request if is_reviewer else replace(request, user="")
            written[request] = _write(dataset, shared, topics, draft % DRAFTS, is_read)
        return [written[request] for request in requests]


def _interests(dataset: Dataset, user: str) -> tuple[str, ...]:
    return tuple(interest.topic for interest in reader_interests(dataset, user)[:MAX_INTERESTS])


@per_dataset(4096)
def _write(
    dataset: Dataset, request: Attributes, interests: tuple[str, ...], draft: int, is_read: bool
) -> Written:
    if not reviewers_of(dataset, request.item):
        return Written("", notes=("This product has no reviews to quote from.",))
    is_reason = request.max_words is not None
    plan = next(sides for low, sides in _PLANS if (5 if is_reason else request.rating) >= low)
    pool = _pool(
        dataset, request, plan, interests, REASON_CHOICES if is_reason and not draft else CHOICES
    )
    if is_reason:
        pool = [one for one in pool if not one.is_disputed] or pool
        pool = [one for one in pool if one.fitness >= SURELY_FIT] or pool
    scores = {one: _score(dataset, one, request, interests) for one in pool}
    for _ in range(draft + 1):
        ranked = sorted(pool, key=lambda one: -scores[one])
        chosen = _choose(ranked, plan, request.max_words or MAX_WORDS)
        # The next draft starts from the sentences that were shown least.
        scores |= {one: scores[one] - 100 for one in chosen}
    notes = evidence_notes(dataset, request, has_text=bool(chosen))
    if not chosen:
        kind = {1: "praise", 0: "opinion", -1: "complaint"}[plan[0]]
        notes.append(f"Too little evidence: its reviews hold no {kind} that can be quoted here.")
    quotes = tuple(one.quote for one in chosen)
    return Written(" ".join(quote.text for quote in quotes), quotes, notes=tuple(notes))


def _pool(
    dataset: Dataset,
    request: Attributes,
    plan: tuple[int, ...],
    interests: tuple[str, ...],
    choices: int,
) -> list[Quotable]:
    pool: list[Quotable] = []
    for side in dict.fromkeys(plan):
        usual = best_quotes(dataset, request.item, side, choices)
        covered = {topic for one in usual for topic in one.topics}
        pool += usual
        for topic in interests:
            if topic and topic not in covered:
                pool += best_quotes(dataset, request.item, side, INTEREST_CHOICES, topic)
    return [one for one in pool if request.user not in one.writers]


def _score(
    dataset: Dataset, one: Quotable, request: Attributes, interests: tuple[str, ...]
) -> float:
    """A sentence's merit, less its distance from the stars and helpfulness asked for."""
    score = one.merit - 0.4 * abs(one.rating - request.rating)
    score += max((3 - n for n, topic in enumerate(interests) if topic in one.topics), default=0)
    if dataset.helpfulness == "none":
        return score
    usual = dataset.default_helpful_ratio
    voted = usual if math.isnan(one.helpful_ratio) else one.helpful_ratio
    # Many reviews have no votes, so detail, which draws votes, counts as well.
    detail = (request.helpful_ratio - usual) * math.log(one.length)
    return score - abs(voted - request.helpful_ratio) + detail


def _choose(ranked: list[Quotable], plan: tuple[int, ...], max_words: int) -> list[Quotable]:
    """The best sentence for each side of the plan, the main side's first."""
    chosen: list[Quotable] = []
    for side in plan:
        room = max_words - sum(one.length for one in chosen)
        fitting = [one for one in ranked if one.side == side and one.length <= room]
        # Without its stop or capital, a sentence would run into its neighbour.
        tidy = (one for one in fitting if one.is_tidy and all(_adds(one, old) for old in chosen))
        if len(chosen) < MAX_QUOTES and (found := next(tidy, None)):
            chosen.append(found)
        elif not chosen and fitting:
            return fitting[:1]
        # The other side is a remark on the main one, and would mislead alone.
        elif not chosen and 0 not in plan:
            break
    return sorted(chosen, key=lambda one: plan.index(one.side))


def _adds(new: Quotable, old: Quotable) -> bool:
    """Whether a sentence neither repeats nor contradicts one that is already chosen."""
    if new.topics & old.topics:
        return False
    # Against the main view, only a remark on a part of the product can be true as well.
    if new.side * old.side < 0 and not new.topics:
        return False
    words = [{word for word in word_tokens(one.quote.text) if word.isalnum()} for one in (new, old)]
    return len(words[0] & words[1]) <= MAX_SHARED_WORDS * max(map(len, words))
