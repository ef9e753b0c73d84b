"""Overview: what this is, one live example, which generator to use, and the paper's claims."""

import streamlit as st

from ..core import (
    FINDINGS,
    HEADLINES,
    QUESTIONS,
    RULE,
    SCORECARD,
    Study,
    advice,
    advice_html,
    findings_html,
    list_studies,
    scorecard_html,
    verdict_chart,
)
from . import choices, figures, parts, study_form, try_it


def show() -> None:
    st.title("Why would I like this?")
    st.markdown(
        "**whyrec** learns from a shop's reviews to tell each reader, in words, why a product is "
        "recommended. Then it tests those words, and says plainly what holds and what does not."
    )
    dataset = choices.chosen_dataset()
    example = st.container()
    st.header("Which generator should we use?")
    figures.style()
    if studies := list_studies(dataset):
        study = figures.pick_study(studies)
        _scorecard(study)
        _claims(study)
    else:
        st.markdown("A study asks each generator: " + " ".join(q.text for q in SCORECARD.values()))
        study_form.offer(dataset)
    # Writing takes longest, so the answers do not wait for it.
    with example:
        try_it.show_example(dataset)


def _scorecard(study: Study) -> None:
    st.html(advice_html(study))
    if study.scorecard:
        st.html(scorecard_html(study))
        st.caption(f"“Can't tell” means that the difference could be luck. {RULE}")
        parts.link_to("Results", "See the evidence →")
    if study.omissions:
        st.markdown("**What this study left out**")
        st.text("\n".join(study.omissions))
    st.markdown("**Risks**\n" + "\n".join(f"- {risk}" for risk in advice(study).risks))


def _claims(study: Study) -> None:
    st.header("Do the paper's claims hold?")
    is_of_networks = study.verdicts[HEADLINES[0]].decoding
    st.markdown(
        "whyrec began with a paper that has small networks write reviews from scratch. "
        + (
            "These answers are about a network's own text, not the best of its drafts: its "
            "**likeliest** words, as in the paper, or words **sampled** by chance."
            if is_of_networks
            else "This study has no network, so its other generators answer the paper's questions."
        )
    )
    cells = [*st.columns(2, border=True), *st.columns(2, border=True)]
    for asks, cell in zip(HEADLINES, cells, strict=True):
        with cell:
            st.subheader(QUESTIONS[asks].text, anchor=asks)
            st.html(findings_html(study.answers_to(asks)))
            if drawn := verdict_chart(study, study.answers_to(asks), compact=True):
                figures.chart(drawn, asks)
            st.caption(f"The paper, on its own reviews: {FINDINGS[asks]}")
            tab = next(name for name, claims in figures.CLAIM_TABS.items() if asks in claims)
            parts.link_to("Results", "See the evidence →", tab=tab)
