"""What a measure is made of: numbers kept for each review, and a figure computed from them."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from ..data.dataset import Dataset, short_texts
from ..generators.description import Unit
from ..progress import Progress, silent
from ..storage.store import Step
from .estimates import Estimate


class Depth(IntEnum):
    """How closely a text is read. Each step takes far longer, and so gets fewer reviews."""

    WORDS = 0
    OPINIONS = 1
    CHECKS = 2


@dataclass(frozen=True)
class Origin:
    """What a statistic may know about where texts come from."""

    is_human: bool = False
    # Set if the texts come straight from a network's own distribution over these units.
    unit: Unit | None = None
    chosen_by_check: bool = False


@dataclass(frozen=True)
class Sample:
    """Each text was written for the real review in the same row of `rows`."""

    dataset: Dataset
    rows: pd.DataFrame
    texts: list[str]
    # The same author's texts under the statistic's `retold`.
    retold: list[str] | None = None
    # The network, if the origin has a `unit`.
    generator: Any = None
    progress: Progress = silent

    @cached_property
    def references(self) -> list[str]:
        return short_texts(self.rows)


@dataclass(frozen=True, eq=False)
class Statistic:
    """A cached step with a row of numbers for each text. No two share a column's name."""

    step: Step
    compute: Callable[[Sample], pd.DataFrame]
    # Rough seconds of one core for a text.
    seconds: float = 0.0002
    depth: Depth = Depth.WORDS
    applies: Callable[[Dataset, Origin], bool] = lambda dataset, origin: True
    # Asks for a second writing: from predicted stars, or for another pair's reader.
    retold: Literal["predicted", "swapped"] | None = None
    # Whatever else changes its numbers.
    depends_on: Callable[[], Any] = lambda: None
    on_request: bool = False


@dataclass(frozen=True)
class Measure:
    """`estimate` takes the statistic's table for a source, and for the same real reviews.

    Both also have the columns review_id, item, rating and text.
    """

    name: str
    label: str
    # The heading of the table that it stands in.
    group: str
    meaning: str
    signature: str
    statistic: Statistic
    estimate: Callable[[pd.DataFrame, pd.DataFrame], Estimate]
    # None when nearer to zero is better.
    higher_is_better: bool | None = True
    # "z" keeps a tiny negative value from showing as -0.00.
    format: str = "z.2f"
    # The column that is shown with each text, and its label. NaN there counts as `undefined`.
    shown: tuple[str, str] | None = None
    # The column with the text that it is about.
    text: str = "text"
    # Whether it compares a text with the real review, so that people have no score.
    against_human: bool = False
    # For a gap between distributions of `shown`: what its low and its high end mean.
    ends: tuple[str, str] | None = None
    p_value: Callable[[pd.DataFrame], float] | None = None

    @property
    def direction(self) -> str:
        ways = {True: "higher", False: "lower", None: "nearer to zero"}
        return f"{ways[self.higher_is_better]} is better"

    def show(self, value: float) -> str:
        return "not defined" if np.isnan(value) else format(value, self.format)

    def with_interval(self, value: float, low: float, high: float) -> str:
        interval = "" if np.isnan(low) else f" ({self.show(low)} to {self.show(high)})"
        return self.show(value) + interval


def in_english(dataset: Dataset, origin: Origin) -> bool:
    return dataset.english


def not_human(dataset: Dataset, origin: Origin) -> bool:
    return not origin.is_human
