"""The default generator: real sentences from the item's reviews, chosen for the reader."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ...data.dataset import Dataset
from ...evidence.claims import item_ratings, rating_claim, tallies
from ...evidence.interests import interest_in, reader_interests
from ...evidence.meanings import meaning_of
from ...evidence.quotable import Quotable, quotable_sentences
from ...evidence.reviews import VERSIONS
from ...evidence.wording import is_verdict
from ...storage.store import key_of
from ..interface import Attributes, Decoding, Written

VERSION = 2
MAX_WORDS = 64
# Three sentences are enough, unless they have fewer words than this.
FEW_WORDS = 40
MAX_TALLIES = 3
# By side, the merit below which a sentence is quoted only when there is no other. Complaints
# are scarce, and worth hearing even when plainly put.
MIN_MERIT = {1: 0.3, 0: 0.3, -1: -0.3}
MAX_SHARED_TERMS = 0.4
INTEREST_WEIGHT = 6
DRAFTS = 20

# The lowest stars of each band, and the sides that its sentences take.
_PLANS = (
    (4.15, (1, 1, 1, 1)),
    (3.5, (1, 1, -1, 0)),
    (3.0, (1, -1, -1, 0)),
    (2.5, (-1, 1, -1, 0)),
    (1.0, (-1, -1, -1, -1)),
)


@dataclass(frozen=True)
class GroundedGenerator:
    """Quotes up to four `train` sentences. It writes no word of its own into the text."""

    dataset: Dataset

    @property
    def key(self) -> str:
        return key_of("grounded", VERSION, VERSIONS, self.dataset.key)

    def write(
        self, requests: Sequence[Attributes], decoding: Decoding = "best", draft: int = 0
    ) -> list[Written]:
        """One text for each request. There is nothing to decode, so `decoding` has no effect."""
        # Item by item, so that each item's reviews are read once however many there are.
        by_item = sorted(requests, key=lambda request: request.item)
        written = {request: self._write_one(request, draft) for request in by_item}
        return [written[request] for request in requests]

    def _write_one(self, request: Attributes, draft: int) -> Written:
        ratings = item_ratings(self.dataset, request.item)
        if not ratings:
            return Written("", notes=("This product has no reviews to quote from.",))
        interests = reader_interests(self.dataset, request.user)
        pool = quotable_sentences(self.dataset, request.item)
        scores = [INTEREST_WEIGHT * interest_in(q, interests) + self._fit(q, request) for q in pool]
        plan = next(sides for lowest, sides in _PLANS if max(request.rating, 1) >= lowest)
        for _ in range(draft % DRAFTS + 1):
            ranked = [pool[n] for n in sorted(range(len(pool)), key=lambda n: -scores[n])]
            chosen = _choose(ranked, plan)
            # The next draft starts from the sentences that were shown least.
            shown = {quotable.quote.text for quotable in chosen}
            scores = [s - 20 * (q.quote.text in shown) for s, q in zip(scores, pool, strict=True)]
        # The main view comes first, and within a view what the reader cares about most.
        chosen.sort(key=lambda q: (-q.side * plan[0], -interest_in(q, interests)))
        return Written(
            " ".join(quotable.quote.text for quotable in chosen),
            tuple(quotable.quote for quotable in chosen),
            (*self._tallies(request.item, chosen), rating_claim(ratings)),
            _notes(request.rating, ratings, chosen),
        )

    def _fit(self, quotable: Quotable, request: Attributes) -> float:
        """A sentence's merit, less its distance from the stars and helpfulness asked for."""
        score = (
            quotable.merit
            - 0.7 * abs(quotable.rating - request.rating)
            - 1.8 * abs(quotable.stars - request.rating)
        )
        if self.dataset.helpfulness == "none":
            return score
        usual = self.dataset.default_helpful_ratio
        voted = usual if math.isnan(quotable.helpful_ratio) else quotable.helpful_ratio
        # Many reviews have no votes, so detail, which draws votes, counts as well.
        detail = (request.helpful_ratio - usual) * math.log(quotable.length)
        return score - abs(voted - request.helpful_ratio) + detail

    def _tallies(self, item: str, chosen: list[Quotable]) -> list[str]:
        quoted = " ".join(quotable.quote.text.lower() for quotable in chosen)
        ranked = sorted(
            tallies(self.dataset, item),
            key=lambda tally: -(tally.like + tally.dislike) * (4 if tally.aspect in quoted else 1),
        )
        # Of "art" and "artwork", the first is enough.
        different: dict[str, str] = {}
        for tally in ranked:
            different.setdefault(meaning_of(tally.aspect.split()[0]), str(tally))
        return list(different.values())[:MAX_TALLIES]


def load_grounded(dataset: Dataset) -> GroundedGenerator:
    return GroundedGenerator(dataset)


def _choose(ranked: list[Quotable], plan: tuple[int, ...]) -> list[Quotable]:
    """The best sentence for each side of the plan, or else a neutral one."""
    good = [q for q in ranked if q.merit >= MIN_MERIT[q.side]]
    chosen: list[Quotable] = []
    for wanted in plan:
        if len(chosen) == 3 and sum(quotable.length for quotable in chosen) >= FEW_WORDS:
            break
        fitting = (
            quotable
            for side in (wanted, 0)
            for shared_topics in (0, 1)
            for quotable in good
            if quotable.side == side and _fits(quotable, chosen, shared_topics)
        )
        if found := next(fitting, None):
            chosen.append(found)
    return chosen or (good or ranked)[:1]


def _fits(new: Quotable, chosen: list[Quotable], shared_topics: int) -> bool:
    """Whether a sentence neither repeats nor contradicts those already chosen."""
    if new.length + sum(old.length for old in chosen) > MAX_WORDS:
        return False
    # A fourth sentence has to add more than "this is a great book".
    if len(chosen) == 3 and not new.topics and is_verdict(new.quote.text):
        return False
    for old in chosen:
        shared = len(new.terms & old.terms) / min(len(new.terms), len(old.terms))
        if shared > MAX_SHARED_TERMS or not new.phrases.isdisjoint(old.phrases):
            return False
        if len(new.topics & old.topics) > (shared_topics if new.side == old.side else 0):
            return False
    # Against the main view, only a remark on a part of the product can be true as well.
    return new.is_partial or all(new.side * old.side >= 0 for old in chosen[:1])


def _notes(rating: float, ratings: tuple[float, ...], chosen: list[Quotable]) -> tuple[str, ...]:
    if not chosen:
        return ("Too little evidence: no sentence in this product's reviews stands on its own.",)
    notes = []
    side, kind = (1, "praise") if rating >= 3.5 else (-1, "complaint")
    if not min(ratings) - 1 <= rating <= max(ratings) + 1:
        notes.append(
            f"No reviewer gave this product about {rating:.0f} out of 5 stars, "
            "so these are the nearest opinions."
        )
    elif all(quotable.side != side for quotable in chosen):
        notes.append(f"This product's reviews hold no {kind} that can be quoted here.")
    if len(ratings) < 3:
        notes.append(f"Little evidence: only {('one review', 'two reviews')[len(ratings) - 1]}.")
    return tuple(notes)
