"""The paper's claims, and the answers that the scores give."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..metrics.catalog import MEASURES
from ..metrics.estimates import over_trainings
from .contests import ONE_TRAINING, Hurdle, answer_of, contest, evidence_row, figure, sign_of
from .questions import Verdict
from .scores import Scorer
from .sources import CANNED, CONSTANT, COPIES, HUMAN, MEAN, PAPER_DECODINGS, PREDICTOR

# Reading levels count as alike within this many standard deviations of people's: a small effect.
READABILITY_MARGIN = 0.2
HURDLES = {
    "like_people": [Hurdle("bleu", copy.name) for copy in COPIES],
    "readable": [Hurdle("reading_gap", threshold=READABILITY_MARGIN)],
    "tone": [Hurdle("tone", HUMAN.name)],
    "ratings": [Hurdle("rmse", rival.name, "fair") for rival in (HUMAN, PREDICTOR, CANNED)],
    "ratings_published": [Hurdle("rmse", HUMAN.name, "published")],
    "learns": [Hurdle("rmse", MEAN.name, "published")],
}
UNMEASURED = "This could not be measured. The study's limits say why."


def verdicts(
    scorer: Scorer, twins: Mapping[str, str], trained_once: Collection[str] = ()
) -> list[Verdict]:
    """The claims are about the networks, under each of the paper's decodings.

    A study without networks asks them of its other generators. `twins` gives a source's twin.
    """
    sources = scorer.sources.values()
    groups: dict[str | None, list[str]] = {
        decoding: names
        for decoding in PAPER_DECODINGS
        if (names := [s.name for s in sources if s.role == "paper" and s.decoding == decoding])
    }
    groups = groups or {None: [source.name for source in sources if source.role == "shown"]}
    learns, found = _verdict(scorer, "learns", [HUMAN.name]), []
    for number, (decoding, names) in enumerate(groups.items()):
        for asks in (asks for asks in HURDLES if asks != "learns"):
            verdict = _verdict(scorer, asks, names)
            notes = [ONE_TRAINING] * (verdict.leader in trained_once)
            notes += _doubts(scorer, verdict, learns)
            claim = f"{asks}_{decoding}" if number else asks
            detail = " ".join([verdict.detail, *notes])
            found.append(replace(verdict, claim=claim, decoding=decoding, detail=detail))
    return [*found, learns, helpfulness(scorer, twins)]


def _verdict(scorer: Scorer, asks: str, sources: Sequence[str]) -> Verdict:
    hurdles = HURDLES[asks]
    outcome, first = contest(scorer, sources, hurdles), hurdles[0]
    leader, measure, detail = outcome.leader, MEASURES[first.metric], UNMEASURED
    if leader:
        figures = [
            f"{scorer.sources[name].quoted} {figure(scorer, name, first, beside=leader)}"
            for name in (leader, *(hurdle.rival for hurdle in hurdles if hurdle.rival))
        ]
        limit = f"; under {first.threshold} counts as the same" * (not first.rival)
        detail = f"{measure.label}, where {measure.direction}: {'; '.join(figures)}{limit}."
    if len(counts := Counter(outcome.answers.values())) and counts.total() > 1:
        detail += (
            f" That is the best of {counts.total()} generators: {counts['yes']} yes, "
            f"{counts['no clear difference']} can't tell, {counts['no']} no."
        )
    return Verdict(
        asks,
        outcome.answer,
        detail,
        first.metric,
        first.protocol,
        outcome.evidence,
        leader,
        asks,
        threshold=None if first.rival else first.threshold,
    )


def _doubts(scorer: Scorer, verdict: Verdict, learns: Verdict) -> list[str]:
    if verdict.protocol and verdict.answer == "no clear difference" and learns.answer != "yes":
        return ["The test did not clearly learn from these reviews, so a tie says little."]
    control = contest(scorer, [CONSTANT.name], HURDLES[verdict.asks])
    if verdict.answer == control.answer == "yes":
        return [f"But {CONSTANT.quoted} passes too, so this yes says little."]
    return []


def helpfulness(scorer: Scorer, twins: Mapping[str, str]) -> Verdict:
    """Two trainings differ by luck alone, so each pair of trainings is one observation."""
    gains = {
        source: [
            own - other
            for own, other in zip(
                *(scorer.by_training(s, "tone") for s in (source, twin)), strict=True
            )
            if np.isfinite(own.value - other.value)
        ]
        for source, twin in twins.items()
    }
    pairs = [gain for own in gains.values() for gain in own]
    if len(pairs) < 2:
        why = "It takes English reviews, and two trainings both with and without helpfulness."
        return Verdict("helpful", "not measured", why, "tone", asks="helpful")
    gain = over_trainings(pairs)
    low, high = gain.interval()
    detail = (
        f"Over {len(pairs)} pairs of trainings, knowing helpfulness changes how well tone follows "
        f"the stars by {gain.value:+z.2f} ({low:+z.2f} to {high:+z.2f})."
    )
    evidence = [
        evidence_row(source, Hurdle("tone", twins[source]), over_trainings(own))
        for source, own in gains.items()
        if own
    ]
    answer = answer_of(sign_of({"low": low, "high": high}))
    return Verdict("helpful", answer, detail, "tone", None, evidence, "", "helpful", "greedy")
