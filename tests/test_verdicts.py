"""A planted win is "yes", a planted loss "no", and noise "no clear difference"."""

import numpy as np
import pandas as pd
import pytest

from whyrec.core.generators.baselines import BASELINES
from whyrec.core.metrics.bleu import BLEU_COUNTS
from whyrec.core.metrics.readability import READABILITY
from whyrec.core.study.scores import Scorer
from whyrec.core.study.verdicts import verdicts

ROWS = 600
STARS = np.random.default_rng(0).integers(1, 6, ROWS).astype(float)
MODELS = ["concat-word", "context-word"]


def texts(random, skill=0.0, level=0.0):
    table = pd.DataFrame({"review_id": range(ROWS), "rating": STARS})
    table[list(BLEU_COUNTS)] = 20
    table[list(BLEU_COUNTS[:4])] = random.binomial(20, 0.2 + skill / 10, (ROWS, 4))
    table[list(READABILITY)] = random.normal(level, size=(ROWS, 4))
    return table.assign(polarity=(0.5 + 0.4 * skill) * STARS + random.normal(size=ROWS))


def answers(skill=0.0, level=0.0, canned_error=1.0, english=True):
    random = np.random.default_rng(1)
    statistics = {name: texts(random) for name in ("human", *BASELINES)}
    for model in MODELS:
        statistics |= {model: texts(random, skill, level), f"{model}-no-helpful": texts(random)}
    errors = {"human": 1, "predictor": 1, "mean": 1.5, "canned": canned_error}
    errors |= dict.fromkeys(MODELS, 1 - 0.3 * skill)
    predictions = {
        (source, protocol): STARS + random.normal(0, error, (3, ROWS))
        for source, error in errors.items()
        for protocol in ("fair", "published")
    }
    found = verdicts(Scorer(statistics, english, predictions, STARS), MODELS)
    return {verdict.claim: verdict.answer for verdict in found}


@pytest.mark.parametrize(("skill", "answer"), [(1, "yes"), (-1, "no"), (0, "no clear difference")])
def test_comparisons_say_what_was_planted(skill, answer):
    found = answers(skill)
    claims = ("like_people", "tone", "ratings", "ratings_published", "helpful")
    assert {claim: found[claim] for claim in claims} == dict.fromkeys(claims, answer)
    assert found["learns"] == "yes"


@pytest.mark.parametrize(("level", "answer"), [(0, "yes"), (1, "no"), (0.2, "no clear difference")])
def test_reading_level_is_the_same_only_within_the_margin(level, answer):
    assert answers(level=level)["readable"] == answer


def test_beating_people_is_not_enough_when_canned_phrases_do_better():
    found = answers(skill=1, canned_error=0.3)
    assert (found["ratings"], found["ratings_published"]) == ("no", "yes")


def test_measures_for_english_give_no_verdict_on_other_languages():
    found = answers(skill=1, english=False)
    assert [found[claim] for claim in ("readable", "tone", "helpful")] == ["not measured"] * 3
    assert found["like_people"] == "yes"


def test_an_interval_covers_the_luck_of_deepconns_seeds():
    errors = np.array([[0.5], [1.0], [1.5]]) * np.ones(ROWS)
    scorer = Scorer({}, True, {("human", "fair"): STARS + errors}, STARS)
    low, high = scorer.estimate("human", "rmse", "fair").interval()
    assert low < 0.7 and high > 1.3
