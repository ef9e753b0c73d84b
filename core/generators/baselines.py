"""The paper's baselines (section 4.1.3): a random `train` review, matched as far as possible."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..data.dataset import Dataset
from ..data.lookup import evidence_rows
from ..storage.store import key_of
from ..text import shorten
from .interface import Attributes, Decoding, Written

BASELINES = {"rand": None, "user-nn": "user", "item-nn": "item"}
OTHER_STARS, NO_MATCH = "no review with these stars", "no review at all"


@dataclass(frozen=True)
class Baseline:
    """`notes` says when a match on the stars, or on the user or item, had to be given up."""

    dataset: Dataset
    name: str

    @property
    def key(self) -> str:
        return key_of("baseline", 1, self.name)

    def write(
        self, requests: Sequence[Attributes], decoding: Decoding = "best", draft: int = 0
    ) -> list[Written]:
        train, owner = self.dataset.train, BASELINES[self.name]
        ratings, texts, everyone = train["rating"].to_numpy(), train["text"].array, len(train)
        written = []
        for request in requests:
            random = np.random.default_rng(request.seed(draft))
            own = (
                evidence_rows(self.dataset.held_out(), owner).get(getattr(request, owner))
                if owner
                else None
            )
            if own is None:
                row, notes = random.integers(everyone), (NO_MATCH,) if owner else ()
            elif len(same := own[ratings[own].round() == round(request.rating)]):
                row, notes = random.choice(same), ()
            else:
                row, notes = random.choice(own), (OTHER_STARS,)
            written.append(Written(shorten(texts[row]), notes=notes))
        return written
