"""The whole study on planted reviews: its scores, its cache, its budget, and its workers."""

import threading
import time
from dataclasses import replace
from types import SimpleNamespace

import pandas as pd
import pytest
from planted import TINY, planted_dataset, planted_reviews
from studies import SETTINGS, planted_study, quick  # noqa: F401

import whyrec
from whyrec.core.errors import InputError
from whyrec.core.generators import registry
from whyrec.core.metrics import catalog, estimates
from whyrec.core.metrics.measure import Measure, Statistic
from whyrec.core.opinions.check import why_unchecked
from whyrec.core.progress import Stopped
from whyrec.core.reporting.report import report_html
from whyrec.core.storage.store import Step
from whyrec.core.study import experiment, tasks
from whyrec.core.study.advice import advice
from whyrec.core.study.comparison import comparable, compare
from whyrec.core.study.plan import Planner, plan_study
from whyrec.core.study.tasks import Measuring, Training


def foreign_dataset(name="foreign"):
    """Nothing reads or checks it, which keeps a study quick."""
    reviews = planted_reviews()
    text = reviews["text"].str.replace("The", "Der").str.replace("on this", "an dieser neuen")
    dataset = whyrec.prepare(
        reviews.assign(text=text.str.replace(" is ", " ist wirklich sehr ")), name
    )
    assert not dataset.english
    return dataset


class Parrot:
    """Repeats the last review of the product that it is allowed to see."""

    key, label, seen = "parrot-1", "Parrot", []

    def __init__(self, dataset):
        self.texts = dataset.evidence.groupby("item")["text"].last()
        self.seen.append(set(dataset.evidence["split"]))

    def write(self, requests, decoding="best", draft=0):
        return [whyrec.Written(self.texts[one.item]) for one in requests]


@pytest.fixture
def plug_ins(monkeypatch):
    points = [
        SimpleNamespace(name="parrot", value="", load=lambda: Parrot),
        SimpleNamespace(name="broken", value="", load=lambda: 1 / 0),
    ]
    monkeypatch.setattr(registry, "entry_points", lambda group: points)
    registry.all_generators.cache_clear()
    yield
    registry.all_generators.cache_clear()


def test_every_source_is_scored_and_intervals_cover_its_trainings():
    study = planted_study()
    networks = {"concat-word", "concat-word-sample", "concat-word-no-helpful"}
    controls = {"human", "mean", "predictor", "canned", "shuffled"}
    for protocol in ("fair", "published"):
        assert set(study.scores_of("rmse", protocol)["source"]) == networks | controls | {
            "grounded"
        }
    others = {"concat-word-best", "grounded", "rand", "user-nn", "item-nn", "constant", "untrained"}
    bleu = study.scores_of("bleu").set_index("source")
    assert set(bleu.index) == networks | others
    assert set(bleu.index[bleu["trainings"] == 2]) == networks | {"concat-word-best"}
    assert len({*study.trainings["concat-word"]}) == 2
    assert set(study.scores_of("perplexity")["source"]) == networks
    # A copy has the right noun, part and opinion only by chance, so its BLEU is far from sure.
    assert bleu.loc["rand", "high"] - bleu.loc["rand", "low"] > 3
    assert bleu.loc["rand", "high"] < bleu.loc["item-nn", "low"]


def test_the_planted_structure_is_found_and_random_stars_stay_unpredictable():
    study = planted_study()
    assert [one.answer for one in study.answers_to("like_people")] == ["yes", "yes"]
    assert "yes" not in [one.answer for one in study.answers_to("ratings")]
    assert study.score("concat-word", "personal")["low"] > 0
    assert study.scorecard["concat-word-best"]["stars"].answer == "yes"
    assert study.scorecard["grounded"]["new"].answer == "no"


def test_without_the_judge_the_check_does_not_mark_what_it_chose():
    study = planted_study()
    if why_unchecked(planted_dataset()):
        pytest.skip("whyrec setup")
    checked = set(study.scores_of("backed")["source"])
    assert {"grounded", "concat-word"} < checked and not {"concat-word-best", "untrained"} & checked
    assert study.scorecard["concat-word-best"]["true"].answer == "not measured"
    assert "whyrec setup --judge" in study.left_out[0]
    assert study.score("constant", "specific")["value"] == 0
    assert advice(study).self_check.passed


def test_a_smaller_study_computes_nothing_and_gives_the_same_figures(shared_home):
    study, fewer = planted_study(), replace(SETTINGS, without_helpful=False)
    before = set(shared_home.rglob("manifest.json"))
    assert plan_study(planted_dataset(), fewer, 1).seconds(1) == 0
    smaller = whyrec.run_study(planted_dataset(), fewer, workers=1)
    assert set(shared_home.rglob("manifest.json")) - before == {
        smaller.entry.folder / "manifest.json"
    }
    kept = study.scores[study.scores["source"] != "concat-word-no-helpful"]
    pd.testing.assert_frame_equal(smaller.scores, kept.reset_index(drop=True))
    smaller.delete()


