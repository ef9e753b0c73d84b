"""Overview, Results, Compare, the report, and the commands that make them."""

import json
import re
import shutil
from html import unescape
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner
from page_runs import button, checked, markup, opened, words
from planted import planted_dataset
from studies import planted_study, quick  # noqa: F401

import whyrec
from whyrec.core.cli import main
from whyrec.core.errors import InputError
from whyrec.core.reporting import charts
from whyrec.core.reporting.examples import Texts, largest_misses
from whyrec.core.reporting.report import report_html
from whyrec.core.study.advice import advice
from whyrec.core.study.comparison import comparable, compare
from whyrec.core.study.imports import ids_to_fill, import_output, list_imports
from whyrec.core.study.questions import HEADLINES
from whyrec.core.study.results import list_studies
from whyrec.pages import try_it


@pytest.fixture(autouse=True)
def no_live_example(monkeypatch):
    monkeypatch.setattr(try_it, "show_example", lambda dataset: None)


def command(*arguments, code=0):
    result = CliRunner().invoke(main, [*map(str, arguments), "--json"], catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result.output if code else json.loads(result.stdout)


def every_tab(**query):
    labels = [tab.label for tab in opened("results", **query).tabs]
    return [opened("results", tab=label, **query) for label in labels]


def test_overview_and_results_give_the_studys_own_answers():
    study = planted_study()
    study.entry.touch()
    overview, results = words(opened("overview")), " ".join(map(words, every_tab()))
    assert advice(study).headline in overview and advice(study).self_check.detail in overview
    for verdict in study.verdicts.values():
        answer = f"{verdict.label} {verdict.finding}."
        assert answer in results and (answer in overview or verdict.asks not in HEADLINES)
    assert "Can't tell" in overview and "clear difference" not in overview + results


def test_a_chart_is_titled_by_its_verdict_and_sets_apart_what_was_not_judged():
    study = planted_study()
    verdict = study.verdicts["tone"]
    chart = charts.verdict_chart(study, [verdict])
    assert chart.title == verdict.finding
    labels = [note.text for note in sorted(chart.figure.layout.annotations, key=lambda n: n.y)]
    assert {label.partition(" <b>")[0] for label in labels[:2]} == {
        "Reminded, by word, likeliest",
        "Real reviews",
    }
    assert "Not judged" in labels[2] and any("Real quotes" in label for label in labels[3:])


def test_a_click_shows_the_text_that_was_scored_beside_the_real_one():
    study, dataset = planted_study(), planted_dataset()
    cards = Texts.of(dataset, study).behind("constant", "bleu")
    assert "I really like it." in cards and study.statistics["human"]["text"].iloc[0] in cards
    assert "Word pairs shared: 0" in cards
    misses = largest_misses(dataset, study, "canned", "published", 1)
    assert "I hated it." in misses and "I loved it." not in misses and "Predicted stars" in misses


def test_a_study_becomes_a_report_and_tables_in_the_format_of_their_ending(tmp_path):
    study = planted_study()
    study.entry.touch()
    for name in ("report.html", "scores.parquet", "tables.tex"):
        command("report", "planted", "--out", tmp_path / name)
    html = unescape((tmp_path / "report.html").read_text(encoding="utf-8"))
    assert all(verdict.finding in html for verdict in study.verdicts.values())
    assert all(words in html for words in ("Split:", "Filters:", "first 70 words", "seed 0"))
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "scores.parquet"), study.scores)
    assert r"\toprule" in (tmp_path / "tables.tex").read_text(encoding="utf-8")
    assert "cannot write" in command("report", "planted", "--out", tmp_path / "a.pdf", code=2)


def test_an_import_by_user_and_item_is_cut_scored_beside_baselines_and_reported(empty_home):
    dataset, path = planted_dataset(), empty_home / "<b>mine.csv"
    test = dataset.test
    texts = test["text"] + " " + "Word " * 80
    table = {"User ID": test["user"], "Item": test["item"], "Text": texts}
    pd.DataFrame(table | {"predicted_rating": test["rating"] - 0.5}).to_csv(path)
    assert "no scores yet" in command("report", "planted", "--out", empty_home / "a.csv", code=2)
    found = command("score", "planted", path, "--checked", 0)
    values = {row["metric"]: row["value"] for row in found["scores"]}
    assert (values["bleu"], values["rmse"]) == pytest.approx((100, 0.5))
    beside = {row["source"] for row in found["baseline_scores"]}
    assert beside == {"rand", "user-nn", "item-nn", "constant", "mean", "predictor"}
    html = report_html(dataset)
    assert (
        "Sample recommendations" in html and "&lt;b&gt;mine.csv" in html and "<b>mine" not in html
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda table: table.drop(columns="text"), "needs the column text"),
        (lambda table: table.assign(review_id="zzz"), "are not `test` reviews"),
        (lambda table: pd.concat([table, table]), "repeat a review"),
        (lambda table: table.assign(predicted_rating="many"), "not a number"),
    ],
)
def test_a_faulty_import_is_refused_with_its_cause(change, message):
    with pytest.raises(InputError, match=message):
        import_output(planted_dataset(), change(ids_to_fill(planted_dataset())), "x", False)


def test_compare_takes_imports_that_share_nothing_and_deletes_one(empty_home):
    dataset = planted_dataset()
    table = dataset.test[["review_id", "text"]].rename(columns={"review_id": "Review_ID"})
    parts = (table[:1], table[1:])
    labels = [import_output(dataset, part, "same.csv", True).source.label for part in parts]
    assert not markup(opened("compare")).count("<table")
    app = opened("compare", sources=[*labels, "Any review"])
    row = re.search(r"\(BLEU-4\) \(higher is better\)</td>(.*?)</tr>", markup(app), re.S)[1]
    _, one_row, many, gain, *_ = re.findall("<td>(.*)</td>", row)
    assert (one_row, many, gain) == ("100.00", "100.00 (100.00 to 100.00)", "no reviews in common")
    imports = tuple(one for one in comparable(dataset) if one.source.role == "import")
    assert (
        len({one.colour for one in compare(dataset, imports, 100, True).scorer.sources.values()})
        == 3
    )
    checked(button(app, "Yes, delete it").click().run())
    assert [one.source.label for one in list_imports(dataset)] == labels[1:]


def test_a_released_study_opens_with_its_charts_beside_a_new_one_and_can_be_deleted(empty_home):
    shutil.unpack_archive(Path(__file__).parent / "released" / "format-1.zip", empty_home)
    shop = whyrec.load_dataset("shop")
    (old,) = list_studies(shop)
    assert sum(len(app.get("plotly_chart")) for app in every_tab(data="shop")) >= 9
    assert "Predicted stars" in largest_misses(shop, old, "concat-word", "published")
    options = ["--models", "grounded", "--seeds", 1, "--checked", 0, "--workers", 1]
    new = command("study", "shop", *options)
    assert {"source", "metric", "protocol", "value", "low", "high"} <= set(new["scores"][0])
    assert new["advice"]["headline"] in words(opened("overview", data="shop"))
    overview = opened("overview", data="shop", study=old.label)
    assert len(overview.get("plotly_chart")) == 4 and "whyrec 0.1" in words(overview)
    checked(button(opened("results", data="shop", study=old.label), "Yes, delete it").click().run())
    assert [study.id for study in list_studies(shop)] == [new["study"]]
