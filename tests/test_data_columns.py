"""Layouts, columns, rating scales and votes."""

import json

import numpy as np
import pandas as pd
import pytest

from whyrec.core.data.prepare import prepare
from whyrec.core.errors import InputError

pytestmark = pytest.mark.usefixtures("empty_home")

# Headers in the order user, item, rating, text; the layout's other columns; the first row's ratio.
LAYOUTS = [
    ("reviewerID asin overall reviewText", {"helpful": [[3, 4], [0, 0]], "summary": "S"}, 0.75),
    ("reviewerID asin overall reviewText", {"helpful": ["[100, 200]", "[0, 0]"]}, 0.5),
    ("reviewerID asin overall reviewText", {"vote": ["1,204", "7"], "reviewerName": "N"}, 1),
    ("user_id parent_asin rating text", {"asin": "B", "title": "Wow", "helpful_vote": [0, 2]}, 0),
    (
        "customer_id product_id star_rating review_body",
        {"product_parent": "9", "helpful_votes": 1, "total_votes": 4, "review_headline": "H"},
        0.25,
    ),
    (
        "UserId ProductId Score Text",
        {"Id": [1, 2], "ProfileName": "N", "HelpfulnessNumerator": 1, "HelpfulnessDenominator": 2},
        0.5,
    ),
    ("User_id Id review/score review/text", {"Title": "i", "review/helpfulness": "7/7"}, 1),
    ("user_id business_id stars text", {"useful": [5, None], "funny": 0}, 1),
    ("CUSTOMER_E-MAIL Sku Rating_(1-5) review_TEXT", {"Title": ["Wow", "Meh"]}, np.nan),
]


def rated(ratings, **columns):
    return pd.DataFrame({"item": "i", "rating": ratings, "text": "Fine", **columns})


@pytest.mark.parametrize(("headers", "others", "ratio"), LAYOUTS)
def test_known_layouts_need_no_options(headers, others, ratio, tmp_path):
    cells = dict(zip(headers.split(), (["u", "v"], "i", 4, "Fine"), strict=True))
    pd.DataFrame({**others, **cells}).to_json(tmp_path / "r", orient="records", lines=True)
    row = prepare(tmp_path / "r", "shop").reviews.iloc[0]
    assert row[["user", "item", "title", "rating", "text"]].tolist() == ["u", "i", "i", 4, "Fine"]
    assert row["helpful_ratio"] == pytest.approx(ratio, nan_ok=True)


def test_a_key_that_few_rows_have_is_found(tmp_path):
    rows = [{"reviewerID": n, "asin": "i", "overall": 5, "reviewText": "Ok"} for n in range(2500)]
    rows[-1]["vote"] = "3"
    (tmp_path / "r").write_text("\n".join(map(json.dumps, rows)))
    assert prepare(tmp_path / "r", "shop").helpfulness == "rank"


def test_two_likely_columns_are_asked_about():
    frame = rated([5], Score=1)
    with pytest.raises(InputError, match="could hold the stars: 'rating', 'Score'"):
        prepare(frame, "shop")
    assert prepare(frame, "shop", columns={"rating": "score"}).reviews["rating"].tolist() == [1]


def test_a_missing_column_is_named_with_those_there_are():
    frame = rated([5]).rename(columns={"text": "Words"})
    with pytest.raises(InputError, match="'Words'.*--column text=HEADER"):
        prepare(frame, "shop")
    with pytest.raises(InputError, match="no column 'Wrods'"):
        prepare(frame, "shop", columns={"text": "Wrods"})
    with pytest.raises(InputError, match="not a role"):
        prepare(frame, "shop", columns={"words": "Words"})


def test_titles_come_from_a_file_of_products(tmp_path):
    (tmp_path / "meta").write_text("{'asin': 'z'}\n{'asin': 'a', 'title': 'Salt &amp; Sea'}\n")
    frame = rated([5, 4], item=["a", "b"])
    dataset = prepare(frame, "shop", items=tmp_path / "meta")
    assert dataset.reviews["title"].tolist() == ["Salt & Sea", "b"]
    assert "1 of 2 products have no title." in dataset.summary["notes"]
    with pytest.raises(InputError, match="no title for any"):
        prepare(rated([5]), "shop", items=tmp_path / "meta")


@pytest.mark.parametrize(
    ("written", "stars"),
    [
        (["4,5", " 3 ", "4.0 out of 5 stars", "2 stars", "1/5", "8/10"], [4.5, 3, 4, 2, 1, 4]),
        (["★★★★☆", "Five Stars", "3,0 von 5 Sternen", "４．５"], [4, 5, 3, 4.5]),
        ([1, 10, 7, 7, 7], [1, 5, 3.6667, 3.6667, 3.6667]),
        (["1/10", "4/10"], [1, 2.3333]),
        ([0, 50, 100, 75], [1, 3, 5, 4]),
        ([0.5, 5, 2.5, 3.5, 4.5], [1, 5, 2.7778, 3.6667, 4.5556]),
        (["Recommended", "Not Recommended"], [5, 1]),
        ([True, False], [5, 1]),
        ([0, 1, 1], [1, 5, 5]),
        ([-1, 1], [1, 5]),
        ([1, 1], [1, 1]),
    ],
)
def test_ratings_become_stars(written, stars):
    assert prepare(rated(written), "shop").reviews["rating"].tolist() == stars


@pytest.mark.parametrize("stray", [0, -1, 0.5, 6, 10, 55, 1e9])
def test_a_stray_rating_drops_its_row_and_keeps_the_scale(stray):
    dataset = prepare(rated([1, 2, 3, 4, 5, stray]), "shop")
    assert dataset.reviews["rating"].tolist() == [1, 2, 3, 4, 5]
    assert dataset.summary["dropped"] == {"rating outside 1 to 5": 1}


@pytest.mark.parametrize(("odd", "scale", "stars"), [(0, "0-5", 1), (9, "1-9", 5)])
def test_an_unclear_scale_is_asked_for_and_then_reported(odd, scale, stars):
    frame = rated([odd] * 4 + [1, 2, 3, 4, 5] * 5)
    with pytest.raises(InputError, match="--scale"):
        prepare(frame, "shop")
    dataset = prepare(frame, "shop", scale=scale)
    assert dataset.reviews["rating"][0] == stars
    assert any("mapped linearly" in note for note in dataset.summary["notes"])


def test_helpfulness_is_a_ratio_a_rank_or_absent():
    ratio = prepare(rated([5] * 3, helpful_votes=[1, 0, 0], total_votes=[4, 2, 0]), "ratio")
    rank = prepare(rated([5] * 3, helpful_votes=[900, 0, 2]), "rank")
    absent = prepare(rated([5] * 3), "absent")
    assert [d.helpfulness for d in (ratio, rank, absent)] == ["ratio", "rank", "none"]
    np.testing.assert_equal(ratio.reviews["helpful_ratio"].to_numpy(), [0.25, 0, np.nan])
    assert rank.reviews["helpful_ratio"].tolist() == [1, 0, 0.5]
    assert absent.reviews["helpful_ratio"].isna().all()
