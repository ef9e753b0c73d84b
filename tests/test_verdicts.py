"""Answers hold their level where there is no true difference, and find a planted one."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from whyrec.core.generators.variant import Variant
from whyrec.core.metrics.bleu import BLEU_COUNTS
from whyrec.core.metrics.catalog import MEASURES
from whyrec.core.metrics.readability import READABILITY
from whyrec.core.study import scorecard, verdicts
from whyrec.core.study.contests import ONE_TRAINING, contest
from whyrec.core.study.scores import Scorer
from whyrec.core.study.sources import CANNED, COPIES, HUMAN, MEAN, PREDICTOR, source_of

NETWORK = source_of(Variant("concat-word"))
TWIN = source_of(Variant("concat-word", helpful=False))
HURDLES = verdicts.HURDLES | scorecard.HURDLES | {"quoted": scorecard.QUOTES_HURDLES["true"]}
TIE = "no clear difference"
TRIALS = 30


@dataclass
class World:
    """Products of uneven size that suit each source differently, and trainings that differ."""

    random: np.random.Generator
    rows: int
    trainings: int = 3

    def __post_init__(self):
        self.products = min(90, self.rows // 3)
        sizes = self.random.lognormal(0, 0.8, self.products)
        self.items = self.random.choice(self.products, self.rows, p=sizes / sizes.sum())
        self.stars = self.random.choice([1.0, 2, 3, 4, 5], self.rows, p=[0.1, 0.1, 0.1, 0.2, 0.5])

    def scorer(self, asks, skill=0.0, sources=(NETWORK,)):
        scorer, hurdles = Scorer(), HURDLES[asks]
        rivals = [
            s for s in (*COPIES, CANNED, MEAN, PREDICTOR) if s.name in {h.rival for h in hurdles}
        ]
        for source in (HUMAN, *rivals, *sources):
            suits = self.random.normal(0, 0.3, self.products)[self.items]
            is_trained = source in sources
            for _ in range(self.trainings if is_trained else 1):
                luck = self.random.normal(0, 0.1) * is_trained
                shift = suits + luck + skill * (source == NETWORK)
                table = self.table(asks, shift, is_trained)
                kinds = {MEASURES[hurdle.metric].statistic.step.kind: table for hurdle in hurdles}
                scorer.add(source, kinds, hurdles[0].protocol)
        return scorer

    def table(self, asks, shift, is_trained):
        """A shift of 0 on average puts a network exactly at the question's bar."""
        random, rows = self.random, self.rows

        def count(share, of):
            # Linear in the shift, so that its mean is the share.
            return random.binomial(of, np.clip(share * (1 + 0.5 * shift), 0, 1), rows)

        def noise():
            return random.normal(size=rows)

        stars = (self.stars - 3.9) / 1.375
        columns = {
            "like_people": lambda: (
                dict.fromkeys(BLEU_COUNTS, 20) | dict.fromkeys(BLEU_COUNTS[:4], count(0.1, 20))
            ),
            # Here a shift moves the level away, in either direction.
            "readable": lambda: {name: (noise() + shift).round(1) for name in READABILITY},
            "tone": lambda: {"polarity": (0.3 + 0.5 * shift) * stars + noise()},
            "ratings": lambda: {
                "predicted": self.stars + noise() * np.sqrt(np.abs(1 - 0.7 * shift))
            },
            "true": lambda: {
                "backed": random.binomial(3, np.clip(0.8 + 0.15 * shift, 0, 1)),
                "sentences": 3,
            },
            "quoted": lambda: {"backed": count(0.4 if is_trained else 0.5, 3), "sentences": 3},
            "specific": lambda: (
                {"backed": count(0.3, 3), "misplaced_backed": random.binomial(3, 0.25, rows)}
                | {"sentences": 3, "misplaced_sentences": 3, "has_other": True}
            ),
            "new": lambda: {
                "copied": random.binomial(3, np.clip(0.2 - 0.1 * shift, 0, 1)),
                "long_sentences": 3,
            },
            "stars": lambda: {"polarity": (0.1 + 0.3 * shift) * stars + noise()},
            "easy": lambda: (
                {"flesch": 15 * (noise() + shift) - 10 * is_trained}
                | {"loops": random.random(rows) < (0.15 - 0.1 * shift if is_trained else 0.05)}
            ),
            "foresees": lambda: (
                {"foreseen": count(0.4, 2), "really_praised": random.binomial(2, 0.4, rows)}
                | {"shared_opinions": 2}
            ),
        }[{"ratings_published": "ratings", "learns": "ratings"}.get(asks, asks)]()
        return pd.DataFrame(
            {"review_id": range(rows), "item": self.items, "rating": self.stars} | columns
        )


