"""The Data page's later steps: check the columns, move the thresholds, prepare."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import altair as alt
import pandas as pd
import streamlit as st

from ..core import (
    FILTERS,
    Filter,
    Funnel,
    InputError,
    Request,
    Staged,
    Summary,
    Table,
    TitleTable,
    check_name,
    dataset_names,
    dataset_summary,
    dropped_lines,
    files_version,
    filter_to_add,
    nothing_left,
    preview_funnel,
    store_staged,
    suggested_name,
)
from . import choices, data_columns, data_work
from .data_source import Files, form_key, kept, start_again

Value = TypeVar("Value")
_PRESETS = {
    "before": "Filter as before",
    "keep": "Keep every usable review",
    "paper": "Filter as in the paper",
}
_SPLITS = {"random": "At random", "time": "By time: the newest are held out"}


def show(files: Files) -> None:
    st.header("2. Check the columns")
    with st.container(horizontal=True):
        earlier = _pick_destination()
        encoding = st.text_input("Encoding", placeholder="Automatic", width=160, **kept("encoding"))
    table = _opened("data-table", files.reviews, encoding) if files.reviews else None
    reading = data_columns.pick_reading(table, earlier) if table else None
    title_table = _opened("data-titles", [files.titles], encoding) if files.titles else None
    titles = data_columns.pick_titles(title_table) if title_table else None
    if table is None:
        _titles_alone(earlier, titles)
    elif reading:
        with data_work.progress_bar() as progress:
            staging = partial(Staged, table, reading, progress)
            staged = _remembered("data-staged", (table, reading), staging)
        _filter_and_prepare(staged, earlier, titles)


def _filter_and_prepare(staged: Staged, earlier: Summary | None, titles: TitleTable | None) -> None:
    if lines := [*dropped_lines(staged.dropped), *staged.notes]:
        st.text("\n".join(lines))
    st.header("3. Choose which reviews to keep")
    controls, chart = st.columns([2, 3], gap="large")
    with controls:
        settings = _pick_filter(earlier)
    funnel = preview_funnel(staged, settings, earlier)
    chart.altair_chart(_funnel_chart(funnel))
    if not funnel.kept.any():
        raise nothing_left(staged, settings, funnel)
    if funnel.warning:
        st.warning(funnel.warning)

    request = Request(earlier["name"] if earlier else "", settings, titles, add=bool(earlier))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if not earlier:
            request = replace(request, name=_pick_name(staged), split_by=_pick_split(staged))
        is_asked = st.button("Add the reviews" if earlier else "Prepare", type="primary")
    if not earlier and request.name in dataset_names()[1:]:
        st.caption("This name is in use. If its reviews differ, they are kept under another name.")
    if is_asked:
        check_name(request.name)
        data_work.start("Preparing", partial(store_staged, staged, request), _use_prepared)


def _titles_alone(earlier: Summary | None, titles: TitleTable | None) -> None:
    if earlier is None:
        raise InputError('Choose the reviews too, or a data set under "Put them in".')
    if st.button("Add the titles", type="primary"):
        request = Request(earlier["name"], titles=titles, add=True)
        data_work.start("Adding the titles", partial(store_staged, None, request), _use_prepared)


def _use_prepared(summary: Summary) -> None:
    st.session_state["data-prepared"] = summary
    choices.use_dataset(summary["name"])
    start_again()


def _opened(key: str, paths: list[Path], encoding: str) -> Table:
    inputs = files_version(paths), encoding
    return _remembered(key, inputs, lambda: Table(paths, encoding.strip() or None))


def _remembered(key: str, inputs: Any, compute: Callable[[], Value]) -> Value:
    """Each session reads its file once, and keeps only the latest."""
    if st.session_state.get(key, [None])[0] != inputs:
        st.session_state[key] = inputs, compute()
    return st.session_state[key][1]


def _pick_destination() -> Summary | None:
    name = st.selectbox(
        "Put them in",
        ["", *dataset_names()[1:]],
        format_func=lambda name: name or "A new data set",
        help="Adding to a data set keeps its reviews, their split and its trained generators.",
        width=320,
        **kept("destination"),
    )
    return dataset_summary(name) if name else None


def _pick_name(staged: Staged) -> str:
    """The file's name is suggested until one is typed."""
    key, typed = form_key("name"), form_key("typed-name")
    st.session_state[key] = st.session_state.get(typed, suggested_name(staged.table.stem))

    def keep() -> None:
        st.session_state[typed] = st.session_state[key]

    return st.text_input("Name", key=key, on_change=keep, width=320).strip()


def _pick_split(staged: Staged) -> Any:
    if "date" not in staged.reading.columns:
        return "random"
    return st.selectbox(
        "Split for measuring",
        list(_SPLITS),
        format_func=_SPLITS.__getitem__,
        width=300,
        **kept("split-by"),
    )


def _pick_filter(earlier: Summary | None) -> Filter:
    starts = {"before": filter_to_add(earlier), **FILTERS} if earlier else FILTERS
    destination = earlier["name"] if earlier else ""
    preset = st.radio(
        "Start from",
        list(starts),
        format_func=_PRESETS.__getitem__,
        label_visibility="collapsed",
        **kept(f"preset-{destination}"),
    )
    start = starts[preset]

    def own(name: str) -> dict[str, Any]:
        """Each preset has controls of its own, so that choosing one resets the thresholds."""
        return kept(f"{name}-{preset}-{destination}")

    def slider(place: Any, label: str, low: int, value: int) -> int:
        return place.slider(label, low, max(20, value), value, **own(label))

    left, right = st.columns(2)
    max_words = left.select_slider(
        "Most words",
        [*sorted({*range(10, 200, 10), 300, 500, 1000, start.max_words or 10}), 0],
        start.max_words or 0,
        format_func=lambda words: str(words or "any"),
        **own("words"),
    )
    min_votes = slider(right, "Fewest votes", 0, start.min_votes)
    min_user = slider(left, "Fewest reviews a reader", 1, start.min_user_reviews)
    min_item = slider(right, "Fewest reviews a product", 1, start.min_item_reviews)
    with st.expander("More settings"):
        all_votes = st.checkbox(
            "Count every vote, not only the helpful ones", start.votes == "total", **own("all")
        )
        repeat = st.checkbox(
            "Repeat until every reader and product has enough", start.repeat, **own("repeat")
        )
        max_reviews = st.number_input(
            "Then sample at most", 1, value=None, placeholder="all", **kept("sample")
        )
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
