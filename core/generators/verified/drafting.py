"""What writes the drafts of a sentence: a model in this process, or one behind a server."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

MAX_TOKENS = 36

Message = dict[str, str]


@dataclass(frozen=True)
class Sampling:
    """How one draft is drawn. Temperature 0 takes the likeliest token."""

    temperature: float
    seed: int


class Drafter(Protocol):
    @property
    def key(self) -> str:
        """Tells its model from any other."""

    @property
    def notes(self) -> tuple[str, ...]:
        """What the reader of each text must be told."""

    def draft(self, prompts: Sequence[str], samplings: Sequence[Sampling]) -> list[list[str]]:
        """For each prompt, an answer for each sampling. One that was cut off is empty."""
