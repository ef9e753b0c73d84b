"""A study in short: one picture for each verdict, and advice on what to use."""

from dataclasses import dataclass

import plotly.graph_objects as go

from ..metrics.catalog import METRICS
from ..reporting import charts
from .results import Study
from .sources import BEST, MODELS, NETWORKS, NO_HELPFUL, source_info
from .verdicts import Verdict

# To be advised, a generator needs this share of its sentences backed by a real review.
MIN_BACKED = 0.8


def verdict_chart(study: Study, verdict: Verdict, compact: bool = False) -> go.Figure | None:
    """The sources that the verdict compared. The compact chart keeps only its leading generator."""
    if not verdict.evidence:
        return None
    rivals = [row["against"] for row in verdict.evidence]
    entrants = [verdict.leader] if compact else [row["source"] for row in verdict.evidence]
    if verdict.claim == "readable":
        shown = {source: study.statistics[source] for source in ("human", *entrants)}
        return charts.distributions(shown, verdict.metric, 270 if compact else 420)
    scores = study.scores_of(verdict.metric, verdict.protocol)
    if compact or verdict.claim in ("helpful", "learns"):
        scores = scores[scores["source"].isin([*entrants, *rivals])]
    else:
        scores = scores[~scores["source"].str.endswith(NO_HELPFUL)]
    return charts.score_bars(scores, verdict.metric, compact)


@dataclass(frozen=True)
class Advice:
    headline: str
    reasons: list[str]
    risks: list[str]


def advice(study: Study) -> Advice:
    """Of the generators as people see them, the one whose sentences are most surely backed."""
    scores = study.scores[study.scores["protocol"].isna()].set_index(["source", "metric"])
    backed = study.scores_of("backed").dropna(subset="value")
    as_shown = [model + BEST if model in NETWORKS else model for model in MODELS]
    candidates = backed[backed["source"].isin(as_shown)].sort_values("low", ascending=False)
    risks = [
        "Always label the text as generated or as quoted. Passing generated text off as a "
        "customer's review is unlawful in several countries.",
        "A real quote is one customer's opinion, and may be wrong or out of date.",
        "These figures come from automatic measures. Read a sample before you publish.",
    ]
    if candidates.empty:
        headline = "This study cannot say: it could not check sentences against real reviews."
        return Advice(headline, [], risks)

    def figure(source: str, metric: str) -> str:
        return METRICS[metric].show(scores.loc[(source, metric), "value"])

    leader, *others = candidates["source"]
    name = f"“{source_info(leader).label}”"
    reasons = [
        f"{figure(leader, 'backed')} of its sentences are backed by a real review of the product, "
        f"and {figure(leader, 'distinct')} of its texts differ from each other.",
        f"{figure(leader, 'on_topic')} of its texts point to the right product, against "
        f"{figure('human', 'on_topic')} of people's.",
    ]
    if others:
        risks.insert(
            0,
            "The other generators can make things up. For the next best, "
            f"“{source_info(others[0]).label}”, "
            f"{figure(others[0], 'backed')} of sentences are backed.",
        )
    if study.verdicts["ratings"].answer != "yes":
        reasons.append("Use it to explain. This study did not show that text improves predictions.")
    if candidates["low"].iloc[0] >= MIN_BACKED:
        return Advice(f"Yes, with {name}.", reasons, risks)
    return Advice(f"Not in front of customers yet. The nearest is {name}.", reasons, risks)
