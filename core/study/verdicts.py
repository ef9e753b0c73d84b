"""The paper's claims as questions, and the answers that the scores give."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from ..generators.baselines import BASELINES
from ..metrics.bootstrap import Estimate
from ..metrics.catalog import METRICS
from ..metrics.readability import READABILITY
from .scores import Scorer
from .sources import NO_HELPFUL, source_info

Answer = Literal["yes", "no", "no clear difference", "not measured"]
# Reading levels count as alike within this many standard deviations of people's: a small effect.
READABILITY_MARGIN = 0.2
ENGLISH_ONLY = "This measure is for English alone, and these reviews are in another language."

QUESTIONS = {
    "like_people": "Is the text like people's?",
    "readable": "Does it read at the same level as people's?",
    "tone": "Does its tone match the stars better than people's?",
    "ratings": "Does it help predict ratings?",
    "ratings_published": "Does it beat people's text when it is told the rating?",
    "helpful": "Does knowing helpfulness improve the tone?",
    "learns": "Can the rating test detect a useful text at all?",
}
HEADLINES = ("like_people", "readable", "tone", "ratings")


@dataclass(frozen=True)
class Verdict:
    """`evidence` has a row for each paired comparison; a positive difference favours `source`."""

    claim: str
    answer: Answer
    detail: str
    metric: str
    protocol: str | None = None
    evidence: list[dict[str, Any]] = field(default_factory=list)
    # The generator that came nearest to a yes.
    leader: str = ""

    @property
    def question(self) -> str:
        return QUESTIONS[self.claim]


def verdicts(scorer: Scorer, models: Sequence[str]) -> list[Verdict]:
    """Each question is asked of the best of `models`, allowing for having several tries."""
    rated = [model for model in models if (model, "fair") in scorer.predictions]
    return [
        _like_people(scorer, models),
        _readable(scorer, models),
        _tone(scorer, models),
        *_ratings(scorer, rated),
        _helpful(scorer, models),
    ]


@dataclass(frozen=True)
class Contest:
    """Models against rivals. A model wins by clearly beating all, and loses to any."""

    answer: Answer
    leader: str
    tally: str
    evidence: list[dict[str, Any]]

    @classmethod
    def of(cls, margins: dict[str, dict[str, Estimate]]) -> "Contest":
        tries = len(margins)
        signs = {m: min(e.sign(tries) for e in rivals.values()) for m, rivals in margins.items()}
        worst = {m: min(e.value for e in rivals.values()) for m, rivals in margins.items()}
        leader = max(margins, key=lambda m: (signs[m], np.nan_to_num(worst[m], nan=-np.inf)))
        counts = [sum(sign == wanted for sign in signs.values()) for wanted in (1, 0, -1)]
        tally = "Of {} generators: {} clearly yes, {} unclear, {} clearly no.".format(
            tries, *counts
        )
        evidence = [
            _evidence(model, rival, margin, tries)
            for model, rivals in margins.items()
            for rival, margin in rivals.items()
        ]
        answer = "not measured" if np.isnan(worst[leader]) else _answer(signs[leader])
        return cls(answer, leader, tally if tries > 1 else "", evidence)

    def verdict(self, claim: str, detail: str, metric: str, protocol: str | None = None) -> Verdict:
        detail = f"{detail} {self.tally}".strip()
        return Verdict(claim, self.answer, detail, metric, protocol, self.evidence, self.leader)


def _contest(
    scorer: Scorer,
    models: Sequence[str],
    rivals: Sequence[str],
    metric: str,
    protocol: str | None = None,
) -> Contest:
    return Contest.of(
        {m: {r: scorer.advantage(m, r, metric, protocol) for r in rivals} for m in models}
    )


def _like_people(scorer: Scorer, models: Sequence[str]) -> Verdict:
    contest = _contest(scorer, models, list(BASELINES), "bleu")
    rival = max(BASELINES, key=lambda name: scorer.estimate(name, "bleu").value)
    detail = (
        "To say yes, generated text must share more phrases with what the reader really wrote "
        f"than a copied review does. {_figure(scorer, contest.leader, 'bleu')}; "
        f"{_figure(scorer, rival, 'bleu')}."
    )
    return contest.verdict("like_people", detail, "bleu")


def _readable(scorer: Scorer, models: Sequence[str]) -> Verdict:
    if not scorer.english:
        return Verdict("readable", "not measured", ENGLISH_ONLY, "flesch")
    human = scorer.statistics["human"]
    spreads = human[list(READABILITY)].std().replace(0, np.nan)
    gaps = {
        model: np.mean(
            [scorer.estimate(model, m).samples / spreads[m] for m in READABILITY], axis=0
        )
        for model in models
    }
    contest = Contest.of({m: {"human": Estimate(READABILITY_MARGIN - gaps[m])} for m in models})
    easier = scorer.statistics[contest.leader]["flesch"].median() > human["flesch"].median()
    detail = (
        f"The nearest, {_name(contest.leader)}, is {'easier' if easier else 'harder'} to read than "
        f"people's text. Over four formulas its gap is {gaps[contest.leader][0]:.2f} of the usual "
        f"spread among people; under {READABILITY_MARGIN} counts as the same. These formulas count "
        "long words and sentences, not sense."
    )
    return contest.verdict("readable", detail, "flesch")


def _tone(scorer: Scorer, models: Sequence[str]) -> Verdict:
    if not scorer.english:
        return Verdict("tone", "not measured", ENGLISH_ONLY, "tone")
    contest = _contest(scorer, models, ["human"], "tone")
    detail = (
        f"On a scale where 1 follows the stars exactly, {_figure(scorer, contest.leader, 'tone')}; "
        f"{_figure(scorer, 'human', 'tone')}."
    )
    return contest.verdict("tone", detail, "tone")


def _ratings(scorer: Scorer, models: Sequence[str]) -> list[Verdict]:
    if not models:
        why = "The rating test was left out of this study; its limits say why."
        return [Verdict("ratings", "not measured", why, "rmse", "fair")]

    def error(source: str, protocol: str) -> str:
        return _figure(scorer, source, "rmse", protocol)

    learns = _contest(scorer, ["human"], ["mean"], "rmse", "published")
    fair = _contest(scorer, models, ["human", "predictor", "canned"], "rmse", "fair")
    told = _contest(scorer, models, ["human"], "rmse", "published")
    caveat = " The test did not clearly learn from these reviews, so a tie says little."
    details = {
        "ratings": (
            "To say yes, generated text must predict unknown ratings better than real reviews, "
            "than stars alone and than five canned phrases. In stars of error, "
            f"{error(fair.leader, 'fair')}; {error('human', 'fair')}; "
            f"{error('predictor', 'fair')}; {error('canned', 'fair')}."
            f"{'' if learns.answer == 'yes' else caveat}"
        ),
        "ratings_published": (
            "Here the text is written from the very rating that it helps predict, so a gain need "
            f"not come from the writing. In stars of error, {error(told.leader, 'published')}; "
            f"{error('human', 'published')}; {error('canned', 'published')}."
        ),
        "learns": (
            "Given a reader's own review, the test should beat always guessing the average. "
            f"In stars of error, {error('human', 'published')}; {error('mean', 'published')}."
        ),
    }
    contests = ((fair, "fair"), (told, "published"), (learns, "published"))
    return [
        contest.verdict(claim, detail, "rmse", protocol)
        for (claim, detail), (contest, protocol) in zip(details.items(), contests, strict=True)
    ]


def _helpful(scorer: Scorer, models: Sequence[str]) -> Verdict:
    if not scorer.english:
        return Verdict("helpful", "not measured", ENGLISH_ONLY, "tone")
    twins = [model for model in models if model + NO_HELPFUL in scorer.statistics]
    gains = {model: scorer.advantage(model, model + NO_HELPFUL, "tone") for model in twins}
    samples = np.array([gain.samples for gain in gains.values() if not np.isnan(gain.value)])
    if len(samples) < 2:
        why = "It takes at least two models that were each trained with and without helpfulness."
        return Verdict("helpful", "not measured", why, "tone")
    # Two trainings differ by luck alone, so the pairs of models are resampled as well.
    drawn = np.random.default_rng(0).integers(len(samples), size=samples.shape)
    drawn[:, 0] = np.arange(len(samples))
    gain = Estimate(np.take_along_axis(samples, drawn, axis=0).mean(axis=0))
    low, high = gain.interval()
    detail = (
        f"Over {len(samples)} pairs of models, knowing helpfulness changes how well tone follows "
        f"the stars by {gain.value:+.2f} ({low:+.2f} to {high:+.2f})."
    )
    evidence = [_evidence(model, model + NO_HELPFUL, one, 1) for model, one in gains.items()]
    return Verdict("helpful", _answer(gain.sign()), detail, "tone", None, evidence)


def _answer(sign: int) -> Answer:
    return "yes" if sign > 0 else "no" if sign < 0 else "no clear difference"


def _evidence(source: str, rival: str, margin: Estimate, tries: int) -> dict[str, Any]:
    low, high = margin.interval(tries)
    return {"source": source, "against": rival, "advantage": margin.value, "low": low, "high": high}


def _name(source: str) -> str:
    return f"“{source_info(source).label}”"


def _figure(scorer: Scorer, source: str, metric: str, protocol: str | None = None) -> str:
    value = scorer.estimate(source, metric, protocol).value
    return f"{_name(source)}: {METRICS[metric].show(value)}"
