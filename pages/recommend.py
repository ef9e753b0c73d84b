"""Recommend: a reader's top ten, each with its predicted stars and its reason."""

from functools import partial

import streamlit as st

from ..core import (
    DEFAULT_MODEL,
    Dataset,
    Recommendations,
    find_by_name,
    generator_info,
    listed_names,
    read_candidates,
    read_only,
    recommendation_card,
    recommendation_table,
    shortlist,
    table_bytes,
    user_ratings,
)
from . import choices, parts
from .uploads import uploaded_file

_DOWNLOADS = {"CSV": ".csv", "Excel": ".xlsx", "JSON Lines": ".jsonl"}


def show() -> None:
    st.title("Recommend")
    dataset = choices.chosen_dataset()
    reader, generator, new = st.columns([3, 3, 2], vertical_alignment="bottom")
    with reader:
        user = choices.pick_user(dataset)
    with generator:
        model = choices.pick_model("reasons", DEFAULT_MODEL)
    new.button(
        "Describe a new reader",
        icon=":material/person_add:",
        on_click=st.session_state.update,
        kwargs={"reader": choices.NEW["user"]},
        disabled=not user,
    )
    ratings = None if user else _rate_products(dataset)
    history = ratings or user_ratings(dataset, user)
    left, right = st.columns(2)
    with left.expander("Choose only among some products"):
        among = _pick_candidates(dataset)
    if user and history:
        with right.expander(f"What this reader has rated ({len(history)})"):
            rated = {"Product": dataset.titles[list(history)], "Stars": list(history.values())}
            st.dataframe(rated, hide_index=True)
    if not history:
        st.caption("Nothing is known of this reader yet, so these are what most people like.")
    run = choices.pick_run(dataset, model)
    if not (run or parts.has_downloads(generator_info(model).downloads)):
        return

    listed = shortlist(dataset, user, ratings, among=among)
    if listed.note:
        st.info(listed.note)
    found, cards = Recommendations(note=listed.note), st.container(gap="xsmall")
    # One at a time, since a product's reviews may have to be read first.
    with st.spinner("Reading the reviews"):
        for rank in range(len(listed.items)):
            found += listed.explained(model, run, slice(rank, rank + 1))
            cards.html(recommendation_card(dataset, found[-1]))
    with st.container(horizontal=True):
        for label, ending in _DOWNLOADS.items() if found else ():
            st.download_button(
                f"Download as {label}",
                partial(_file, dataset, found, st.session_state["reader"], ending),
                f"recommendations{ending}",
                on_click="ignore",
                icon=":material/download:",
            )


def _file(dataset: Dataset, found: Recommendations, reader: str, ending: str) -> bytes:
    return table_bytes(recommendation_table(dataset, found).assign(user=reader), ending)


def _pick_candidates(dataset: Dataset) -> list[str] | None:
    """None means every product."""
    names = st.multiselect("Products", listed_names(dataset, "item"), key=f"among-{dataset.key}")
    picked = [found[0] for name in names if (found := find_by_name(dataset, "item", name))]
    label = "Or a file of product ids, such as those in stock"
    if not read_only() and (path := uploaded_file(label, f"among-file-{dataset.key}")):
        return picked + read_candidates(dataset, path)
    return picked or None


def _rate_products(dataset: Dataset) -> dict[str, int]:
    """The stars that a new reader gives, by item."""
    ratings = choices.new_readers_ratings(dataset)

    def add() -> None:
        typed, st.session_state["add_product"] = st.session_state["add_product"], None
        if typed and (found := find_by_name(dataset, "item", typed)):
            choices.keep_new_readers_ratings(ratings | {found[0]: ratings.get(found[0], 5)})
        elif typed:
            st.toast("No product has that name.")

    def rate(item: str) -> None:
        # A second click on the chosen star clears the widget. The rating stays, and is shown again.
        if (chosen := st.session_state[f"stars-{item}"]) is not None:
            choices.keep_new_readers_ratings(ratings | {item: chosen + 1})

    def remove(item: str) -> None:
        choices.keep_new_readers_ratings({own: ratings[own] for own in ratings if own != item})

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
        for item, rating in ratings.items():
            name, stars, action = st.columns([4, 3, 1], vertical_alignment="center")
            name.text(dataset.titles[item])
            st.session_state[f"stars-{item}"] = rating - 1
            stars.feedback("stars", key=f"stars-{item}", on_change=rate, args=(item,))
            action.button("Remove", key=f"remove-{item}", on_click=remove, args=(item,))
    return ratings
