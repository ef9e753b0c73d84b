"""From a sentence's tagged words to its opinions, as character spans."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

Span = tuple[int, int]

# Tuned on reviews of a kind that was left out of training.
SPAN_CHANCE = 0.08
# Complaints are a fifth of the labels, and so get lower chances.
LEAST_CONFIDENCE = {1: 0.3, -1: 0.1}
WHOLE_PRODUCT_CHANCE = 0.55
SECOND_OPINION_CHANCE = 0.6
# An opinion whose side is less sure than this is taken for neutral, and left out.
SIDE_CHANCE = {1: 0.7, -1: 0.62}
# The labels have "fit and finish" as one aspect, but it is two topics.
_BETWEEN_ASPECTS = {"and", "or", *'&/+,;:()"“”'}


class Marked(NamedTuple):
    """One opinion. `aspect` is an empty span for the product as a whole."""

    aspect: Span
    opinion: Span
    side: int
    is_noun: bool


class Chances(NamedTuple):
    """What the network makes of each word of a sentence; see `network.Marks`."""

    words: Sequence[Span]
    aspect: np.ndarray
    opinion: np.ndarray
    side: np.ndarray
    noun: np.ndarray
    pairs: np.ndarray


class _Run(NamedTuple):
    words: slice
    characters: Span
    chance: float


def decode(sentence: str, chances: Chances) -> list[Marked]:
    """Give each aspect its opinions. An opinion that is left over is about the whole product."""
    # A word is part of an aspect or of an opinion, whichever is likelier.
    is_aspect = chances.aspect[:, 0] < chances.opinion[:, 0]
    opinions = _runs(chances.words, chances.opinion, ~is_aspect)
    if not opinions:
        return []
    sides = [chances.side[opinion.words].mean(axis=0) for opinion in opinions]
    is_aspect &= [sentence[slice(*word)].lower() not in _BETWEEN_ASPECTS for word in chances.words]
    found, left_over = [], set(range(len(opinions)))
    aspects = _runs(chances.words, chances.aspect, is_aspect)
    table = np.array(
        [[o.chance * chances.pairs[a.words, o.words].mean() for o in opinions] for a in aspects]
    )
    for aspect, fits in zip(aspects, table, strict=True):
        # An aspect takes its best opinion, and any other that fits no other aspect better.
        is_second = (fits >= SECOND_OPINION_CHANCE) & (fits == table.max(axis=0))
        chosen = np.flatnonzero((fits == fits.max()) | is_second).tolist()
        # An aspect's own side is that of its opinions together, so it helps only with a lone one.
        own_side = chances.side[aspect.words].mean(axis=0)
        for n in chosen:
            side = _side(sides[n] if chosen[1:] else (sides[n] + own_side) / 2)
            if side and aspect.chance * fits[n] ** 0.5 >= LEAST_CONFIDENCE[side]:
                left_over.discard(n)
                is_noun = bool(chances.noun[aspect.words][-1] > 0.5)
                found.append(Marked(aspect.characters, opinions[n].characters, side, is_noun))
    for n in left_over:
        if opinions[n].chance >= WHOLE_PRODUCT_CHANCE and (side := _side(sides[n])):
            found.append(Marked((0, 0), opinions[n].characters, side, False))
    return found


def _side(chances: np.ndarray) -> int:
    return next((side for side, least in SIDE_CHANCE.items() if chances[side + 1] >= least), 0)


def _runs(words: Sequence[Span], tags: np.ndarray, allowed: np.ndarray) -> list[_Run]:
    """The runs of words that may be in a span, cut where a new one clearly begins."""
    runs: list[_Run] = []
    for place in np.flatnonzero(allowed & (1 - tags[:, 0] > SPAN_CHANCE)).tolist():
        outside, begin, inside = tags[place].tolist()
        run = _Run(slice(place, place + 1), words[place], 1 - outside)
        if runs and runs[-1].words.stop == place and inside > begin / 10:
            last = runs.pop()
            characters = last.characters[0], run.characters[1]
            run = _Run(slice(last.words.start, place + 1), characters, max(last.chance, run.chance))
        runs.append(run)
    return runs
