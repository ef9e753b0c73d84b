"""Overview: what this is, one live example, and the study's answers."""

import pandas as pd
import streamlit as st

from ..core.data.dataset import Dataset
from ..core.study.results import Study, list_studies
from ..core.study.summary import advice, verdict_chart
from ..core.study.verdicts import HEADLINES, QUESTIONS
from . import choices, figures, parts, study_form, try_it

_HOW = {
    "like_people": "We compare it with what the reader really wrote.",
    "readable": "We measure both with four school reading formulas.",
    "tone": "Five stars should sound happy, and one star unhappy.",
    "ratings": "We hide the rating, and see whether the text helps to guess it.",
}


def show() -> None:
    st.title("Why would I like this?")
    st.markdown(
        "**whyrec** learns from a shop's reviews to tell each reader, in words, why a product is "
        "recommended. Then it tests those words, and says plainly what holds and what does not."
    )
    dataset = choices.chosen_dataset()
    _example(dataset)
    st.header("How good is the text that a computer writes from scratch?")
    studies = list_studies(dataset)
    cells = [*st.columns(2, border=True), *st.columns(2, border=True)]
    for claim, cell in zip(HEADLINES, cells, strict=True):
        with cell:
            if studies:
                _answer(studies[0], claim)
            else:
                st.subheader(QUESTIONS[claim])
                st.markdown(_HOW[claim])
    if studies:
        _advice(studies[0])
    else:
        study_form.offer(dataset)


def _example(dataset: Dataset) -> None:
    controls, text = st.columns([2, 3], gap="large")
    with controls:
        user, item = choices.pick_user(dataset), choices.pick_item(dataset)
        rating = choices.pick_stars(dataset, user, item)
    with text, parts.shown_errors():
        pair = pd.DataFrame([{"user": user, "item": item, "rating": rating}])
        try_it.show_text(dataset, "grounded", None, pair)
        parts.link_to("Try it", "See what the other generators write →")


def _answer(study: Study, claim: str) -> None:
    verdict = study.verdicts[claim]
    figures.verdict_heading(verdict)
    if figure := verdict_chart(study, verdict, compact=True):
        st.markdown(_HOW[claim])
        figures.chart(figure, claim, clickable=False)
    else:
        st.markdown(verdict.detail)
    parts.link_to("Results", "See the evidence →", claim=claim)


def _advice(study: Study) -> None:
    advised = advice(study)
    st.header("Should we use this, and which generator?")
    answer, risks = st.columns(2, border=True)
    answer.subheader(advised.headline, anchor=False)
    answer.markdown("\n".join(f"- {reason}" for reason in advised.reasons))
    risks.subheader("Risks", anchor=False)
    risks.markdown("\n".join(f"- {risk}" for risk in advised.risks))
