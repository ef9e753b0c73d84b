"""Choosing and starting a study, on the Train page and wherever results are missing."""

from collections.abc import Sequence

import streamlit as st

from ..core.access import read_only
from ..core.data.dataset import Dataset
from ..core.generators.specs import RunSpec
from ..core.jobs import queue as jobs
from ..core.jobs.kinds import study_job
from ..core.progress import duration
from ..core.study.plan import StudySettings, plan_study
from ..core.study.sources import MODELS, SIZES, TRAINED_MODELS, source_info
from ..core.training.cluster import default_workers
from . import parts

_SIZE_MEANINGS = (
    "Quick is small and takes minutes. Paper has the paper's settings, and wants a GPU."
)


def pick_models(label: str, options: Sequence[str], default: Sequence[str]) -> list[str]:
    return st.pills(
        label,
        options,
        selection_mode="multi",
        default=default,
        format_func=lambda model: source_info(model).label,
    )


def pick_size(key: str) -> str:
    return st.radio(
        "Size", SIZES, format_func=str.capitalize, horizontal=True, key=key, help=_SIZE_MEANINGS
    )


def show(dataset: Dataset) -> None:
    models = pick_models("Generators to test", MODELS, StudySettings().models)
    first, second, third = st.columns(3)
    with first:
        size = pick_size("study-size")
    seeds = second.number_input("Repeats of the rating test", 1, 20, 3)
    minutes = third.number_input("Time budget in minutes", 1, value=None, placeholder="No limit")
    twins = st.checkbox("Also train each network without helpfulness, as the paper does", True)
    if models and all(parts.has_download(RunSpec(m, size)) for m in models if m in TRAINED_MODELS):
        _start_button(dataset, StudySettings(size, models, seeds, twins, minutes and 60 * minutes))


def offer(dataset: Dataset) -> None:
    """Where results would be: the study in progress, or a button that starts a short one."""
    studies = [job for job in jobs.list_jobs(dataset.key) if job.kind == "study"]
    if active := [job for job in studies if job.is_active]:
        st.caption("The study is running. Its answers will appear here.")
        parts.watch_job(active[0].id)
    elif read_only():
        st.caption("No study has been run on these reviews yet.")
    else:
        if studies and studies[-1].error:
            parts.show_problem(studies[-1].error)
        st.caption("The answers come from a study, which has not been run on these reviews yet.")
        if st.button("Run the study (a few minutes or more)", type="primary"):
            jobs.submit(study_job(dataset, StudySettings(without_helpful=False)))
            st.rerun()
        parts.link_to("Train", "Or choose its models and its time budget")


def _start_button(dataset: Dataset, settings: StudySettings) -> None:
    workers = default_workers()
    plan = plan_study(dataset, settings, workers)
    for line in plan.left_out:
        st.caption(line)
    if st.button(f"Start the study (about {duration(plan.seconds(workers))})", type="primary"):
        jobs.submit(study_job(dataset, settings))
        st.rerun()
