"""Data: bring in a review file, check how it is read, and keep or delete data sets."""

from collections.abc import Iterator
from contextlib import contextmanager

import pandas as pd
import streamlit as st

from ..core import (
    DEMO,
    InputError,
    Question,
    dataset_names,
    dataset_summary,
    delete_dataset,
    deletion_warning,
    keys_to_delete,
    read_only,
    refuse_if_busy,
    summary_lines,
)
from . import choices, data_form, data_source, data_work, parts


def show() -> None:
    st.title("Data")
    if not read_only():
        with parts.shown_errors(), _in_the_pages_words():
            data_work.finish_any()
        if "data-prepared" in st.session_state:
            _prepared()
            return
        with parts.shown_errors(), _in_the_pages_words():
            if files := data_source.pick():
                data_form.show(files)
    _data_sets()


@contextmanager
def _in_the_pages_words() -> Iterator[None]:
    try:
        yield
    except Question as question:
        raise InputError(question.on_page) from question


def _prepared() -> None:
    """By itself, so that it is in view however far the form was scrolled."""
    st.success("The reviews are ready, and every page now uses them.")
    st.text("\n".join(summary_lines(st.session_state.pop("data-prepared"))))
    with st.container(horizontal=True, vertical_alignment="center"):
        parts.link_to("Try it", "Try it with real quotes")
        parts.link_to("Train", "Train the generators")
        st.button("Back to the data sets")


def _data_sets() -> None:
    st.header("Data sets")
    summaries = [dataset_summary(name) for name in dataset_names()]
    counts = {"reviews": "Reviews", "users": "Readers", "items": "Products"}
    st.dataframe(
        pd.DataFrame(summaries, columns=["name", *counts, "mean_rating", "source"]),
        hide_index=True,
        column_config={
            "name": "Name",
            **{
                key: st.column_config.NumberColumn(label, format="localized")
                for key, label in counts.items()
            },
            "mean_rating": st.column_config.NumberColumn("Average stars", format="%.2f"),
            "source": "From",
        },
    )
    with st.expander("How the chosen data set was prepared"):
        st.text("\n".join(summary_lines(choices.chosen_dataset().summary)))
    if names := [] if read_only() else dataset_names()[1:]:
        with st.expander("Delete a data set"), parts.shown_errors():
            _deletion(names)


def _deletion(names: list[str]) -> None:
    name = st.selectbox("Data set to delete", names, index=None)
    if name is None:
        return
    st.text(deletion_warning(name))
    if st.button("Yes, delete it", icon=":material/delete:"):
        for key in keys_to_delete(name):
            refuse_if_busy(key)
        delete_dataset(name)
        if st.session_state.get("data") == name:
            choices.use_dataset(DEMO)
        st.rerun()
