"""Dates, next month's file, and data sets that an earlier whyrec stored."""

import json
import pickle

import pandas as pd
import pytest

from whyrec.core.data import library
from whyrec.core.data.lookup import listed_names
from whyrec.core.data.outputs import write_table
from whyrec.core.data.prepare import prepare, store_reviews
from whyrec.core.data.stored import table_entry
from whyrec.core.errors import InputError
from whyrec.core.storage.files import home
from whyrec.core.storage.store import Step, write_record

pytestmark = pytest.mark.usefixtures("empty_home")
RUNS = Step("runs", 1, "models")


def month(first, last, **columns):
    numbers = range(first, last)
    return pd.DataFrame(
        {
            "user": [f"u{n}" for n in numbers],
            "item": [f"i{n % 4}" for n in numbers],
            "rating": [n % 5 + 1 for n in numbers],
            "text": [f"Review {n}" for n in numbers],
            **columns,
        }
    )


def days(start, count):
    return pd.date_range(start, periods=count).strftime("%Y-%m-%d").tolist()


@pytest.mark.parametrize(
    "written",
    [
        ["2024-02-01", "2024-02-01T23:30:00-08:00", "2024/2/1 9:05", "2024年2月1日", "20240201"],
        ["1706788800", "1706788800000", "1706788800.0", "45323"],
        ["February 1, 2024", "1 Feb 2024", "01-Feb-24", "Reviewed in Peru on Feb. 1st, 2024"],
        ["Thu Feb 01 10:00:00 -0800 2024", "01.02.2024", "1.2.24 10:00"],
    ],
)
def test_dates_become_iso(written):
    reviews = prepare(month(0, len(written), date=written), "shop").reviews
    assert set(reviews["date"]) == {"2024-02-01"}


@pytest.mark.parametrize(("other", "read"), [("25/02/2024", "02-01"), ("2/25/2024", "01-02")])
def test_the_other_dates_tell_whether_the_day_comes_first(other, read):
    assert (
        prepare(month(0, 2, date=["01/02/2024", other]), "s").reviews["date"][0] == f"2024-{read}"
    )


def test_an_ambiguous_date_is_never_guessed():
    frame = month(0, 2, date=["01/02/2024", "03/01/2024"])
    dataset = prepare(frame, "shop")
    assert set(dataset.reviews["date"]) == {""}
    assert any("01/02/2024" in note for note in dataset.summary["notes"])
    for source, options in [(frame, {"split_by": "time"}), (frame.assign(user="u", item="i"), {})]:
        with pytest.raises(InputError, match="01/02/2024.*--date-order"):
            prepare(source, "shop", **options)
    assert prepare(frame, "shop", date_order="month-first").reviews["date"][0] == "2024-01-02"


def test_a_customers_latest_review_stays():
    times = ["2024-02-01 9:00 AM", "2024-02-01 1:00 PM", ""]
    frame = month(0, 3, date=times).assign(user="u", item="i")
    assert prepare(frame, "shop").reviews["text"].tolist() == ["Review 1"]


def test_a_split_by_time_holds_out_the_newest_also_after_adding():
    dataset = prepare(month(0, 20, date=days("2024-01-01", 20)[::-1]), "shop", split_by="time")
    assert dataset.reviews["split"].tolist() == ["test"] * 4 + ["validate"] * 2 + ["train"] * 14
    added = prepare(month(20, 22, date=["2023-12-01", "2024-03-01"]), "shop", add=True)
    assert added.reviews["split"].tolist()[20:] == ["train", "test"]
    with pytest.raises(InputError, match="0 of 5 reviews have a date"):
        prepare(month(0, 5), "other", split_by="time")


def test_reviews_without_dates_keep_the_first_releases_key():
    assert library.dataset_summary("demo")["key"] == "d7cd8578ff140bec"


def test_added_reviews_leave_the_earlier_ones_their_ids_and_split():
    first = prepare(month(0, 30, date="2024-01-15", review_id=range(30)), "shop")
    later = month(27, 50, date="2024-02-15", review_id=range(23))
    later.loc[[0, 1], ["text", "date"]] = [["Changed", "2024-02-01"], ["Older", "2023-01-01"]]
    second = prepare(later, "shop", add=True)
    kept = ["review_id", "user", "item", "split"]
    assert second.reviews[kept][:30].equals(first.reviews[kept])
    assert second.reviews["text"][27:30].tolist() == ["Changed", "Review 28", "Review 29"]
    assert second.reviews["review_id"].is_unique
    assert second.reviews["split"][30:].value_counts().tolist() == [14, 4, 2]
    assert sum(second.summary["dropped"].values()) == 2
    assert second.lineage == (second.key, first.key)
    assert second.summary["extends"][0]["reviews"] == 30
    assert library.dataset_names() == ["demo", "shop"]
    assert prepare(later, "shop", add=True).lineage == second.lineage


