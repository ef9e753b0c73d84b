"""Choosing and starting a study, on the Train page and wherever results are missing."""

from collections.abc import Sequence

import streamlit as st

from ..core import (
    JUDGE,
    SIZES,
    Dataset,
    RunSpec,
    StudySettings,
    all_generators,
    default_workers,
    duration,
    generator_info,
    list_jobs,
    plan_study,
    read_only,
    study_job,
    submit,
)
from . import parts

_SIZE_MEANINGS = (
    "Quick is small and takes minutes. Paper has the paper's settings, and wants a GPU."
)
_OFFERED_SECONDS = 15 * 60


def pick_models(label: str, options: Sequence[str], default: Sequence[str]) -> list[str]:
    return st.pills(
        label,
        options,
        selection_mode="multi",
        default=default,
        format_func=lambda model: generator_info(model).label,
    )


def pick_size(key: str) -> str:
    return st.radio(
        "Size", SIZES, format_func=str.capitalize, horizontal=True, key=key, help=_SIZE_MEANINGS
    )


def show(dataset: Dataset) -> None:
    usual = StudySettings()
    models = pick_models("Generators to test", [*all_generators()], usual.models)
    first, second, third = st.columns(3)
    with first:
        size = pick_size("study-size")
    trainings = second.number_input("Trainings of each generator", 1, 20, usual.trainings)
    minutes = third.number_input("Time budget in minutes", 1, value=None, placeholder="No limit")
    twins = st.checkbox("Also train each network without helpfulness, as the paper does", True)
    infos = [generator_info(model) for model in models]
    needed = [model for info in infos for model in info.downloads]
    needed += [
        m for i in infos if i.needs_training for m in RunSpec(i.name, size).missing_downloads
    ]
    if dataset.english and any(info.uses_check for info in infos):
        parts.has_downloads([JUDGE], "the model that judges generated sentences", "study")
    if models and parts.has_downloads(list(dict.fromkeys(needed)), place="study"):
        budget = minutes and 60 * minutes
        _start_button(dataset, StudySettings(size, models, usual.seeds, twins, budget, trainings))


def offer(dataset: Dataset) -> None:
    """Where results would be: the study in progress, or a button that starts a short one."""
    studies = [job for job in list_jobs(dataset.key) if job.kind == "study"]
    if active := [job for job in studies if job.is_active]:
        st.caption("The study is running. Its answers will appear here.")
        parts.watch_job(active[0].id)
    elif read_only():
        st.caption("No study has been run on these reviews yet.")
    else:
        if studies and studies[-1].error:
            parts.show_problem(studies[-1].error)
        st.caption("The answers come from a study, which has not been run on these reviews yet.")
        if st.button(f"Run the study (up to {duration(_OFFERED_SECONDS)})", type="primary"):
            settings = StudySettings(without_helpful=False, budget_seconds=_OFFERED_SECONDS)
            submit(study_job(dataset, settings))
            st.rerun()
        parts.link_to("Train", "Or choose its models and its time budget")


def _start_button(dataset: Dataset, settings: StudySettings) -> None:
    workers = default_workers()
    plan = plan_study(dataset, settings, workers)
    for line in plan.left_out:
        st.caption(line)
    if st.button(f"Start the study (about {duration(plan.seconds(workers))})", type="primary"):
        submit(study_job(dataset, settings))
        st.rerun()
