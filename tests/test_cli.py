"""The command line, and the README's Python, as a user would run them."""

import json
import re
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner
from planted import TINY, planted_dataset

from whyrec.core.cli import main
from whyrec.core.data.demo import simulate

SETTINGS = " ".join(f"--set {name}={value}" for name, value in TINY.items())


@pytest.fixture(autouse=True)
def dataset(empty_home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return planted_dataset()


def run(command):
    result = CliRunner().invoke(main, [*command.split(), "--json"], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def test_train_explain_and_delete():
    first = run(f"train planted --model concat-word {SETTINGS}")
    again = run(f"train planted --model concat-word {SETTINGS}")
    assert (first["cached"], again["cached"], again["run"]) == (False, True, first["run"])
    told = run("explain planted --user u1 --item i1 --model concat-word --rating 1 --helpful 0")
    assert (told["text"], told["rating"]) == ("The handle on this kettle is awful.", 1)
    assert "awful" in told["checks"][0]["backing"]["text"]
    assert CliRunner().invoke(main, ["runs", "--delete", first["run"]]).exit_code == 2
    assert [row["run"] for row in run("runs")["runs"]] == [first["run"]]
    run(f"runs --delete {first['run']} --yes")
    assert run("runs")["runs"] == []


def test_a_split_is_explained_and_scored_as_another_systems_output(dataset):
    run("explain planted --split test --true-ratings --out told.csv")
    told = pd.read_csv("told.csv")
    assert told["review_id"].tolist() == dataset.test["review_id"].tolist()
    assert (told["text"].str.contains("great") == (dataset.test["rating"] == 5)).all()
    dataset.test[["review_id", "text"]].to_csv("copied.csv", index=False)
    scores = {row["metric"]: row["value"] for row in run("score planted copied.csv")["scores"]}
    assert (scores["bleu"], scores["flesch"]) == (100, 0)


def test_pairs_keep_their_order_and_a_formula_stays_text():
    Path("pairs.csv").write_text("User ID;Item\n=1+1;i2\nu0;i0\n")
    run("explain planted --pairs pairs.csv --rating 5 --out reasons.csv")
    reasons = pd.read_csv("reasons.csv")
    assert reasons["user"].tolist() == ["'=1+1", "u0"]
    assert "guitar" in reasons["text"][0] and "bag" in reasons["text"][1]


def test_a_code_page_on_stdout_escapes_what_it_lacks():
    pd.DataFrame({"item": ["书"], "rating": 5, "text": "这本书真的很好看。"}).to_csv("zh.csv")
    run("prepare zh.csv --name zh")
    result = CliRunner(charset="cp1252").invoke(main, ["recommend", "zh", "--user", "new"])
    assert result.exit_code == 0 and "1. \\u4e66" in result.stdout


def test_an_output_that_is_a_link_is_written_through():
    Path("real.csv").touch()
    Path("link.csv").symlink_to("real.csv")
    run("explain planted --user u0 --item i0 --out link.csv")
    assert Path("link.csv").is_symlink() and "bag" in Path("real.csv").read_text()


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("explain nowhere --user u --item i", "nowhere"),
        ("explain planted --user u0", "--user with --item"),
        ("explain planted --user u --item i --model concat-char", "whyrec train planted --model"),
        ("explain planted --user u --item i --run ../x", "has no run"),
        ("explain planted --user u --item i --true-ratings", "no true stars"),
        ("explain planted --user u --item i --rating 6", "--rating"),
        ("explain planted --pairs missing.csv --out x.csv", "missing.csv"),
        ("explain planted --pairs wrong.csv --out x.csv", "no column 'user'"),
        ("score planted wrong.csv", "not `test` reviews"),
        ("train planted --model concat-word --set hidden_size", "KEY=VALUE"),
        ("train planted --model concat-word --device tpu", "no device 'tpu'"),
        ("study planted --models gpt", "Choose models from"),
        ("study planted --budget soon", "not a time"),
        ("report planted --out x.pdf", "cannot write x.pdf"),
        ("explain planted --user u --item i --rating nan", "--rating"),
        ("explain planted --user u --item i --model gpt", "no model 'gpt'"),
    ],
)
def test_a_mistake_exits_2_and_names_the_cause(command, message):
    Path("wrong.csv").write_text("review_id,text\nzzz,Fine.\n")
    result = CliRunner().invoke(main, command.split(), catch_exceptions=False)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_the_readmes_python_runs(capsys):
    readme = (Path(__file__).parent.parent / "README.md").read_text(encoding="utf-8")
    simulate(900, 60, 30).reviews.to_csv("reviews.csv", index=False)
    exec(re.search(r"```python\n(.*?)```", readme, re.DOTALL)[1], {})
    assert len(capsys.readouterr().out.split()) > 4
