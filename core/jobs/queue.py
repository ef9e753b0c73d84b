"""Long work that outlives the page that asked for it. One job has the cores at a time."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock, Timeout
from tenacity import retry, retry_if_exception_type, stop_after_delay, wait_fixed

from ..errors import InputError, explained_failures
from ..progress import Progress, Stopped, Update, silent
from ..storage.files import home
from ..storage.store import read_record, write_record

State = Literal["queued", "running", "done", "dismissed", "stopped", "failed", "interrupted"]
WORKER_START_SECONDS = 20
_REPORT_SECONDS = 0.5


class _GivingWay(Stopped):
    """A background job goes back to the queue."""


@dataclass(frozen=True)
class Job:
    """`id` comes from what the job makes, so two requests for one thing are one job.

    `summary` holds its data set by content. A background job gives way to every other.
    """

    id: str
    kind: str
    label: str
    dataset_name: str
    dataset_key: str
    arguments: Mapping[str, Any]
    summary: Any = None
    is_background: bool = False
    state: State = "queued"
    queued_at: float = 0.0
    update: Update = Update("Waiting", 0.0)
    error: str = ""

    @property
    def is_active(self) -> bool:
        return self.state in ("queued", "running")

    @property
    def folder(self) -> Path:
        return jobs_folder() / self.id

    # Windows refuses to replace a file while a page reads it.
    @retry(
        retry=retry_if_exception_type(PermissionError),
        stop=stop_after_delay(2),
        wait=wait_fixed(0.02),
        reraise=True,
    )
    def save(self, **changes: Any) -> "Job":
        changed = replace(self, **changes)
        write_record(self.folder / "job.json", asdict(changed))
        return changed


def jobs_folder() -> Path:
    return home() / "artifacts" / "jobs"


def named_lock(name: str) -> FileLock:
    """The system frees it when its holder dies, which is how a dead job is told from a live one."""
    jobs_folder().mkdir(parents=True, exist_ok=True)
    return FileLock(jobs_folder() / f"{name}.lock")


def list_jobs(dataset_key: str | None = None) -> list[Job]:
    """Jobs in the order in which they were asked for. One whose process died is "interrupted"."""
    return [_checked(job) for job in _stored_jobs() if dataset_key in (None, job.dataset_key)]


def submit(job: Job) -> None:
    """Queue the job, unless it is already queued or running, and see that a worker is there."""
    with named_lock("queue"):
        active = next((one for one in list_jobs() if one.id == job.id and one.is_active), None)
        if not active:
            (job.folder / "stop").unlink(missing_ok=True)
            job.save(state="queued", queued_at=time.time(), error="")
        elif active.state == "queued" and not job.is_background:
            active.save(is_background=False)
    with (jobs_folder() / "worker.log").open("ab") as log:
        subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.worker"],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            # Each system ignores the other's way to detach a process.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )


def stop(job: Job) -> None:
    """Ask the job to end at its next step. Submitting it again goes on from there."""
    (job.folder / "stop").touch()


def dismiss(job: Job) -> None:
    """Take an ended job off the list."""
    job.save(state="dismissed")


def refuse_if_busy(dataset_key: str) -> None:
    """For whoever is about to delete a data set, under whichever name the job knew it."""
    for job in list_jobs(dataset_key):
        if job.is_active:
            raise InputError(
                f"A job is still working on these reviews: {job.label}. "
                "Stop it on the Train page first."
            )


def next_queued() -> Job | None:
    queued = [job for job in list_jobs() if job.state == "queued"]
    return min(queued, key=lambda job: job.is_background, default=None)


@contextmanager
def turn(is_done: Callable[[], bool] = lambda: False, waiting: Progress = silent) -> Iterator[bool]:
    """Wait for the cores. Yields False if, meanwhile, another process did the work."""

    def acquired(lock: FileLock) -> bool:
        while not is_done():
            with suppress(Timeout):
                return bool(lock.acquire(timeout=1))
            waiting(Update("Waiting for another job to finish", 0.0))
        return False

    # Whoever is next holds the second lock, which is how a background job knows to give way.
    cores, next_in_line = named_lock("cores"), named_lock("next")
    try:
        has_cores = acquired(next_in_line) and acquired(cores)
        next_in_line.release()
        for job in _stored_jobs() if has_cores else ():
            if job.state == "running":
                job.save(state="interrupted")
        yield has_cores
    finally:
        next_in_line.release()
        cores.release()


@contextmanager
def running(job: Job, progress: Progress = silent) -> Iterator[Progress]:
    """Record the job's progress and its end. Call it only during one's `turn`."""
    (job.folder / "stop").unlink(missing_ok=True)
    job = job.save(state="running", queued_at=job.queued_at or time.time(), error="")
    reported_at = 0.0

    def report(update: Update) -> None:
        nonlocal job, reported_at
        progress(update)
        if time.monotonic() - reported_at > _REPORT_SECONDS:
            reported_at = time.monotonic()
            job = job.save(update=update)
            if (job.folder / "stop").exists():
                raise Stopped
            if job.is_background and _is_anyone_waiting():
                raise _GivingWay

    try:
        with explained_failures():
            yield report
    except _GivingWay:
        job.save(state="queued")
        raise
    except (Stopped, KeyboardInterrupt):
        job.save(state="stopped")
        raise
    except Exception as error:
        cause = str(error) if isinstance(error, InputError) else f"A fault in whyrec: {error!r}"
        # On a full disk this cannot be stored, and the error itself matters more.
        with suppress(OSError):
            job.save(state="failed", error=cause)
        raise
    job.save(state="done")


def _is_anyone_waiting() -> bool:
    queued = next_queued()
    return bool(queued and not queued.is_background) or not _is_free("next")


def _stored_jobs() -> list[Job]:
    jobs = []
    for path in jobs_folder().glob("*/job.json"):
        # A record that cannot be read holds no work, and is replaced when its job is asked for.
        with suppress(InputError, OSError):
            record = read_record(path)
            jobs.append(Job(**{**record, "update": Update(**record["update"])}))
    return sorted(jobs, key=lambda job: job.queued_at)


def _checked(job: Job) -> Job:
    if job.state == "queued" and (job.folder / "stop").exists():
        return replace(job, state="stopped")
    waited = time.time() - job.queued_at > WORKER_START_SECONDS
    if (job.state == "running" and _is_free("cores")) or (
        job.state == "queued" and waited and _is_free("worker")
    ):
        # It may have ended properly since it was read.
        now = next((stored for stored in _stored_jobs() if stored.id == job.id), job)
        return replace(job, state="interrupted") if now == job else now
    return job


def _is_free(lock_name: str) -> bool:
    try:
        with named_lock(lock_name).acquire(timeout=0):
            return True
    # In a read-only home, or on a full disk, there is no telling.
    except (Timeout, OSError):
        return False
