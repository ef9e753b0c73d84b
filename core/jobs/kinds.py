"""The kinds of job, and what each one does."""

from dataclasses import asdict

from ..data.dataset import Dataset
from ..data.library import load_dataset
from ..errors import InputError
from ..explaining.explain import explain
from ..generators.specs import RunSpec, train
from ..generators.variant import Variant
from ..progress import Progress, Stopped, silent
from ..storage.store import Entry, key_of
from ..study.plan import StudySettings
from ..study.sources import NETWORKS, source_info
from . import queue as jobs


def training_job(dataset: Dataset, spec: RunSpec, device: str | None = None) -> jobs.Job:
    label = f"{source_info(Variant.of(spec).name).label} ({spec.size})"
    arguments = {"spec": asdict(spec), "device": device}
    return jobs.Job(spec.entry(dataset).key, "train", label, dataset.name, dataset.key, arguments)


def study_job(
    dataset: Dataset,
    settings: StudySettings,
    workers: int | None = None,
    scheduler: str | None = None,
) -> jobs.Job:
    arguments = {"settings": asdict(settings), "workers": workers, "scheduler": scheduler}
    identity, label = key_of(dataset.key, settings), f"Study ({settings.size})"
    return jobs.Job(identity, "study", label, dataset.name, dataset.key, arguments)


def submit_training(dataset: Dataset, spec: RunSpec) -> None:
    if not spec.entry(dataset).exists:
        jobs.submit(training_job(dataset, spec))


def train_demo_once() -> None:
    """On the first start, queue the six networks for the demo shop. Resume them after a crash."""
    demo = load_dataset("demo")
    states = {job.id: job.state for job in jobs.list_jobs(demo.key)}
    for spec in map(RunSpec, NETWORKS):
        if states.get(spec.entry(demo).key, "interrupted") == "interrupted":
            submit_training(demo, spec)


def perform(job: jobs.Job, progress: Progress) -> None:
    dataset, arguments = load_dataset(job.dataset_name), job.arguments
    if dataset.key != job.dataset_key:
        raise InputError(f"{job.dataset_name} now names other reviews. Start the job again.")
    if job.kind == "study":
        from ..study.experiment import run_study

        settings = StudySettings(**arguments["settings"])
        run_study(dataset, settings, arguments["workers"], arguments["scheduler"], progress)
        return
    run = train(dataset, RunSpec(**arguments["spec"]), arguments["device"], progress)
    # Fit whatever writing needs now, so that the first slider does not wait for it.
    first = dataset.train.iloc[0]
    explain(dataset, first["user"], first["item"], run=run.id)


def perform_now(job: jobs.Job, result: Entry | None = None, progress: Progress = silent) -> None:
    """Do the job in this process when the cores are free, unless its `result` exists by then."""
    with jobs.turn(lambda: result is not None and result.exists, progress) as is_needed:
        if is_needed:
            try:
                with jobs.running(job, progress) as report:
                    perform(job, report)
            except Stopped:
                raise InputError("Stopped from the app. Run the command again to go on.") from None
