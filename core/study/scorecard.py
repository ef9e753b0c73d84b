"""Each generator as people see it, and each control, against six plain questions."""

from collections.abc import Collection

from ..metrics.catalog import MEASURES
from .contests import ONE_TRAINING, Hurdle, contest, figure
from .questions import QUESTIONS, Verdict
from .scores import Scorer
from .sources import HUMAN
from .verdicts import UNMEASURED

# The questions' `how` puts these in words.
HURDLES = {
    "true": [Hurdle("backed", threshold=0.8)],
    "specific": [Hurdle("specific", threshold=0.05)],
    "new": [Hurdle("copied", threshold=0.2)],
    "stars": [Hurdle("tone", threshold=0.1)],
    "easy": [Hurdle("reading_ease", HUMAN.name, slack=10), Hurdle("loops", HUMAN.name, slack=0.1)],
    "foresees": [Hurdle("foresight_gain")],
}
# An unconfirmed generated sentence is made up. An unconfirmed quote is still a customer's opinion.
QUOTES_HURDLES = HURDLES | {"true": [Hurdle("backed", HUMAN.name, slack=0.1)]}
# By source, and then by question.
Scorecard = dict[str, dict[str, Verdict]]


def scorecard(scorer: Scorer, trained_once: Collection[str] = ()) -> Scorecard:
    return {
        name: {asks: _cell(scorer, name, asks, name in trained_once) for asks in HURDLES}
        for name, source in scorer.sources.items()
        if source.role in ("shown", "control")
    }


def _cell(scorer: Scorer, source: str, asks: str, trained_once: bool) -> Verdict:
    hurdles = (QUOTES_HURDLES if scorer.sources[source].only_quotes else HURDLES)[asks]
    outcome, first = contest(scorer, [source], hurdles), hurdles[0]
    sentences = [UNMEASURED]
    if outcome.leader:
        sentences = [f"{QUESTIONS[asks].finding('it', outcome.answer)}."]
        for hurdle in hurdles:
            rival = (
                hurdle.rival and f"; real reviews {figure(scorer, hurdle.rival, hurdle, source)}"
            )
            own = figure(scorer, source, hurdle)
            sentences.append(f"{MEASURES[hurdle.metric].label}: {own}{rival or ''}.")
        sentences += [ONE_TRAINING] * trained_once
    elif scorer.tables(source, first.metric):
        sentences = ["Its texts hold nothing that this could be measured on."]
    return Verdict(
        asks,
        outcome.answer,
        " ".join(sentences),
        first.metric,
        evidence=outcome.evidence,
        leader=source,
        asks=asks,
        threshold=None if first.rival else first.threshold,
    )
