"""The cache of runs, resuming, and what goes wrong in training."""

import errno
import json
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from hypothesis import given, strategies as st
from planted import planted_dataset, planted_reviews, tiny_spec

import whyrec
from whyrec.core.errors import InputError, NotTrainedError, explained_failures
from whyrec.core.generators.lstm.learner import NetworkLearner
from whyrec.core.progress import Stopped
from whyrec.core.storage.store import Step, key_of
from whyrec.core.training.runs import best_run, list_runs, scan_runs

pytestmark = pytest.mark.usefixtures("empty_home")
SPEC = tiny_spec("attention-word", epochs=3, dropout=0.2)


def weights(run):
    return (run.entry.folder / "weights.safetensors").read_bytes()


def refuse_to_train(update):
    raise AssertionError("The run should have come from the cache.")


def test_asking_again_trains_nothing_and_any_change_is_another_run():
    dataset = planted_dataset()
    run = whyrec.train(dataset, SPEC)
    assert whyrec.train(planted_dataset("renamed"), SPEC, progress=refuse_to_train) == run
    other_data = whyrec.prepare(planted_reviews().head(300), "fewer")
    others = [
        SPEC.entry(other_data),
        tiny_spec("attention-word", epochs=3, dropout=0.3).entry(dataset),
        tiny_spec("attention-word", helpful=False, epochs=3, dropout=0.2).entry(dataset),
        whyrec.RunSpec(SPEC.model, seed=1, overrides=SPEC.overrides).entry(dataset),
    ]
    assert not any(entry.exists for entry in others)


@pytest.mark.parametrize("optimizer", ["muon", "rmsprop"])
def test_stopping_and_resuming_gives_the_weights_of_an_unbroken_run(optimizer):
    dataset, spec = planted_dataset(), tiny_spec(SPEC.model, **SPEC.overrides, optimizer=optimizer)
    unbroken = whyrec.train(dataset, spec)
    expected, losses = weights(unbroken), [epoch["train_loss"] for epoch in unbroken.epochs]
    unbroken.entry.delete()
    reached = []
    for limit in (0.2, 0.7):

        def stop(update, limit=limit):
            reached.append(update.fraction)
            if update.fraction > limit:
                raise Stopped

        with pytest.raises(Stopped):
            whyrec.train(dataset, spec, progress=stop)
    resumed = whyrec.train(dataset, spec)
    assert reached == sorted(set(reached))
    assert weights(resumed) == expected
    assert [epoch["train_loss"] for epoch in resumed.epochs] == losses


def test_a_small_file_gets_enough_steps_to_learn_from():
    dataset = whyrec.prepare(planted_reviews().head(60), "small")
    whyrec.train(dataset, whyrec.RunSpec("concat-word"))
    told = whyrec.explain(dataset, "u0", "i0", "concat-word", rating=1, decoding="greedy")
    assert told.text.endswith("is awful.")


def test_a_name_means_the_best_run_with_all_attributes():
    dataset = planted_dataset()
    whyrec.train(dataset, tiny_spec("concat-word", helpful=False, epochs=8))
    with pytest.raises(NotTrainedError, match="whyrec train planted --model concat-word"):
        best_run(dataset, "concat-word")
    better = whyrec.train(dataset, tiny_spec("concat-word", epochs=4))
    whyrec.train(dataset, tiny_spec("concat-word", epochs=1))
    assert best_run(dataset, "concat-word") == better


def test_a_model_without_helpfulness_ignores_that_slider():
    dataset = planted_dataset()
    run = whyrec.train(dataset, tiny_spec("concat-word", helpful=False, epochs=6)).id
    for decoding in ("best", "greedy"):
        texts = {
            whyrec.explain(dataset, "u0", "i0", run=run, helpful=ratio, decoding=decoding).text
            for ratio in (0, 1)
        }
        assert len(texts) == 1


def test_reviews_in_another_language_train_and_generate():
    reviews = planted_reviews()
    texts = reviews["rating"].map({1: "Эта книга очень плохая, увы.", 5: "这本书真的很好看。"})
    dataset = whyrec.prepare(reviews.assign(text=texts), "foreign")
    for model in ("concat-word", "concat-char"):
        whyrec.train(dataset, tiny_spec(model, epochs=6))
        written = [whyrec.explain(dataset, "u0", "i0", model, rating=r).text for r in (1, 5)]
        assert written == ["Эта книга очень плохая, увы.", "这本书真的很好看。"]


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"width": 3}, "no setting 'width'"),
        ({"epochs": 0}, "epochs must be a whole number of at least 1"),
        ({"dropout": "nan"}, "dropout must be a number from 0 to 0.95"),
        ({"optimizer": "sgd"}, "one of rmsprop, muon"),
        ({"learning_rate": 1e30, "weight_decay": 1}, "loss is not a number"),
    ],
)
def test_a_bad_setting_is_named_and_leaves_no_run(overrides, message):
    dataset = planted_dataset()
    with pytest.raises(InputError, match=message):
        whyrec.train(dataset, tiny_spec("concat-word", **overrides))
    assert not list_runs(dataset)


