"""Each page, through AppTest."""

from unittest.mock import Mock

import pandas as pd
import pytest
from page_runs import button, checked, markup, opened, words, written
from planted import planted_dataset, planted_reviews, tiny_spec, trained
from streamlit.testing.v1 import AppTest

import whyrec
from whyrec.core.access import READ_ONLY_VARIABLE, Access
from whyrec.core.generators.registry import NETWORKS
from whyrec.core.jobs import queue
from whyrec.core.reporting.cards import table_html

PAGES = ["overview", "try_it", "product", "recommend", "results", "data", "train", "compare"]


@pytest.fixture
def submitted(monkeypatch):
    """Reads the queue, for which no worker is started."""
    monkeypatch.setattr(queue, "subprocess", Mock())
    return queue.list_jobs


def test_the_app_opens_on_the_overview_with_a_live_example(empty_home):
    app = checked(
        AppTest.from_string("from whyrec.app import main\nmain()", default_timeout=60).run()
    )
    assert "real quote" in words(app)
    assert button(app, "Run the study")


def test_sliders_change_all_six_texts_and_mark_the_new_words(shared_home):
    for model in NETWORKS:
        trained(model, shared_home)
    app = opened("try_it", model="all", reader="u0", product="i0", stars="5", helpful="0")
    assert sum("bag is great" in text for text in written(app)) >= 6
    checked(app.slider(key="stars").set_value(1.0).run())
    assert all("awful" in text for text in written(app))
    assert sum("<mark>awful" in element.proto.body for element in app.get("html")) == 6
    assert len(app.expander) == 2


def test_a_link_gives_the_same_text_after_better_training(empty_home):
    dataset = planted_dataset()
    whyrec.train(dataset, tiny_spec("concat-word", epochs=1, learning_rate=0.002))
    rehearsed = opened("try_it", model="concat-word", stars="2.5")
    whyrec.train(dataset, tiny_spec("concat-word"))
    assert written(opened("try_it", **rehearsed.query_params)) == written(rehearsed)
    assert written(opened("try_it", model="concat-word", stars="2.5")) != written(rehearsed)


def test_a_strange_link_falls_back_and_says_what_it_did_not_find(empty_home):
    planted_dataset()
    app = opened("try_it", reader="zzz", stars="many", helpful="7", model="gpt", draft="-1")
    assert "No reader has that name" in app.warning[0].value
    assert app.selectbox(key="reader").value == app.selectbox(key="reader").options[0]
    assert "not here any more" in opened("try_it", run="0123").warning[0].value


def test_an_untrained_model_offers_its_training(empty_home, submitted):
    planted_dataset()
    checked(button(opened("try_it", model="context-char"), "Train it").click().run())
    assert [job.arguments["spec"]["model"] for job in submitted()] == ["context-char"]


def test_the_train_page_starts_six_runs_and_a_study_and_names_a_bad_setting(empty_home, submitted):
    planted_dataset()
    app = checked(button(opened("train"), "Start training (about").click().run())
    checked(button(app, "Start the study (about").click().run())
    assert [job.kind for job in submitted()] == ["train"] * 6 + ["study"]
    checked(app.text_input[0].set_value("epochs=many").run())
    assert "epochs must be a whole number" in app.text[0].value


def test_a_table_of_figures_shows_an_imported_name_as_text():
    html = table_html(pd.DataFrame({"<img src=x>": ["<b>mine</b>.csv"]}))
    assert "&lt;img src=x&gt;" in html and "&lt;b&gt;mine" in html


def test_users_text_stays_text_and_addresses_stay_hidden(empty_home):
    attack = "<img src=x> ![a](b) $5 or $10"
    reviews = planted_reviews().assign(title=lambda rows: attack + rows["item"])
    reviews["user"] += "@example.com"
    reviews["text"] = reviews["text"] + f" {attack} write to me@example.com"
    whyrec.prepare(reviews, "planted")
    for name in PAGES:
        app = opened(name)
        html = markup(app)
        markdown = " ".join(one.value for one in (*app.markdown, *app.caption, *app.subheader))
        assert "<img" not in html and "![a]" not in markdown
        menus = [option for menu in app.selectbox for option in menu.options]
        assert "@example.com" not in " ".join([html, markdown, *menus, str(app.query_params)])


def test_read_only_offers_nothing_that_changes_anything(empty_home, monkeypatch):
    whyrec.train(planted_dataset(), tiny_spec("concat-word", epochs=1))
    monkeypatch.setenv(READ_ONLY_VARIABLE, "1")
    for name in PAGES:
        app = opened(name, model="context-word")
        assert {one.label for one in app.button} <= {
            "Another one",
            "Compare",
            "More",
            "Describe a new reader",
        }
        assert not app.get("file_uploader") and not app.text_input


@pytest.mark.parametrize("address", ["127.0.0.1", "localhost", "::1", "0.0.0.0", "myhost", None])
def test_an_app_that_others_can_reach_is_read_only_by_default(address):
    assert Access(address).is_read_only == (address not in ("127.0.0.1", "localhost", "::1"))
    assert Access(address, chosen=True).is_read_only
    assert not Access(address, chosen=False).is_read_only
