"""How long work tells its caller where it stands."""

from collections.abc import Callable
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Update:
    """One report. `fraction` runs from 0 to 1; `epochs` has a record for each finished epoch."""

    message: str
    fraction: float
    seconds_left: float | None = None
    epochs: list[dict] = field(default_factory=list)


class Stopped(Exception):
    """Raised by a progress callback to end the work. What is finished stays cached."""


Progress = Callable[[Update], None]


def silent(update: Update) -> None:
    """The default progress callback."""


def duration(seconds: float) -> str:
    """A time in the unit that a person would use."""
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    if seconds < 90 * 60:
        return f"{seconds / 60:.0f} min"
    return f"{seconds / 3600:.1f} h"
