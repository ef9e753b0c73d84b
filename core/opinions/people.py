"""Keeps the names of private people, such as a receptionist's, out of what is shown."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import regex

from ..data.dataset import Dataset, per_dataset
from ..data.lookup import values_by
from ..storage.store import Step
from ..text import sentences
from ..training.downloads import Pinned
from .counts import topic_counts
from .models import why_unread
from .spans import Span
from .stored import remembered

ENTITIES = Pinned(
    "dslim/distilbert-NER",
    "dfa2838a127384aabb82ed7719e16dab84c42a2a",
    megabytes=262,
    files=("config.json", "model.safetensors", "tokenizer.json"),
)
PEOPLE = Step("people", 2)
MASK = "[name]"
# A name is an author's or a character's if this many of the reviews use it, and this share.
PUBLIC_REVIEWS, PUBLIC_SHARE = 3, 0.02
# Where this share of reviewers judge the staff, a name that many use is a well-liked employee's.
STAFFED_SHARE = 0.05

_CAPITALISED = regex.compile(r"\p{Lu}[\p{L}\p{M}]+")
_PLAIN_OPENING = regex.compile(r"(?:The|This|These|It|We|They|Our|My)\b")


def names_person(dataset: Dataset, item: str, parts: Sequence[str]) -> list[bool]:
    """Whether each sentence names a private person. Without the model, none is known to."""
    return [bool(spans) for spans in _private_names(dataset, item, parts)]


def mask_names(dataset: Dataset, item: str, text: str) -> str:
    """A whole review of the item, with "[name]" in place of each private person's name."""
    parts = sentences(text)
    pieces: list[str] = []
    done = start = 0
    for part, spans in zip(parts, _private_names(dataset, item, parts), strict=True):
        start = text.index(part, start)
        for left, right in spans:
            between = text[done : start + left]
            # A first and a last name share one mask.
            pieces += [between, MASK] if between.strip() or not pieces else []
            done = start + right
        start += len(part)
    return "".join([*pieces, text[done:]])


def _private_names(dataset: Dataset, item: str, parts: Sequence[str]) -> list[list[Span]]:
    # The model goes by capitals, so most sentences need not be shown to it.
    possible = [p for p in parts if _CAPITALISED.search(p, pos=bool(_PLAIN_OPENING.match(p)))]
    if not possible or not (folder := ENTITIES.folder):
        return [[] for _ in parts]
    spans = remembered(dataset, PEOPLE.key, possible, partial(_tag, folder))
    tagged = dict(zip(possible, spans, strict=True))
    return [_private(dataset, item, part, tagged.get(part, [])) for part in parts]


def _tag(folder: Path, parts: list[str]) -> list[list[Span]]:
    from .entities import name_spans

    return name_spans(folder, parts)


def _private(dataset: Dataset, item: str, sentence: str, spans: list[Span]) -> list[Span]:
    words = ((left, right, sentence[left:right]) for left, right in spans)
    return [
        (left, right)
        for left, right, word in words
        if _CAPITALISED.match(word) and word.lower() not in _public_words(dataset, item)
    ]


@per_dataset(256)
def _public_words(dataset: Dataset, item: str) -> frozenset[str]:
    """The words of the item's title, and the capitalised ones that many of its reviewers use."""
    texts = values_by(dataset, "item", item, "text")
    public = set(regex.findall(r"\w+", dataset.titles.get(item, "").lower()))
    if why_unread(dataset) or not _is_staffed(dataset, item, len(texts)):
        uses = Counter(w for text in texts for w in set(map(str.lower, _CAPITALISED.findall(text))))
        least = max(PUBLIC_REVIEWS, PUBLIC_SHARE * len(texts))
        public |= {word for word, count in uses.items() if count >= least}
    return frozenset(public)


def _is_staffed(dataset: Dataset, item: str, reviews: int) -> bool:
    return any(
        count.topic == "staff" and count.judges >= STAFFED_SHARE * reviews
        for count in topic_counts(dataset, item)
    )
