"""Try it: slide stars and helpfulness, and watch the text change."""

from itertools import chain
from typing import Any

import streamlit as st

from ..core import (
    NETWORKS,
    Dataset,
    Explanation,
    attention_card,
    draft_card,
    explain_growing,
    explanation_card,
    generator_info,
    review_cards,
    showcase_model,
)
from . import choices, parts


def show() -> None:
    st.title("Try it")
    dataset = choices.chosen_dataset()
    reader, product, generator = st.columns([2, 3, 3])
    with reader:
        user = choices.pick_user(dataset)
    with product:
        item = choices.pick_item(dataset)
    with generator:
        model = choices.pick_model("model", showcase_model(dataset), offer_all=True)
    left, right = st.columns(2, gap="large")
    with left:
        rating = choices.pick_stars(dataset, user, item)
    with right:
        helpful = choices.pick_helpfulness(dataset)
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        decoding = choices.pick_decoding(model)
        temperature = choices.pick_temperature() if decoding == "sample" else 1.0
        draft = choices.pick_draft(disabled=decoding == "greedy")
    asked = {"user": user, "item": item, "rating": rating, "helpful": helpful}
    asked |= {"decoding": decoding, "temperature": temperature, "draft": draft}

    if model == choices.ALL_NETWORKS:
        _six_networks(dataset, asked)
        real: Any = st
    else:
        written, real = st.columns([3, 2], gap="medium")
        with written, parts.shown_errors():
            run = choices.pick_run(dataset, model)
            if run or parts.has_downloads(generator_info(model).downloads):
                _Text(dataset, model, run, asked).finish()
    real.html(review_cards(dataset, item, rating, user))
    st.caption("Highlighted words are new. Click a sentence or a count for the reviews behind it.")


def show_example(dataset: Dataset) -> None:
    """A live generated review beside real ones, with the fewest controls."""
    reader, product, stars = st.columns([2, 3, 3], gap="medium")
    with reader:
        user = choices.pick_user(dataset)
    with product:
        item = choices.pick_item(dataset)
    with stars:
        rating = choices.pick_stars(dataset, user, item)
    model, (written, real) = showcase_model(dataset), st.columns([3, 2], gap="medium")
    with written, parts.shown_errors():
        asked = {"user": user, "item": item, "rating": rating}
        _Text(dataset, model, choices.pinned_run(dataset, model), asked).finish(brief=True)
        parts.link_to("Try it", "See what the other generators write →", model=choices.ALL_NETWORKS)
    real.html(review_cards(dataset, item, rating, user, count=2))


def _six_networks(dataset: Dataset, asked: dict[str, Any]) -> None:
    with st.container(key="six", gap="xsmall"):
        cells = [
            column.container(height=180, border=False) for _ in range(2) for column in st.columns(3)
        ]
    texts = []
    for network, cell in zip(NETWORKS, cells, strict=True):
        with cell, parts.shown_errors():
            texts.append(
                (cell, _Text(dataset, network, choices.pinned_run(dataset, network), asked))
            )
    for cell, text in texts:
        with cell, parts.shown_errors():
            text.finish(brief=True)


class _Text:
    """Shows a text as soon as it is written. `finish` adds its checks, which take longer."""

    def __init__(
        self, dataset: Dataset, model: str, run: str | None, asked: dict[str, Any]
    ) -> None:
        self.dataset, self.run, self.place = dataset, run, st.empty()
        # What each model wrote last and the time before, to mark what the last change did.
        subject, shown = (dataset.key, run, asked["item"]), st.session_state.setdefault("shown", {})
        last_subject, last_asked, explanation, before = shown.get(model, (None,) * 4)
        if (subject, asked) != (last_subject, last_asked):
            before = explanation.text if subject == last_subject else None
            with self.place, st.spinner("Reading the reviews and writing"):
                growing = explain_growing(dataset, model=model, run=run, **asked)
                first = next(growing)
            for explanation in chain([first], growing):
                self.place.html(draft_card(explanation, before))
            shown[model] = (subject, asked, explanation, before)
        self.explanation: Explanation = explanation
        self.before: str | None = before

    def finish(self, brief: bool = False) -> None:
        self.place.html(explanation_card(self.dataset, self.explanation, self.before, brief))
        network = generator_info(self.explanation.model).network
        if network and network.architecture == "attention" and self.explanation.text:
            with st.expander("What each word attended to"):
                st.html(attention_card(self.dataset, self.explanation, self.run))
