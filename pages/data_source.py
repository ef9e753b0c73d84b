"""The Data page's first step: where the reviews come from."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import streamlit as st

from ..core.data.fetch import COLLECTIONS, fetch
from ..core.progress import Progress, Update
from .uploads import uploaded_file

_FORMATS = "CSV, TSV, xlsx, JSON, JSON Lines or Parquet, also in gzip or zip"
_TITLES = "Product titles, if they are in a file of their own"


@dataclass(frozen=True)
class Files:
    reviews: Path
    titles: Path | None = None


def pick() -> Files | None:
    st.header("1. Choose a file of reviews")
    ways = {"Upload": _uploaded, "Path on this computer": _named, "Download Amazon": _downloaded}
    way = st.radio("Source", list(ways), horizontal=True, label_visibility="collapsed")
    return ways[way]()


@contextmanager
def progress_bar() -> Iterator[Progress]:
    place, drawn_at = st.empty(), time.monotonic()

    def report(update: Update) -> None:
        nonlocal drawn_at
        if time.monotonic() - drawn_at > 0.2:
            place.progress(min(update.fraction, 1.0), update.message)
            drawn_at = time.monotonic()

    try:
        yield report
    finally:
        place.empty()


def start_again() -> None:
    """Empty the form and let go of its scratch files. Widgets with new keys start empty."""
    st.session_state["data-round"] = st.session_state.get("data-round", 0) + 1
    for key in ("uploads", "data-download", "data-table", "data-staged"):
        st.session_state.pop(key, None)


def _key(name: str) -> str:
    return f"data-{name}-{st.session_state.get('data-round', 0)}"


def _uploaded() -> Files | None:
    left, right = st.columns(2)
    with left:
        reviews = uploaded_file(f"Reviews: {_FORMATS}", _key("reviews"))
    with right:
        titles = uploaded_file(_TITLES, _key("titles"))
    return Files(reviews, titles) if reviews else None


def _named() -> Files | None:
    left, right = st.columns(2)
    # Windows puts quotation marks around a copied path.
    reviews = left.text_input(f"Reviews: {_FORMATS}", key=_key("path")).strip("\"' ")
    titles = right.text_input(_TITLES, key=_key("titles-path")).strip("\"' ")
    return Files(Path(reviews), Path(titles) if titles else None) if reviews else None


def _downloaded() -> Files | None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        year = st.selectbox("Collection", list(COLLECTIONS), width=130)
        categories = COLLECTIONS[year].categories
        category = st.selectbox(
            "Category",
            categories,
            categories.index("Musical_Instruments"),
            format_func=lambda name: name.replace("_", " "),
        )
        five_core = bool(COLLECTIONS[year].five_core) and st.checkbox(
            "Only readers and products with 5 reviews", True
        )
        is_asked = st.button("Download", icon=":material/download:")
    st.caption(
        "Collected by Julian McAuley's lab at UC San Diego, for research. Large categories take "
        "several GB. A download that is cut off goes on where it stopped."
    )
    request = category, year, five_core
    if is_asked:
        with progress_bar() as progress:
            st.session_state["data-download"] = request, fetch(*request, progress)
    downloaded, fetched = st.session_state.get("data-download", (None, None))
    if downloaded != request:
        return None
    if fetched.problem:
        st.text(fetched.problem)
    return Files(fetched.reviews, fetched.titles)
