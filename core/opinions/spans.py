"""From a sentence's tagged words to its opinions, as character spans."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

Span = tuple[int, int]

# Tuned on the `dev` reviews. Complaints are a fifth of the labels, and so get lower chances.
ASPECT_CHANCE = {1: 0.5, -1: 0.4}
OPINION_CHANCE = 0.5
NEUTRAL_CHANCE = 0.6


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


def decode(chances: Chances) -> list[Marked]:
    """Give each aspect its opinions. An opinion that is left over is about the whole product."""
    aspects = _runs(chances.aspect, min(ASPECT_CHANCE.values()))
    free = chances.opinion.copy()
    for aspect in aspects:
        free[aspect] = (1, 0, 0)
    opinions = _runs(free, OPINION_CHANCE)
    if aspects and not opinions:
        opinions = _runs(free, 0.6 * (1 - free[:, 0]).max())
    if not opinions:
        return []

    def characters(words: slice) -> Span:
        return chances.words[words.start][0], chances.words[words.stop - 1][1]

    found, taken = [], set()
    for aspect in aspects:
        fits = np.array([chances.pairs[aspect, opinion].mean() for opinion in opinions])
        chosen = np.flatnonzero((fits > 0.5) | (fits == fits.max()))
        for index in chosen.tolist():
            opinion = opinions[index]
            sides = chances.side[opinion].mean(axis=0)
            if len(chosen) == 1:
                sides = (sides + chances.side[aspect].mean(axis=0)) / 2
            side = _side(sides)
            if not side or 1 - chances.aspect[aspect, 0].min() >= ASPECT_CHANCE[side]:
                taken.add(index)
                is_noun = bool(chances.noun[aspect.stop - 1] > 0.5)
                found.append(Marked(characters(aspect), characters(opinion), side, is_noun))
    for index, opinion in enumerate(opinions):
        if index not in taken and 1 - free[opinion, 0].min() >= OPINION_CHANCE:
            side = _side(chances.side[opinion].mean(axis=0))
            found.append(Marked((0, 0), characters(opinion), side, False))
    return sorted((one for one in found if one.side), key=lambda one: one.opinion)


def _side(chances: np.ndarray) -> int:
    complaint, neutral, praise = chances
    return 0 if neutral > NEUTRAL_CHANCE else 1 if praise > complaint else -1


def _runs(tags: np.ndarray, least: float) -> list[slice]:
    """The runs of words whose chance of being in a span exceeds `least`, cut at each BEGIN."""
    runs: list[slice] = []
    for place, (outside, begin, inside) in enumerate(tags.tolist()):
        if 1 - outside > least:
            goes_on = runs and runs[-1].stop == place and inside > begin / 2
            runs.append(slice(runs.pop().start if goes_on else place, place + 1))
    return runs
