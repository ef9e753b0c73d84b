"""Train: start, watch, stop, resume and delete runs and studies."""

from typing import Any

import altair as alt
import pandas as pd
import streamlit as st

from ..core.access import read_only
from ..core.data.dataset import Dataset
from ..core.generators.specs import RunSpec, estimate_seconds
from ..core.generators.variant import Variant
from ..core.jobs import queue as jobs
from ..core.jobs.kinds import submit_training
from ..core.progress import duration
from ..core.settings import assignments
from ..core.study.results import deletion_warning
from ..core.study.sources import NETWORKS, TRAINED_MODELS, source_info
from ..core.training.runs import Run, run_entry, scan_runs
from . import choices, parts, study_form

_ENDINGS = {
    "stopped": "Stopped",
    "interrupted": "Interrupted: the program was closed or the computer restarted",
    "failed": "Failed",
}


def show() -> None:
    from ..core.training.hardware import describe, pick_device

    st.title("Train")
    dataset = choices.chosen_dataset()
    st.caption(
        f"{len(dataset.train):,} reviews to learn from, on {describe(pick_device())}. "
        "Work goes on when you close this tab."
    )
    if not read_only():
        generators, study = st.tabs(["Train generators", "Run the study"])
        with generators, parts.shown_errors():
            _training_form(dataset)
        with study, parts.shown_errors():
            study_form.show(dataset)
    unfinished = [job for job in jobs.list_jobs(dataset.key) if job.state != "done"]
    if active := [job.id for job in unfinished if job.is_active]:
        _active_jobs(dataset, active)
    for job in unfinished:
        if not job.is_active:
            _ended_job(job)
    _finished_runs(dataset)


def _training_form(dataset: Dataset) -> None:
    models = study_form.pick_models("Generators", TRAINED_MODELS, NETWORKS)
    size = study_form.pick_size("train-size")
    with st.expander("More settings"):
        helpful = dataset.helpfulness == "none" or st.checkbox("Learn from helpfulness", True)
        seed = st.number_input("Seed", 0, 2**31 - 1)
        typed = st.text_input("Override settings", placeholder="epochs=10 dropout=0.3")
    specs = [RunSpec(model, size, seed, helpful, assignments(typed.split())) for model in models]
    if not specs or not all(map(parts.has_download, specs)):
        return
    if seconds := sum(estimate_seconds(dataset, spec) for spec in specs):
        if st.button(f"Start training (about {duration(seconds)})", type="primary"):
            for spec in specs:
                submit_training(dataset, spec)
            st.rerun()
    else:
        st.success("These are already trained.")
        parts.link_to("Try it", "Try them")


@st.fragment(run_every=2)
def _active_jobs(dataset: Dataset, shown_ids: list[str]) -> None:
    active = [job for job in jobs.list_jobs(dataset.key) if job.is_active]
    if [job.id for job in active] != shown_ids:
        st.rerun()
    st.header("In progress")
    for job in active:
        with st.container(border=True):
            name, bar, action = st.columns([3, 4, 1], vertical_alignment="center")
            name.markdown(f"**{job.label}**")
            with bar:
                parts.job_progress(job)
            if not read_only():
                action.button("Stop", key=f"stop-{job.id}", on_click=jobs.stop, args=(job,))
            if job.state == "running" and job.update.epochs:
                _learning_curve(job.update.epochs)


def _ended_job(job: jobs.Job) -> None:
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{job.label}**. {_ENDINGS[job.state]}.", width="stretch")
            if not read_only():
                st.button("Resume", key=f"resume-{job.id}", on_click=jobs.submit, args=(job,))
                st.button("Dismiss", key=f"dismiss-{job.id}", on_click=jobs.dismiss, args=(job,))
        if job.error:
            st.text(job.error)


def _learning_curve(epochs: list[dict[str, Any]]) -> None:
    names = {"train_loss": "Reviews it learns from", "validate_loss": "Reviews it has not seen"}
    losses = pd.DataFrame(epochs).rename(columns=names).melt("epoch", list(names.values()))
    chart = alt.Chart(losses, title="Surprise at real reviews (loss): lower is better", height=320)
    line = chart.mark_line(point=True).encode(
        alt.X("epoch:O", title="Pass through the reviews", axis=alt.Axis(labelAngle=0)),
        alt.Y("value:Q", title=None, scale=alt.Scale(zero=False)),
        alt.Color("variable:N", title=None, legend=alt.Legend(orient="top")),
    )
    curve, samples = st.columns(2)
    curve.altair_chart(line)
    with samples.container(height=320, border=False):
        for epoch in reversed(epochs):
            for stars, text in epoch.get("samples", {}).items():
                st.caption(f"Generated after pass {epoch['epoch']}, for {stars}")
                st.text(text[:200])


def _finished_runs(dataset: Dataset) -> None:
    runs, unreadable = scan_runs(dataset)
    st.header("Trained generators")
    if not runs:
        st.caption(f"None yet. “{source_info('grounded').label}” works without training.")
    for run in runs:
        _finished_run(dataset, run)
    for run_id, problem in unreadable.items():
        parts.show_problem(problem)
        _delete_button(dataset, run_id)


def _finished_run(dataset: Dataset, run: Run) -> None:
    name = f"{source_info(Variant.of(run.spec).name).label} ({run.spec.size})"
    title = f"{name}: loss {run.validate_loss:.3f}, trained in {duration(run.seconds)}"
    details = st.expander(title, key=f"run-{run.id}", on_change="rerun")
    if details.open:
        with details:
            _learning_curve(run.epochs)
            st.caption(f"Run {run.id}, seed {run.spec.seed}, on {run.device}.")
            st.json(run.settings, expanded=False)
            _delete_button(dataset, run.id)


def _delete_button(dataset: Dataset, run_id: str) -> None:
    if not read_only():
        with st.popover("Delete", key=f"ask-{run_id}"):
            st.text(deletion_warning(dataset, run_id))
            if st.button("Yes, delete it", key=f"delete-{run_id}", type="primary"):
                run_entry(dataset, run_id).delete()
                st.rerun()
