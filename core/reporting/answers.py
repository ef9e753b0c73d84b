"""A study's answers as HTML, for the pages and the report alike."""

import math
from functools import cache
from importlib.resources import files
from typing import Any

from ..metrics.catalog import MEASURES
from ..study.advice import advice
from ..study.questions import SCORECARD, Verdict
from ..study.results import Study
from ..study.scorecard import HURDLES
from ..study.sources import HUMAN
from .cards import TEMPLATES

# The words around the figure in a cell.
_UNITS = {
    "true": "{} confirmed",
    "specific": "{} vs. others",
    "new": "{} copied",
    "stars": "tone match {}",
    "easy": "reading ease {}",
    "foresees": "{} vs. all praise",
}


@cache
def study_stylesheet() -> str:
    return (files(__package__) / "templates" / "study.css").read_text(encoding="utf-8")


def scorecard_html(study: Study) -> str:
    """The generators, and below them what they are held against."""

    def row(name: str) -> dict[str, Any]:
        cells = study.scorecard.get(name, {})
        return {
            "source": study.sources[name],
            "cells": [(cells.get(asks), _figure(study, name, asks)) for asks in SCORECARD],
        }

    shown, controls = (
        [row(name) for name in study.scorecard if study.sources[name].role == role]
        for role in ("shown", "control")
    )
    yardsticks = [row(HUMAN.name), *controls]
    return _macros().scorecard(SCORECARD.values(), shown, yardsticks, advice(study).source)


def advice_html(study: Study) -> str:
    return _macros().advice(advice(study))


def findings_html(verdicts: list[Verdict]) -> str:
    """Each verdict's badge with the sentence that says the same."""
    return _macros().findings(verdicts)


def _figure(study: Study, source: str, asks: str) -> str:
    metric = HURDLES[asks][0].metric
    score = study.score(source, metric)
    # A figure from too few texts to have an interval would mislead.
    is_shown = math.isfinite(score["value"]) and math.isfinite(score["low"])
    return _UNITS[asks].format(MEASURES[metric].show(score["value"])) if is_shown else ""


def _macros() -> Any:
    return TEMPLATES.get_template("study.html").module
