"""A pattern finds what could be a personal detail, and a judge decides."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import regex

REMOVED = "[removed]"
_CONTEXT_CHARACTERS = 60


@dataclass(frozen=True)
class Candidate:
    """Some words, and what stands around them."""

    before: str
    text: str
    after: str

    @classmethod
    def at(cls, text: str, start: int, end: int) -> "Candidate":
        before = text[max(0, start - _CONTEXT_CHARACTERS) : start]
        return cls(before, text[start:end], text[end : end + _CONTEXT_CHARACTERS])


def when(is_personal: Callable[[Candidate], bool]) -> Callable[[Candidate], str]:
    """A judge that removes a candidate whole or not at all."""
    return lambda candidate: REMOVED if is_personal(candidate) else candidate.text


@dataclass(frozen=True)
class Rule:
    """`suspect` is a quick test, run by polars, that passes every text in which `pattern` could
    match. `judge` returns what takes a match's place."""

    suspect: str
    pattern: str
    judge: Callable[[Candidate], str] = when(lambda candidate: True)

    def applied(self, text: str) -> str:
        return self._compiled.sub(lambda found: self.judge(Candidate.at(text, *found.span())), text)

    @cached_property
    def _compiled(self) -> regex.Pattern[str]:
        return regex.compile(self.pattern, regex.V1)
