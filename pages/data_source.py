"""The Data page's first step: where the reviews come from."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from ..core import COLLECTIONS, Fetched, fetch
from . import data_work
from .uploads import uploaded_file, uploaded_files

_FORMATS = "CSV, TSV, xlsx, JSON, JSON Lines or Parquet, also in gzip or zip"
_TITLES = "Product titles, if they are in a file of their own"
_DOWNLOAD = "Download Amazon"


@dataclass(frozen=True)
class Files:
    reviews: list[Path]
    titles: Path | None = None


def pick() -> Files | None:
    st.header("1. Choose the reviews")
    ways = {"Upload": _uploaded, "Path on this computer": _named, _DOWNLOAD: _downloaded}
    way = st.radio(
        "Source", list(ways), horizontal=True, label_visibility="collapsed", **kept("way")
    )
    files = ways[way]()
    return files if files and (files.reviews or files.titles) else None


def form_key(name: str) -> str:
    return f"data-{name}-{st.session_state.get('data-round', 0)}"


def kept(name: str) -> dict[str, Any]:
    """Arguments for a control that keeps its value while it is hidden, or its page is left."""
    return {"key": form_key(name), "persist_state": "session"}


def start_again() -> None:
    """Empty the form and let go of its scratch files. Widgets with new keys start empty."""
    st.session_state["data-round"] = st.session_state.get("data-round", 0) + 1
    for key in ("uploads", "data-download", "data-table", "data-titles", "data-staged"):
        st.session_state.pop(key, None)


def _uploaded() -> Files:
    left, right = st.columns(2)
    with left:
        reviews = uploaded_files(f"One file or several: {_FORMATS}", form_key("reviews"))
    with right:
        return Files(reviews, uploaded_file(_TITLES, form_key("titles")))


def _named() -> Files:
    left, right = st.columns(2)
    # Windows puts quotation marks around a copied path.
    label = "A file, a folder, or a pattern such as exports/\\*.csv"
    reviews = left.text_input(label, help=_FORMATS, **kept("path")).strip("\"' ")
    titles = right.text_input(_TITLES, **kept("titles-path")).strip("\"' ")
    return Files([Path(reviews)] if reviews else [], Path(titles) if titles else None)


def _downloaded() -> Files | None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        year = st.selectbox("Collection", list(COLLECTIONS), width=130, **kept("year"))
        categories = COLLECTIONS[year].categories
        category = st.selectbox(
            "Category",
            categories,
            categories.index("Musical_Instruments"),
            format_func=lambda name: name.replace("_", " "),
            **kept(f"category-{year}"),
        )
        five_core = bool(COLLECTIONS[year].five_core) and st.checkbox(
            "Only readers and products with 5 reviews", True, **kept("five-core")
        )
        is_asked = st.button("Download", icon=":material/download:")
    st.caption(
        "Collected by Julian McAuley's lab at UC San Diego, for research. Large categories take "
        "several GB. A download that is cut off goes on where it stopped."
    )
    request = category, year, five_core
    if is_asked:
        data_work.start("Downloading", partial(fetch, *request), partial(_use_download, request))
    downloaded, fetched = st.session_state.get("data-download", (None, None))
    if downloaded != request:
        return None
    if fetched.problem:
        st.text(fetched.problem)
    return Files([fetched.reviews], fetched.titles)


def _use_download(request: tuple[str, int, bool], fetched: Fetched) -> None:
    """A tab that was opened meanwhile gets the controls as they were."""
    category, year, five_core = request
    values = {"way": _DOWNLOAD, "year": year, f"category-{year}": category, "five-core": five_core}
    for name, value in values.items():
        if st.session_state.get(form_key(name)) != value:  # One that is drawn cannot be set.
            st.session_state[form_key(name)] = value
    st.session_state["data-download"] = request, fetched
