"""The frame around every page, and the pieces that several pages show."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st

from ..core.access import read_only
from ..core.data.dataset import Dataset
from ..core.errors import InputError, NotTrainedError, explained_failures
from ..core.explaining.explain import Explanation
from ..core.generators.specs import RunSpec, estimate_seconds
from ..core.jobs import queue as jobs
from ..core.jobs.kinds import submit_training
from ..core.progress import duration
from ..core.reporting.cards import explanation_card, stylesheet
from ..core.study.sources import source_info
from . import choices

_PAGE_STYLE = """
[data-testid="stMainBlockContainer"] { padding: 2.6rem 2.5rem 3rem; max-width: 1400px; }
[data-testid="stHeader"] { background: transparent; height: 2.6rem; min-height: 0; }
h1 { font-size: 2rem !important; padding: .2rem 0 .4rem !important; }
h2 { font-size: 1.5rem !important; }
h3 { font-size: 1.2rem !important; }
[data-testid="stText"], [data-testid="stText"] * { white-space: pre-wrap; }
"""


def page(title: str, show: Callable[[], None], icon: str) -> Any:
    made = st.Page(
        show,
        title=title,
        icon=f":material/{icon}:",
        url_path=title.lower().replace(" ", "-"),
        default=title == "Overview",
    )
    st.session_state.setdefault("pages", {})[title] = made
    return made


def link_to(title: str, label: str, **query: str) -> None:
    """A link to another page. A page that is run alone, as in tests, has none to link to."""
    if target := st.session_state.get("pages", {}).get(title):
        st.page_link(target, label=label, query_params=query)


def run_page(current: Any) -> None:
    st.html(f"<style>{_PAGE_STYLE}{stylesheet()}</style>")
    choices.read_url()
    with st.sidebar, shown_errors():
        choices.pick_dataset()
        if choices.chosen_dataset().summary.get("made_up"):
            st.caption("A made-up bookshop: its books, readers and reviews are simulated.")
        if read_only():
            st.caption("This app is read-only.")
    with shown_errors():
        current.run()
    with st.sidebar:
        _background_work()
    choices.write_url()


@contextmanager
def shown_errors() -> Iterator[None]:
    """Show a mistake that the user can fix, and go on with the rest of the page."""
    try:
        with explained_failures():
            yield
    except NotTrainedError as error:
        with shown_errors():
            offer_training(choices.chosen_dataset(), error.model)
    except InputError as error:
        show_problem(str(error))


def show_problem(message: str) -> None:
    # A message may hold the user's text, which st.error would read as Markdown.
    with st.container(border=True):
        st.markdown(":red[:material/error: **That did not work.**]")
        st.text(message)


def show_explanation(
    dataset: Dataset, model: str, explanation: Explanation, before: str | None = None
) -> None:
    st.html(explanation_card(dataset, model, explanation, before))


def offer_training(dataset: Dataset, model: str) -> None:
    spec = RunSpec(model)
    with st.container(border=True):
        st.markdown(f"**{source_info(model).label}**")
        job_id = spec.entry(dataset).key
        job = next((job for job in jobs.list_jobs(dataset.key) if job.id == job_id), None)
        if job and job.is_active:
            watch_job(job.id)
            return
        if job and job.error:
            st.text(job.error)
        st.caption("It has not learned from these reviews yet.")
        if read_only() or not has_download(spec):
            return
        label = f"Train it (about {duration(estimate_seconds(dataset, spec))})"
        if st.button(label, key=f"train-{model}", type="primary"):
            submit_training(dataset, spec)
            st.rerun()


def has_download(spec: RunSpec) -> bool:
    """Whether the model's files are on this computer. If not, says how big they are and asks."""
    if spec.model != "pretrained":
        return True
    from ..core.generators.pretrained import hub

    if hub.is_present(spec.settings):
        return True
    st.text(hub.offer(spec.settings))
    if st.button("Download the language model", icon=":material/download:"):
        with st.spinner("Downloading", show_time=True):
            hub.download(spec.settings)
        st.rerun()
    return False


def job_progress(job: jobs.Job) -> None:
    if job.state == "queued":
        st.progress(0.0, "Waiting for its turn")
    else:
        left = job.update.seconds_left
        rest = f", about {duration(left)} left" if left else ""
        st.progress(job.update.fraction, job.update.message + rest)


@st.fragment(run_every=2)
def watch_job(job_id: str) -> None:
    """A progress bar that redraws the page when the job ends."""
    for job in jobs.list_jobs():
        if job.id == job_id and job.is_active:
            job_progress(job)
            return
    st.rerun()


def _background_work() -> None:
    if any(job.is_active for job in jobs.list_jobs()):
        _active_jobs()


@st.fragment(run_every=3)
def _active_jobs() -> None:
    if active := [job for job in jobs.list_jobs() if job.is_active]:
        job = next((job for job in active if job.state == "running"), active[0])
        waiting = f" {len(active) - 1} more to come." if len(active) > 1 else ""
        st.caption(f"Training in the background: {job.label}.{waiting}")
        job_progress(job)
