"""Finds the sentences of an item's reviews that are closest to a claim."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..data.dataset import Dataset, per_dataset
from ..data.lookup import Quote, reviews_by
from ..text import sentences, word_tokens
from .reader import embed
from .reading import item_opinions
from .tidying import trimmed

# Embedding costs as much as reading, so shared words and topics pick the few that are embedded.
SHORTLIST = 32
_STEM_LETTERS = 5

# An opinion's topic, which is empty for the product as a whole, and its side.
View = tuple[str, int]


@dataclass(slots=True)
class Premise:
    """A sentence, and each reviewer's use of it, the newest first."""

    text: str
    quotes: dict[str, Quote] = field(default_factory=dict)

    def quote(self, reader: str) -> Quote | None:
        """A reader's own review is no evidence for them."""
        return next((quote for user, quote in self.quotes.items() if user != reader), None)


class Premises:
    """An item's distinct sentences. Each index is built when it is first needed."""

    def __init__(self, dataset: Dataset, item: str):
        self._dataset, self._item = dataset, item
        self._vectors: dict[str, np.ndarray] = {}
        self._by_words: dict[str, Premise] = {}
        reviews = reviews_by(dataset, "item", item).sort_values(
            "date", ascending=False, kind="stable"
        )
        columns = (reviews[name].tolist() for name in ("user", "review_id", "date", "text"))
        for user, review_id, date, text in zip(*columns, strict=True):
            for sentence in sentences(text):
                if words := _words(sentence):
                    premise = self._by_words.setdefault(words, Premise(sentence))
                    premise.quotes.setdefault(user, Quote(review_id, sentence, date))
        self._all = list(self._by_words.values())

    def same_as(self, sentence: str) -> Premise | None:
        """The premise in the same words, apart from case, spacing and what a quote trims off."""
        words = _words(sentence)
        return self._by_words.get(words) or self._by_trimmed_words.get(words)

    def views(self, premise: Premise) -> frozenset[View]:
        return frozenset(self._views.get(premise.text, ()))

    def shortlist(self, claim: str, views: frozenset[View], reader: str) -> list[Premise]:
        """Those that share most words with the claim; half of them take its view, if so many do."""
        scores = np.zeros(len(self._all))
        for stem in sorted(_stems(claim) & self._postings.keys()):
            using = self._postings[stem]
            scores[using] += math.log(1 + len(scores) / len(using))
        ranked = np.argsort(-scores / self._norms, kind="stable")
        agreeing = [row for view in views for row in self._by_view.get(view, ())]
        first = ranked[np.isin(ranked, agreeing)][: SHORTLIST // 2]
        rows = list(dict.fromkeys([*first.tolist(), *ranked[:SHORTLIST].tolist()]))[:SHORTLIST]
        return [self._all[row] for row in rows if self._all[row].quote(reader)]

    def nearness(self, claim: str, premises: Sequence[Premise]) -> list[float]:
        """The cosine between the claim and each premise."""
        texts = [claim, *(premise.text for premise in premises)]
        self.embed(texts)
        return [float(self._vectors[claim] @ self._vectors[text]) for text in texts[1:]]

    def embed(self, texts: Sequence[str]) -> None:
        """Embed ahead of `nearness`, which is faster for many texts at once."""
        if new := [text for text in dict.fromkeys(texts) if text not in self._vectors]:
            self._vectors.update(zip(new, embed(new), strict=True))

    @cached_property
    def _by_trimmed_words(self) -> dict[str, Premise]:
        return {_words(cut): one for one in self._all if (cut := trimmed(one.text)) != one.text}

    @cached_property
    def _views(self) -> dict[str, set[View]]:
        opinions = item_opinions(self._dataset, self._item)
        views = defaultdict(set)
        columns = (opinions[name].tolist() for name in ("sentence", "topic", "side"))
        for sentence, topic, side in zip(*columns, strict=True):
            views[sentence].add((topic, side))
        return views

    @cached_property
    def _by_view(self) -> dict[View, list[int]]:
        rows = defaultdict(list)
        for row, premise in enumerate(self._all):
            for view in self.views(premise):
                rows[view].append(row)
        return rows

    @cached_property
    def _postings(self) -> dict[str, np.ndarray]:
        rows = defaultdict(list)
        for row, premise in enumerate(self._all):
            for stem in _stems(premise.text):
                rows[stem].append(row)
        return {stem: np.array(found, dtype=np.int32) for stem, found in rows.items()}

    @cached_property
    def _norms(self) -> np.ndarray:
        """A long sentence shares words by chance."""
        return np.sqrt([40 + len(premise.text) for premise in self._all])


@per_dataset(32)
def item_premises(dataset: Dataset, item: str) -> Premises:
    return Premises(dataset, item)


def _words(sentence: str) -> str:
    words = " ".join(word_tokens(sentence)).rstrip(".!。！ ")
    return words if any(map(str.isalpha, words)) else ""


def _stems(sentence: str) -> set[str]:
    return {word[:_STEM_LETTERS].rstrip("s") for word in word_tokens(sentence) if word.isalnum()}
