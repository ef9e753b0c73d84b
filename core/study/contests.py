"""The one test behind every answer: sources against hurdles, with paired intervals."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..metrics.catalog import MEASURES
from ..metrics.estimates import Estimate
from .questions import Answer
from .scores import Scorer

ONE_TRAINING = "It was trained once, so this is about that one model: another training may differ."


@dataclass(frozen=True)
class Hurdle:
    """To be better than a rival, less some `slack`; or with no rival, better than `threshold`."""

    metric: str
    rival: str | None = None
    protocol: str | None = None
    slack: float = 0
    threshold: float = 0

    def margin(self, scorer: Scorer, source: str) -> Estimate:
        if self.rival:
            return scorer.advantage(source, self.rival, self.metric, self.protocol) + self.slack
        above = scorer.estimate(source, self.metric, self.protocol) + -self.threshold
        return above if MEASURES[self.metric].higher_is_better else -above


@dataclass(frozen=True)
class Outcome:
    answer: Answer
    leader: str
    evidence: list[dict[str, Any]]
    # Each source's own answer.
    answers: dict[str, Answer]


def contest(scorer: Scorer, sources: Sequence[str], hurdles: Sequence[Hurdle]) -> Outcome:
    """Yes if some source clearly clears every hurdle. No if each clearly fails at some hurdle.

    Several sources are several tries at a yes, and several hurdles are several tries at a no, so
    each end of an interval is widened for its own tries. Neither is false over 2.5% of the time.
    """
    rows = {
        source: [
            evidence_row(source, one, one.margin(scorer, source), len(sources), len(hurdles))
            for one in hurdles
        ]
        for source in sources
    }
    rows = {s: own for s, own in rows.items() if np.isfinite([r["advantage"] for r in own]).all()}
    if not rows:
        return Outcome("not measured", "", [], {})
    signs = {source: min(map(sign_of, own)) for source, own in rows.items()}
    leader = max(rows, key=lambda s: (signs[s], min(row["advantage"] for row in rows[s])))
    evidence = [row for own in rows.values() for row in own]
    answers = {source: answer_of(sign) for source, sign in signs.items()}
    return Outcome(answers[leader], leader, evidence, answers)


def evidence_row(
    source: str, hurdle: Hurdle, margin: Estimate, sources: int = 1, hurdles: int = 1
) -> dict[str, Any]:
    low, high = margin.interval(sources, hurdles)
    return {
        "source": source,
        "against": hurdle.rival,
        "metric": hurdle.metric,
        "advantage": margin.value,
        "low": low,
        "high": high,
    }


def sign_of(row: dict[str, Any]) -> int:
    # Sums of equal numbers in another order differ in their last digits.
    return int(row["low"] > 1e-9) - int(row["high"] < -1e-9)


def answer_of(sign: int) -> Answer:
    return "yes" if sign > 0 else "no" if sign < 0 else "no clear difference"


def figure(scorer: Scorer, source: str, hurdle: Hurdle, beside: str | None = None) -> str:
    """With its interval."""
    estimate = scorer.estimate(source, hurdle.metric, hurdle.protocol, beside)
    return MEASURES[hurdle.metric].with_interval(estimate.value, *estimate.interval())
