"""Every measure. A module listed here gets intervals, comparisons, tables and charts."""

from . import (
    backing,
    bertscore,
    bleu,
    copied,
    features,
    foresight,
    likelihood,
    rating_error,
    readability,
    rouge,
    tone,
    topic,
    variety,
)
from .measure import Measure, Statistic

_MODULES = (
    backing,
    copied,
    topic,
    tone,
    foresight,
    readability,
    variety,
    bleu,
    rouge,
    bertscore,
    features,
    likelihood,
    rating_error,
)
MEASURES: dict[str, Measure] = {one.name: one for module in _MODULES for one in module.MEASURES}


def text_statistics() -> list[Statistic]:
    used = dict.fromkeys(measure.statistic for measure in MEASURES.values())
    return [statistic for statistic in used if statistic is not rating_error.ERRORS]
