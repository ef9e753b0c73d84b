"""A home that the first release stored opens whole. released/store_format_1.py made it."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner
from page_runs import opened, words

import whyrec
from whyrec.core.cli import main
from whyrec.core.jobs import queue
from whyrec.core.jobs.kinds import perform_now
from whyrec.core.study.results import list_studies


@pytest.fixture
def expected(empty_home):
    shutil.unpack_archive(Path(__file__).parent / "released" / "format-1.zip", empty_home)
    return json.loads((empty_home / "expected.json").read_text())


def command(*arguments):
    result = CliRunner().invoke(main, [*map(str, arguments), "--json"], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def by_name(scores):
    table = pd.DataFrame(scores).fillna({"protocol": ""})
    return table.set_index(["source", "metric", "protocol"])[["value", "low", "high"]].astype(float)


def test_its_reviews_open_and_its_file_still_prepares_to_them(expected, empty_home):
    shop = whyrec.load_dataset("shop")
    assert expected["summary"].items() <= shop.summary.items()
    assert len(shop.reviews) == expected["summary"]["reviews"]
    assert whyrec.prepare(empty_home / "shop.csv", "again").key == shop.key


def test_its_runs_write_the_same_greedy_texts_and_lose_their_addresses(expected, empty_home):
    listed = {row["run"] for row in command("runs")["runs"]}
    assert listed == {*expected["texts"], *expected["study"]["runs"].values()}
    pairs = pd.DataFrame(expected["pairs"])
    # The second home opens the files as the first one migrated them.
    for home in (empty_home, empty_home.with_name("copy")):
        shutil.copytree(empty_home, home) if home != empty_home else None
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("WHYREC_HOME", str(home))
            shop = whyrec.load_dataset("shop")
        for run, texts in expected["texts"].items():
            written = whyrec.explain_pairs(shop, pairs, run=run, decoding="greedy")
            assert [one.text for one in written] == texts
            stored = [path.read_bytes() for path in home.glob(f"models/*/runs/{run}/*")]
            assert stored and not any(b"@example.com" in content for content in stored)


def test_its_study_keeps_every_score_and_verdict(expected, tmp_path):
    (study,) = list_studies(whyrec.load_dataset("shop"))
    pd.testing.assert_frame_equal(by_name(study.scores), by_name(expected["study"]["scores"]))
    stored = {one["claim"]: one["detail"] for one in expected["study"]["verdicts"]}
    assert {claim: verdict.detail for claim, verdict in study.verdicts.items()} == stored
    command("report", "shop", "--out", tmp_path / "report.html")
    assert "Reminded, by word" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_its_import_gets_the_same_scores(expected, empty_home):
    import_folder = next(empty_home.glob("artifacts/*/imports/*/"))
    texts = pd.read_parquet(import_folder / "texts.parquet")
    texts.to_csv(empty_home / "peer.csv", index=False)
    before = by_name(expected["import"])["value"].droplevel("source")
    now = by_name(command("score", "shop", empty_home / "peer.csv")["scores"])["value"]
    # The check is another one now.
    same = before.drop("backed", level="metric").index
    assert now.droplevel("source")[same].tolist() == pytest.approx(
        before[same].tolist(), nan_ok=True
    )


def test_every_page_opens_on_it(expected):
    for page in ("overview", "try_it", "results", "train", "data"):
        assert "That did not work" not in words(opened(page, data="shop"))
    assert any("peer.csv" in name for name in opened("compare", data="shop").multiselect[0].options)


def test_its_job_resumes_though_the_name_now_means_other_reviews(expected, empty_home):
    (job,) = queue.list_jobs()
    spec = {"model": "concat-word", "overrides": {"hidden_size": 8, "epochs": 1}}
    job = job.save(kind="train", arguments={"spec": spec, "device": None}, state="stopped")
    whyrec.prepare(pd.read_csv(empty_home / "shop.csv").tail(100), "shop")
    perform_now(job)
    assert whyrec.RunSpec(**spec).is_trained(whyrec.load_dataset("shop-earlier-1"))
