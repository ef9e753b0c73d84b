"""The frame around every page, and the pieces that several pages show."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import add_script_run_ctx, get_script_run_ctx

from ..core import (
    Dataset,
    InputError,
    Job,
    NotTrainedError,
    Pinned,
    RunSpec,
    Update,
    download_offer,
    duration,
    estimate_seconds,
    explained_failures,
    generator_info,
    list_jobs,
    prepare_demo,
    read_only,
    setup_models,
    stylesheet,
    submit,
    training_job,
    why_unchecked,
)
from . import choices

_PAGE_STYLE = """
[data-testid="stMainBlockContainer"] { padding: 2.6rem 2.5rem 3rem; max-width: 1400px; }
[data-testid="stHeader"] { background: transparent; height: 2.6rem; min-height: 0; }
h1 { font-size: 2rem !important; padding: .2rem 0 .4rem !important; }
h2 { font-size: 1.5rem !important; }
h3 { font-size: 1.2rem !important; }
[data-testid="stText"], [data-testid="stText"] * { white-space: pre-wrap; }
.st-key-six .card { padding: .3rem .6rem; min-height: 165px; }
.st-key-six .card .sentence { font-size: .92rem; }
.st-key-six .card p, .st-key-six .card details { margin: .1rem 0; line-height: 1.3; }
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
        if choices.chosen_dataset().english and not read_only():
            has_downloads(setup_models(), "the models that read and check reviews")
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


def offer_training(dataset: Dataset, model: str) -> None:
    spec = RunSpec(model)
    with st.container(border=True):
        st.markdown(f"**{generator_info(model).label}**")
        st.caption("It has not learned from these reviews yet.")
        if has_downloads(spec.missing_downloads):
            label = f"Train it (about {duration(estimate_seconds(dataset, spec))})"
            job_or_button(training_job(dataset, spec), label)


def job_or_button(job: Job, label: str) -> None:
    """The job's progress, or a button that starts it."""
    known = next((one for one in list_jobs(job.dataset_key) if one.id == job.id), None)
    if known and known.is_active:
        watch_job(job.id)
        return
    if known and known.state == "failed":
        st.text(known.error)
    if not read_only() and st.button(label, key=f"start-{job.id}", type="primary"):
        submit(job)
        st.rerun()


def offer_setup(dataset: Dataset) -> bool:
    """Whether the reviews can be read and checked. If not, says why. The frame has the button."""
    if note := why_unchecked(dataset):
        st.info(note)
    return not note


def has_downloads(
    models: Sequence[Pinned], purpose: str = "the language model", place: str = ""
) -> bool:
    """Whether the models are on this computer. If not, says how big they are and asks."""
    if not (missing := [model for model in models if not model.folder]):
        return True
    if read_only():
        st.caption(f"This computer lacks {purpose}.")
        return False
    offer = download_offer(missing)
    if st.button(
        f"Download {purpose}", icon=":material/download:", key=f"download-{purpose}-{place}"
    ):
        # The hub's client reports from threads of its own.
        bar, context = st.progress(0.0), get_script_run_ctx()

        def report(update: Update) -> None:
            add_script_run_ctx(ctx=context)
            bar.progress(update.fraction, update.message)

        for model in missing:
            model.download(report)
        prepare_demo()
        # Texts that were written without the models.
        st.session_state.pop("shown", None)
        st.rerun()
    st.text(offer)
    return False


def job_progress(job: Job) -> None:
    if job.state == "queued":
        st.progress(0.0, "Waiting for its turn")
    else:
        left = job.update.seconds_left
        rest = f", about {duration(left)} left" if left else ""
        st.progress(job.update.fraction, job.update.message + rest)


@st.fragment(run_every=2)
def watch_job(job_id: str) -> None:
    """A progress bar that redraws the page when the job ends."""
    for job in list_jobs():
        if job.id == job_id and job.is_active:
            job_progress(job)
            return
    st.rerun()


def _background_work() -> None:
    if any(job.is_active for job in list_jobs()):
        _active_jobs()


@st.fragment(run_every=3)
def _active_jobs() -> None:
    if active := [job for job in list_jobs() if job.is_active]:
        job = next((job for job in active if job.state == "running"), active[0])
        waiting = f" {len(active) - 1} more to come." if len(active) > 1 else ""
        st.caption(f"In the background: {job.label}.{waiting}")
        job_progress(job)
