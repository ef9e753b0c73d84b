"""The Data page's long work. It runs in a thread of the server, so it outlives its tab."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st

from ..core import Progress, Update

Result = TypeVar("Result")
_REDRAW_SECONDS = 0.2


@dataclass
class _Work:
    on_done: Callable[[Any], None]
    update: Update
    # Uploaded files last only as long as something holds them.
    uploads: dict
    future: Future = field(default_factory=Future)

    def report(self, update: Update) -> None:
        self.update = update


def start(
    label: str, work: Callable[[Progress], Result], on_done: Callable[[Result], None]
) -> None:
    """`on_done` gets the result in whichever tab shows the page when the work ends, or next."""
    started = _Work(on_done, Update(label, 0.0), dict(st.session_state.get("uploads", {})))
    pool = ThreadPoolExecutor(1)
    started.future = pool.submit(work, started.report)
    pool.shutdown(wait=False)
    _unclaimed().append(started)
    finish_any()


def finish_any() -> None:
    """Show the progress of the work that is going on, until it ends."""
    for work in list(_unclaimed()):
        with progress_bar() as progress:
            note = st.empty()
            while wait([work.future], _REDRAW_SECONDS).not_done:
                progress(work.update)
                note.caption("This goes on if you close the tab.")
            note.empty()
        if work in _unclaimed():
            _unclaimed().remove(work)
            work.on_done(work.future.result())
            st.rerun()


@contextmanager
def progress_bar() -> Iterator[Progress]:
    place, drawn_at = st.empty(), time.monotonic()

    def report(update: Update) -> None:
        nonlocal drawn_at
        if time.monotonic() - drawn_at > _REDRAW_SECONDS:
            place.progress(min(update.fraction, 1.0), update.message)
            drawn_at = time.monotonic()

    try:
        yield report
    finally:
        place.empty()


@st.cache_resource(show_spinner=False)
def _unclaimed() -> list[_Work]:
    return []
