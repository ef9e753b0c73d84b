"""The choices that carry over between pages and live in the URL, so that a link repeats a view."""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import pandas as pd
import streamlit as st

from ..core import (
    NETWORKS,
    Dataset,
    all_generators,
    dataset_names,
    default_run,
    find_by_name,
    list_runs,
    listed_names,
    load_dataset,
    read_only,
    requests_for,
    run_label,
)

ALL_NETWORKS = "all"
NEW = {"user": "A new reader", "item": "A new product"}
# `run` pins one run for each model that was shown, so that more training changes nothing.
_OF_THE_DATA = ("reader", "product", "other", "topic", "rated", "run", "stars", "helpful", "draft")
_IN_URL = ("data", "model", "reasons", "decoding", "temperature", *_OF_THE_DATA)
_DECODINGS = {"best": "Our best", "sample": "Free sample", "greedy": "Likeliest words (the paper)"}


def read_url() -> None:
    """Take over what a link changed. Assigning again keeps a hidden widget's value."""
    state = st.session_state
    for key in _IN_URL:
        if key in st.query_params and st.query_params[key] != state.get("url", {}).get(key):
            state[key] = st.query_params[key]
        elif key in state:
            state[key] = state[key]
    state["url"] = st.query_params.to_dict()
    if "next_data" in state:
        state["data"] = state.pop("next_data")
        _forget(*_OF_THE_DATA)


def write_url() -> None:
    """Keys that are not ours belong to a page's own widgets, and stay."""
    state = st.session_state
    for key in _IN_URL:
        if state.get(key) is None:
            st.query_params.pop(key, None)
        elif st.query_params.get(key) != str(state[key]):
            st.query_params[key] = str(state[key])
    state["url"] = st.query_params.to_dict()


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


def pick_model(key: str, default: str, offer_all: bool = False) -> str:
    """A model's name, or ALL_NETWORKS."""
    labels = {
        name: info.label + (f" (paper: {info.network.paper_name})" if info.network else "")
        for name, info in all_generators().items()
    }
    labels |= {ALL_NETWORKS: "The paper's six, side by side"} if offer_all else {}
    _start_from(key, list(labels), default)
    meanings = "\n".join(
        f"- **{info.label}**: {info.meaning}" for info in all_generators().values()
    )
    return st.selectbox(
        "Generator", list(labels), format_func=labels.__getitem__, key=key, help=meanings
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
    offered = all_generators()[NETWORKS[0] if model == ALL_NETWORKS else model].decodings
    if len(offered) == 1:
        return "best"
    options = [decoding for decoding in _DECODINGS if decoding in offered]
    _start_from("decoding", options, options[0])
    return st.radio(
        "Way of writing",
        options,
        format_func=_DECODINGS.__getitem__,
        key="decoding",
        horizontal=True,
        label_visibility="collapsed",
    )


def pick_temperature() -> float:
    _start_within("temperature", 0.1, 2, 1.0)
    return st.slider(
        "Temperature",
        0.1,
        2.0,
        step=0.1,
        format="Daring: %.1f",
        key="temperature",
        label_visibility="collapsed",
        width=170,
    )


def new_readers_ratings(dataset: Dataset) -> dict[str, int]:
    """The stars of the described new reader, by item."""
    with suppress(ValueError, AttributeError):
        held = json.loads(st.session_state.get("rated", "{}")).items()
        return {
            item: int(stars)
            for item, stars in held
            if item in dataset.titles and stars in range(1, 6)
        }
    return {}


def keep_new_readers_ratings(ratings: dict[str, int]) -> None:
    st.session_state["rated"] = json.dumps(ratings, separators=(",", ":"))


def pick_draft(disabled: bool = False) -> int:
    held = str(st.session_state.get("draft", 0))
    draft = int(held) if held.isdecimal() else 0
    if st.button("Another one", icon=":material/refresh:", disabled=disabled):
        draft = st.session_state["draft"] = draft + 1
    return draft


def pinned_run(dataset: Dataset, model: str) -> str | None:
    """The run that this view first showed for the model. Raises NotTrainedError if it needs one."""
    runs = {run.id: run for run in list_runs(dataset)}
    pinned = list(filter(None, st.session_state.get("run", "").split("-")))
    if any(run_id not in runs for run_id in pinned):
        st.session_state["run"] = "-".join(run_id for run_id in pinned if run_id in runs)
        st.warning("A training that this link showed is not here any more, so the text may differ.")
    for run_id in pinned:
        if run_id in runs and runs[run_id].spec.model == model:
            return run_id
    run = default_run(dataset, model)
    return _pin(dataset, model, run.id) if run else None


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
    """A menu of the most reviewed names. Typing finds any other. Returns "" for a new one."""
    listed = listed_names(dataset, column)
    typed = st.session_state.get(key) or listed[0]
    # Visitors may not find out whether an address belongs to a customer.
    is_hidden = column == "user" and "@" in typed and read_only()
    found = None if typed == NEW[column] or is_hidden else find_by_name(dataset, column, typed)
    is_mistyped = not found and typed != NEW[column]
    if is_mistyped:
        earlier = st.session_state.get(f"last-{key}-{dataset.key}", listed[0])
        found = None if earlier == NEW[column] else find_by_name(dataset, column, earlier)
    identity, st.session_state[key] = found or ("", NEW[column])
    st.session_state[f"last-{key}-{dataset.key}"] = st.session_state[key]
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
    if is_mistyped:
        st.warning(f"No {key} has that name or id.")
    return identity


def _start_from(key: str, options: Sequence[str], default: str) -> None:
    if st.session_state.get(key) not in options:
        st.session_state[key] = default


def _start_within(key: str, low: float, high: float, default: float) -> None:
    held = float(pd.to_numeric(st.session_state.get(key, default), errors="coerce"))
    st.session_state[key] = held if low <= held <= high else default


def _forget(*keys: str) -> None:
    for key in keys:
        st.session_state.pop(key, None)
