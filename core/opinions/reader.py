"""Finds the opinions in any English text. It is told no stars, and stores nothing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ..text import sentences
from .clauses import clause_of
from .spans import Marked, Span, decode


@dataclass(frozen=True, slots=True)
class Opinion:
    """Praise (`side` 1) or a complaint (-1). All words are verbatim.

    `aspect` is empty for the product as a whole. `clause` is the part of `sentence` that states
    this opinion alone. `is_noun` is false if the aspect is a verb or a name. The spans are the
    places of the aspect and the opinion in `sentence`.
    """

    aspect: str
    opinion: str
    side: int
    sentence: str
    clause: str
    is_noun: bool
    aspect_span: Span
    opinion_span: Span


def mark(distinct: Sequence[str]) -> list[list[Marked]]:
    """The opinions of each sentence, as spans."""
    found: list[list[Marked]] = [[] for _ in distinct]
    if distinct:
        from .inference import tag  # PyTorch loads only if something is left to read.

        for place, chances in tag(distinct):
            found[place] += decode(distinct[place], chances)
    return [sorted(marks, key=lambda marked: marked.opinion) for marks in found]


def read_texts(
    texts: Sequence[str], marker: Callable[[list[str]], list[list[Marked]]] = mark
) -> list[list[Opinion]]:
    """Each text's opinions, in the order of writing. A repeated sentence is read once."""
    split = [sentences(text) for text in texts]
    distinct = list(dict.fromkeys(sentence for parts in split for sentence in parts))
    opinions = dict(zip(distinct, map(_in_words, distinct, marker(distinct)), strict=True))
    return [[opinion for sentence in parts for opinion in opinions[sentence]] for parts in split]


def embed(texts: Sequence[str]) -> np.ndarray:
    """A unit vector for each short text. Texts that mean much the same are close."""
    from .inference import mean_states

    return mean_states(texts)


def _in_words(sentence: str, marks: list[Marked]) -> list[Opinion]:
    return [
        Opinion(
            sentence[slice(*marked.aspect)],
            sentence[slice(*marked.opinion)],
            marked.side,
            sentence,
            clause_of(sentence, marked, marks),
            marked.is_noun,
            marked.aspect,
            marked.opinion,
        )
        for marked in marks
    ]
