"""Topics, counts and interests of a tiny planted data set, and how its reading is stored."""

import json
from dataclasses import replace

import pandas as pd
import pytest
from click.testing import CliRunner
from streamlit.testing.v1 import AppTest

import whyrec
from whyrec.core.cli import main
from whyrec.core.errors import InputError
from whyrec.core.opinions import models, reading, stored
from whyrec.core.opinions.counts import TopicCount, topic_counts
from whyrec.core.opinions.interests import reader_interests
from whyrec.core.opinions.reading import item_opinions, read_dataset
from whyrec.core.opinions.topics import topics_of
from whyrec.core.reporting import product

INN = [
    "The staff were friendly. The staff were helpful. The breakfast was delicious.",
    "The receptionist was lovely. The restaurants nearby are great.",
    "The front desk was rude. The terraces are beautiful.",
    "The staff were wonderful. The terrace was dirty <b>again</b>.",
    "The staff were rude. The terrace was lovely. I loved Gatsby. Works great.",
    "This is a great guesthouse. The sauna was excellent.",
]


def inn_reviews():
    rows = [("inn", text) for text in INN]
    rows += [(item, f"The breakfast was awful at {n}.") for n, item in enumerate(["b", "c", "d"])]
    rows += [("b", "The receptionist was rude.")]
    return pd.DataFrame(rows, columns=["item", "text"]).assign(
        review_id=[f"r{n}" for n in range(10)],
        user=["u0", "u1", "u2", "u3", "u4", "u5", "u0", "u0", "u0", "u1"],
        rating=[5, 4, 2, 3, 1, 5, 1, 2, 1, 2],
        split=["train"] * 4 + ["test", "validate"] + ["train"] * 4,
        date=[f"20{10 + n}-01-05" for n in range(10)],
    )


@pytest.fixture(scope="module")
def inns():
    return whyrec.prepare(inn_reviews(), "inns")


@pytest.fixture
def sentences_read(monkeypatch):
    seen, mark = [], stored.mark
    monkeypatch.setattr(stored, "mark", lambda texts: seen.extend(texts) or mark(texts))
    return seen


def run(*arguments):
    return CliRunner().invoke(main, ["opinions", "inns", *map(str, arguments)])


def test_aspects_merge_into_topics_that_count_each_reviewer_once(inns):
    assert topic_counts(inns, "inn") == (
        TopicCount("staff", 3, 2, 5),
        TopicCount("terrace", 2, 1, 3),
        TopicCount("breakfast", 1, 0, 1),
        TopicCount("sauna", 1, 0, 1),
    )
    assert topic_counts(inns, "unknown") == ()


def test_names_verbs_and_the_product_itself_have_no_topic(inns):
    opinions = item_opinions(inns, "inn")
    assert set(opinions["aspect"][opinions["topic"] == ""]) == {"Gatsby", "Works", "guesthouse"}


def test_the_held_out_view_counts_only_train(inns):
    counts = topic_counts(inns.held_out(), "inn")
    assert counts[0] == TopicCount("staff", 3, 1, 4)
    assert "sauna" not in [count.topic for count in counts]


def test_other_words_find_the_products_own_name_for_a_topic(inns):
    aspects = ["concierge", "roof terraces", "Gatsby", "", "lid"]
    assert topics_of(inns, "inn", aspects) == ["staff", "terrace", "", "", "lid"]


def test_two_products_are_compared_topic_by_topic_whatever_they_call_it(inns):
    ours, theirs = product.side_by_side(inns, ["inn", "b"])["staff"]
    assert (ours.judges, theirs) == (5, TopicCount("receptionist", 0, 1, 1))


def test_an_interest_takes_several_reviews_and_shows_them(inns):
    (interest,) = reader_interests(inns, "u0")
    assert interest.topic == "breakfast"
    assert {quote.review_id for quote in interest.quotes} == {"r0", "r6", "r7", "r8"}
    assert reader_interests(inns, "u1") == reader_interests(inns, "unknown") == ()


def test_marked_sentences_are_escaped_and_come_a_few_at_a_time(inns):
    html, has_more = product.marked_sentences(inns, "inn", "terrace", -1, 5)
    assert "<b>terrace</b>" in html
    assert "<b>again" not in html
    assert not has_more
    assert product.marked_sentences(inns, "inn", "staff", 1, 2)[1]


