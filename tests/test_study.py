"""The whole study on planted reviews: its cache, its budget, and its workers."""

import threading
import time

import pandas as pd
import pytest
from planted import planted_dataset

import whyrec
from whyrec.core.errors import InputError
from whyrec.core.generators.variant import Variant
from whyrec.core.progress import Stopped
from whyrec.core.study.plan import plan_study

SETTINGS = whyrec.StudySettings(models=["concat-word"], seeds=1)


@pytest.fixture(scope="module")
def serial():
    return whyrec.run_study(planted_dataset(), SETTINGS, workers=1)


def stored(home):
    return {
        path: path.stat().st_mtime_ns for path in home.rglob("*") if path.suffix == ".safetensors"
    }


def test_every_source_is_scored_under_both_protocols_with_intervals(serial):
    errors = serial.scores_of("rmse")
    expected = {"human", "concat-word", "concat-word-no-helpful", "mean", "predictor", "canned"}
    for protocol in ("fair", "published"):
        assert set(errors["source"][errors["protocol"] == protocol]) == expected | {"shuffled"}
    scores = serial.scores[serial.scores["metric"] != "distinct"].dropna(subset="value")
    assert ((scores["low"] <= scores["value"]) & (scores["value"] <= scores["high"])).all()
    assert {"rand", "user-nn", "item-nn"} < set(serial.scores_of("bleu")["source"])


def test_the_planted_structure_is_found_and_random_stars_stay_unpredictable(serial):
    assert serial.verdicts["like_people"].answer == "yes"
    assert serial.verdicts["ratings"].answer != "yes"
    assert serial.scores_of("personal")["low"].min() > 0


def test_adding_a_model_leaves_the_other_steps_alone(serial, shared_home):
    before = stored(shared_home)
    more = whyrec.StudySettings(models=["concat-word", "grounded"], seeds=1)
    scores = whyrec.run_study(planted_dataset(), more, workers=1).scores
    assert stored(shared_home).items() > before.items()
    kept = scores[scores["source"] != "grounded"].reset_index(drop=True)
    pd.testing.assert_frame_equal(kept, serial.scores)


def test_a_budget_leaves_models_out_and_says_which(empty_home):
    demo = whyrec.load_dataset("demo")
    budget = plan_study(demo, whyrec.StudySettings(), 1).seconds(1) / 3
    plan = plan_study(demo, whyrec.StudySettings(budget_seconds=budget), 1)
    assert plan.seconds(1) <= budget
    assert (
        len(plan.left_out) + len({Variant.of(task.spec).name for task in plan.tasks if task.spec})
        >= 12
    )
    assert "did not fit the budget" in plan.left_out[0]
    with pytest.raises(InputError, match="smallest study takes"):
        plan_study(demo, whyrec.StudySettings(budget_seconds=1), 1)


def test_two_workers_stopped_and_resumed_give_the_serial_results(serial, empty_home):
    def stop(update):
        if not update.message.startswith("Step 1 "):
            raise Stopped

    with pytest.raises(Stopped):
        whyrec.run_study(planted_dataset(), SETTINGS, workers=2, progress=stop)
    resumed = whyrec.run_study(planted_dataset(), SETTINGS, workers=2)
    pd.testing.assert_frame_equal(resumed.scores, serial.scores, check_exact=True)


def test_a_cluster_gives_the_serial_results_also_when_a_worker_is_killed(serial, empty_home):
    import psutil
    from distributed import Client, LocalCluster

    dataset, killed = planted_dataset(), []
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 2}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as client:

        def kill_a_busy_worker():
            for _ in range(6000):
                busy = [address for address, tasks in client.processing().items() if tasks]
                if busy and any(empty_home.rglob("checkpoint.json")):
                    nanny = next(w for w in cluster.workers.values() if w.worker_address == busy[0])
                    psutil.Process(nanny.pid).kill()
                    killed.append(busy[0])
                    return
                time.sleep(0.01)

        threading.Thread(target=kill_a_busy_worker, daemon=True).start()
        study = whyrec.run_study(dataset, SETTINGS, scheduler=cluster.scheduler_address)
    assert killed
    pd.testing.assert_frame_equal(study.scores, serial.scores, check_exact=True)
