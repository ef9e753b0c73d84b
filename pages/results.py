"""Results: each answer with its chart, and the texts behind each bar."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from ..core import (
    CANNED,
    CAPTION,
    FINDINGS,
    HUMAN,
    MEASURES,
    PROTOCOLS,
    QUESTIONS,
    SCORECARD,
    Chart,
    Dataset,
    Study,
    Texts,
    Verdict,
    advice_html,
    discrepancy_by_star,
    distributions,
    evidence_table,
    findings_html,
    largest_misses,
    list_studies,
    published_tables,
    report_html,
    score_bars,
    score_tables,
    scorecard_chart,
    scorecard_html,
    verdict_chart,
)
from . import choices, figures, study_form


def show() -> None:
    st.title("Results")
    dataset = choices.chosen_dataset()
    figures.style()
    if not (studies := list_studies(dataset)):
        st.markdown("The study asks six questions of each generator, and may answer no:")
        st.markdown("\n".join(f"1. {question.text}" for question in SCORECARD.values()))
        study_form.offer(dataset)
        _report_button(dataset, None, "Download sample recommendations")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        study = figures.pick_study(studies)
        _report_button(dataset, study, "Download the report")
        warning = f"This deletes study {study.id[:4]}. Its trained generators stay."
        figures.delete_button(study.id, warning, study.delete)
    tabs: dict[str, Callable[[Dataset, Study], None]] = {
        "Scorecard": _scorecard,
        **{name: partial(_claims, asked) for name, asked in figures.CLAIM_TABS.items()},
        "More measures": _any_measure,
        "Tables": _tables,
        "Limits": _limits,
        "The paper's figures": _published,
    }
    for name, tab in zip(tabs, st.tabs([*tabs], key="tab", bind="query-params"), strict=True):
        if tab.open:
            with tab:
                tabs[name](dataset, study)


def _report_button(dataset: Dataset, study: Study | None, label: str) -> None:
    html, name = partial(report_html, dataset, study), f"whyrec-{dataset.name}.html"
    st.download_button(label, html, name, "text/html", icon=figures.DOWNLOAD)


def _scorecard(dataset: Dataset, study: Study) -> None:
    if not study.scorecard:
        st.html(advice_html(study))
        return
    st.html(scorecard_html(study))
    asks = st.radio(
        "The evidence for",
        SCORECARD,
        format_func=lambda asks: SCORECARD[asks].text,
        horizontal=True,
        key="question",
        **figures.KEPT,
    )
    bars, words = st.columns(2, gap="large")
    with bars:
        _chart(dataset, study, scorecard_chart(study, asks), asks)
    with words:
        st.markdown(SCORECARD[asks].how)
        for name, row in study.scorecard.items():
            st.text(f"{study.sources[name].label}: {row[asks].detail}")


def _claims(asked: tuple[str, ...], dataset: Dataset, study: Study) -> None:
    for asks in filter(study.answers_to, asked):
        st.subheader(QUESTIONS[asks].text, anchor=asks)
        paper = FINDINGS.get(asks)
        st.markdown(
            QUESTIONS[asks].how + f" *The paper, on its own reviews: {paper}*" * bool(paper)
        )
        verdicts = study.answers_to(asks)
        for verdict, cell in zip(verdicts, st.columns(len(verdicts), gap="large"), strict=True):
            with cell:
                _verdict(dataset, study, verdict)
    if "readable" in asked and study.verdicts["readable"].evidence:
        _distributions(dataset, study)
    if "ratings" in asked and study.verdicts["ratings"].evidence:
        _discrepancy(dataset, study)


def _verdict(dataset: Dataset, study: Study, verdict: Verdict) -> None:
    st.html(findings_html([verdict]))
    _chart(dataset, study, verdict_chart(study, [verdict]), verdict.claim)
    st.text(verdict.detail)
    if verdict.evidence:
        with st.expander("How this was decided"):
            protocol = PROTOCOLS.get(verdict.protocol or "", "")
            st.markdown(f"{MEASURES[verdict.metric].meaning} {protocol}")
            st.caption(
                "Each row compares on the same reviews, with an interval that is widened for the "
                "number of tries. An interval above zero is a clear advantage."
            )
            st.dataframe(evidence_table(study, verdict), hide_index=True)


def _distributions(dataset: Dataset, study: Study) -> None:
    st.subheader("Formula by formula")
    formula = figures.pick_formula()
    leaders = [verdict.leader for verdict in study.answers_to("readable") if verdict.leader]
    options = [name for name in study.statistics if name != HUMAN.name]
    names = _pick_sources(study, options, leaders, "levels")
    texts = {name: study.statistics[name] for name in (HUMAN.name, *names)}
    _chart(dataset, study, distributions(texts, study.sources, formula), "formula")


def _discrepancy(dataset: Dataset, study: Study) -> None:
    st.subheader("Where do predictions miss?")
    protocol = st.radio(
        "Test",
        PROTOCOLS,
        format_func=str.capitalize,
        captions=[*PROTOCOLS.values()],
        horizontal=True,
        key="test",
        **figures.KEPT,
    )
    options = study.protocol_scores(protocol)["source"].unique().tolist()
    default = [HUMAN.name, study.verdicts["ratings"].leader, CANNED.name]
    if names := _pick_sources(study, options, default, "misses"):
        _chart(dataset, study, discrepancy_by_star(study, protocol, names), "misses")


def _pick_sources(study: Study, options: list[str], default: list[str], key: str) -> list[str]:
    names = {study.sources[name].label: name for name in options}
    labels = [study.sources[name].label for name in default]
    chosen = st.multiselect("Sources", names, labels, key=key, bind="query-params")
    return [names[label] for label in chosen]


def _any_measure(dataset: Dataset, study: Study) -> None:
    scores = study.scores[study.scores["protocol"].isna()]
    names = {one.label: name for name, one in MEASURES.items() if name in {*scores["metric"]}}
    metric = names[st.selectbox("Measure", names, key="measure", **figures.KEPT)]
    st.markdown(MEASURES[metric].meaning)
    _chart(dataset, study, score_bars(study.scores_of(metric), study.sources, metric), "any")


def _tables(dataset: Dataset, study: Study) -> None:
    st.caption("Brackets hold 95% intervals, or where there is none, the number of reviews.")
    for heading, table in score_tables(study.scores, study.sources).items():
        st.subheader(heading)
        figures.downloadable_table(table, "-".join(heading.lower().replace(",", "").split()))


def _limits(dataset: Dataset, study: Study) -> None:
    for limit in study.limits:
        st.text(limit)


def _published(dataset: Dataset, study: Study) -> None:
    st.info(CAPTION)
    for heading, table in published_tables().items():
        st.subheader(heading)
        st.dataframe(table, hide_index=True)


def _chart(dataset: Dataset, study: Study, drawn: Chart | None, key: str) -> None:
    def behind(source: str, part: int | None = None) -> str:
        assert drawn
        if drawn.protocol:
            return largest_misses(dataset, study, source, drawn.protocol, part)
        return Texts.of(dataset, study).behind(source, drawn.metric, part)

    if drawn:
        figures.chart(drawn, f"{study.id}-{key}-{drawn.metric}-{drawn.protocol}", behind)
