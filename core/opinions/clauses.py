"""The part of a sentence that states one of its opinions and not the others."""

import re
from collections.abc import Sequence

from .spans import Marked

# From the strongest break to the weakest.
_BREAKS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"[\s,;]*\b(?:but|however|although|though|yet|while|whereas|except)\b[\s,]*",
        r"\s*(?:[;!]+|\.{2,}|\s-+\s|--+|[–—])\s*(?:and\s+)?",
        r"\s*,\s+(?:and\s+)?",
        r"\s+(?:and|with|&)\s+",
    )
]


def clause_of(sentence: str, marked: Marked, neighbours: Sequence[Marked]) -> str:
    """Verbatim. It stops short of opinions on another aspect, and of those on the other side."""
    own = [span for span in (marked.aspect, marked.opinion) if span[1]]
    start, end = min(own)[0], max(own)[1]
    others = [
        span
        for other in neighbours
        if (other.aspect, other.side) != (marked.aspect, marked.side)
        for span in (other.aspect, other.opinion)
        if span[1]
    ]
    before = max((right for _, right in others if right <= start), default=None)
    after = min((left for left, _ in others if left >= end), default=None)
    if before is None:
        start = 0
    elif breaks := _strongest_breaks(sentence, before, start):
        start = breaks[-1].end()
    if after is None:
        end = len(sentence)
    elif breaks := _strongest_breaks(sentence, end, after):
        end = breaks[-1].start()
    return sentence[start:end]


def _strongest_breaks(sentence: str, start: int, end: int) -> list[re.Match[str]]:
    return next(filter(None, (list(kind.finditer(sentence, start, end)) for kind in _BREAKS)), [])
