"""The `verified` generator: plan, write, check, compose."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

from ...data.dataset import Dataset
from ...opinions.check import Checked
from ...storage.store import key_of
from ..interface import Attributes, Decoding, Written
from ..limits import evidence_notes
from .bank import Bank, Wordings, reviewers
from .composing import composed, in_order
from .planning import LEVELS, Plan, plan_for
from .points import Point

# Raised whenever planning or composing changes.
VERSION = 2


@dataclass(frozen=True)
class VerifiedWriter:
    dataset: Dataset
    bank: Bank
    helpful: bool

    @property
    def key(self) -> str:
        return key_of("verified", VERSION, self.bank, self.dataset.evidence_key, self.helpful)

    def write(
        self, requests: Sequence[Attributes], decoding: Decoding = "best", draft: int = 0
    ) -> list[Written]:
        # Item by item, so that each item's reviews are read once however many there are.
        ordered = sorted(set(requests), key=lambda request: request.item)
        written = {request: self._whole(request, draft, {}) for request in ordered}
        return [written[request] for request in requests]

    def stream(self, request: Attributes, draft: int = 0) -> Iterator[Written]:
        """The opening sentence as soon as it has passed the check, and then the whole text."""
        plan = plan_for(self.dataset, request, self.helpful, draft)
        known: dict[Point, Wordings] = {}
        while opening := in_order(plan.chosen(known), plan, _random(request, draft))[:1]:
            if opening[0] in known:
                yield _written(known[opening[0]][:1], self.bank.drafter.notes)
                break
            known |= self.bank.wordings(request.item, request.user, opening)
        yield self._whole(request, draft, known)

    def _whole(self, request: Attributes, draft: int, known: dict[Point, Wordings]) -> Written:
        plan = plan_for(self.dataset, request, self.helpful, draft)
        points, random = self._points(request, plan, known), _random(request, draft)
        text = composed(in_order(points, plan, random), known, random)
        notes = [*self._limits(request, plan, points), *self.bank.drafter.notes]
        if points and self.helpful and request.max_words is None:
            notes.append(_detail(plan, known))
        return _written(text, notes)

    def _points(self, request: Attributes, plan: Plan, known: dict[Point, Wordings]) -> list[Point]:
        """A point that fails gives way to the next, until all that are chosen have passed."""
        while missing := [point for point in plan.chosen(known) if point not in known]:
            known |= self.bank.wordings(request.item, request.user, missing)
        return plan.chosen(known)

    def _limits(self, request: Attributes, plan: Plan, points: list[Point]) -> Iterator[str]:
        if not (users := reviewers(self.dataset, request.item)):
            yield "This product has no reviews to write from."
            return
        yield from evidence_notes(self.dataset, request, bool(points))
        nobody = "No other reviewer" if request.user in users else "No reviewer"
        for side in [plan.main_side] if plan.main_side else [1, -1]:
            if not any(point.side == side for point in points):
                verb, kind = ("praises", "praise") if side > 0 else ("complains about", "complaint")
                yield (
                    f"Too little evidence: no {kind} in its reviews is clear enough to write from."
                    if plan.points[side]
                    else f"{nobody} {verb} this product, as far as whyrec can tell."
                )


def _detail(plan: Plan, known: dict[Point, Wordings]) -> str:
    """Says what the helpfulness slider will do, since it moves the text in steps."""
    fullest = replace(plan, level=LEVELS)
    if plan.level == LEVELS:
        return "More helpfulness adds nothing: this is the fullest text."
    if len(fullest.chosen(known)) == len(plan.chosen(known)):
        return "More helpfulness adds nothing: the reviews have no further point to make."
    return f"A helpfulness of {plan.level / LEVELS:.0%} or more asks for another point."


def _random(request: Attributes, draft: int) -> Random:
    return Random(request.seed(draft))


def _written(sentences: Sequence[Checked], notes: Sequence[str]) -> Written:
    return Written(
        " ".join(f"“{one.sentence}”" if one.is_quote else one.sentence for one in sentences),
        tuple(one.backing for one in sentences if one.is_quote and one.backing),
        notes=tuple(notes),
        sentences=tuple(sentences),
    )
