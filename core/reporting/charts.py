"""Charts of scores. Each title states what the chart finds, and which way is better."""

from collections.abc import Mapping, Sequence
from html import escape

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ..metrics.catalog import METRICS, READABILITY_NAMES
from ..study.sources import BEST, NO_HELPFUL, source_info

BINS = 16
_INK = "#888888"


def label_of(source: str) -> str:
    """Plotly reads labels as HTML, and an import's name is the user's text."""
    return escape(source_info(source).label, quote=False)


def score_bars(scores: pd.DataFrame, metric: str, compact: bool = False) -> go.Figure:
    """A bar and an interval for each source in `scores`. A bar's custom data is its source."""
    info = METRICS[metric]
    ranked = scores.sort_values("value", ascending=not info.higher_is_better)
    sources, values = ranked["source"].tolist(), ranked["value"]
    bars = go.Bar(
        x=values,
        y=[f"{label_of(s)}  <b>{info.show(v)}</b> " for s, v in zip(sources, values, strict=True)],
        orientation="h",
        customdata=[[source] for source in sources],
        marker_color=[source_info(source).colour for source in sources],
        marker_opacity=0.75,
        marker_pattern_shape=[_pattern(source) for source in sources],
        error_x={
            "array": ranked["high"] - values,
            "arrayminus": values - ranked["low"],
            "color": _INK,
            "thickness": 2,
        },
        hovertemplate="%{y}<extra></extra>",
    )
    figure = go.Figure(bars)
    figure.update_yaxes(autorange="reversed", automargin=True, dtick=1, tickfont_size=14)
    figure.update_xaxes(tickformat=".0%" if info.format.endswith("%") else None)
    is_close = len(ranked) > 1 and ranked["low"][:2].max() <= ranked["high"][:2].min()
    finding = f"“{label_of(sources[0])}” does best" + ", narrowly" * bool(is_close)
    note = f"{info.label}: {info.direction}" + ("" if compact else "; lines: 95% range")
    return _finished(figure, finding, note, 100 + 27 * len(ranked))


def bin_edges(values: pd.Series) -> np.ndarray:
    """Bins over the middle 98% of people's values. The outer two hold everything beyond."""
    low, high = np.nan_to_num(values.quantile([0.01, 0.99]).to_numpy())
    return np.linspace(low, max(high, low + 1), BINS + 1)


def bin_of(values: pd.Series, edges: np.ndarray) -> np.ndarray:
    """Each value's bin, or -1 where it is not defined."""
    return np.where(values.isna(), -1, np.searchsorted(edges[1:-1], values, side="right"))


def distributions(
    statistics: Mapping[str, pd.DataFrame], metric: str, height: int = 400
) -> go.Figure:
    """People's scores as bars, with a line for each other source. Custom data: source, bin."""
    edges, figure = bin_edges(statistics["human"][metric]), go.Figure()
    for source, table in statistics.items():
        bins = bin_of(table[metric], edges)
        shares = np.bincount(bins[bins >= 0], minlength=BINS) / max(1, sum(bins >= 0))
        shared = {
            "x": (edges[:-1] + edges[1:]) / 2,
            "y": shares,
            "name": label_of(source),
            "customdata": [[source, n] for n in range(BINS)],
            "marker_color": source_info(source).colour,
            "hovertemplate": "%{y:.0%} near %{x:.1f}",
        }
        trace = go.Bar(opacity=0.45, **shared) if source == "human" else _line(source, shared)
        figure.add_trace(trace)
    medians = pd.Series({source: table[metric].median() for source, table in statistics.items()})
    gaps = medians.drop("human").dropna() - medians["human"]
    easier = int(sum(gaps > 0 if metric == "flesch" else gaps < 0))
    finding = f"Easier to read than real reviews: {easier} of {len(gaps)}"
    if len(gaps) == 1:
        finding = f"“{label_of(gaps.index[0])}” is {'easier' if easier else 'harder'} to read"
    figure.update_yaxes(tickformat=".0%", title="Share of texts")
    ends = "harder ← → easier" if metric == "flesch" else "easier ← → harder"
    note = f"{READABILITY_NAMES[metric]} ({ends}): nearer the grey bars is better"
    return _finished(figure, finding, note, height)


def discrepancy_by_star(scores: pd.DataFrame, sources: Sequence[str]) -> go.Figure:
    """Eq. 9 for each true star, from one protocol's scores. Custom data: source, star."""
    rows = scores[scores["metric"].str.startswith("discrepancy")]
    rows = rows.assign(star=rows["metric"].str[-1].astype(int))
    figure = go.Figure()
    for source in sources:
        own = rows[rows["source"] == source]
        shared = {
            "x": own["star"],
            "y": own["value"],
            "name": label_of(source),
            "customdata": [[source, star] for star in own["star"]],
            "marker_color": source_info(source).colour,
            "error_y": {
                "array": own["high"] - own["value"],
                "arrayminus": own["value"] - own["low"],
                "thickness": 1,
                "color": source_info(source).colour,
            },
        }
        figure.add_trace(_line(source, shared))
    worst = rows[rows["source"].isin(sources)].groupby("star")["value"].mean().abs().idxmax()
    figure.update_xaxes(title="True stars", dtick=1)
    figure.update_yaxes(title="Predicted minus true stars", zeroline=True, zerolinecolor=_INK)
    finding = f"Predictions miss most on {worst}-star reviews"
    return _finished(figure, finding, "Nearer to zero is better. Lines are 95% intervals", 420)


def _line(source: str, shared: dict) -> go.Scatter:
    dash = "dash" if source.endswith(BEST) else "dot" if "-char" in source else "solid"
    return go.Scatter(mode="lines+markers", line_dash=dash, marker_size=8, **shared)


def _pattern(source: str) -> str:
    return "/" if source.endswith(NO_HELPFUL) else "." if source.endswith(BEST) else ""


def _finished(figure: go.Figure, finding: str, note: str, height: int) -> go.Figure:
    return figure.update_layout(
        title={
            "text": finding,
            "subtitle": {"text": note, "font_size": 13},
            "x": 0,
            "xref": "container",
        },
        height=height,
        margin={"l": 10, "r": 10, "t": 70, "b": 30},
        legend={"orientation": "h", "y": -0.2},
        font_size=14,
        dragmode=False,
        bargap=0.2,
    )
