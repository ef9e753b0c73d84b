"""Recommend: a reader's top ten, each with its predicted stars and its reason."""

import streamlit as st

from ..core.data.dataset import Dataset
from ..core.data.lookup import find_by_name, listed_names
from ..core.explaining.recommend import (
    Recommendation,
    recommend,
    recommendation_table,
    user_ratings,
)
from ..core.reporting.cards import TEMPLATES
from ..core.storage.spreadsheets import csv_bytes
from . import choices, parts

_HEADING = TEMPLATES.from_string(
    """<div style="font-size:1.2rem;font-weight:600">{{ one.rank }}. {{ one.title }}</div>
    <div style="margin:.3rem 0"><b>{{ "%.1f" % one.explanation.predicted_rating }} ★</b>
    predicted for this reader</div>
    <div style="opacity:.75">{% if one.because %}Because they rated <i>{{ one.because }}</i>
    {% else %}Popular and well liked{% endif %}</div>"""
)


def show() -> None:
    st.title("Recommend")
    dataset = choices.chosen_dataset()
    reader, generator, new = st.columns([3, 3, 2], vertical_alignment="bottom")
    with reader:
        user = choices.pick_user(dataset)
    with generator:
        model = choices.pick_model()
    new.button(
        "Describe a new reader",
        icon=":material/person_add:",
        on_click=st.session_state.update,
        kwargs={"reader": choices.NEW["user"]},
        disabled=not user,
    )
    ratings = None if user else rate_products(dataset)
    history = ratings or user_ratings(dataset, user)
    if user and history:
        with st.expander(f"What this reader has rated ({len(history)})"):
            rated = {"Product": dataset.titles[list(history)], "Stars": list(history.values())}
            st.dataframe(rated, hide_index=True)
    if not history:
        st.caption("Nothing is known of this reader yet, so these are what most people like.")

    run = choices.pick_run(dataset, model)
    with st.spinner("Reading the reviews"):
        found = recommend(dataset, user, model, ratings=ratings, run=run)
    if not found:
        st.info("This reader has rated every product, so there is nothing left to recommend.")
        return
    for one in found:
        show_recommendation(dataset, model, one)
    table = recommendation_table(found).assign(user=st.session_state["reader"])
    st.download_button(
        "Download this list",
        csv_bytes(table),
        "recommendations.csv",
        "text/csv",
        on_click="ignore",
        icon=":material/download:",
    )


def rate_products(dataset: Dataset) -> dict[str, float]:
    """The stars that a new reader gives, by item. They last for the session."""
    ratings = st.session_state.setdefault(f"ratings-{dataset.key}", {})

    def add() -> None:
        typed, st.session_state["add_product"] = st.session_state["add_product"], None
        if typed and (found := find_by_name(dataset, "item", typed)):
            ratings.setdefault(found[0], 5.0)
        elif typed:
            st.toast("No product has that name.")

    with st.container(border=True):
        st.selectbox(
            "Rate a few products that the new reader knows",
            listed_names(dataset, "item"),
            None,
            key="add_product",
            placeholder="Type to search",
            accept_new_options=True,
            filter_mode="contains",
            on_change=add,
        )
        for item, rating in list(ratings.items()):
            name, stars, remove = st.columns([4, 3, 1], vertical_alignment="center")
            name.text(dataset.titles[item])
            key = f"stars-{dataset.key}-{item}"
            st.session_state.setdefault(key, int(rating) - 1)
            # A second click on the chosen star clears the widget, which leaves the rating as it is.
            if (chosen := stars.feedback("stars", key=key)) is not None:
                ratings[item] = chosen + 1.0
            remove.button("Remove", key=f"remove-{item}", on_click=ratings.pop, args=(item, None))
    return dict(ratings)


def show_recommendation(dataset: Dataset, model: str, one: Recommendation) -> None:
    heading, reason = st.columns([2, 5], gap="medium")
    heading.html(_HEADING.render(one=one))
    with reason:
        parts.show_explanation(dataset, model, one.explanation)
