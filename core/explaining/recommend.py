"""A reader's top items, each with its predicted stars and its reason."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from ..data.dataset import Dataset
from ..generators.interface import Attributes, Written
from ..generators.loading import Model, load_model
from ..generators.registry import DEFAULT_MODEL
from ..opinions.check import why_unchecked
from ..opinions.reader import read_texts
from ..text import sentences
from .explain import explanations, write
from .explanation import Explanation
from .selection import Reader, because, candidates, predicted_stars, top_items, why_short

REASON_WORDS = 45


@dataclass(frozen=True)
class Recommendation:
    """`because` is the title of an item that the reader liked and that leads to this one."""

    user: str
    rank: int
    item: str
    title: str
    explanation: Explanation
    because: str | None = None
    because_item: str | None = None
    because_rating: float | None = None


class Recommendations(list[Recommendation]):
    """`note` says why there are fewer than were asked for, if there are."""

    def __init__(self, found: Iterable[Recommendation] = (), note: str = "") -> None:
        super().__init__(found)
        self.note = note


@dataclass(frozen=True)
class Shortlist:
    """A reader's top items, before their reasons are written."""

    dataset: Dataset
    reader: Reader
    items: list[str]
    note: str

    def explained(
        self, model: Model, run: str | None, part: slice = slice(None)
    ) -> Recommendations:
        dataset, items, ranks = self.dataset, self.items[part], range(1, len(self.items) + 1)[part]
        readers, found = [self.reader] * len(items), Recommendations(note=self.note)
        explained, leads = (
            reasons(dataset, readers, items, model, run),
            because(dataset, readers, items),
        )
        for rank, item, reason, lead in zip(ranks, items, explained, leads, strict=True):
            led = (
                (dataset.titles[lead.item], lead.item, lead.rating) if lead else (None, None, None)
            )
            found.append(
                Recommendation(self.reader.user, rank, item, dataset.titles[item], reason, *led)
            )
        return found


def recommend(
    dataset: Dataset,
    user: str = "",
    model: Model = DEFAULT_MODEL,
    *,
    ratings: Mapping[str, float] | None = None,
    top: int = 10,
    run: str | None = None,
    among: Iterable[str] | None = None,
    held_out: bool = False,
) -> Recommendations:
    """The top items for a user, or for a new reader who gave `ratings` (item: stars).

    A reader of whom nothing is known gets the items that most people like. `among` limits the
    candidates to these item ids. With `held_out`, only `train` is evidence, as in a measurement.
    """
    dataset = dataset.held_out() if held_out else dataset
    return shortlist(dataset, user, ratings, top, among).explained(model, run)


def shortlist(
    dataset: Dataset,
    user: str,
    ratings: Mapping[str, float] | None = None,
    top: int = 10,
    among: Iterable[str] | None = None,
) -> Shortlist:
    reader, allowed = Reader.of(dataset, str(user), ratings), candidates(dataset, among)
    items = next(top_items(dataset, [reader], top, allowed))
    return Shortlist(dataset, reader, items, why_short(reader, len(items), top, allowed))


def reasons(
    dataset: Dataset, readers: Sequence[Reader], items: Sequence[str], model: Model, run: str | None
) -> list[Explanation]:
    """Why to choose each item. Its drawback stands apart, as the explanation's caveat."""
    loaded = load_model(dataset, model, run)
    requests = [
        Attributes(reader.user, item, 5.0, dataset.default_helpful_ratio, REASON_WORDS)
        for reader, item in zip(readers, items, strict=True)
    ]
    is_read = not why_unchecked(dataset)
    written = [
        one if one.sentences or loaded.info.only_quotes else _as_reason(one, is_read)
        for one in write(loaded, requests)
    ]
    return explanations(
        dataset, loaded, written, requests, predicted_stars(dataset, readers, items)
    )


def _as_reason(written: Written, is_read: bool) -> Written:
    """Holds a generator that writes freely to the length of a reason, and to praise."""
    parts = sentences(written.text)
    if is_read:
        found = zip(parts, read_texts(parts), strict=True)
        parts = [part for part, opinions in found if all(one.side > 0 for one in opinions)]
    lengths = accumulate(len(part.split()) for part in parts)
    text = " ".join(p for p, words in zip(parts, lengths, strict=True) if words <= REASON_WORDS)
    notes = ("The generator wrote no short praise for this product.",) * (not text)
    return replace(written, text=text, notes=(*written.notes, *notes))
