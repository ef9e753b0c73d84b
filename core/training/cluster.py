"""Runs tasks on a data set: in this process, on this machine's cores, or on a Dask cluster."""

import threading
import time
import uuid
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import psutil

from ..data.dataset import Dataset
from ..data.library import open_dataset
from ..errors import InputError
from ..progress import Progress, Stopped, Update, silent
from ..storage.files import home

Task = TypeVar("Task")
Result = TypeVar("Result")
_ONE_AT_A_TIME = threading.Lock()


@dataclass(frozen=True)
class _Place:
    """Where a worker finds the data set. Tasks go on for as long as the file `go_on` exists."""

    # None on a cluster, whose machines may each mount the shared home elsewhere.
    home: Path | None
    summary: Any
    is_held_out: bool
    go_on: Path


def default_workers() -> int:
    """One for each core and 3 GB of memory. A GPU is fastest when one step has it alone."""
    from .hardware import pick_device

    fitting = min(
        psutil.cpu_count(logical=False) or 1, psutil.virtual_memory().total // 3_000_000_000
    )
    return max(1, fitting) if pick_device().type == "cpu" else 1


def run_tasks(
    function: Callable[[Dataset, Task, Progress], Result],
    dataset: Dataset,
    tasks: Sequence[Task],
    seconds: Sequence[float] | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> list[Result]:
    """`function(dataset, task, progress)` for each task, started in order.

    `seconds` are rough times, for the progress. A task that stores its own result survives a stop.
    """
    workers, costs = workers or default_workers(), list(seconds or [1.0] * len(tasks))
    go_on = Path("artifacts", "jobs", f"{uuid.uuid4().hex}.going")
    (dataset.home / go_on).parent.mkdir(parents=True, exist_ok=True)
    (dataset.home / go_on).touch()
    place = _Place(None if scheduler else dataset.home, dataset.summary, dataset.is_held_out, go_on)
    # In this process, the data set and what it has memoised need not be opened again.
    opened = dataset if workers == 1 and not scheduler else None
    results: dict[int, Result] = {}

    def work() -> None:
        calls = [partial(_perform, function, *task, place, opened) for task in enumerate(tasks)]
        results.update(_on_cluster(calls, scheduler) if scheduler else _on_cores(calls, workers))

    total, started_at = sum(costs) or 1.0, time.monotonic()
    with ThreadPoolExecutor(1) as pool:
        working = pool.submit(work)
        try:
            while wait([working], timeout=0.5).not_done:
                elapsed, finished = time.monotonic() - started_at, list(results)
                # The first tasks take minutes, so running ones count by the clock.
                begun = sum(costs[: len(finished) + workers])
                done = max(sum(costs[n] for n in finished), min(elapsed * workers, 0.95 * begun))
                # Cached tasks end at once, so an early pace counts only if it is a slow one.
                pace = elapsed / max(done, 1e-9)
                left = (total - done) * (pace if done > total / 3 else max(pace, 1 / workers))
                step = f"Step {min(len(finished) + 1, len(tasks))} of {len(tasks)}"
                progress(Update(step, done / total, left))
        finally:
            (dataset.home / go_on).unlink()
        working.result()
    return [results[number] for number in range(len(tasks))]


def _on_cores(calls: Sequence[Callable[[], Result]], workers: int) -> Iterator[Result]:
    from joblib import Parallel, delayed, parallel_config

    # loky replaces a worker whose memory has grown, between tasks, and nothing is lost.
    warnings.filterwarnings("ignore", "A worker stopped while some jobs")
    with parallel_config("loky", n_jobs=workers, inner_max_num_threads=1):
        parallel = Parallel(batch_size=1, pre_dispatch="n_jobs", return_as="generator_unordered")
        yield from parallel(delayed(call)() for call in calls)


def _on_cluster(calls: Sequence[Callable[[], Result]], scheduler: str) -> Iterator[Result]:
    """Not through joblib, which runs everything on the client if the cluster has one worker."""
    try:
        from distributed import Client, as_completed

        client = Client(scheduler, timeout=10)
    except ImportError as error:
        raise InputError('A cluster needs Dask. Install it: pip install ".[cluster]"') from error
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {scheduler}: {error}") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=30)
        except TimeoutError as error:
            raise InputError(f"The Dask cluster at {scheduler} has no workers.") from error
        futures = [client.submit(call, pure=False, priority=-n) for n, call in enumerate(calls)]
        for future in as_completed(futures):
            yield future.result()


def _perform(
    function: Callable[[Dataset, Task, Progress], Result],
    number: int,
    task: Task,
    place: _Place,
    dataset: Dataset | None,
) -> tuple[int, Result]:
    folder = place.home or home()

    def check(update: Update | None = None) -> None:
        if not (folder / place.go_on).exists():
            raise Stopped

    if dataset is None:
        try:
            dataset = open_dataset(folder, place.summary)
        except InputError as error:
            raise InputError("A worker lacks these reviews. Share WHYREC_HOME.") from error
    with _reproducible():
        check()
        return number, function(dataset.held_out() if place.is_held_out else dataset, task, check)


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
