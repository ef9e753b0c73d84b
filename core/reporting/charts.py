"""Charts of scores. A title states a finding only if a verdict's test made it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from html import escape

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ..metrics.catalog import MEASURES
from ..metrics.rating_error import DISCREPANCIES
from ..study.questions import QUESTIONS, Verdict
from ..study.results import Study
from ..study.sources import HUMAN, Source

BINS = 16
_INK = "#888888"
_ROW_PIXELS = 38
_PATTERNS = {"twin": "/", "control": "x"}
_DASHES = {"sample": "dot", "best": "dash"}
_PAIRED = " Answers compare review by review, so they can be clear where lines overlap."
Sources = Mapping[str, Source]


@dataclass(frozen=True)
class Chart:
    """The words stand outside the figure, where they can wrap."""

    title: str
    note: str
    figure: go.Figure
    metric: str
    protocol: str | None = None


def verdict_chart(study: Study, verdicts: Sequence[Verdict], compact: bool = False) -> Chart | None:
    """What these answers to one question compared. A compact chart keeps only their leaders."""
    if not (verdicts := [verdict for verdict in verdicts if verdict.evidence]):
        return None
    first, title = verdicts[0], ". ".join(verdict.finding for verdict in verdicts)
    rows = [row for verdict in verdicts for row in verdict.evidence]
    entrants = [one.leader for one in verdicts] if compact else [row["source"] for row in rows]
    if MEASURES[first.metric].ends:
        shown = {name: study.statistics[name] for name in (HUMAN.name, *entrants)}
        spread = distributions(shown, study.sources, first.metric, 220 if compact else 360)
        return Chart(title, spread.note, spread.figure, first.metric)
    judged = {*entrants, *(row["against"] for row in rows)}
    roles = ("people", "shown", "baseline" if first.protocol else "control")
    others = [] if compact else _with_role(study, *roles)
    scores = study.scores_of(first.metric, first.protocol)
    scores = scores[scores["source"].isin([*judged, *others])]
    figure = _bars(scores, study.sources, first.metric, judged, first.threshold)
    note = _note(first.metric, first.threshold) + _PAIRED * (
        first.threshold is None and not compact
    )
    return Chart(title, note, figure, first.metric, first.protocol)


def scorecard_chart(study: Study, asks: str) -> Chart | None:
    """One column of the scorecard. Each bar carries its answer."""
    cells = {name: row[asks] for name, row in study.scorecard.items() if row[asks].evidence}
    if not cells:
        return None
    first = next(iter(cells.values()))
    judged = {*cells, *(row["against"] for cell in cells.values() for row in cell.evidence)}
    threshold = next(
        (cell.threshold for cell in cells.values() if cell.threshold is not None), None
    )
    scores = study.scores_of(first.metric)
    scores = scores[scores["source"].isin([*judged, *_with_role(study, "people", "baseline")])]
    answers = {name: cell.label for name, cell in cells.items()}
    figure = _bars(scores, study.sources, first.metric, judged, threshold, answers)
    return Chart(QUESTIONS[asks].text, _note(first.metric, threshold), figure, first.metric)


def score_bars(scores: pd.DataFrame, sources: Sources, metric: str) -> Chart:
    figure = _bars(scores, sources, metric, set(scores["source"]))
    return Chart(MEASURES[metric].label, _note(metric), figure, metric)


def bin_edges(values: pd.Series) -> np.ndarray:
    """Bins over the middle 98% of people's values. The outer two hold everything beyond."""
    low, high = np.nan_to_num(values.quantile([0.01, 0.99]).to_numpy())
    return np.linspace(low, max(high, low + 1), BINS + 1)


def bin_of(values: pd.Series, edges: np.ndarray) -> np.ndarray:
    """Each value's bin, or -1 where it is not defined."""
    return np.where(values.isna(), -1, np.searchsorted(edges[1:-1], values, side="right"))


def distributions(
    statistics: Mapping[str, pd.DataFrame], sources: Sources, metric: str, height: int = 360
) -> Chart:
    """People's scores as bars, with a line for each other source. Custom data: source, bin."""
    measure = MEASURES[metric]
    assert measure.shown and measure.ends
    column, name = measure.shown
    edges, figure = bin_edges(statistics[HUMAN.name][column]), go.Figure()
    for source in map(sources.__getitem__, statistics):
        bins = bin_of(statistics[source.name][column], edges)
        trace = {
            "x": (edges[:-1] + edges[1:]) / 2,
            "y": np.bincount(bins[bins >= 0], minlength=BINS) / max(1, sum(bins >= 0)),
            "customdata": [[source.name, n] for n in range(BINS)],
            "hovertemplate": "%{y:.0%} near %{x:.1f}",
        }
        if source.role == "people":
            figure.add_bar(name=source.label, marker_color=source.colour, opacity=0.45, **trace)
        else:
            figure.add_trace(_line(source, trace))
    figure.update_yaxes(tickformat=".3~%", title="Share of texts")
    note = f"{' ← → '.join(measure.ends).capitalize()}. Nearer the grey bars is better."
    height += 20 * len(statistics)
    return Chart(f"The spread of {name}", note, _finished(figure, height), metric)


