"""Verdicts, charts and tables, as the Overview, Results and Compare pages show them."""

from functools import partial
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from ..core.metrics.catalog import METRICS, READABILITY_NAMES
from ..core.reporting.cards import table_html
from ..core.reporting.tables import latex
from ..core.storage.spreadsheets import csv_bytes
from ..core.study.verdicts import Verdict

DOWNLOAD = ":material/download:"
_BADGES = {"yes": "blue", "no": "orange"}


def verdict_heading(verdict: Verdict) -> None:
    badge = f":{_BADGES.get(verdict.answer, 'gray')}-badge[**{verdict.answer.capitalize()}**]"
    st.subheader(f"{verdict.question} {badge}", anchor=verdict.claim)


def chart(figure: go.Figure, key: str, clickable: bool = True) -> list[Any] | None:
    """Draw the figure. Returns the custom data of the bar or point that was clicked."""
    config = {"displayModeBar": False}
    if not clickable:
        st.plotly_chart(figure, key=key, config=config)
        return None
    event = st.plotly_chart(
        figure, key=key, config=config, on_select="rerun", selection_mode="points"
    )
    for point in event["selection"]["points"]:
        data = point["customdata"]
        return list(data.values()) if isinstance(data, dict) else list(data)
    st.caption("Click a bar or a point to read the reviews behind it.")
    return None


def pick_formula() -> str:
    names = list(READABILITY_NAMES)
    formula = st.radio(
        "Reading formula", names, 1, format_func=READABILITY_NAMES.__getitem__, horizontal=True
    )
    st.caption(METRICS[formula].meaning)
    return formula


def text_table(table: pd.DataFrame, heading: str) -> None:
    """Reviews and generated texts, with room to read them."""
    st.text(heading)
    long = [name for name in table if name != "Product" and table[name].dtype.kind == "O"]
    widths = {name: st.column_config.TextColumn(width=380) for name in long}
    st.dataframe(table, hide_index=True, row_height=84, column_config=widths)


def downloadable_table(table: pd.DataFrame, name: str) -> None:
    # A grid would cut long intervals off. These cells wrap.
    st.html(f'<div style="font-size:.9rem">{table_html(table)}</div>')
    with st.container(horizontal=True):
        for label, content, suffix in (("CSV", csv_bytes, "csv"), ("LaTeX", latex, "tex")):
            data = partial(content, table)
            st.download_button(
                label, data, f"{name}.{suffix}", key=f"{name}.{suffix}", icon=DOWNLOAD
            )
