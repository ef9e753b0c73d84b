"""Studies, charts and tables, as the Overview, Results and Compare pages show them."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from ..core import (
    MEASURES,
    Chart,
    Study,
    latex,
    read_only,
    study_stylesheet,
    table_bytes,
    table_html,
)

DOWNLOAD = ":material/download:"
# A menu whose choice survives a reload and a visit to another page.
KEPT: dict[str, Any] = {"bind": "query-params", "persist_state": "session"}
# The tabs of Results that hold the paper's claims.
CLAIM_TABS = {
    "Like people's?": ("like_people",),
    "Same level?": ("readable",),
    "Right tone?": ("tone", "helpful"),
    "Predicts ratings?": ("ratings", "ratings_published", "learns"),
}


def style() -> None:
    st.html(f"<style>{study_stylesheet()}</style>")


def pick_study(studies: list[Study]) -> Study:
    """Overview and Results share this choice. A study that has just finished takes over."""
    by_label, newest = {study.label: study for study in studies}, studies[0].label
    if st.session_state.setdefault("newest-study", newest) != newest:
        st.session_state["study"] = st.session_state["newest-study"] = newest
    return by_label[
        st.selectbox("Study", by_label, key="study", label_visibility="collapsed", **KEPT)
    ]


def chart(drawn: Chart, key: str, behind: Callable[..., str] | None = None) -> None:
    """`behind` takes the custom data of a clicked bar or point, and gives the cards to show."""
    st.caption(drawn.note + " Click to read the texts behind it." * bool(behind))
    config = {"displayModeBar": False}
    if not behind:
        st.plotly_chart(drawn.figure, key=key, config=config)
        return
    # A chart keeps its selection, so each click gives way to a new one.
    clicks = st.session_state.get("clicks", 0)
    event = st.plotly_chart(
        drawn.figure,
        key=f"{key}-{clicks}",
        config=config,
        on_select="rerun",
        selection_mode="points",
    )
    for point in event["selection"]["points"][:1]:
        st.session_state["clicks"], data = clicks + 1, point["customdata"]
        _show_cards(partial(behind, *(data.values() if isinstance(data, dict) else data)))


@st.dialog("The texts behind this figure", width="large", on_dismiss="rerun")
def _show_cards(cards: Callable[[], str]) -> None:
    with st.spinner("Fetching the texts"):
        st.html(cards())


def pick_formula() -> str:
    names = {name: one.shown[1] for name, one in MEASURES.items() if one.ends and one.shown}
    formula = st.radio(
        "Reading formula", names, 1, names.__getitem__, "formula", horizontal=True, **KEPT
    )
    st.caption(MEASURES[formula].meaning)
    return formula


def downloadable_table(table: pd.DataFrame, name: str) -> None:
    # A grid would cut long intervals off. These cells wrap.
    st.html(f'<div class="wide">{table_html(table)}</div>')
    with st.container(horizontal=True):
        for label, content, suffix in (("CSV", table_bytes, "csv"), ("LaTeX", latex, "tex")):
            data = partial(content, table)
            st.download_button(
                label, data, f"{name}.{suffix}", key=f"{name}.{suffix}", icon=DOWNLOAD
            )


def delete_button(key: str, warning: str, delete: Callable[[], None]) -> None:
    if not read_only():
        with st.popover("Delete", key=f"ask-{key}"):
            st.text(warning)
            st.button("Yes, delete it", key=f"delete-{key}", type="primary", on_click=delete)
