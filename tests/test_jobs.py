"""Background jobs, with real worker processes."""

import time
from dataclasses import replace

import psutil
import pytest
from planted import planted_dataset, planted_reviews, tiny_spec

import whyrec
from whyrec.core.jobs import queue
from whyrec.core.jobs.kinds import discard, perform_now, submit_training, training_job
from whyrec.core.training.runs import list_runs


def workers():
    children = psutil.Process().children()
    return [
        c for c in children if c.status() != "zombie" and "whyrec.core.jobs.worker" in c.cmdline()
    ]


@pytest.fixture(autouse=True)
def no_worker_is_left(empty_home):
    yield
    for worker in workers():
        worker.kill()


def wait_for(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.1)
    raise AssertionError(f"Gave up waiting. Jobs: {queue.list_jobs()}")


def states():
    return [job.state for job in queue.list_jobs()]


def test_jobs_are_shared_queued_stopped_and_resumed_and_a_dead_one_is_interrupted():
    dataset = planted_dataset()
    endless, short = tiny_spec("concat-word", epochs=10**6), tiny_spec("concat-word", epochs=1)
    for spec in (endless, endless, short):
        submit_training(dataset, spec)
    wait_for(lambda: queue.list_jobs()[0].update.epochs)
    assert states() == ["running", "queued"]

    queue.stop(training_job(dataset, endless))
    wait_for(lambda: states() == ["stopped", "done"])
    assert [run.id for run in list_runs(dataset)] == [short.entry(dataset).key]

    stopped = queue.list_jobs()[0]
    queue.submit(stopped)
    wait_for(lambda: queue.list_jobs()[1].update != stopped.update)
    epochs = queue.list_jobs()[1].update.epochs
    assert epochs[: len(stopped.update.epochs)] == stopped.update.epochs

    for worker in workers():
        worker.kill()
    wait_for(lambda: states() == ["done", "interrupted"])


def test_a_failed_job_gives_its_cause_and_the_next_one_runs():
    dataset = planted_dataset()
    submit_training(dataset, tiny_spec("concat-word", learning_rate=1e30, weight_decay=1))
    submit_training(dataset, tiny_spec("concat-word", epochs=1))
    wait_for(lambda: states() == ["failed", "done"])
    assert "loss is not a number" in queue.list_jobs()[0].error


def test_a_background_job_gives_way_and_a_job_outlives_its_data_sets_name():
    dataset = planted_dataset()
    endless, short = tiny_spec("concat-word", epochs=10**6), tiny_spec("concat-word", epochs=1)
    queue.submit(replace(training_job(dataset, endless), is_background=True))
    wait_for(lambda: queue.list_jobs()[0].update.epochs)
    whyrec.prepare(planted_reviews().head(100), "planted")
    with pytest.raises(whyrec.InputError, match="still working"):
        queue.refuse_if_busy(whyrec.load_dataset("planted-earlier-1").key)

    submit_training(dataset, short)
    wait_for(lambda: states() == ["running", "done"])
    perform_now(training_job(dataset, replace(short, seed=1)))
    wait_for(lambda: states() == ["running", "done", "done"])
    assert len(list_runs(dataset)) == 2

    queue.stop(queue.list_jobs()[0])
    wait_for(lambda: states()[0] == "stopped")
    assert endless.entry(dataset).folder.exists()
    discard(queue.list_jobs()[0])
    assert not endless.entry(dataset).folder.exists()
