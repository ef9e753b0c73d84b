"""Which generator to use, read off the scorecard, and the study's check of that very rule."""

from dataclasses import dataclass

import numpy as np

from ..metrics.catalog import MEASURES
from .contests import ONE_TRAINING
from .questions import QUESTIONS
from .results import Study
from .sources import HUMAN

RULE = (
    "To be advised, a generator needs a yes on being about the product, and no “no” on being true, "
    "following the stars or being readable. Generated text also needs a yes on being true, which "
    "takes over 80% confirmed; a quote need only be confirmed about as often as a real review. "
    "Of those that pass, the most specific is advised."
)
_RISKS = (
    "Always label the text as generated or as quoted. Passing generated text off as a "
    "customer's review is unlawful in several countries.",
    "A real quote is one customer's opinion, and may be wrong or out of date.",
    "These figures come from automatic measures. Read a sample before you publish.",
)


@dataclass(frozen=True)
class SelfCheck:
    """It fails if a control, which knows nothing, would be advised."""

    passed: bool | None
    detail: str


@dataclass(frozen=True)
class Advice:
    """`source` is the one to use, if any."""

    source: str | None
    headline: str
    reasons: list[str]
    self_check: SelfCheck
    risks: tuple[str, ...] = _RISKS


def advice(study: Study) -> Advice:
    checked = self_check(study)
    if not study.scorecard:
        why = "Its quotes could back themselves. Its scores and verdicts are all kept."
        return Advice(
            None, "This study is from whyrec 0.1. Run a new one for advice.", [why], checked
        )
    if checked.passed is False:
        headline = "No advice: this study failed its own self-check."
        return Advice(None, headline, [checked.detail], checked)
    shown = [name for name in study.scorecard if study.sources[name].role == "shown"]
    shown.sort(key=lambda name: -np.nan_to_num(study.score(name, "specific")["low"], nan=-1))
    faults = {name: objection(study, name) for name in shown}
    others = [f"Not {study.sources[name].quoted}: {why}." for name, why in faults.items() if why]
    if not (passing := [name for name in shown if not faults[name]]):
        is_measured = any(_is_checked(study, name) for name in shown)
        headline = "No generator has earned a place in front of customers yet."
        if not is_measured:
            headline = "This study cannot say: it could not check sentences against real reviews."
        return Advice(None, headline, others, checked)
    leader, *also = passing
    reasons = _reasons(study, leader)
    reasons += [
        f"{study.sources[name].quoted} passes too"
        + (", and is new writing." if study.scorecard[name]["new"].answer == "yes" else ".")
        for name in also
    ]
    return Advice(leader, f"Use {study.sources[leader].quoted}.", reasons + others, checked)


def objection(study: Study, source: str) -> str | None:
    """Why the source cannot be advised. See RULE."""
    row = study.scorecard[source]
    needed = ("specific",) if study.sources[source].only_quotes else ("specific", "true")
    for asks in ("specific", "true", "stars", "easy"):
        if row[asks].answer == "no":
            return f"it {QUESTIONS[asks].no}"
    if not _is_checked(study, source):
        return "none of its sentences were checked"
    unsure = next((asks for asks in needed if row[asks].answer != "yes"), None)
    return unsure and f"it is unclear whether it {QUESTIONS[unsure].yes}"


def self_check(study: Study) -> SelfCheck:
    controls = [name for name in study.scorecard if study.sources[name].role == "control"]
    if winners := [study.sources[name].quoted for name in controls if not objection(study, name)]:
        return SelfCheck(
            False,
            f"Self-check failed: {' and '.join(winners)} would be advised, so on these reviews "
            "the scorecard cannot tell good writing from none.",
        )
    if not (tested := [name for name in controls if _is_checked(study, name)]):
        return SelfCheck(None, "No self-check: the controls' sentences could not be checked.")
    labels = " or ".join(study.sources[name].quoted for name in tested)
    return SelfCheck(True, f"Self-check passed: the same rule does not advise {labels}.")


def _is_checked(study: Study, source: str) -> bool:
    return study.scorecard[source]["specific"].answer != "not measured"


def _reasons(study: Study, source: str) -> list[str]:
    def figure(name: str, metric: str) -> str:
        return MEASURES[metric].show(study.score(name, metric)["value"])

    row, specific = study.scorecard[source], study.score(source, "specific")["value"]
    reasons = [
        f"It is about the product: its sentences are confirmed {100 * specific:.0f} points more "
        "often by that product's reviews than by another's.",
        f"Other reviews confirm {figure(source, 'backed')} of its sentences, against "
        f"{figure(HUMAN.name, 'backed')} of a real review's.",
    ]
    if study.sources[source].only_quotes:
        reasons.append("It makes nothing up, because every sentence is a customer's own.")
    if row["foresees"].answer != "yes":
        reasons.append("Use it to explain. It was not shown to predict what a reader will think.")
    return reasons + [ONE_TRAINING] * (len(study.trainings.get(source, ())) == 1)
