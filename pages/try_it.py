"""Try it: slide stars and helpfulness, and watch the text change."""

import pandas as pd
import streamlit as st

from ..core.data.dataset import Dataset
from ..core.data.lookup import nearest_reviews
from ..core.explaining.explain import explanation, requests_for
from ..core.generators.interface import Attending, Decoding, Streaming
from ..core.generators.loading import load_generator
from ..core.reporting.cards import attention_card, draft_card, review_cards
from ..core.study.sources import NETWORKS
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
        model = choices.pick_model(offer_all=True)
    left, right = st.columns(2, gap="large")
    with left:
        rating = choices.pick_stars(dataset, user, item)
    with right:
        helpful = choices.pick_helpfulness(dataset)
    pair = pd.DataFrame([{"user": user, "item": item, "rating": rating, "helpful_ratio": helpful}])

    texts = st.container()
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        decoding = choices.pick_decoding(model)
        draft = choices.pick_draft(disabled=decoding == "greedy")
        st.caption("Highlighted words are new. Click a sentence to see the review behind it.")
    real_reviews = review_cards(nearest_reviews(dataset, item, rating, 3))

    if model == choices.ALL_NETWORKS:
        cells = [*texts.columns(3), *texts.columns(3)]
        for network, cell in zip(NETWORKS, cells, strict=True):
            with cell, parts.shown_errors():
                run = choices.pinned_run(dataset, network)
                show_text(dataset, network, run, pair, decoding, draft)
        st.html(real_reviews)
    else:
        written, real = texts.columns([3, 2], gap="medium")
        real.html(real_reviews)
        with written, parts.shown_errors():
            show_text(dataset, model, choices.pick_run(dataset, model), pair, decoding, draft)


def show_text(
    dataset: Dataset,
    model: str,
    run: str | None,
    pair: pd.DataFrame,
    decoding: Decoding = "best",
    draft: int = 0,
) -> None:
    (request,), (predicted,) = requests_for(dataset, pair)
    generator, place = load_generator(dataset, model, run), st.empty()
    # What each model wrote last and the time before, to mark what the last change did.
    view = (generator.key, request, decoding, draft)
    shown = st.session_state.setdefault("shown", {})
    last_view, written, before = shown.get(model, (None, None, None))
    if view != last_view:
        same_item = last_view and (last_view[0], last_view[1].item) == (generator.key, request.item)
        before = written.text if same_item else None
        if isinstance(generator, Streaming):
            for written in generator.stream(request, draft):
                place.html(draft_card(model, written.text))
        else:
            (written,) = generator.write([request], decoding, draft)
        shown[model] = (view, written, before)
    with place:
        result = explanation(dataset, written, request, predicted)
        parts.show_explanation(dataset, model, result, before)
    if model.startswith("attention") and isinstance(generator, Attending) and written.text:
        with st.expander("What each word attended to"):
            st.html(attention_card(generator.attention(written.text, request)))
