"""Dropping, filtering, sampling and splitting."""

from collections import Counter

import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st

from whyrec.core.data.demo import simulate
from whyrec.core.data.prepare import prepare
from whyrec.core.data.preparing.filters import Filter, run_filter
from whyrec.core.data.preparing.staging import Staged
from whyrec.core.data.reading.tables import Table
from whyrec.core.errors import InputError

pytestmark = pytest.mark.usefixtures("empty_home")

SHOP = simulate(600, 60, 24).reviews.drop(columns="review_id")
# user, item, words, helpful votes, other votes
ROWS = st.lists(
    st.tuples(*(st.integers(*ends) for ends in [(0, 5), (0, 4), (1, 6), (0, 2), (0, 2)])),
    min_size=1,
    max_size=40,
    unique_by=lambda row: row[:2],
)
FILTERS = st.builds(
    Filter,
    max_words=st.none() | st.integers(3, 6),
    min_votes=st.integers(0, 2),
    votes=st.sampled_from(["helpful", "total"]),
    min_user_reviews=st.integers(1, 3),
    min_item_reviews=st.integers(1, 3),
    repeat=st.booleans(),
)


def as_frame(rows):
    return pd.DataFrame(
        [(user, item, 5, "word " * words, up, up + down) for user, item, words, up, down in rows],
        columns=["user", "item", "rating", "text", "helpful_votes", "total_votes"],
    )


def plainly_filtered(rows, chosen):
    rows = [row for row in rows if row[2] <= (chosen.max_words or 99)]
    rows = [row for row in rows if row[3] + row[4] * (chosen.votes == "total") >= chosen.min_votes]
    for _ in range(len(rows) if chosen.repeat else 1):
        users, items = (Counter(row[n] for row in rows) for n in (0, 1))
        rows = [row for row in rows if users[row[0]] >= chosen.min_user_reviews]
        rows = [row for row in rows if items[row[1]] >= chosen.min_item_reviews]
    return rows


@given(ROWS, FILTERS)
def test_the_filter_equals_a_plain_one_and_counts_every_row(rows, chosen):
    funnel = run_filter(Staged(Table(as_frame(rows))), chosen)
    kept = [row for row, is_kept in zip(rows, funnel.kept, strict=True) if is_kept]
    assert kept == plainly_filtered(rows, chosen)
    assert len(kept) + sum(funnel.dropped.values()) == len(rows)


@settings(max_examples=15)
@given(ROWS, st.data())
def test_the_split_ignores_the_order_of_rows(rows, data):
    def prepared(rows):
        frame = as_frame(rows).astype({"user": str}).replace({"user": {"0": ""}})
        reviews = prepare(frame, "shop").reviews
        return reviews.sort_values("review_id", ignore_index=True)

    assert prepared(rows).equals(prepared(data.draw(st.permutations(rows))))


def test_the_split_is_70_10_20_and_follows_the_seed():
    first, second = (prepare(SHOP, f"seed{seed}", seed=seed) for seed in (0, 1))
    assert [len(part) for part in (first.train, first.validate, first.test)] == [420, 60, 120]
    assert 0.3 < (first.reviews["split"] != second.reviews["split"]).mean() < 0.6
    assert first.key != second.key


def test_a_files_own_split_ids_and_order_are_kept():
    own = SHOP[:5].assign(
        review_id=["z", "y", "twice", "twice", "x"], split=["test", "Train", "val", "test", "?"]
    )
    reviews = prepare(own, "shop").reviews
    assert reviews["split"].tolist() == ["test", "train", "validate", "test"]
    assert reviews["review_id"].tolist()[:2] == ["z", "y"]
    assert reviews["review_id"].is_unique


def test_unusable_rows_are_counted_by_reason():
    rows = [
        ("a", "x", "5", "First"),
        ("a", "x", "1", "Second"),
        ("", "x", "5", "Same"),
        ("Anonymous", "x", "5", "Same"),
        ("b", "", "5", "Text"),
        ("b", "9.78031E+12", "5", "Text"),
        ("b", "x", "", "Text"),
        ("b", "x", "soon", "Text"),
        ("b", "x", "5", " <br> "),
    ]
    dataset = prepare(pd.DataFrame(rows, columns=["user", "item", "rating", "text"]), "shop")
    assert dataset.reviews["text"].tolist() == ["First", "Same", "Same"]
    assert dataset.summary["users"] == dataset.reviews["user"].nunique() == 3
    reasons = [
        "no item",
        "item id was rounded by a spreadsheet",
        "no rating",
        "unreadable rating",
        "no text",
    ]
    assert dataset.summary["dropped"] == dict.fromkeys(
        [*reasons, "user reviewed the item before"], 1
    )


def test_a_sample_keeps_whole_histories_after_the_filter():
    everything = prepare(SHOP, "all", filter="paper").reviews["user"].value_counts()
    sample = prepare(SHOP, "sample", filter="paper", max_reviews=100).reviews["user"].value_counts()
    assert 95 < sample.sum() <= 100
    assert sample.equals(everything[sample.index])


def test_an_empty_result_names_the_step_and_what_would_keep_how_many():
    frame = as_frame([(user, 0, 3, 1, 0) for user in range(8)])
    with pytest.raises(InputError, match=r"(?s)5\+ a reader.*--min-user-reviews 1 would keep 8"):
        prepare(frame, "shop", filter="paper")
