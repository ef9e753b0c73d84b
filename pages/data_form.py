"""The Data page's later steps: check the columns, move the thresholds, prepare."""

from collections.abc import Callable
from typing import Any, TypeVar

import altair as alt
import pandas as pd
import streamlit as st

from ..core.data import library
from ..core.data.building import build
from ..core.data.filters import FILTERS, Filter, Funnel, nothing_left, run_filter
from ..core.data.privacy import preview
from ..core.data.reading.columns import REQUIRED, ROLES, choose_columns
from ..core.data.reading.scales import Scale
from ..core.data.reading.tables import Table, file_version
from ..core.data.staging import Staged
from ..core.data.summary import dropped_lines
from . import choices
from .data_source import Files, progress_bar, start_again

Value = TypeVar("Value")
_MAIN_ROLES = ("user", "item", "title", "rating", "text")
_PRESETS = {"keep": "Keep every usable review", "paper": "Filter as in the paper"}


def show(files: Files) -> None:
    version = file_version(files.reviews)
    table = _remembered("data-table", version, lambda: Table(files.reviews))
    st.header("2. Check the columns")
    columns, scale = _pick_columns(table, version)
    if columns is None:
        return
    with progress_bar() as progress:
        staged = _remembered(
            "data-staged",
            (version, columns, scale),
            lambda: Staged(table, columns, scale, progress),
        )
    if lines := [*dropped_lines(staged.dropped), *staged.notes]:
        st.text("\n".join(lines))

    st.header("3. Choose which reviews to keep")
    controls, chart = st.columns([2, 3], gap="large")
    with controls:
        settings = _pick_filter()
    funnel = run_filter(staged, settings)
    chart.altair_chart(_funnel_chart(funnel))
    if not funnel.kept.any():
        raise nothing_left(staged, settings, funnel, as_options=False)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Name", library.suggested_name(table.name), width=400).strip()
        is_asked = st.button("Prepare", type="primary")
    if name in library.dataset_names()[1:]:
        st.caption("This name is in use. If its reviews differ, they are kept under another name.")
    if is_asked:
        library.check_name(name)
        with progress_bar() as progress:
            summary = build(staged, settings, files.titles, progress=progress)
        st.session_state["data-prepared"] = library.name_dataset(name, summary)
        choices.use_dataset(name)
        start_again()
        st.rerun()


def _remembered(key: str, inputs: Any, compute: Callable[[], Value]) -> Value:
    """Each session reads its file once, and keeps only the latest."""
    if st.session_state.get(key, [None])[0] != inputs:
        st.session_state[key] = inputs, compute()
    return st.session_state[key][1]


def _pick_columns(table: Table, version: str) -> tuple[dict[str, str] | None, Scale | None]:
    """Every role's header ("" for none), or None while a question is open."""
    found = choose_columns(table.sample)
    if found.layout:
        st.caption(f"This is the {found.layout} layout.")
    main = st.columns(len(_MAIN_ROLES))
    with st.expander("Votes, split and rating scale", bool(found.doubts.keys() - _MAIN_ROLES)):
        places = [*main, *st.columns(len(ROLES) - len(_MAIN_ROLES))]
        written = st.text_input("Rating scale", placeholder="Automatic, or 1-10", width=220)
    columns: dict[str, Any] = {}
    for role, place in zip(ROLES, places, strict=True):
        options = table.columns if role in REQUIRED else [*table.columns, ""]
        start = None if role in found.doubts else found.columns.get(role, "")
        columns[role] = place.selectbox(
            ROLES[role].removeprefix("the ").capitalize(),
            options,
            options.index(start) if start in options else None,
            format_func=lambda header: header or "(none)",
            key=f"data-column-{role}-{version}",
        )
    questions = [role for role, header in columns.items() if header is None]
    st.dataframe(preview(table.sample, None if questions else columns), hide_index=True)
    for role in questions:
        candidates = (
            " It could be " + " or ".join(found.doubts[role]) if role in found.doubts else ""
        )
        st.text(f"Which column holds {ROLES[role]}?{candidates}")
    return None if questions else columns, Scale.parse(written) if written.strip() else None


def _pick_filter() -> Filter:
    preset = st.radio(
        "Start from", list(_PRESETS), format_func=_PRESETS.__getitem__, label_visibility="collapsed"
    )
    start = FILTERS[preset]
    left, right = st.columns(2)
    # A key for each preset, so that choosing one resets the thresholds.
    max_words = left.select_slider(
        "Most words",
        [*range(10, 200, 10), 300, 500, 1000, 0],
        start.max_words or 0,
        format_func=lambda words: str(words or "any"),
        key=f"data-words-{preset}",
    )
    min_votes = right.slider("Fewest votes", 0, 20, start.min_votes, key=f"data-votes-{preset}")
    min_user = left.slider(
        "Fewest reviews a reader", 1, 20, start.min_user_reviews, key=f"data-user-{preset}"
    )
    min_item = right.slider(
        "Fewest reviews a product", 1, 20, start.min_item_reviews, key=f"data-item-{preset}"
    )
    with st.expander("More settings"):
        all_votes = st.checkbox("Count every vote, not only the helpful ones")
        repeat = st.checkbox("Repeat until every reader and product has enough", True)
        max_reviews = st.number_input("Then sample at most", 1, value=None, placeholder="all")
    votes: Any = "total" if all_votes else "helpful"
    return Filter(max_words or None, min_votes, votes, min_user, min_item, repeat, max_reviews)


def _funnel_chart(funnel: Funnel) -> Any:
    steps = pd.DataFrame(funnel.steps.items(), columns=["Step", "Reviews"])
    bars = alt.Chart(steps).encode(
        alt.X("Reviews:Q", axis=None),
        alt.Y("Step:N", sort=None, title=None, axis=alt.Axis(labelLimit=320, labelFontSize=14)),
    )
    counts = bars.mark_text(align="left", dx=6, fontSize=14, color="#808495")
    return alt.layer(
        bars.mark_bar(color="#0072B2"),
        counts.encode(alt.Text("Reviews:Q", format=",")),
        title=funnel.finding,
        height=alt.Step(44),
    )
