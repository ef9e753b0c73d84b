"""Train: start, watch, stop, resume and delete runs and studies."""

import re
from typing import Any

import altair as alt
import pandas as pd
import streamlit as st

from ..core import (
    DEFAULT_MODEL,
    NETWORKS,
    Dataset,
    Job,
    Run,
    RunSpec,
    assignments,
    discard,
    duration,
    estimate_seconds,
    generator_info,
    list_jobs,
    list_studies,
    read_only,
    run_deletion_warning,
    run_entry,
    run_label,
    scan_runs,
    stop,
    submit,
    submit_training,
    trainable_models,
)
from . import choices, parts, study_form

_ENDINGS = {
    "stopped": "Stopped",
    "interrupted": "Interrupted: the program was closed or the computer restarted",
    "failed": "Failed",
}


def show() -> None:
    from ..core import describe, pick_device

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
    jobs = _jobs(dataset)
    if active := [job.id for job in jobs if job.is_active]:
        _active_jobs(dataset, active)
    for job in jobs:
        if job.state in _ENDINGS:
            _ended_job(job)
    if any(job.kind == "study" and job.state == "done" for job in jobs) and list_studies(dataset):
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            st.markdown(":green[:material/check_circle:] A study has finished.")
            parts.link_to("Results", "See its results →")
    _finished_runs(dataset)


def _jobs(dataset: Dataset) -> list[Job]:
    """Also those that began before reviews were added."""
    return [job for job in list_jobs() if job.dataset_key in dataset.lineage]


def _training_form(dataset: Dataset) -> None:
    models = study_form.pick_models("Generators", trainable_models(), NETWORKS)
    size = study_form.pick_size("train-size")
    with st.expander("More settings"):
        helpful = dataset.helpfulness == "none" or st.checkbox("Learn from helpfulness", True)
        seed = st.number_input("Seed", 0, 2**31 - 1)
        typed = st.text_input("Override settings", placeholder="epochs=10 dropout=0.3")
    specs = [RunSpec(model, size, seed, helpful, assignments(typed.split())) for model in models]
    missing = dict.fromkeys(model for spec in specs for model in spec.missing_downloads)
    if not specs or not parts.has_downloads(list(missing), place="training"):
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
    active = [job for job in _jobs(dataset) if job.is_active]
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
                action.button("Stop", key=f"stop-{job.id}", on_click=stop, args=(job,))
            if job.state == "running" and job.update.epochs:
                _learning_curve(job.update.epochs)


def _ended_job(job: Job) -> None:
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{job.label}**. {_ENDINGS[job.state]}.", width="stretch")
            if not read_only():
                st.button("Resume", key=f"resume-{job.id}", on_click=submit, args=(job,))
                st.button(
                    "Delete",
                    key=f"discard-{job.id}",
                    on_click=discard,
                    args=(job,),
                    help="Forget it, and the progress of an unfinished training.",
                )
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
        st.caption(f"None yet. “{generator_info(DEFAULT_MODEL).label}” works without training.")
    for run in runs:
        _finished_run(dataset, run)
    for run_id, problem in unreadable.items():
        parts.show_problem(problem)
        _delete_button(dataset, run_id)


def _finished_run(dataset: Dataset, run: Run) -> None:
    loss = f"loss {run.validate_loss:.3f}, " if run.epochs else ""
    title = f"{run_label(run)}: {loss}trained in {duration(run.seconds)}"
    # The name holds settings as they were typed, and a label reads Markdown.
    details = st.expander(
        re.sub(r"([^\w\s])", r"\\\1", title), key=f"run-{run.id}", on_change="rerun"
    )
    if details.open:
        with details:
            if run.epochs:
                _learning_curve(run.epochs)
            st.text(run.learned_from(dataset))
            st.caption(f"Run {run.id}, seed {run.spec.seed}, on {run.device}.")
            st.json(run.settings, expanded=False)
            _delete_button(dataset, run.id)


def _delete_button(dataset: Dataset, run_id: str) -> None:
    if not read_only():
        with st.popover("Delete", key=f"ask-{run_id}"):
            st.text(run_deletion_warning(dataset, run_id))
            if st.button("Yes, delete it", key=f"delete-{run_id}", type="primary"):
                run_entry(dataset, run_id).delete()
                st.rerun()