def test_a_budget_drops_models_then_trainings_and_never_the_quotes(empty_home):
    settings = whyrec.StudySettings(
        models=[*registry.NETWORKS, "grounded"], overrides={"epochs": 300}
    )
    planner = Planner(planted_dataset().held_out(), settings)
    whole, found = planner.whole().seconds(1), []
    for budget in (whole * 0.8**step for step in range(25)):
        plan = planner.within(budget, 1)
        specs = [task.spec for task in plan.tasks if isinstance(task, Training)]
        found.append((len({(s.model, s.helpful) for s in specs}), len({s.seed for s in specs})))
        assert plan.seconds(1) <= max(budget, planner.smallest().seconds(1))
        assert "grounded" in {t.author.source.name for t in plan.tasks if isinstance(t, Measuring)}
        assert bool(plan.left_out) == (budget < whole)
    assert found[0] == (12, 3) and found[-1] == (0, 0) and (1, 3) in found
    assert [trainings for _, trainings in found] == sorted((k for _, k in found), reverse=True)
    assert all(trainings == 3 for models, trainings in found if models > 2)
    with pytest.raises(InputError, match="smallest study takes"):
        plan_study(planted_dataset(), replace(settings, budget_seconds=1), 1)


def test_a_budget_is_kept_when_training_is_far_slower_than_expected(monkeypatch):
    clock = SimpleNamespace(now=0.0)

    def run_slowly(function, dataset, asked, seconds, workers, scheduler, progress):
        for task in asked:
            while isinstance(task, Training):
                clock.now += 10
                progress(None)
            function(dataset, task, lambda update: None)

    monkeypatch.setattr(experiment, "time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr(experiment, "run_tasks", run_slowly)
    settings = replace(SETTINGS, budget_seconds=1000, seed=7)
    study = whyrec.run_study(foreign_dataset(), settings, workers=1)
    assert 1000 <= clock.now <= 1200
    assert not study.runs and "grounded" in study.scorecard
    assert "“Reminded, by word” did not fit the budget." in study.left_out


def test_a_plug_in_and_a_new_measure_appear_everywhere_and_see_only_train(plug_ins, monkeypatch):
    marks = Statistic(
        Step("marks-a-text", 1), lambda s: pd.DataFrame({"dots": [t.count(".") for t in s.texts]})
    )
    dots = Measure(
        "dots", "Full stops", "Marks", "", "", marks, lambda t, _: estimates.mean(t, t["dots"])
    )
    monkeypatch.setitem(catalog.MEASURES, "dots", dots)
    assert {"parrot", "broken"} < set(whyrec.StudySettings().models)
    monkeypatch.setattr(experiment, "default_models", lambda: ("parrot", "broken"))
    dataset = foreign_dataset()
    study = whyrec.run_study(dataset, replace(SETTINGS, models=["parrot", "broken"]), workers=1)
    assert study.score("parrot", "dots")["value"] == 1
    assert any("broken" in note for note in study.left_out)
    with pytest.raises(InputError, match="could not be loaded"):
        whyrec.run_study(dataset, replace(SETTINGS, models=["broken"]))
    parrot = next(one for one in comparable(dataset) if one.source.name == "parrot")
    assert len(compare(dataset, (parrot,), 20, False).statistics["parrot"]) == 20
    # A stored study keeps its labels when the plug-in is gone.
    monkeypatch.setattr(registry, "entry_points", lambda group: [])
    registry.all_generators.cache_clear()
    html = report_html(dataset, study)
    assert "<th>Full stops</th>" in html and "<td>Parrot</td>" in html
    assert Parrot.seen and all(splits == {"train"} for splits in Parrot.seen)


def test_no_measurement_draws_on_reviews_outside_train():
    reviews = planted_reviews()
    secret = "My zebra happily plays this accordion daily."
    reviews.loc[reviews["split"] != "train", "text"] = secret
    dataset = whyrec.prepare(reviews, "secret")
    texts = dataset.test[["review_id"]].head(20).assign(text=secret)
    scores = whyrec.score(dataset, texts, checked=12).scores.set_index("metric")["value"]
    assert scores["bleu"] == 100
    assert not scores.reindex(["copied", "on_topic", "backed"]).fillna(0).any()
    authors = tuple(
        one for one in comparable(dataset) if one.source.name in ("grounded", "item-nn")
    )
    for name, table in compare(dataset, authors, 20, False).statistics.items():
        assert table["text"].str.contains("zebra").any() == (name == "human")
    assert "zebra" in " ".join(dataset.evidence["text"])


def test_a_stopped_study_resumes_on_a_cluster_that_loses_a_worker_with_the_serial_results(
    empty_home, monkeypatch
):
    import psutil
    from distributed import Client, LocalCluster

    settings = replace(
        SETTINGS, models=["concat-word"], without_helpful=False, overrides=TINY | {"epochs": 4}
    )
    reviews = foreign_dataset().reviews
    # Too few test reviews for the rating test, which other processes would run at full length.
    reviews = reviews[(reviews["split"] != "test") | (reviews.index < 200)]
    serial, killed = whyrec.run_study(whyrec.prepare(reviews, "few"), settings, workers=1), []
    expected = serial.scores
    monkeypatch.setenv("WHYREC_HOME", str(empty_home / "second"))
    dataset = whyrec.prepare(reviews, "few")

    def stop(task, dataset, progress):
        raise Stopped

    with monkeypatch.context() as patch, pytest.raises(Stopped):
        patch.setattr(tasks.Measuring, "perform", stop)
        whyrec.run_study(dataset, replace(settings, trainings=1), workers=1)
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=1, **options) as cluster, Client(cluster):

        def kill_the_busy_worker():
            for _ in range(12_000):
                if any(dataset.home.rglob("checkpoint.json")):
                    killed.append(psutil.Process(cluster.workers[0].pid).kill())
                    return
                time.sleep(0.01)

        threading.Thread(target=kill_the_busy_worker, daemon=True).start()
        study = whyrec.run_study(dataset, settings, scheduler=cluster.scheduler_address)
    assert killed
    pd.testing.assert_frame_equal(study.scores, expected, check_exact=True)
