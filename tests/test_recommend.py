import json

import pandas as pd
import pytest
from click.testing import CliRunner
from made_reviews import made_dataset
from streamlit.testing.v1 import AppTest

from whyrec.core.cli import main
from whyrec.core.data.demo import simulate
from whyrec.core.data.library import load_dataset
from whyrec.core.errors import InputError
from whyrec.core.explaining.recommend import recommend, recommend_all, user_ratings


def run(*arguments):
    return CliRunner().invoke(main, ["recommend", "demo", *arguments])


def test_a_top_ten_is_new_to_the_reader_and_explained():
    demo = load_dataset("demo")
    found, known = recommend(demo, "reader-1"), user_ratings(demo, "reader-1")
    assert [one.rank for one in found] == list(range(1, 11))
    for one in found:
        assert one.item not in known
        assert one.because in demo.titles[list(known)].tolist()
        assert one.explanation.quotes and 1 <= one.explanation.predicted_rating <= 5


def test_a_new_reader_gets_the_genre_that_they_rated_highly():
    books = simulate().books
    for genre, shelf in books.groupby("genre"):
        found = recommend(load_dataset("demo"), ratings=dict.fromkeys(shelf.index[:3], 5), top=5)
        assert (books.loc[[one.item for one in found], "genre"] == genre).sum() >= 3


def test_a_reader_who_has_everything_gets_an_empty_list():
    dataset = made_dataset([{"user": "only"}])
    assert recommend(dataset, "only") == []
    assert recommend_all(dataset).empty


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"ratings": {"missing": 5}}, "no item 'missing'"),
        ({"ratings": {"book-1": 7}}, "from 1 to 5"),
        ({"ratings": {"book-1": 5}, "user": "reader-1"}, "either a user or ratings"),
        ({"top": 0}, "at least 1"),
    ],
)
def test_a_mistake_names_its_cause(options, cause):
    with pytest.raises(InputError, match=cause):
        recommend(load_dataset("demo"), **options)


def test_everyone_gets_the_list_that_they_would_get_alone(tmp_path):
    assert run("--all", "--top", "3", "--out", str(tmp_path / "all.csv")).exit_code == 0
    table = pd.read_csv(tmp_path / "all.csv")
    columns = ["user", "rank", "item", "title", "predicted_rating", "text"]
    assert list(table.columns[:6]) == columns
    assert len(table) == 3 * load_dataset("demo").reviews["user"].nunique()
    alone = json.loads(run("--user", "reader-7", "--top", "3", "--json").stdout)["recommendations"]
    listed = table.loc[table["user"] == "reader-7", columns]
    assert listed.to_dict("records") == [{name: row[name] for name in columns} for row in alone]


def test_the_command_takes_new_and_unknown_readers():
    assert "Related to:" in run("--rate", "book-1=5").stdout
    unknown = run("--user", "nobody")
    assert "10. " in unknown.stdout and "no reviews to learn from" in unknown.stderr


@pytest.mark.parametrize("arguments", [[], ["--all"], ["--rate", "book-1"], ["--rate", "book-1=x"]])
def test_a_wrong_command_exits_2_with_a_message(arguments):
    result = run(*arguments)
    assert result.exit_code == 2 and "Error" in result.stderr


def page():
    from whyrec.pages import parts, recommend

    with parts.shown_errors():
        recommend.show()


def headings(app):
    assert not app.exception
    return [html.proto.body for html in app.get("html") if "predicted for this" in html.proto.body]


def test_the_page_lists_ten_and_follows_a_new_reader():
    app = AppTest.from_function(page, default_timeout=60).run()
    assert len(headings(app)) == 10
    app.button[0].click().run()
    assert all("Popular" in heading for heading in headings(app))
    title = load_dataset("demo").titles["book-1"]
    app.selectbox(key="add_product").select(title).run()
    assert f"<i>{title}</i>" in headings(app)[0]
    app.feedback[0].set_value(0).run()
    assert not any(title in heading for heading in headings(app))
    app.button(key="remove-book-1").click().run()
    assert not app.feedback


def test_the_page_offers_to_train_a_missing_generator(empty_home):
    app = AppTest.from_function(page, default_timeout=60).run()
    app.selectbox(key="model").select("concat-word").run()
    assert not headings(app)
    assert app.button(key="train-concat-word")
