"""The public names, and generators from other packages."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from page_runs import opened, written
from planted import planted_dataset, planted_reviews

import whyrec
from whyrec.core.cli import main
from whyrec.core.generators.registry import all_generators

MANUAL = (Path(__file__).parent.parent / "docs" / "architecture.md").read_text(encoding="utf-8")
ECHO = re.search(r"```python\n(from whyrec import Written.*?)```", MANUAL, re.DOTALL)[1]
RELEASED = "prepare load_dataset RunSpec train explain explain_pairs check recommend"
RELEASED += " StudySettings run_study InputError"


def test_every_public_name_is_listed_and_loads():
    assert {*RELEASED.split(), "score", "recommend_all", "Explanation"} <= set(dir(whyrec))
    assert all(getattr(whyrec, name).__name__ == name for name in whyrec.__all__)


def test_the_command_starts_without_the_heavy_libraries():
    code = "import sys, whyrec.core.cli; print(*{'pandas', 'torch', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-P", "-c", code]).strip() == b""


@pytest.fixture
def installed(tmp_path, monkeypatch, empty_home):
    (tmp_path / "echo_plug_in.py").write_text(ECHO)
    (metadata := tmp_path / "echo-1.dist-info").mkdir()
    (metadata / "METADATA").write_text("Metadata-Version: 2.1\nName: echo\nVersion: 1\n")
    points = ["echo = echo_plug_in:Echo", "broken = absent:Echo", "grounded = echo_plug_in:Echo"]
    (metadata / "entry_points.txt").write_text("\n".join(["[whyrec.generators]", *points]))
    monkeypatch.syspath_prepend(tmp_path)
    all_generators.cache_clear()
    yield whyrec.prepare(planted_reviews().head(72), "planted")
    all_generators.cache_clear()


def run(command):
    return CliRunner().invoke(main, [*command.split(), "--json"], catch_exceptions=False)


def test_the_manuals_plug_in_is_in_every_command_page_and_study(installed):
    told = json.loads(run("explain planted --user u0 --item i1 --model echo").stdout)
    assert told["text"] == f"I like {installed.titles['i1']}."
    listed = json.loads(run("recommend planted --user new --model echo --top 1").stdout)
    assert listed["recommendations"][0]["text"].startswith("I like")
    assert written(opened("try_it", model="echo"))[0].startswith("I like")
    study = json.loads(run("study planted --models echo --seeds 1 --workers 1").stdout)
    assert "echo" in {score["source"] for score in study["scores"]}


def test_a_plug_in_can_neither_break_nor_replace_another_generator(installed):
    assert whyrec.explain(installed, "u0", "i0").quotes
    with pytest.raises(whyrec.InputError, match="plug-in broken .* could not be loaded"):
        whyrec.explain(installed, "u0", "i0", "broken")


def test_python_callers_pass_a_class_or_an_object(empty_home):
    names, dataset = {}, planted_dataset()
    exec(ECHO, names)
    for model in (names["Echo"], names["Echo"](dataset)):
        explanation = whyrec.explain(dataset, "u0", "i0", model)
        assert [one.sentence for one in explanation.sentences] == [explanation.text]
        assert whyrec.recommend(dataset, "new", model)[0].explanation.text.startswith("I like")
    with pytest.raises(whyrec.InputError, match="no `write` method"):
        whyrec.explain(dataset, "u0", "i0", 3)