def answer(asks, seed, rows, skill=0.0, trainings=3):
    world = World(np.random.default_rng([seed, rows]), rows, trainings)
    if asks == "helpful":
        scorer = world.scorer("tone", skill, (NETWORK, TWIN))
        return verdicts.helpfulness(scorer, {NETWORK.name: TWIN.name}).answer
    return contest(world.scorer(asks, skill), [NETWORK.name], HURDLES[asks]).answer


def false_answers(asks, rows, trials):
    answers = [answer(asks, seed, rows) for seed in range(trials)]
    # Equal reading levels make "yes" the true answer.
    return sum(one == "no" if asks == "readable" else one != TIE for one in answers)


@pytest.mark.parametrize("rows", [50, 1800])
@pytest.mark.parametrize("asks", [*HURDLES, "helpful"])
def test_with_no_true_difference_at_most_one_answer_in_twenty_is_false(asks, rows):
    assert false_answers(asks, rows, TRIALS) <= stats.binom.ppf(0.95, TRIALS, 0.05)


@pytest.mark.parametrize("asks", [*HURDLES.keys() - {"readable"}, "helpful"])
def test_a_planted_difference_is_found_in_its_direction(asks):
    assert [answer(asks, 0, 1800, skill, 5) for skill in (1, -1)] == ["yes", "no"]


def test_reading_level_is_the_same_only_within_the_margin():
    found = [answer("readable", 0, 1800, level, 8) for level in (0, 0.22, 1)]
    assert found[0] != "no" and found[1:] == [TIE, "no"]
    scorer = World(np.random.default_rng(0), 600).scorer("readable", sources=())
    scorer.add(NETWORK, scorer.measured[HUMAN.name, None][0])
    verdict = next(one for one in verdicts.verdicts(scorer, {}) if one.claim == "readable")
    assert (verdict.answer, verdict.finding) == (
        "yes",
        "The likeliest text reads at people's level",
    )


def test_the_best_of_six_equal_networks_does_not_win_by_luck():
    six = [replace(NETWORK, name=f"network-{n}") for n in range(6)]
    scorers = (World(np.random.default_rng(n), 300).scorer("tone", 0, six) for n in range(TRIALS))
    answers = [contest(one, [s.name for s in six], HURDLES["tone"]).answer for one in scorers]
    assert TRIALS - answers.count(TIE) <= stats.binom.ppf(0.95, TRIALS, 0.05)


def test_beating_people_is_not_enough_when_canned_phrases_do_better():
    world = World(np.random.default_rng(0), 1800, 5)
    scorer = world.scorer("ratings", 0.8)
    (tables,) = scorer.measured[CANNED.name, "fair"]
    for table in tables.values():
        table["predicted"] = world.stars
    assert contest(scorer, [NETWORK.name], HURDLES["ratings"][:1]).answer == "yes"
    assert contest(scorer, [NETWORK.name], HURDLES["ratings"]).answer == "no"


def test_an_answer_about_one_training_says_so_and_what_is_missing_is_not_measured():
    scorer = World(np.random.default_rng(0), 300, 1).scorer("tone")
    found = {one.claim: one for one in verdicts.verdicts(scorer, {}, [NETWORK.name])}
    assert ONE_TRAINING in found.pop("tone").detail
    assert {one.answer for one in found.values()} == {"not measured"}


if __name__ == "__main__":
    for asks in [*HURDLES, "helpful"]:
        shares = [false_answers(asks, rows, 200) / 200 for rows in (50, 1800)]
        print(f"{asks:18}", *(f"{share:6.1%}" for share in shares), flush=True)
