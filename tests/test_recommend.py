"""What a customer is told is true of all the reviews."""

import json
import tracemalloc
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner
from made_reviews import made_dataset, with_held_out_changed
from page_runs import button, checked, markup, opened

import whyrec
from whyrec import InputError, recommend, recommend_all
from whyrec.core.cli import main
from whyrec.core.data.demo import simulate
from whyrec.core.explaining.selection import Reader, candidates, top_items
from whyrec.core.training.downloads import Pinned

SOURCE = simulate(420, 60, 18, seed=2).reviews.drop(columns="detail")
STARS = SOURCE.set_index(["user", "item"])["rating"]


@pytest.fixture
def shop(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return whyrec.prepare(SOURCE, "small")


def run(command):
    return CliRunner().invoke(main, command.split(), catch_exceptions=False)


def test_every_row_is_true_of_the_source(shop):
    table = recommend_all(shop)
    by_id = SOURCE.set_index("review_id")
    assert table["because"].ne("").mean() > 0.5 and table["text"].ne("").mean() > 0.95
    for row in table.itertuples():
        assert (row.user, row.item) not in STARS
        assert row.predicted_rating >= 3 and len(row.text.split()) <= 45
        assert not row.because or STARS[row.user, row.because] == row.because_rating >= 4
        given = SOURCE["rating"][SOURCE["item"] == row.item]
        assert f"{sum(given >= 4)} of {len(given)} reviewers gave it" in row.claims
        for quote in row.quotes:
            review = by_id.loc[quote["review_id"]]
            assert quote["text"] in review["text"] and review["item"] == row.item
    lengths = table.groupby("user")["rank"].max()
    short = table[table["user"].map(lengths) < 10]
    assert len(short) and short["notes"].str.contains("The list is short").all()


def test_a_caveat_is_a_complaint_that_several_share():
    def caveat(complainers):
        rows = [{"text": "The handle is excellent."}] * 6
        rows += [
            {"text": "The handle is excellent. The lid is terrible.", "rating": 4}
        ] * complainers
        (one,) = recommend(made_dataset(rows), "new")
        assert "terrible" not in one.explanation.text
        return one.explanation.caveat

    assert caveat(1) == ""
    assert caveat(4) == "Of 4 reviewers who judge the lid, none praise it and 4 complain."


def test_counts_appear_once_the_models_are_downloaded(monkeypatch):
    dataset = made_dataset([{"text": "The handle is excellent."}] * 3)
    with monkeypatch.context() as patch:
        patch.setattr(Pinned, "folder", None)
        before = whyrec.explain(dataset, "new", "it")
        assert before.quotes and not before.counts and "whyrec setup" in before.notes[-1]
    assert [count.topic for count in whyrec.explain(dataset, "new", "it").counts] == ["handle"]


def test_a_free_writer_is_held_to_short_praise():
    class Rambler:
        key = "1"

        def write(self, requests, decoding="best", draft=0):
            text = "The lid is terrible. " + "The handle is really excellent. " * 20
            return [whyrec.Written(text) for _ in requests]

    (one,) = recommend(made_dataset([{}]), "new", Rambler())
    assert one.explanation.text == " ".join(["The handle is really excellent."] * 9)


def test_for_you_names_only_what_the_reader_writes_about_and_the_product_has():
    rows = [{"user": "me", "item": f"h{n}", "text": "The breakfast was great."} for n in range(4)]
    rows += [{"item": "inn", "text": "The breakfast was delicious."}] * 3
    rows += [{"item": "motel", "text": "The pool was lovely."}] * 3
    said = {one.item: one.explanation.for_you for one in recommend(made_dataset(rows), "me")}
    assert said == {"inn": "You often write about the breakfast.", "motel": ""}


def test_held_out_reviews_reach_people_and_never_a_measurement(shop):
    def told(dataset, **options):
        found = recommend(dataset, "reader-1", top=3, **options)
        return [(one.item, one.explanation, one.explanation.claims) for one in found]

    changed = with_held_out_changed(shop)
    assert told(shop, held_out=True) == told(changed, held_out=True)
    assert told(shop) != told(changed)
    train = set(shop.train["review_id"])
    for options in ("--split test", "--pairs p.csv --true-ratings", "--pairs p.csv --held-out"):
        shop.test.to_csv("p.csv", index=False)
        run(f"explain small {options} --out told.csv")
        quoted = pd.read_csv("told.csv")["quoted_reviews"].dropna().str.split().explode()
        assert len(quoted) > 50 and set(quoted) <= train


def test_a_readers_own_review_is_never_quoted_back(shop):
    pairs = shop.reviews.head(120)
    for one, own in zip(whyrec.explain_pairs(shop, pairs), pairs["review_id"], strict=True):
        assert own not in [quote.review_id for quote in one.quotes]


def test_a_new_reader_gets_the_genre_that_they_rated_highly():
    books, demo = simulate().books, whyrec.load_dataset("demo")
    for genre, shelf in books.groupby("genre"):
        reader = Reader.of(demo, "", dict.fromkeys(shelf.index[:3], 5))
        (items,) = top_items(demo, [reader], 5, candidates(demo, None))
        assert (books.loc[items, "genre"] == genre).sum() >= 3


def test_a_short_list_says_why():
    rows = [{"user": "only"}, *[{"item": "bad", "rating": 1}] * 9]
    found = recommend(made_dataset(rows), "only", top=10**30)
    assert found == [] and "rated by this reader: 1; predicted under 3 stars" in found.note
    assert recommend_all(made_dataset([{"user": "only"}])).empty


def test_a_bestseller_takes_linear_memory():
    rows = [{"user": f"u{n}", "item": "best" if n % 2 else f"i{n % 38}"} for n in range(20_000)]
    dataset = made_dataset(rows)
    readers, allowed = [Reader.of(dataset, row["user"]) for row in rows], candidates(dataset, None)
    tracemalloc.start()
    lists = list(top_items(dataset, readers, 2, allowed))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(lists) == 20_000 and peak < 60e6


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"ratings": {"missing": 5}}, "no item 'missing'"),
        ({"ratings": {"book-1": 7}}, "from 1 to 5"),
        ({"ratings": {"book-1": 5}, "user": "reader-1"}, "either a user or ratings"),
        ({"top": 0}, "at least 1"),
        ({"among": ["missing"]}, "None of the products"),
    ],
)
def test_a_mistake_names_its_cause(shop, options, cause):
    with pytest.raises(InputError, match=cause):
        recommend(shop, **options)


