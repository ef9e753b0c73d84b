from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_reviews import made_dataset, with_held_out_changed

from whyrec.core.data.demo import sentence_truth, simulate
from whyrec.core.data.library import load_dataset
from whyrec.core.evidence.check import check
from whyrec.core.generators.interface import Attributes, true_attributes
from whyrec.core.generators.quotes.grounded import load_grounded
from whyrec.core.text import word_tokens


@pytest.fixture(scope="module")
def demo():
    return load_dataset("demo")


def write(dataset, item="it", rating=5, user="", helpful=0.5, draft=0):
    return load_grounded(dataset).write([Attributes(user, item, rating, helpful)], draft=draft)[0]


def opinions(written):
    return [sentence_truth()[q.text] for q in written.quotes if q.text in sentence_truth()]


def test_every_quote_is_verbatim_from_a_train_review_of_the_item(demo):
    reviews = demo.train.set_index("review_id")
    requests = true_attributes(demo, demo.test.head(200))
    for request, written in zip(requests, load_grounded(demo).write(requests), strict=True):
        assert written.text == " ".join(quote.text for quote in written.quotes) != ""
        assert all(one.backing for one in check(demo, request.item, written.text))
        for quote in written.quotes:
            assert quote.text in reviews.loc[quote.review_id, "text"]
            assert reviews.loc[quote.review_id, "item"] == request.item


def test_quotes_neither_repeat_nor_contradict(demo):
    for written in load_grounded(demo).write(true_attributes(demo, demo.test)):
        assert len({quote.text for quote in written.quotes}) == len(written.quotes)
        assert not any((aspect, -side) in opinions(written) for aspect, side in opinions(written))


def test_stars_steer_the_opinions(demo):
    low, middle, high = (
        np.mean([side for item in demo.titles.index for _, side in opinions(write(demo, item, r))])
        for r in (1, 3, 5)
    )
    assert low < -0.9 and abs(middle) < 0.5 and high > 0.9


def test_a_reader_hears_first_of_their_own_interest(demo):
    shop, first = simulate(), []
    for user, interest in shop.readers["interest"].head(80).items():
        for item, strengths in shop.books["strengths"].head(20).items():
            if interest in strengths and (said := opinions(write(demo, item, user=user))):
                first.append(said[0][0] == interest)
    assert np.mean(first) > 0.6, "one of two strengths, so chance is a half"


def test_helpfulness_picks_reviews_with_matching_votes():
    texts = {0.1: "The strap is soft and wide.", 0.9: "The buckle is firm and shiny."}
    dataset = made_dataset(
        [{"text": text, "helpful_ratio": ratio} for ratio, text in texts.items()]
    )
    for ratio, text in texts.items():
        assert write(dataset, helpful=ratio).quotes[0].text == text


def test_a_draft_repeats_and_the_next_one_differs(demo):
    first, again, second = (write(demo, "book-1", draft=draft) for draft in (0, 0, 1))
    assert first == again
    assert set(first.quotes).isdisjoint(second.quotes)


def test_too_little_evidence_is_said_and_nothing_is_invented():
    texts = ["Great!", "The strap from [removed] is soft and wide.", "but it broke"]
    dataset = made_dataset([{"text": text} for text in texts])
    for item, note in (("it", "Too little evidence"), ("unknown", "no reviews")):
        written = write(dataset, item)
        assert (written.text, written.quotes) == ("", ())
        assert note in written.notes[0]


def test_stars_that_no_review_supports_are_said():
    dataset = made_dataset([{"text": "The strap is soft and comfortable."}] * 3)
    assert "No reviewer gave this product about 1 out of 5" in write(dataset, rating=1).notes[0]
    assert write(dataset, rating=5).notes == ()


@pytest.mark.parametrize(
    ("praise", "complaint"),
    [
        ("Der Gurt ist weich und hält wunderbar.", "Die Schnalle war leider sofort kaputt."),
        ("这条背带非常柔软舒服。", "扣子用了一天就坏掉。"),
    ],
)
def test_other_languages_follow_the_stars(praise, complaint):
    rows = [{"text": praise}] * 10 + [{"text": complaint, "rating": 1}] * 10
    dataset = made_dataset(rows, english=False)
    assert (write(dataset, rating=5).text, write(dataset, rating=1).text) == (praise, complaint)


def test_held_out_rows_and_threads_change_no_text(demo):
    requests = true_attributes(demo, demo.test.head(40))
    changed = load_grounded(with_held_out_changed(demo))
    with ThreadPoolExecutor(4) as pool:
        texts = list(pool.map(lambda request: changed.write([request])[0], requests))
    assert texts == load_grounded(demo).write(requests)


WORDS = [*word_tokens("the plot is not great awful but and, (5 好 é)! isn't."), "The", "\n", '"']


@given(st.lists(st.lists(st.sampled_from(WORDS)).map(" ".join) | st.text(), min_size=1, max_size=4))
def test_any_reviews_give_verbatim_quotes_or_a_note(texts):
    dataset = made_dataset([{"text": text, "rating": 1 + n} for n, text in enumerate(texts)])
    written = write(dataset, rating=3)
    assert written.quotes or written.notes
    assert all(any(quote.text in text for text in texts) for quote in written.quotes)
    assert all(one.sentence in texts[0] for one in check(dataset, "it", texts[0]))
