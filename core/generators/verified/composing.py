"""Turns checked sentences into one review. It adds joining words and nothing else."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random

import regex

from ...opinions.check import Checked
from ...text import cased_tokens
from .bank import Wordings
from .planning import Plan
from .points import Point
from .screening import has_concession

MAX_JOINED_WORDS = 22
# These follow a glued headline, and so have a capital in mid-sentence without being names.
_OPENERS = {"A", "An", "The", "This", "These", "It", "There"}
# What opens a turn to the other side, by that side.
_TURNS = {
    1: ("On the plus side,", "To be fair,", "In its favor,", "On the bright side,", "Still,"),
    -1: ("That said,", "However,", "On the downside,", "Unfortunately,", "On the other hand,"),
}
_CLOSINGS = ("Overall,", "All in all,", "On the whole,", "On balance,", "All told,")
# A sentence that opens with a phrase of its own takes no joining word.
_INTRODUCED = regex.compile(r"\S+ly,|(?:\S+ ){1,5}\S+, (?:the|this|it|its|I|there|you)\b")


def in_order(points: Sequence[Point], plan: Plan, random: Random) -> list[Point]:
    """Each side together, so that the text turns once. A turn leaves the verdict for last."""
    verdicts = [point for point in points if point.stars]
    body = sorted((p for p in points if not p.stars), key=lambda p: p.side != plan.first_side)
    is_last = random.random() < 0.5 or len({point.side for point in body}) > 1
    return body + verdicts if is_last else verdicts + body


def composed(
    points: Sequence[Point], known: Mapping[Point, Wordings], random: Random
) -> list[Checked]:
    """The sentences of the text, for points that are in order."""
    turn, closing = random.randrange(len(_TURNS[1])), random.choice(_CLOSINGS)
    text: list[Checked] = []
    openings: list[str] = []
    was_joined = False
    for before, point in zip([None, *points], points, strict=False):
        one = min(known[point], key=lambda one: openings.count(one.sentence.split()[0]))
        openings.append(one.sentence.split()[0])
        turns = before is not None and before.side * point.side < 0
        if before is None or one.is_quote or _INTRODUCED.match(one.sentence):
            text.append(one)
        elif point.stars:
            is_needed = (turns or not point.side) and "overall" not in one.sentence.lower()
            text.append(_opened(closing, one) if is_needed else one)
        elif not (before.stars or was_joined) and _can_join(text[-1], one, turns):
            text.append(_joined(text.pop(), "but" if turns else "and", one))
            was_joined = True
            continue
        else:
            text.append(_opened(_TURNS[point.side][turn], one) if turns else one)
        was_joined = False
    return text


def _can_join(first: Checked, second: Checked, turns: bool) -> bool:
    both = f"{first.sentence} {second.sentence}"
    return (
        not first.is_quote
        and len(both.split()) < MAX_JOINED_WORDS
        and not (has_concession(both) or ", and " in both)
        and (turns or not regex.search(r" and |,", both))
    )


def _joined(first: Checked, word: str, second: Checked) -> Checked:
    return replace(
        first,
        sentence=_opened(f"{first.sentence.rstrip('.!')}, {word}", second).sentence,
        evidence=tuple(dict.fromkeys(first.evidence + second.evidence)),
        is_disputed=first.is_disputed or second.is_disputed,
    )


def _opened(words: str, one: Checked) -> Checked:
    sentence, first = one.sentence, cased_tokens(one.sentence)[0].removesuffix("'s")
    is_name = any(regex.search(rf"\p{{Ll}} {regex.escape(first)}\b", q.text) for q in one.evidence)
    if not (regex.match(r"I\b|\w\p{Lu}", sentence) or (is_name and first not in _OPENERS)):
        sentence = sentence[0].lower() + sentence[1:]
    return replace(one, sentence=f"{words} {sentence}")