def test_next_months_file_is_read_and_filtered_as_the_first_was():
    def theirs(frame):
        return frame.rename(columns={"text": "Words"}).assign(user="Ein Gast", item="i")

    first = theirs(month(0, 10).assign(rating=9))
    prepare(first, "shop", columns={"text": "Words"}, scale="1-9")
    added = prepare(theirs(month(10, 12).assign(rating=5)), "shop", add=True)
    assert added.reviews["rating"].tolist() == [5] * 10 + [3] * 2


@pytest.mark.parametrize(
    ("names", "products"), [(["cafe-january", "cafe-2024-02"], 1), (["S1", "S2", "S3"], 3)]
)
def test_added_files_with_no_product_column_are_told_apart_by_name(names, products, tmp_path):
    for number, name in enumerate(names):
        month(4 * number, 4 * number + 4).drop(columns="item").to_csv(tmp_path / name, index=False)
        summary = store_reviews(tmp_path / name, "shop", add=number > 0)
    assert summary["items"] == products


@pytest.mark.parametrize("again", [False, True])
def test_adding_titles_keeps_the_runs(again):
    first = prepare(month(0, 8), "shop")
    titles = pd.DataFrame({"id": ["i0"], "title": "Lamp"})
    titled = prepare(month(0, 8) if again else None, "shop", items=titles, add=not again)
    assert (titled.titles["i0"], titled.lineage[1:]) == ("Lamp", (first.key,))
    assert prepare(month(8, 12), "shop", add=True).reviews["title"][8] == "Lamp"


def test_deleting_keeps_what_another_name_needs():
    run = RUNS.entry(prepare(month(0, 8), "shop")).fill(lambda: {"run.json": 1})
    prepare(month(0, 8), "copy")
    later = RUNS.entry(prepare(month(8, 12), "shop", add=True)).fill(lambda: {"run.json": 1})
    library.delete_dataset("copy")
    assert run.exists
    assert "and 2 trained generators" in library.deletion_warning("shop")
    library.delete_dataset("shop")
    assert not run.exists and not later.exists
    assert [path.name for path in (home() / "artifacts").iterdir()] == ["names"]


def test_every_file_that_went_in_is_known(tmp_path):
    paths = [tmp_path / name for name in ("may.csv", "june.csv", "other.csv")]
    for number, path in enumerate(paths):
        month(4 * number, 4 * number + 4).to_csv(path)
    store_reviews(paths[0], "shop")
    store_reviews(paths[1], "shop", add=True)
    assert [library.prepared_from(path) for path in paths] == ["shop", "shop", ""]


def test_the_demo_is_listed_and_opened_without_writing(empty_home):
    assert len(library.load_dataset(library.dataset_names()[0]).reviews) == 4000
    assert not empty_home.exists()


@pytest.mark.parametrize("ending", ["csv", "jsonl", "parquet", "xlsx"])
def test_every_export_prepares_back_to_the_same_key(ending, tmp_path):
    texts = ["=1+1", "'-quoted", 'Two\nlines, "so"', "Größe 很好", "Call 202-555-0143", "007"]
    frame = month(0, 6, text=texts, date=["", *days("2024-02-01", 5)], helpful=[1, 0, 0, 7, 3, 2])
    original = prepare(frame.assign(user=["007", "", "a@b.org", "7", "=u", "x"]), "shop")
    write_table(original.reviews, tmp_path / f"out.{ending}")
    assert prepare(tmp_path / f"out.{ending}", "again").key == original.key


def test_a_data_set_stored_earlier_is_protected_when_opened():
    summary = store_reviews(month(0, 2), "shop")
    old = library.load_dataset("shop").reviews.drop(columns="date")
    old["text"] = ["Card 4111 1111 1111 1111 failed", "Fine at 250 500 1000 Hz"]
    old[["user", "title"]] = [["u\x1b[2J", "Lamp, ask a@example.org"], ["u1", "i1"]]
    table_entry(home(), "0" * 16).fill(lambda: {"reviews.parquet": old})
    record = {key: value for key, value in summary.items() if key not in ("privacy_version",)}
    path = next((home() / "artifacts" / "names").glob("*.json"))
    write_record(path, {**record, "key": "0" * 16, "columns": {"user": "a@example.org"}})
    opened = library.load_dataset("shop")
    assert opened.key == "0" * 16
    assert opened.reviews["text"].tolist() == ["Card [removed] failed", old["text"][1]]
    shown = opened.reviews.to_csv() + json.dumps(opened.summary)
    assert "@" not in shown and "\x1b" not in shown


def test_a_data_set_can_be_sent_to_another_process():
    dataset = prepare(month(0, 4), "shop")
    listed_names(dataset, "item")
    assert pickle.loads(pickle.dumps(dataset)).reviews.equals(dataset.reviews)
