"""Runs a study's tasks: in this process, on this machine's cores, or on a Dask cluster."""

import os
import threading
import time
import uuid
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from pathlib import Path

from joblib import Parallel, delayed, parallel_config

from ..data.library import load_dataset
from ..errors import InputError
from ..generators.runs import train
from ..jobs.queue import jobs_folder
from ..progress import Progress, Stopped, Update
from ..storage.files import home
from .plan import Task
from .protocols import predicted_ratings
from .texts import scored_rows, statistics_of

_ONE_AT_A_TIME = threading.Lock()


def run_tasks(
    dataset_name: str,
    tasks: Sequence[Task],
    workers: int,
    scheduler: str | None,
    progress: Progress,
) -> None:
    """Every task stores its own result, so a stopped or killed study loses only unfinished ones."""
    dataset_key = load_dataset(dataset_name).key
    # Tasks in other processes go on for as long as this file exists.
    go_on = jobs_folder() / f"{uuid.uuid4().hex}.going"
    go_on.parent.mkdir(parents=True, exist_ok=True)
    go_on.touch()
    place = (dataset_name, dataset_key, go_on.name, None if scheduler else home())
    finished: list[Task] = []

    def work() -> None:
        with _backend(workers, scheduler):
            parallel = Parallel(
                batch_size=1, pre_dispatch="n_jobs", return_as="generator_unordered"
            )
            for task in parallel(delayed(_perform)(task, *place) for task in tasks):
                finished.append(task)

    total, started_at = sum(task.seconds for task in tasks), time.monotonic()
    with ThreadPoolExecutor(1) as pool:
        working = pool.submit(work)
        try:
            while wait([working], timeout=0.5).not_done:
                elapsed = time.monotonic() - started_at
                # The first tasks take minutes, so running ones count by the clock.
                begun = sum(task.seconds for task in tasks[: len(finished) + workers])
                done = sum(task.seconds for task in finished)
                done = max(done, min(elapsed * workers, 0.95 * begun))
                left = (total - done) * (elapsed / done if done > total / 3 else 1 / workers)
                step = f"Step {min(len(finished) + 1, len(tasks))} of {len(tasks)}"
                progress(Update(step, done / total, left))
        finally:
            go_on.unlink()
        working.result()


@contextmanager
def _backend(workers: int, scheduler: str | None) -> Iterator[None]:
    if scheduler is None:
        # loky replaces a worker whose memory has grown, between tasks, and nothing is lost.
        warnings.filterwarnings("ignore", "A worker stopped while some jobs")
        with parallel_config("loky", n_jobs=workers, inner_max_num_threads=1):
            yield
        return
    try:
        from distributed import Client

        client = Client(scheduler, timeout=10)
    except ImportError as error:
        raise InputError('A cluster needs Dask. Install it: pip install ".[cluster]"') from error
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {scheduler}: {error}") from error
    with client, parallel_config("dask", n_jobs=-1):
        yield


def _perform(task: Task, name: str, key: str, go_on: str, local_home: Path | None) -> Task:
    if local_home:
        os.environ["WHYREC_HOME"] = str(local_home)
    dataset = load_dataset(name)
    if dataset.key != key:
        raise InputError(f"A worker has other reviews under the name {name}. Share WHYREC_HOME.")

    def check(update: Update | None = None) -> None:
        if not (jobs_folder() / go_on).exists():
            raise Stopped

    with _reproducible():
        check()
        if task.spec:
            train(dataset, task.spec, progress=check)
        if task.source and task.protocol:
            predicted_ratings(dataset, task.source, task.protocol, task.seed)
        elif task.source:
            statistics_of(dataset, task.source, scored_rows(dataset).head(task.rows))
    return task


@contextmanager
def _reproducible() -> Iterator[None]:
    """One task at a time in a process, on one thread, so that any number of workers agree.

    Sums depend on how threads divide them, and a process has only one random generator.
    """
    import torch

    with _ONE_AT_A_TIME:
        threads = torch.get_num_threads()
        torch.set_num_threads(1)
        try:
            yield
        finally:
            torch.set_num_threads(threads)
