import numpy as np
import pytest
from made_reviews import made_dataset, with_held_out_changed

from whyrec.core.data.demo import ASPECTS, simulate
from whyrec.core.data.library import load_dataset
from whyrec.core.evidence import reviews
from whyrec.core.evidence.claims import Tally, tallies
from whyrec.core.evidence.lexicon import load_lexicon
from whyrec.core.evidence.quotable import quotable_sentences
from whyrec.core.evidence.stars import load_star_model
from whyrec.core.evidence.wording import stands_alone


def test_stars_are_learned_from_words_that_no_list_holds():
    rows = [{"text": "It is zorpy."}] * 90 + [{"text": "It is blarg.", "rating": 1}] * 10
    texts = ["so zorpy", "so blarg", "it is", "", "未知"]
    praise, complaint, *neutral = load_star_model(made_dataset(rows)).predict(texts)
    assert praise > 4 and complaint < 2
    assert neutral == pytest.approx([3, 3, 3], abs=0.3), "rare complaints must not tilt the middle"


def test_negation_turns_the_stars_around():
    texts = ["It is good.", "It isn’t good.", "It had problems.", "It had no problems."]
    good, not_good, problems, no_problems = load_star_model(load_dataset("demo")).predict(texts)
    assert min(good, no_problems) > 3 > max(not_good, problems)


def test_held_out_rows_change_no_model_of_words():
    demo = load_dataset("demo")
    changed = with_held_out_changed(demo)
    assert load_star_model(demo).weights == load_star_model(changed).weights
    assert load_lexicon(demo) == load_lexicon(changed)


def test_claims_name_the_planted_strengths_and_flaws():
    demo = load_dataset("demo")
    named, agree = [], []
    for item, book in simulate().books.iterrows():
        found = {tally.aspect: tally for tally in tallies(demo, item)}
        named += [aspect in ASPECTS for aspect in found]
        agree += [a in found and found[a].like > found[a].dislike for a in book["strengths"]]
        agree += [found[a].like < found[a].dislike for a in book["flaws"] if a in found]
    assert np.mean(named) > 0.95
    assert np.mean(agree) > 0.95


def test_a_tally_counts_each_reviewer_once_and_each_clause_apart():
    texts = [
        ("The strap is great. Really, the strap is wonderful.", 5),
        ("The strap is excellent, but the buckle is awful.", 4),
        ("The strap is not good and the buckle is terrible.", 1),
        ("The strap is in a box.", 3),
    ]
    dataset = made_dataset([{"text": text, "rating": rating} for text, rating in texts])
    assert [str(tally) for tally in tallies(dataset, "it")] == [
        "2 of 4 who mention the strap like it; 1 dislikes it.",
        "2 of 2 who mention the buckle dislike it.",
    ]
    assert str(Tally("strings", 5, 3, 0)).endswith("strings like them; none dislike them.")


@pytest.mark.parametrize(
    "sentence",
    [
        "But the strap is far too short.",
        "He never gives the plot a chance.",
        "The strap is fine, however.",
        "and it holds the guitar well",
        "Is the strap long enough for a bass?",
        "The strap is fine (for a while.",
        "Other reviewers say the strap is short.",
        "The strap is wide and then it goes on...",
    ],
)
def test_a_sentence_that_needs_its_review_does_not_stand_alone(sentence):
    assert not stands_alone(sentence, english=True)


@pytest.mark.parametrize(
    "sentence",
    ["The strap is wide and soft.", "Vera is sharp, and her jokes land!", "带子很结实。"],
)
def test_a_whole_sentence_stands_alone(sentence):
    assert stands_alone(sentence, english=sentence.isascii())


def test_stored_findings_equal_fresh_ones(monkeypatch):
    demo = load_dataset("demo")
    finders = (quotable_sentences.__wrapped__, tallies.__wrapped__)
    fresh = [find(demo, "book-1") for find in finders]
    monkeypatch.setattr(reviews, "MIN_REVIEWS_STORED", 1)
    stored = [find(demo, "book-1") for find in finders]
    assert len(reviews.FINDINGS.entries(demo)) >= 2
    assert stored[1] == fresh[1]
    assert [(q.quote, q.merit, q.phrases) for q in stored[0]] == [
        (q.quote, q.merit, q.phrases) for q in fresh[0]
    ]
