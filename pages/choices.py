"""The choices that carry over between pages and live in the URL, so that a link repeats a view."""

from typing import Any

import pandas as pd
import streamlit as st

from ..core.access import read_only
from ..core.data.dataset import Dataset
from ..core.data.library import dataset_names, load_dataset
from ..core.data.lookup import find_by_name, listed_names
from ..core.explaining.explain import requests_for
from ..core.generators.variant import run_label
from ..core.study.sources import MODELS, NETWORKS, READY_MODELS, source_info
from ..core.training.runs import best_run, list_runs

ALL_NETWORKS = "all"
NEW = {"user": "A new reader", "item": "A new product"}
# `run` pins one run for each model that was shown, so that more training changes nothing.
_OF_THE_DATA = ("reader", "product", "run", "stars", "helpful", "draft")
_IN_URL = ("data", "model", "decoding", *_OF_THE_DATA)


def read_url() -> None:
    """A new session starts from its URL. Assigning again keeps a hidden widget's value."""
    state = st.session_state
    is_new, state["has_read_url"] = "has_read_url" not in state, True
    for key in _IN_URL:
        if key in state:
            state[key] = state[key]
        elif is_new and key in st.query_params:
            state[key] = st.query_params[key]
    if "next_data" in state:
        state["data"] = state.pop("next_data")
        _forget(*_OF_THE_DATA)


def write_url() -> None:
    held = {key: str(st.session_state[key]) for key in _IN_URL if key in st.session_state}
    if held != st.query_params.to_dict():
        st.query_params.from_dict(held)


def use_dataset(name: str) -> None:
    """Make this the chosen data set from the next rerun on."""
    st.session_state["next_data"] = name


def pick_dataset() -> None:
    names = dataset_names()
    if st.session_state.get("data", "demo") not in names:
        st.warning("That data set is not on this computer, so this is the demo shop.")
    _start_from("data", names, "demo")
    st.selectbox("Data set", names, key="data", on_change=_forget, args=_OF_THE_DATA)


def chosen_dataset() -> Dataset:
    return load_dataset(st.session_state.get("data", "demo"))


def pick_user(dataset: Dataset) -> str:
    return _pick(dataset, "user", "reader")


def pick_item(dataset: Dataset) -> str:
    return _pick(dataset, "item", "product")


def pick_model(offer_all: bool = False) -> str:
    """A model's name, or ALL_NETWORKS."""
    labels = {model: source_info(model).label for model in MODELS}
    labels |= {ALL_NETWORKS: "The paper's six, side by side"} if offer_all else {}
    _start_from("model", list(labels), "grounded")
    meanings = "\n".join(f"- **{labels[m]}**: {source_info(m).meaning}" for m in MODELS)
    return st.selectbox(
        "Generator", list(labels), format_func=labels.__getitem__, key="model", help=meanings
    )


def pick_stars(dataset: Dataset, user: str, item: str) -> float:
    _, (predicted,) = requests_for(dataset, pd.DataFrame({"user": [user], "item": [item]}))
    _start_within("stars", 1, 5, round(predicted, 1))
    label = f"Stars (predicted for this reader: {predicted:.1f})"
    return st.slider(label, 1.0, 5.0, step=0.1, format="%.1f ★", key="stars")


def pick_helpfulness(dataset: Dataset) -> float | None:
    if dataset.helpfulness == "none":
        return None
    _start_within("helpful", 0, 1, round(dataset.default_helpful_ratio, 2))
    label = {
        "ratio": "Helpfulness (share of votes that say “helpful”)",
        "rank": "Helpfulness (rank by number of helpful votes)",
    }[dataset.helpfulness]
    return st.slider(label, 0.0, 1.0, step=0.01, format="percent", key="helpful")


def pick_decoding(model: str) -> Any:
    if model not in (*NETWORKS, ALL_NETWORKS):
        return "best"
    labels = {"best": "Our best", "greedy": "As in the paper"}
    _start_from("decoding", list(labels), "best")
    return st.radio(
        "Way of writing",
        list(labels),
        format_func=labels.__getitem__,
        key="decoding",
        horizontal=True,
        label_visibility="collapsed",
    )


def pick_draft(disabled: bool = False) -> int:
    held = str(st.session_state.get("draft", 0))
    draft = int(held) if held.isdecimal() else 0
    if st.button("Another one", icon=":material/refresh:", disabled=disabled):
        draft = st.session_state["draft"] = draft + 1
    return draft


def pinned_run(dataset: Dataset, model: str) -> str | None:
    """The run that this view first showed for the model. Raises NotTrainedError if it has none."""
    if model in READY_MODELS:
        return None
    pinned = st.session_state.get("run", "").split("-")
    for run in list_runs(dataset):
        if run.spec.model == model and run.id in pinned:
            return run.id
    return _pin(dataset, model, best_run(dataset, model).id)


def pick_run(dataset: Dataset, model: str) -> str | None:
    """Like `pinned_run`, with a menu when the model was trained in several ways."""
    current = pinned_run(dataset, model)
    labels = {run.id: run_label(run) for run in list_runs(dataset) if run.spec.model == model}
    if current is None or len(labels) < 2:
        return current
    ids = list(labels)
    chosen = st.selectbox("Training", ids, ids.index(current), format_func=labels.__getitem__)
    return _pin(dataset, model, chosen)


def _pin(dataset: Dataset, model: str, run_id: str) -> str:
    pinned = st.session_state.get("run", "").split("-")
    others = [run.id for run in list_runs(dataset) if run.spec.model != model and run.id in pinned]
    st.session_state["run"] = "-".join(sorted([*others, run_id]))
    return run_id


def _pick(dataset: Dataset, column: str, key: str) -> str:
    """A menu of the most reviewed names. Typing finds any other. Returns "" for an unknown one."""
    listed = listed_names(dataset, column)
    typed = st.session_state.get(key) or listed[0]
    # Visitors may not find out whether an address belongs to a customer.
    is_hidden = column == "user" and "@" in typed and read_only()
    found = None if typed == NEW[column] or is_hidden else find_by_name(dataset, column, typed)
    identity, st.session_state[key] = found or ("", NEW[column])
    st.selectbox(
        key.capitalize(),
        list(dict.fromkeys([*listed, st.session_state[key], NEW[column]])),
        key=key,
        accept_new_options=True,
        filter_mode="contains",
        on_change=_forget,
        args=("stars", "draft"),
        help="Type to search. For one that is not listed, type its name or id and press Enter.",
    )
    return identity


def _start_from(key: str, options: list[str], default: str) -> None:
    if st.session_state.get(key) not in options:
        st.session_state[key] = default


def _start_within(key: str, low: float, high: float, default: float) -> None:
    held = float(pd.to_numeric(st.session_state.get(key, default), errors="coerce"))
    st.session_state[key] = held if low <= held <= high else default


def _forget(*keys: str) -> None:
    for key in keys:
        st.session_state.pop(key, None)
