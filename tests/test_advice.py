"""The advice follows from the scorecard, and a control that would be advised fails the study."""

import pandas as pd
import pytest

from whyrec.core.study.advice import advice
from whyrec.core.study.contests import ONE_TRAINING
from whyrec.core.study.questions import SCORECARD, Verdict
from whyrec.core.study.results import Study
from whyrec.core.study.sources import known_sources

QUOTES, NETWORK, TIE = "grounded", "concat-word-best", "no clear difference"
ROWS = {
    QUOTES: {"figures": (0.5, 0.3), "new": "no"},
    NETWORK: {"figures": (0.78, 0.4), "true": TIE},
    "constant": {"figures": (0.95, 0), "specific": "no"},
    "untrained": {"figures": (0.3, 0.1), "true": "no"},
}


def advised(changes=(), trainings=3):
    """`figures` are the shares backed and specific, give or take 0.05. Answers default to yes."""
    rows = {name: row | dict(changes).get(name, {}) for name, row in ROWS.items()}
    scorecard = {
        name: {asks: Verdict(asks, row.get(asks, "yes"), "", "", asks=asks) for asks in SCORECARD}
        for name, row in rows.items()
    }
    sources = {source.name: source for source in known_sources()}
    study = Study(None, {}, {}, {NETWORK: [""] * trainings}, sources, [], [], {}, scorecard, "")
    vars(study)["scores"] = pd.DataFrame(
        {"source": name, "metric": metric, "value": x, "low": x - 0.05, "high": x + 0.05}
        for name, row in (rows | {"human": {"figures": (0.3, 0.2)}}).items()
        for metric, x in zip(("backed", "specific"), row["figures"], strict=True)
    )
    return advice(study)


def test_quotes_are_advised_while_generated_text_is_too_often_unconfirmed():
    found = advised()
    assert (found.source, found.headline) == (QUOTES, "Use “Real quotes”.")
    assert "unclear whether it is confirmed" in found.reasons[-1]
    assert advised({QUOTES: {"true": TIE}}).source == QUOTES
    assert found.self_check.passed


def test_generated_text_is_advised_when_it_is_confirmed_and_more_specific():
    assert advised({NETWORK: {"true": "yes"}}).source == NETWORK
    assert ONE_TRAINING in advised({NETWORK: {"true": "yes"}}, trainings=1).reasons
    blander = advised({NETWORK: {"figures": (0.9, 0.2), "true": "yes"}})
    assert blander.source == QUOTES and "passes too, and is new writing" in blander.reasons[-1]


@pytest.mark.parametrize(
    "fault", [{"specific": TIE}, {"true": "no"}, {"stars": "no"}, {"easy": "no"}]
)
def test_quotes_can_lose(fault):
    found = advised({QUOTES: fault})
    assert found.source is None and "No generator" in found.headline
    assert any(reason.startswith("Not “Real quotes”") for reason in found.reasons)


@pytest.mark.parametrize("control", ["constant", "untrained"])
def test_a_winning_control_fails_the_study_and_silences_the_advice(control):
    found = advised({control: {"true": "yes", "specific": "yes"}})
    assert found.self_check.passed is False and found.source is None
    assert "failed its own self-check" in found.headline


def test_unchecked_sentences_give_no_advice_and_no_self_check():
    found = advised(dict.fromkeys(ROWS, {"specific": "not measured"}))
    assert (found.source, found.self_check.passed) == (None, None)
    assert "cannot say" in found.headline
