"""Results: each verdict with its chart, and the reviews behind each bar."""

from dataclasses import replace
from itertools import zip_longest
from typing import Any

import streamlit as st

from ..core.data.dataset import Dataset
from ..core.metrics.catalog import METRICS
from ..core.reporting import charts, published, tables
from ..core.reporting.report import report_html
from ..core.study.protocols import PROTOCOLS
from ..core.study.results import Study, list_studies
from ..core.study.sources import NETWORKS, source_info
from ..core.study.summary import verdict_chart
from ..core.study.verdicts import HEADLINES, QUESTIONS, Verdict
from . import choices, figures, study_form

_TOPICS = {
    "Like people's?": ("like_people",),
    "Readable?": ("readable",),
    "Right tone?": ("tone", "helpful"),
    "Predicts ratings?": ("ratings", "ratings_published", "learns"),
}


def show() -> None:
    st.title("Results")
    dataset = choices.chosen_dataset()
    if not (studies := list_studies(dataset)):
        st.markdown("The study answers four questions about generated text, and may answer no:")
        st.markdown("\n".join(f"1. {QUESTIONS[claim]}" for claim in HEADLINES))
        study_form.offer(dataset)
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        labels = {study.entry.key: study for study in studies}
        chosen = st.selectbox(
            "Study", labels, format_func=lambda key: labels[key].label, label_visibility="collapsed"
        )
        study = labels[chosen]
        st.download_button(
            "Download the report",
            lambda: report_html(dataset, study),
            f"whyrec-{dataset.name}.html",
            "text/html",
            icon=figures.DOWNLOAD,
        )
    names = [*_TOPICS, "More measures", "Tables", "Limits", "The paper's figures"]
    wanted = st.query_params.get("claim")
    default = next((name for name, claims in _TOPICS.items() if wanted in claims), None)
    if default:
        st.session_state["topic"] = default
    for name, tab in zip(names, st.tabs(names, key="topic", on_change="rerun"), strict=True):
        if tab.open:
            with tab:
                _topic(dataset, study, name)


def _topic(dataset: Dataset, study: Study, name: str) -> None:
    if name in _TOPICS:
        verdicts = [study.verdicts[claim] for claim in _TOPICS[name] if claim in study.verdicts]
        # The two protocols stand side by side, and what a click reveals goes below both.
        cells = st.columns(2, gap="large") if "ratings" in _TOPICS[name] else []
        for verdict, cell in zip_longest(verdicts, cells[: len(verdicts)]):
            with cell or st.container():
                clicked = _verdict(study, verdict)
            if clicked:
                _behind(dataset, study, *clicked)
        if "ratings" in _TOPICS[name] and study.verdicts["ratings"].evidence:
            _discrepancy(dataset, study)
    elif name == "More measures":
        _any_measure(dataset, study)
    elif name == "Tables":
        st.caption("Brackets hold 95% intervals.")
        for heading, table in tables.study_tables(study).items():
            st.subheader(heading)
            figures.downloadable_table(table, heading.lower().replace(" ", "-").replace(":", ""))
    elif name == "Limits":
        st.markdown("\n".join(f"- {limit}" for limit in study.limits))
    else:
        st.info(published.CAPTION)
        for heading, table in published.published_tables().items():
            st.subheader(heading)
            st.dataframe(table, hide_index=True)


def _verdict(study: Study, verdict: Verdict) -> list[Any] | None:
    """Returns the measure, protocol and source of a bar that was clicked."""
    figures.verdict_heading(verdict)
    st.markdown(verdict.detail)
    if verdict.leader in NETWORKS and verdict.claim in ("like_people", "tone"):
        st.caption("The answer is about the paper's way of writing. Ours are shown for comparison.")
    if verdict.claim == "readable" and verdict.evidence:
        verdict = replace(verdict, metric=figures.pick_formula())
    if (figure := verdict_chart(study, verdict)) is None:
        return None
    clicked = figures.chart(figure, f"{study.entry.key}-{verdict.claim}-{verdict.metric}")
    with st.expander("How this was decided"):
        st.markdown(
            f"{METRICS[verdict.metric].meaning} {PROTOCOLS.get(verdict.protocol or '', '')}"
        )
        st.caption(
            f"{METRICS[verdict.metric].signature}. Each row is a paired bootstrap, widened for the "
            "number of generators tried. An interval above zero is a clear advantage."
        )
        st.dataframe(tables.evidence_table(verdict.evidence), hide_index=True)
    return clicked and [verdict.metric, verdict.protocol, *clicked]


def _discrepancy(dataset: Dataset, study: Study) -> None:
    st.subheader("Where do predictions miss?")
    protocol = st.radio(
        "Test",
        PROTOCOLS,
        format_func=str.capitalize,
        captions=[*PROTOCOLS.values()],
        horizontal=True,
    )
    scores = study.protocol_scores(protocol)
    sources = st.multiselect(
        "Sources",
        scores["source"].unique(),
        ["human", study.verdicts["ratings"].leader, "canned"],
        format_func=lambda source: source_info(source).label,
    )
    if sources:
        figure = charts.discrepancy_by_star(scores, sources)
        if clicked := figures.chart(figure, f"{study.entry.key}-discrepancy-{protocol}"):
            _behind(dataset, study, "rmse", protocol, *clicked)


def _any_measure(dataset: Dataset, study: Study) -> None:
    measured = [name for name in METRICS if METRICS[name].compute and len(study.scores_of(name))]
    metric = st.selectbox(
        "Measure", measured, measured.index("on_topic"), format_func=lambda m: METRICS[m].label
    )
    st.markdown(METRICS[metric].meaning)
    figure = charts.score_bars(study.scores_of(metric), metric)
    if clicked := figures.chart(figure, f"{study.entry.key}-{metric}"):
        _behind(dataset, study, metric, None, *clicked)


def _behind(
    dataset: Dataset,
    study: Study,
    metric: str,
    protocol: str | None,
    source: str,
    part: int | None = None,
) -> None:
    if protocol:
        table = tables.ratings_behind(dataset, study, source, protocol, part)
    else:
        texts, human = study.statistics[source], study.statistics["human"]
        table = tables.reviews_behind(dataset, texts, human, metric, part)
    figures.text_table(table, f"The reviews behind “{source_info(source).label}”")