@pytest.mark.parametrize("sharing", ["", "--workers 2"])
def test_everyone_gets_the_list_that_they_would_get_alone(shop, sharing):
    assert run(f"recommend small --all --top 3 {sharing} --out all.jsonl").exit_code == 0
    rows = list(map(json.loads, Path("all.jsonl").read_bytes().splitlines()))
    assert list(rows[0])[:6] == ["user", "rank", "item", "title", "predicted_rating", "text"]
    for user in SOURCE["user"].unique()[:8]:
        run(f"recommend small --user {user} --top 3 --out one.jsonl")
        alone = list(map(json.loads, Path("one.jsonl").read_bytes().splitlines()))
        assert [row for row in rows if row["user"] == user] == alone


@pytest.mark.parametrize(
    "content",
    ["book-3\nbook-5\ngone\n", "Stock;SKU\n4;book-3\n0;book-5\n", "item\n book-5\nbook-3"],
)
def test_among_limits_the_candidates(shop, content):
    Path("stock.csv").write_text(content)
    usual = {one.item for one in recommend(shop, "new", top=18)}
    listed = json.loads(run("recommend small --user new --among stock.csv --json").stdout)
    assert {row["item"] for row in listed["recommendations"]} == usual & {"book-3", "book-5"}
    assert "Of 2 products to choose from" in listed["note"]


def test_pairs_get_the_fields_of_a_recommendation_and_keep_their_own(shop):
    user = recommend_all(shop, top=1).query("because != ''")["user"].iloc[0]
    run(f"recommend small --user {user} --top 1 --out top.csv")
    top = pd.read_csv("top.csv")
    top[["user", "item"]].assign(Slot="007", text="mine").to_csv("pairs.csv", index=False)
    run("explain small --pairs pairs.csv --rating 1 --out told.csv")
    told = pd.read_csv("told.csv", dtype={"Slot": str})
    assert set(top) - set(told) == {"rank"}
    same = ["title", "predicted_rating", "caveat", "because", "because_rating"]
    pd.testing.assert_frame_equal(told[same], top[same])
    assert told.loc[0, ["Slot", "input_text", "rating"]].tolist() == ["007", "mine", 1]
    assert told["text"][0] != top["text"][0]


def test_the_command_takes_new_and_unknown_readers(shop):
    assert "(rated 5)" in run("recommend small --rate book-1=5 --top 1").stdout
    assert "no reviews to learn from" in run("recommend small --user nobody --top 1").stderr


@pytest.mark.parametrize("options", ["", "--all", "--rate book-1", "--rate book-1=nan"])
def test_a_wrong_command_exits_2_with_a_message(options):
    result = run(f"recommend demo {options}")
    assert result.exit_code == 2 and "Error" in result.stderr


def test_the_page_follows_a_new_reader_through_a_reload(shop):
    app = checked(button(opened("recommend", data="small"), "Describe").click().run())
    assert "predicted for this" in markup(app) and "Because" not in markup(app)
    title = shop.titles["book-1"]
    checked(app.selectbox(key="add_product").select(title).run())
    app = opened("recommend", **app.query_params)
    assert f"<i>{title}</i> 5 stars" in markup(app)
    assert checked(app.feedback[0].set_value(None).run()).feedback[0].value == 4
    assert title not in markup(checked(app.feedback[0].set_value(0).run()))
    assert not checked(button(app, "Remove").click().run()).feedback


def test_the_page_chooses_among_picked_products_and_offers_a_missing_training(shop):
    app = opened("recommend", data="small", reader="A new reader")
    best = recommend(shop, top=1)[0].title
    checked(app.multiselect[0].select(best).run())
    assert markup(app).count("predicted for this") == 1 and "short" in app.info[0].value
    assert button(checked(app.selectbox(key="reasons").select("concat-word").run()), "Train it")
