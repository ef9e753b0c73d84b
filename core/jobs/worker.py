"""The detached process that works through the queue of jobs, and then exits."""

import os
import sys
import traceback
from contextlib import suppress
from pathlib import Path

import psutil
from filelock import Timeout

from ..progress import Stopped
from . import queue

NICENESS = 10


def work() -> None:
    # A worker that is about to exit may still hold the lock, so wait a little for it.
    with suppress(Timeout), queue.named_lock("worker").acquire(timeout=3):
        # The app answers a slider before training gets its next slice of the cores.
        with suppress(psutil.AccessDenied):
            psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", NICENESS))
        # Linux may share the cores between sessions first, and a worker has its own: see sched(7).
        if sys.platform == "linux" and os.getsid(0) == os.getpid():
            with suppress(OSError):
                Path("/proc/self/autogroup").write_text(str(NICENESS))
        from .kinds import perform

        while queue.next_queued():
            with queue.turn():
                if job := queue.next_queued():
                    try:
                        with suppress(Stopped), queue.running(job) as progress:
                            perform(job, progress)
                    except Exception:
                        traceback.print_exc()


if __name__ == "__main__":
    work()
