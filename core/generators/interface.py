"""What every generator takes and returns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

Decoding = Literal["best", "greedy"]


@dataclass(frozen=True)
class Attributes:
    """What a text is written from. The user and the item may be unknown to `train`."""

    user: str
    item: str
    rating: float
    helpful_ratio: float


@dataclass(frozen=True)
class Quote:
    """Words taken verbatim from a real `train` review."""

    review_id: str
    text: str


@dataclass(frozen=True)
class Written:
    """A generator's answer.

    `text` is ready to read and is what measures score. `claims` are counted statements about the
    item's reviews. `notes` tell the reader of limits, such as too little evidence.
    """

    text: str
    quotes: tuple[Quote, ...] = ()
    claims: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


class Generator(Protocol):
    @property
    def key(self) -> str:
        """Changes whenever the texts would, so that it can key what is computed from them."""

    def write(
        self, requests: Sequence[Attributes], decoding: Decoding = "best", draft: int = 0
    ) -> list[Written]:
        """One text for each request. The same request and draft give the same text."""