def test_too_little_memory_is_named():
    with pytest.raises(InputError, match="not enough memory"), explained_failures():
        whyrec.train(planted_dataset(), tiny_spec("concat-word", hidden_size=10**8))


def test_a_full_disk_is_named_and_the_run_goes_on_later(monkeypatch):
    dataset = planted_dataset()

    def half_written(path, content):
        with path.open("wb") as file:
            file.write(content[:10])
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", half_written)
        with pytest.raises(InputError, match="disk is full"), explained_failures():
            whyrec.train(dataset, SPEC)
    assert not list_runs(dataset)
    assert len(whyrec.train(dataset, SPEC).epochs) == 3


def test_a_damaged_or_newer_file_is_named_and_harms_no_other_run():
    dataset = planted_dataset()
    damaged, newer, sound = (
        whyrec.train(dataset, tiny_spec(SPEC.model, epochs=n)) for n in (1, 2, 3)
    )
    (damaged.entry.folder / "weights.safetensors").write_bytes(weights(damaged)[:-1] + b"x")
    manifest = newer.entry.folder / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": 99}))
    with pytest.raises(InputError, match="weights.safetensors is damaged"):
        whyrec.explain(dataset, "u0", "i0", run=damaged.id)
    assert "newer whyrec" in scan_runs(dataset)[1][newer.id]
    assert whyrec.explain(dataset, "u0", "i0", run=sound.id).text


def test_damaged_weights_are_trained_again():
    dataset = planted_dataset()
    run = whyrec.train(dataset, SPEC)
    sound = weights(run)
    (run.entry.folder / "weights.safetensors").write_bytes(sound[:100])
    assert not SPEC.is_trained(dataset) and not list_runs(dataset)
    assert weights(whyrec.train(dataset, SPEC)) == sound


def test_each_seed_has_its_own_dropout(monkeypatch):
    draws = []

    def learn(self, rows, step):
        draws.append(torch.rand(1).item())
        return 1.0

    monkeypatch.setattr(NetworkLearner, "learn", learn)
    for seed in range(3):
        whyrec.train(planted_dataset(), replace(SPEC, seed=seed))
    assert len(set(draws)) == len(draws) > 100


def test_a_run_stays_usable_after_more_reviews_and_says_what_it_learned_from():
    reviews = planted_reviews().drop(columns="split")
    run = whyrec.train(whyrec.prepare(reviews.head(400), "growing"), SPEC)
    grown = whyrec.prepare(reviews.tail(140), "growing", add=True)
    told = whyrec.explain(grown, "u0", "i0", SPEC.model, decoding="greedy")
    assert best_run(grown, SPEC.model) == run
    assert "when there were 400 reviews" in told.notes[0] and "140 more" in told.notes[0]
    newer = whyrec.train(grown, tiny_spec(SPEC.model, epochs=1))
    assert best_run(grown, SPEC.model) == newer


def test_a_steps_key_covers_every_step_below_it():
    def top(version):
        middle = Step("middle", 1, reads=(Step("bottom", version),))
        return Step("top", 1, reads=(middle,)).entry(planted_dataset(), "input")

    assert top(1) == top(1) != top(2)


def test_the_audit_finds_a_step_that_reads_another_without_its_key():
    dataset, lower = planted_dataset(), Step("lower", 1)

    def compute():
        return {"a.json": lower.entry(dataset).fill(lambda: {"b.json": 1}).read("b.json")}

    assert Step("upper", 1, reads=(lower,)).entry(dataset).fill(compute).exists
    with pytest.raises(AssertionError, match="read lower unkeyed"):
        Step("upper", 1).entry(dataset).fill(compute)


def test_a_step_that_fails_stores_nothing_and_a_new_version_computes_again():
    entry = Step("toy", 1).entry(planted_dataset(), "input")
    with pytest.raises(TypeError):
        entry.fill(lambda: {"a.json": 1, "b.json": object()})
    assert not entry.exists
    assert entry.fill(lambda: {"a.json": 2}).read("a.json") == 2
    assert not Step("toy", 2).entry(planted_dataset(), "input").exists


VALUES = st.recursive(
    st.integers() | st.text(max_size=4), lambda inner: st.lists(inner, max_size=3)
)


@given(VALUES, VALUES)
def test_keys_are_equal_exactly_when_inputs_are(first, second):
    assert (key_of(first) == key_of(second)) == (first == second)
    assert key_of({"a": first, "b": second}) == key_of({"b": second, "a": first})
