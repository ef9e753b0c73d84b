import numpy as np
import pytest
from made_reviews import made_dataset

from whyrec.core.data.demo import sentence_truth
from whyrec.core.data.library import load_dataset
from whyrec.core.evidence.check import check
from whyrec.core.text import sentences

CABLE = [
    {"text": "The cable broke after a week.", "rating": 1},
    {"text": "The plugs are sturdy, but the case is awful.", "rating": 3},
    {"text": "It does not fit my amp. The strap is too short for a tall player.", "rating": 2},
    {"text": "It reduces the hum. I hope the switch lasts. It holds 6 picks."},
    {"text": "No hiss, buzz or crackle. It clips on with no extra tools and stays put."},
    {"text": "Write to [removed] about the warranty."},
    {"text": "The colour is lovely.", "split": "test"},
    {"text": "The tuner is accurate.", "item": "another"},
]


@pytest.mark.parametrize(
    ("claim", "review_id"),
    [
        ("The cable broke.", "r0"),
        ("the cord breaks after a week .", "r0"),
        ("The plugs are solid.", "r1"),
        ("The case is terrible.", "r1"),
        ("It doesn't fit my amp.", "r2"),
        ("The cable lasts.", None),
        ("The cable never broke.", None),
        ("The case is sturdy.", None),
        ("The case is great.", None),
        ("The plugs are sturdy, and the case is great.", None),
        ("It fits my amp.", None),
        ("The strap is too long for a tall player.", None),
        ("It hums.", None),
        ("It buzzes.", None),
        ("It does not stay put.", None),
        ("The switch lasts.", None),
        ("It holds 12 picks.", None),
        ("Write about the warranty.", None),
        ("The colour is lovely.", None),
        ("The tuner is accurate.", None),
        ("It is what it is.", None),
    ],
)
def test_a_review_must_say_the_same_thing_about_the_same_item(claim, review_id):
    (checked,) = check(made_dataset(CABLE), "it", claim)
    assert checked.sentence == claim
    assert (checked.backing and checked.backing.review_id) == review_id


def test_each_sentence_gets_its_own_verdict():
    dataset = made_dataset(CABLE)
    first, second = check(dataset, "it", "The cable broke. The cable lasts.")
    assert (first.backing.text, second.backing) == ("The cable broke after a week.", None)
    assert check(dataset, "it", "") == []
    assert check(dataset, "unknown", "The cable broke.")[0].backing is None


def test_in_another_language_a_denial_does_not_back_its_opposite():
    dataset = made_dataset([{"text": "Das Kabel hält nicht lange."}], english=False)
    same, opposite = check(dataset, "it", "Das Kabel hält nicht lange. Das Kabel hält lange.")
    assert same.backing and not opposite.backing


def test_precision_and_recall_on_the_planted_truth():
    """A backing counts as right only if it has the sentence's aspect and polarity."""
    demo, truth = load_dataset("demo"), sentence_truth()
    said = {
        item: {truth.get(sentence) for text in texts for sentence in sentences(text)}
        for item, texts in demo.train.groupby("item")["text"]
    }
    random, items = np.random.default_rng(0), sorted(said)
    backable = found = right = 0
    for own, text in zip(demo.test["item"], demo.test["text"], strict=True):
        for item in (own, items[random.integers(len(items))]):
            for one in check(demo, item, text):
                if one.sentence in truth:
                    backable += truth[one.sentence] in said[item]
                    found += one.backing is not None
                    right += (
                        bool(one.backing) and truth.get(one.backing.text) == truth[one.sentence]
                    )
    print(f"precision {right / found:.3f}, recall {right / backable:.3f}, of {backable}")
    assert right / found >= 0.9
    assert right / backable >= 0.5
