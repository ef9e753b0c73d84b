"""Names, deleting, the commands, and the demo shop's planted truth."""

import json

import pandas as pd
import pytest
from click.testing import CliRunner

from whyrec.core.cli import main
from whyrec.core.data.demo import sentence_truth, simulate
from whyrec.core.data.library import (
    dataset_names,
    dataset_summary,
    delete_dataset,
    deletion_warning,
    load_dataset,
)
from whyrec.core.data.prepare import prepare
from whyrec.core.data.stored import read_reviews
from whyrec.core.errors import InputError
from whyrec.core.storage.files import home
from whyrec.core.storage.store import Step, dataset_folder
from whyrec.core.text import sentences

pytestmark = pytest.mark.usefixtures("empty_home")
RUN = Step("runs", 1, "models")


def reviews(text="Good"):
    return pd.DataFrame({"user": ["a", "", "c"], "item": "007", "rating": [9, 1, 7], "text": text})


def with_a_run(name):
    return RUN.entry(prepare(reviews(), name)).fill(lambda: {"run.json": 1})


def whyrec(*arguments):
    return CliRunner().invoke(main, [str(argument) for argument in arguments])


def test_another_file_under_a_name_in_use_keeps_the_earlier_data_and_runs():
    run = with_a_run("shop")
    assert load_dataset("shop") is load_dataset("shop")
    newer = prepare(reviews("Bad"), "shop")
    assert set(load_dataset("shop").reviews["text"]) == {"Bad"}
    assert RUN.entries(newer) == []
    assert RUN.entries(load_dataset("shop-earlier-1")) == [run]
    prepare(reviews("Bad"), "shop")
    assert dataset_names() == ["demo", "shop", "shop-earlier-1"]


@pytest.mark.parametrize("name", ["../out", "/tmp/out", "a\\b", "C:x", "..", "", "Demo", "a" * 65])
def test_a_name_cannot_be_a_path_or_the_demos(name, empty_home):
    with pytest.raises(InputError, match="name"):
        prepare(reviews(), name)
    with pytest.raises(InputError, match="no data set"):
        delete_dataset(name)
    assert list(empty_home.parent.iterdir()) == []
    assert dataset_names() == ["demo"]


def test_data_goes_with_its_last_name():
    run = with_a_run("one")
    key = prepare(reviews(), "two").key
    assert "stay as two" in deletion_warning("one")
    delete_dataset("one")
    assert run.exists
    assert "and 1 trained generator." in deletion_warning("two")
    delete_dataset("two")
    assert not any(dataset_folder(home(), area, key).exists() for area in ("models", "artifacts"))


def test_the_command_deletes_only_when_told_to():
    run = with_a_run("shop")
    refused = whyrec("datasets", "--delete", "shop")
    assert (refused.exit_code, run.exists) == (2, True)
    assert "1 trained generator" in refused.stderr
    left = json.loads(whyrec("datasets", "--delete", "shop", "--yes", "--json").stdout)
    assert [summary["name"] for summary in left["datasets"]] == ["demo"]
    assert whyrec("datasets", "--delete", "demo", "--yes").exit_code == 2


def test_damaged_reviews_are_named_and_mended_by_preparing_again():
    run = with_a_run("shop")
    summary = dataset_summary("shop")
    next(run.folder.parents[3].glob("artifacts/*/*/*.parquet")).write_bytes(b"damaged")
    with pytest.raises(InputError, match="damaged. Prepare"):
        read_reviews(home(), summary)
    prepare(reviews(), "shop")
    assert len(read_reviews(home(), summary)) == 3
    assert run.exists


def test_an_export_prepares_back_to_the_same_data(tmp_path):
    texts = ["=1+1", "'-quoted", 'Two\nlines, "so"']
    original = prepare(reviews(texts).assign(helpful_votes=[1, 0, 0], total_votes=[3, 0, 1]), "a")
    whyrec("export", "a", "--out", tmp_path / "a.csv")
    lines = (tmp_path / "a.csv").read_text(encoding="utf-8-sig").splitlines()
    assert lines[0] == "review_id,user,item,title,rating,helpful_ratio,text,split,date"
    assert ",'=1+1," in lines[1]
    summary = json.loads(whyrec("prepare", tmp_path / "a.csv", "--name", "b", "--json").stdout)
    assert (summary["key"], summary["read"], summary["dropped"]) == (original.key, 3, {})
    assert load_dataset("b").reviews.equals(original.reviews)


def test_options_override_the_papers_thresholds(tmp_path):
    reviews().rename(columns={"text": "Words"}).to_csv(tmp_path / "r.csv")
    command = ["prepare", tmp_path / "r.csv", "--name", "shop", "--column", "text=Words"]
    emptied = whyrec(*command, "--filter", "paper")
    assert emptied.exit_code == 2
    looser = "--min-votes 0 --min-user-reviews 1 --min-item-reviews 1"
    assert f"{looser} would keep 3" in emptied.stderr
    assert "shop: 3 reviews" in whyrec(*command, "--filter", "paper", *looser.split()).stdout


def test_the_demo_is_rich_labelled_and_repeatable():
    demo = load_dataset("demo")
    assert demo.summary["made_up"]
    assert demo.reviews["text"].tolist() == simulate().reviews["text"].tolist()
    assert len({s for text in demo.reviews["text"] for s in sentences(text)}) > 1000
    assert demo.reviews["rating"].value_counts(normalize=True).min() > 0.1
    assert demo.titles["book-1"] == "The Lighthouse Ledger"


def test_the_demos_reviews_follow_its_truth():
    shop, truth = simulate(), sentence_truth()
    rows = shop.reviews.join(shop.books.drop(columns="title"), on="item")
    remarks = pd.DataFrame(
        (row.rating, polarity, aspect in (row.strengths if polarity > 0 else row.flaws))
        for row in rows.itertuples()
        for aspect, polarity in filter(None, map(truth.get, sentences(row.text)))
    ).set_axis(["rating", "polarity", "agrees"], axis=1)
    assert len(remarks) == 2 * (rows["detail"] > 0).sum()
    assert remarks["agrees"].mean() > 0.9
    assert remarks.groupby("rating")["polarity"].mean().is_monotonic_increasing
    assert rows.groupby("detail")["helpful_votes"].mean().diff().min() > 2
    liked = rows["genre"] == rows["user"].map(shop.readers["genre"])
    assert liked.mean() > 0.4
    assert rows["rating"][liked].mean() > rows["rating"][~liked].mean() + 0.4


def test_a_larger_shop_has_the_sizes_asked_for():
    shop = simulate(reviews=3000, readers=500, books=203, seed=1)
    assert len(shop.reviews.drop_duplicates(["user", "item"])) == 3000
    assert (len(shop.readers), shop.books["title"].nunique()) == (500, 203)