def discrepancy_by_star(study: Study, protocol: str, names: Sequence[str]) -> Chart:
    """Eq. 9 for each true star. Custom data: source, star."""
    scores, figure = study.protocol_scores(protocol), go.Figure()
    stars = scores["metric"].map({measure.name: star for star, measure in DISCREPANCIES.items()})
    for source in map(study.sources.__getitem__, names):
        own = scores.assign(star=stars)[scores["source"] == source.name].dropna(subset="star")
        trace = {
            "x": own["star"],
            "y": own["value"],
            "customdata": [[source.name, int(star)] for star in own["star"]],
            "error_y": _error_bars(own, source.colour, 1),
        }
        figure.add_trace(_line(source, trace))
    figure.update_xaxes(title="True stars", dtick=1)
    figure.update_yaxes(title="Predicted minus true stars", zeroline=True, zerolinecolor=_INK)
    note = "Nearer to zero is better. Lines are 95% intervals."
    figure = _finished(figure, 340 + 20 * len(names))
    return Chart("Where predictions miss", note, figure, "rmse", protocol)


def _bars(
    scores: pd.DataFrame,
    sources: Sources,
    metric: str,
    judged: Collection[str],
    threshold: float | None = None,
    answers: Mapping[str, str] | None = None,
) -> go.Figure:
    """Labels stand above their bars, which suits a narrow screen. Custom data: source."""
    measure, figure = MEASURES[metric], go.Figure()
    rows = scores.assign(apart=~scores["source"].isin(judged))
    rows = rows.sort_values(["apart", "value"], ascending=[True, not measure.higher_is_better])
    places, shown = np.arange(len(rows)) + rows["apart"], [sources[n] for n in rows["source"]]
    ends = [0, threshold or 0, *rows[["value", "low", "high"]].stack().dropna()]
    low, high = min(ends), max(ends) + 0.03 * (max(ends) - min(ends) or 1)
    shared = {"y": places, "orientation": "h", "customdata": [[one.name] for one in shown]}
    figure.add_bar(
        x=rows["value"],
        width=0.36,
        marker_color=[source.colour for source in shown],
        marker_opacity=np.where(rows["apart"], 0.3, 0.65),
        marker_pattern_shape=[_PATTERNS.get(source.role, "") for source in shown],
        marker_pattern_fillmode="overlay",
        error_x=_error_bars(rows, _INK, 1.5),
        hoverinfo="none",
        **shared,
    )
    # A click anywhere in a row counts, however short its bar.
    wide = {"base": low, "width": 0.9, "offset": -0.7, "marker_color": "rgba(0,0,0,0)"}
    figure.add_bar(x=[high - low] * len(rows), hoverinfo="none", **wide, **shared)
    is_uneven = bool(rows["rows"].nunique() > 1 and rows["low"].isna().all())
    labels = [
        f"{_label(source)} <b>{measure.show(value)}</b>"
        + f" of {count:,}" * is_uneven
        + (f" · <b>{answers[source.name]}</b>" if answers and source.name in answers else "")
        for source, value, count in zip(shown, rows["value"], rows["rows"], strict=True)
    ]
    notes = list(zip(places - 0.45, labels, strict=True))
    if rows["apart"].any():
        divider = (~rows["apart"]).sum() - 0.45
        figure.add_hline(divider, line={"color": _INK, "width": 1})
        notes.append((divider + 0.3, "<i>Not judged here, for comparison only:</i>"))
    if threshold is not None:
        figure.add_vline(threshold, line={"color": _INK, "dash": "dot", "width": 1})
    left = {"x": 0, "xref": "paper", "xanchor": "left", "showarrow": False, "font_size": 13}
    figure.update_layout(annotations=[{"y": y, "text": text, **left} for y, text in notes])
    figure.update_yaxes(visible=False, range=[places.max() + 0.4, -0.8])
    tickformat = ".3~%" if measure.format.endswith("%") else None
    figure.update_xaxes(range=[low, high], tickformat=tickformat, showgrid=False, zeroline=False)
    figure.update_layout(showlegend=False, barmode="overlay")
    return _finished(figure, 45 + _ROW_PIXELS * (int(places.max()) + 1))


def _with_role(study: Study, *roles: str) -> list[str]:
    return [name for name, source in study.sources.items() if source.role in roles]


def _note(metric: str, threshold: float | None = None) -> str:
    bar = "" if threshold is None else " The dotted line is the bar to clear."
    return f"{MEASURES[metric].label}: {MEASURES[metric].direction}. Lines are 95% intervals.{bar}"


def _label(source: Source) -> str:
    """Plotly reads labels as HTML, and an import's name is the user's text."""
    return escape(source.label, quote=False)


def _error_bars(rows: pd.DataFrame, colour: str, thickness: float) -> dict:
    above, below = rows["high"] - rows["value"], rows["value"] - rows["low"]
    return {"array": above, "arrayminus": below, "color": colour, "thickness": thickness}


def _line(source: Source, trace: dict) -> go.Scatter:
    dash = "solid" if source.only_quotes else _DASHES.get(source.decoding or "", "solid")
    style = {"line_dash": dash, "marker_size": 7, "marker_color": source.colour}
    return go.Scatter(mode="lines+markers", name=_label(source), **style, **trace)


def _finished(figure: go.Figure, height: int) -> go.Figure:
    return figure.update_layout(
        height=height,
        margin={"l": 12, "r": 12, "t": 4, "b": 28},
        legend={"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom"},
        font_size=13,
        dragmode=False,
    )
