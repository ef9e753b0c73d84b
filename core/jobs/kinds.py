"""The kinds of job, and what each one does."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import Any

from ..data.dataset import Dataset
from ..data.library import dataset_names, dataset_summary, open_dataset
from ..errors import InputError
from ..generators.specs import RunSpec, train
from ..generators.variant import Variant
from ..opinions.reading import OPINIONS, read_dataset
from ..progress import Progress, Stopped, silent
from ..storage.files import home
from ..storage.store import Entry, key_of
from ..study.experiment import run_study
from ..study.settings import StudySettings
from ..training.runs import RUNS
from . import queue
from .queue import Job


def training_job(dataset: Dataset, spec: RunSpec, device: str | None = None) -> Job:
    label = f"{Variant.of(spec).label} ({spec.size})"
    return _job(spec.entry(dataset).key, "train", label, dataset, spec=asdict(spec), device=device)


def study_job(
    dataset: Dataset,
    settings: StudySettings,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Job:
    arguments = {"settings": asdict(settings), "workers": workers, "scheduler": scheduler}
    label = f"Study ({settings.size})"
    return _job(key_of(dataset.key, settings), "study", label, dataset, **arguments)


def reading_job(dataset: Dataset, workers: int | None = None, scheduler: str | None = None) -> Job:
    identity, label = key_of(dataset.key, OPINIONS), "Reading every review"
    return _job(identity, "read", label, dataset, workers=workers, scheduler=scheduler)


def submit_training(dataset: Dataset, spec: RunSpec) -> None:
    if not spec.is_trained(dataset):
        queue.submit(training_job(dataset, spec))


def perform(job: Job, progress: Progress) -> None:
    _KINDS[job.kind](_dataset_of(job), job.arguments, progress)


def perform_now(
    job: Job, is_done: Callable[[], bool] = lambda: False, progress: Progress = silent
) -> None:
    """Do the job in this process when the cores are free, unless it `is_done` by then."""
    with queue.turn(is_done, progress) as is_needed:
        if is_needed:
            try:
                with queue.running(job, progress) as report:
                    perform(job, report)
            except Stopped:
                raise InputError("Stopped from the app. Run the command again to go on.") from None


def discard(job: Job) -> None:
    """Take an ended job off the list, and delete the checkpoint of an unfinished training."""
    if job.kind == "train":
        entry = Entry(RUNS.folder(_dataset_of(job)) / job.id)
        if not entry.exists:
            entry.delete()
    queue.dismiss(job)


def _train(dataset: Dataset, arguments: Mapping[str, Any], progress: Progress) -> None:
    train(dataset, RunSpec(**arguments["spec"]), arguments["device"], progress)


def _study(dataset: Dataset, arguments: Mapping[str, Any], progress: Progress) -> None:
    settings = StudySettings(**arguments["settings"])
    run_study(dataset, settings, arguments["workers"], arguments["scheduler"], progress)


def _read(dataset: Dataset, arguments: Mapping[str, Any], progress: Progress) -> None:
    read_dataset(dataset, arguments["workers"], arguments["scheduler"], progress)


_KINDS = {"train": _train, "study": _study, "read": _read}


def _job(identity: str, kind: str, label: str, dataset: Dataset, **arguments: Any) -> Job:
    return Job(identity, kind, label, dataset.name, dataset.key, arguments, dataset.summary)


def _dataset_of(job: Job) -> Dataset:
    """By its content, whatever its name has come to mean. A job of format 1 has only the key."""
    named = (dataset_summary(name) for name in dataset_names())
    summary = job.summary or next((one for one in named if one["key"] == job.dataset_key), None)
    if not summary:
        raise InputError(f"The reviews that were named {job.dataset_name} have been deleted.")
    return open_dataset(home(), summary)
