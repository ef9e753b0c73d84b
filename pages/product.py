"""Product: what reviewers praise and fault, and the sentences behind each count."""

import streamlit as st

from ..core import (
    SIDES,
    Dataset,
    TopicCount,
    change_over_time,
    duration,
    find_by_name,
    glimpses,
    listed_names,
    marked_sentences,
    reading_job,
    side_by_side,
    topic_bars,
    unread_seconds,
)
from . import choices, parts

SENTENCES_AT_ONCE = 6
WORTH_A_JOB_SECONDS = 30
_CHART = {"displayModeBar": False}


def show() -> None:
    st.title("What reviewers say")
    dataset = choices.chosen_dataset()
    if not parts.offer_setup(dataset):
        return
    first, second = st.columns(2, gap="medium")
    with first:
        item = choices.pick_item(dataset)
    with second:
        other = pick_other(dataset)
    if not item:
        st.info("Nobody has reviewed this product yet.")
        return
    items = list(dict.fromkeys([item, other or item]))
    titles = dataset.titles[items].tolist()
    chart, words = st.columns(2, gap="medium")
    with chart:
        for one, title in zip(items, titles, strict=True):
            show_reading(dataset, one, title)
    if not (table := side_by_side(dataset, items)):
        chart.info("No review judges a particular part or quality of this product.")
        return

    if st.session_state.get("topic") not in table:
        st.session_state["topic"] = next(iter(table))
    topic = words.selectbox("Topic", list(table), key="topic", filter_mode="contains")
    with chart:
        figure = topic_bars(table, titles, topic)
        st.plotly_chart(
            figure, key="bars", config=_CHART, on_select=choose_clicked, selection_mode="points"
        )
        st.caption(
            "Each number counts reviewers. Click a bar to read what they wrote. "
            "A small model finds the opinions, and it misses or misreads some."
        )
    with words:
        for one, title, count in zip(items, titles, table[topic], strict=True):
            show_topic(dataset, one, count, title if len(items) > 1 else "")
    show_changes(dataset, items, table[topic])
    offer_reading(dataset)


def show_changes(dataset: Dataset, items: list[str], counts: list[TopicCount]) -> None:
    figures = [
        change_over_time(dataset, item, count.topic)
        for item, count in zip(items, counts, strict=True)
    ]
    if not any(figures):
        return
    st.subheader("Over time")
    columns = st.columns(len(items), gap="medium")
    for column, item, count, figure in zip(columns, items, counts, figures, strict=True):
        if figure:
            column.text(f"Reviewers who judge the {count.topic} of {dataset.titles[item]}")
            column.plotly_chart(figure, key=f"time-{item}", config=_CHART)


def offer_reading(dataset: Dataset) -> None:
    if (seconds := unread_seconds(dataset, sampled=100)) > WORTH_A_JOB_SECONDS:
        label = f"Read every product's reviews now (about {duration(seconds)} on one core)"
        parts.job_or_button(reading_job(dataset), label)


def pick_other(dataset: Dataset) -> str:
    typed = st.session_state.get("other")
    found = find_by_name(dataset, "item", typed) if typed else None
    if typed and not found:
        st.toast("No product has that name.")
    other, st.session_state["other"] = found or ("", None)
    st.selectbox(
        "Beside",
        list(dict.fromkeys([*listed_names(dataset, "item"), *(found or ())[1:]])),
        None,
        key="other",
        placeholder="Another product, to compare",
        accept_new_options=True,
        filter_mode="contains",
    )
    return other


def choose_clicked() -> None:
    for point in st.session_state["bars"]["selection"]["points"]:
        data = point["customdata"]
        (st.session_state["topic"],) = data.values() if isinstance(data, dict) else data


def show_reading(dataset: Dataset, item: str, title: str) -> None:
    """A chart that grows while the product's reviews are read for the first time."""
    bar, chart = st.empty(), st.empty()
    for done, total, counts in glimpses(dataset, item):
        bar.progress(done / total, f"Reading the reviews, once only: {done:,} of {total:,} so far")
        if counts:
            figure = topic_bars({count.topic: [count] for count in counts}, [title])
            chart.plotly_chart(figure, key=f"so-far-{item}-{done}", config=_CHART)
    bar.empty()
    chart.empty()


def show_topic(dataset: Dataset, item: str, count: TopicCount, title: str) -> None:
    st.text(f"{title}\n{count}".strip())
    if not count.judges:
        return
    with st.container(height=150 if title else 390, border=False):
        for column, (side, (name, _)) in zip(st.columns(2), SIDES.items(), strict=True):
            key = f"shown-{dataset.key}-{item}-{count.topic}-{side}"
            limit = st.session_state.get(key, SENTENCES_AT_ONCE)
            html, has_more = marked_sentences(dataset, item, count.topic, side, limit)
            column.markdown(f"**{name}**")
            column.html(html)
            if has_more:
                more = {key: 3 * limit}
                column.button("More", f"more-{key}", on_click=st.session_state.update, kwargs=more)
