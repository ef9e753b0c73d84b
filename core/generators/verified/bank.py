"""An item's sentences, one for each point: written once, and kept for every reader."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

from ...data.dataset import Dataset, per_dataset
from ...data.lookup import Quote, values_by
from ...opinions.check import CHECK, Checked
from ...opinions.quotable import QUOTABLE, best_quotes
from ...opinions.stored import remembered
from ...storage.store import Step, key_of
from ...text import plain_marks
from .drafting import Drafter, Sampling
from .points import Point
from .prompts import conversation, prompt_for
from .screening import gives_away, tells_life
from .sources import sources_of
from .verifying import verified_wordings

SENTENCES = Step("sentences", 4, reads=(CHECK, QUOTABLE))
# The temperatures of a point's drafts, and of those that are written if none of them passes.
ATTEMPTS = ((0.0, 0.7, 0.7, 0.9, 0.9), (0.0, 0.8, 0.8, 1.0, 1.0))
QUOTES_TRIED = 2

# The ways to say one point: written ones, or one quote, or none.
Wordings = tuple[Checked, ...]


@dataclass(frozen=True)
class Bank:
    dataset: Dataset
    drafter: Drafter
    seed: int = 0

    @property
    def key(self) -> str:
        return key_of(SENTENCES, self.drafter.key, self.seed)

    def wordings(self, item: str, reader: str, points: Sequence[Point]) -> dict[Point, Wordings]:
        """A point is written again for a reader only if it rests on their own review."""
        found = self._stored(item, "", points)
        own = reviewers(self.dataset, item).get(reader, ())
        theirs = [
            point
            for point, wordings in found.items()
            if any(quote.review_id in own for one in wordings for quote in one.evidence)
        ]
        return found | self._stored(item, reader, theirs)

    def _stored(self, item: str, reader: str, points: Sequence[Point]) -> dict[Point, Wordings]:
        known = _known(self.dataset, self.key, item, reader)
        if names := {key_of(point): point for point in points if point not in known}:

            def write(missing: list[str]) -> list[Any]:
                written = self._write(item, reader, [names[name] for name in missing])
                return [list(map(asdict, wordings)) for wordings in written]

            kind = key_of(self.key, _evidence_digest(self.dataset, item), reader)
            records = remembered(self.dataset, kind, list(names), write)
            for point, record in zip(names.values(), records, strict=True):
                known[point] = tuple(map(_checked, record))
        return {point: known[point] for point in points}

    def _write(self, item: str, reader: str, points: list[Point]) -> list[Wordings]:
        dataset = self.dataset
        sources = {point: sources_of(dataset, item, reader, point) for point in points}
        written: dict[Point, Wordings] = {}
        for attempt in range(len(ATTEMPTS)):
            left = [point for point in points if sources[point] and not written.get(point)]
            # The second time, the leading clause alone: fewer ways to go wrong.
            given = {point: sources[point][: 1 if attempt else None] for point in left}
            prompts = [prompt_for(point, [one.clause for one in given[point]]) for point in left]
            for point, drafts in zip(left, self._drafts(prompts, attempt), strict=True):
                passed = verified_wordings(dataset, item, reader, point, given[point], drafts)
                written[point] = tuple(passed)
        return [
            written.get(point) or (self._quote(item, reader, point) if sources[point] else ())
            for point in points
        ]

    def _drafts(self, prompts: list[str], attempt: int) -> list[list[str]]:
        """Stored by prompt, so that other evidence with the same clauses costs only the check."""
        samplings = [
            Sampling(temperature, int(key_of(self.seed, attempt, n), 16) % 2**31)
            for n, temperature in enumerate(ATTEMPTS[attempt])
        ]
        kind = key_of(self.drafter.key, conversation(""), samplings)
        draft = partial(self.drafter.draft, samplings=samplings)
        found = remembered(self.dataset, kind, prompts, draft) if prompts else []
        return [[" ".join(plain_marks(text).split()) for text in drafts] for drafts in found]

    def _quote(self, item: str, reader: str, point: Point) -> Wordings:
        """A real sentence on the point's topic alone. Nothing stands in for a verdict."""
        if not point.topic:
            return ()
        for one in best_quotes(self.dataset, item, point.side, QUOTES_TRIED, point.topic):
            quote = one.quote
            is_fit = one.is_tidy and one.topics == {point.topic} and reader not in one.writers
            tells = tells_life(quote.text) or gives_away(self.dataset, item, quote.text)
            if is_fit and not tells:
                return (Checked(quote.text, quote, (quote,), True, is_disputed=one.is_disputed),)
        return ()


@per_dataset(256)
def reviewers(dataset: Dataset, item: str) -> dict[str, set[str]]:
    """The ids of each user's reviews of the item."""
    found: dict[str, set[str]] = {}
    columns = (values_by(dataset, "item", item, name) for name in ("user", "review_id"))
    for user, review_id in zip(*columns, strict=True):
        found.setdefault(user, set()).add(review_id)
    return found


@per_dataset(1024)
def _known(dataset: Dataset, bank: str, item: str, reader: str) -> dict[Point, Wordings]:
    return {}


@per_dataset(1024)
def _evidence_digest(dataset: Dataset, item: str) -> str:
    """Differs between views, and stays the same when only other items get new reviews."""
    columns = ("review_id", "user", "rating", "date", "text")
    reviews = [values_by(dataset, "item", item, name) for name in columns]
    return key_of(dataset.titles.get(item, ""), reviews)


def _checked(record: dict[str, Any]) -> Checked:
    evidence = tuple(Quote(**quote) for quote in record["evidence"])
    return replace(Checked(**record), backing=evidence[0], evidence=evidence)