def test_change_over_time_counts_reviewers_by_period(inns, monkeypatch):
    monkeypatch.setattr(product, "JUDGES_PER_PERIOD", 1)
    complaints, praise = product.change_over_time(inns, "inn", "staff").data
    assert list(praise.x) == ["2010", "2011", "2012", "2013", "2014"]
    assert (list(praise.y), list(complaints.y)) == ([1, 1, 0, 1, 0], [0, 0, -1, 0, -1])
    assert product.change_over_time(inns, "inn", "sauna") is None


def test_a_sentence_is_read_once_for_every_view_and_after_more_reviews(empty_home, sentences_read):
    dataset = whyrec.prepare(inn_reviews(), "inns")
    item_opinions(dataset.held_out(), "inn")
    reader_interests(dataset, "u0")
    read_dataset(dataset, workers=1)
    assert len(sentences_read) == len(set(sentences_read)) == 19

    sentences_read.clear()
    new = {"user": ["u9"], "item": ["inn"], "rating": [1], "text": ["The sauna was filthy."]}
    extended = whyrec.prepare(pd.DataFrame(new), "inns", add=True)
    assert TopicCount("sauna", 1, 1, 2) in topic_counts(extended, "inn")
    assert sentences_read == ["The sauna was filthy."]


def test_an_interrupted_reading_goes_on_where_it_stopped(empty_home, sentences_read, monkeypatch):
    monkeypatch.setattr(reading, "BLOCK_CHARACTERS", 150)
    dataset = whyrec.prepare(inn_reviews(), "inns")

    def interrupt(update):
        if update.fraction:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        reading.read_item(dataset, "inn", interrupt)
    assert 0 < len(sentences_read) < 15
    assert next(product.glimpses(dataset, "inn"))[:2] == (0, 6)
    reading.read_item(dataset, "inn")
    assert len(sentences_read) == 15
    assert not list(product.glimpses(dataset, "inn"))


def test_a_damaged_store_says_what_to_do(empty_home):
    dataset = whyrec.prepare(inn_reviews(), "inns")
    item_opinions(dataset, "b")
    next(empty_home.rglob("*.sqlite")).write_bytes(b"not a database" * 100)
    with pytest.raises(InputError, match="damaged. Delete it"):
        item_opinions(dataset, "c")


def test_one_note_says_why_nothing_is_read(inns, monkeypatch):
    assert models.why_unread(inns) is None
    with pytest.raises(InputError, match="not in English"):
        topic_counts(replace(inns, english=False), "inn")
    monkeypatch.setattr(models, "MINILM", replace(models.MINILM, revision="0" * 40))
    assert "whyrec setup" in models.why_unread(inns)


def test_the_command_writes_a_row_for_each_opinion(inns, tmp_path):
    assert run("--out", tmp_path / "all.csv").exit_code == 0
    rows = pd.read_csv(tmp_path / "all.csv").set_index("review_id")
    assert rows.loc["r9"].tolist()[:6] == [
        "b", "receptionist", "receptionist", "rude", -1, "The receptionist was rude.",
    ]  # fmt: skip
    assert rows.index.nunique() == 10
    topics = json.loads(run("--item", "inn", "--json").stdout)["topics"]
    assert topics[0] == {"topic": "staff", "praise": 3, "complaints": 2, "judges": 5}


def test_the_command_reads_texts_from_elsewhere(inns, tmp_path):
    texts, out = tmp_path / "texts.csv", tmp_path / "found.csv"
    texts.write_text('Review_ID,text\n007,"Wonderful handle, terrible lid."\n008,\n')
    assert run("--texts", texts, "--out", out).exit_code == 0
    rows = pd.read_csv(out, dtype=str)[["review_id", "aspect", "side"]]
    assert rows.to_numpy().tolist() == [["007", "handle", "1"], ["007", "lid", "-1"]]

    texts.write_text("id,words\n1,Fine\n")
    for arguments, cause in [
        (["--texts", texts, "--out", out], "no column 'review_id'"),
        (["--texts", texts, "--out", texts], "input"),
        (["--item", "nope"], "no item 'nope'"),
    ]:
        result = run(*arguments)
        assert result.exit_code == 2
        assert cause in result.stderr


def test_the_page_shows_a_topics_count_and_sentences_beside_another_product(inns):
    app = AppTest.from_string("from whyrec.pages.product import show\nshow()", default_timeout=60)
    app.session_state["data"] = "inns"
    app.run().selectbox(key="topic").select("terrace").run()
    assert app.text[0].value == str(TopicCount("terrace", 2, 1, 3))
    assert "beautiful" in app.get("html")[1].proto.body
    app.selectbox(key="other").select(inns.titles["b"]).run()
    assert app.text[1].value.endswith("No reviewer was found to judge the terrace.")
