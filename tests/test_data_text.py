"""Cleaning, contact details, language and the names that people see."""

import pandas as pd
import polars as pl
import pytest
from hypothesis import given, strategies as st

from whyrec.core.data.cleaning import plain_text
from whyrec.core.data.prepare import prepare
from whyrec.core.data.preparing.language import is_english
from whyrec.core.data.privacy import REMOVED, protected_texts

pytestmark = pytest.mark.usefixtures("empty_home")


@pytest.mark.parametrize(
    ("stored", "plain"),
    [
        ("Good.<br /><BR>Very  good. ", "Good.\nVery good."),
        ("&#34;Caf&eacute;&#34; &amp;amp; tea&nbsp;too", '"Café" & tea too'),
        ("R&B; &notes; <sigh> I <3 it, 2<b and c>1", "R&B; &notes; <sigh> I <3 it, 2<b and c>1"),
        ('See <a href="x">[[ASIN:0123456789 Emma]]</a>', "See Emma"),
        ('A \\\\"classic\\\\"\x1a', 'A "classic"'),
        ("Cafe\u0301 isnâ€™t bad", "Café isn’t bad"),
    ],
)
def test_markup_becomes_plain_text(stored, plain):
    assert plain_text(pl.Series([stored]))[0] == plain


@given(st.lists(st.sampled_from(["a", " ", "\n", "\t", "<br>", "&amp;", "&lt;", "é", "\0", "<i>"])))
def test_cleaning_twice_changes_nothing_more(pieces):
    once = plain_text(pl.Series(["".join(pieces)]))
    assert plain_text(once)[0] == once[0]


@pytest.mark.parametrize(
    "contact",
    [
        "a.b+c@mail.example.org",
        "reader [at] example [dot] com",
        "(202) 555-0143",
        "202.555.0143",
        "1-800-555-0143",
        "555-0143",
        "+44 20 7946 0958",
        "+12025550143",
        "020 7946 0958",
        "07700 900123",
        "07700900123",
        "030/23125000",
        "01 99 00 12 34",
    ],
)
def test_contact_details_are_removed(contact):
    assert protected_texts(pl.Series([f"Ask {contact}. Ok"]))[0] == f"Ask {REMOVED}. Ok"


@pytest.mark.parametrize(
    ("cue", "contact"), [("Call me on", "2025550143"), ("Send it to", "12 Example Street")]
)
def test_a_cue_reveals_a_contact(cue, contact):
    assert protected_texts(pl.Series([f"{cue} {contact}!"]))[0] == f"{cue} {REMOVED}!"


@pytest.mark.parametrize(
    "text",
    [
        "ISBN 0123456789, 0-123-45678-9, 978-0-123-45678-6 or 9780123456786",
        "From 1914-1918, and again on 2021-03-14 or 14.03.2021",
        "I called on 11-30-2019 about 500-1000 pages",
        "It cost $1,299.99, or 1 000 000 yen, @ 5.50 each",
        "Model 555-123-4567, part 012-3456-789, the XR-500-1234 and firmware 3.2.1.4455",
        "84 Charing Cross Road is a book that I bought at amazon.com",
    ],
)
def test_other_numbers_are_left_alone(text):
    assert protected_texts(pl.Series([text]))[0] == text


def test_no_address_reaches_a_text_or_a_name():
    users = ["b@example.com", "a@example.com", ""]
    texts = "Write to me&#64;example.com"
    dataset = prepare(pd.DataFrame({"user": users, "item": "i", "rating": 5, "text": texts}), "s")
    assert set(dataset.reviews["text"]) == {f"Write to {REMOVED}"}
    assert sorted(dataset.user_names) == ["Reader 1", "Reader 2", "Reader 3"]
    assert set(dataset.user_names.index) == set(dataset.reviews["user"])


def test_products_with_one_title_get_different_names():
    rows = {"item": ["1", "2", "3"], "title": ["Emma", "Emma", "Emma (1)"]}
    titles = prepare(pd.DataFrame({**rows, "rating": 5, "text": "Good"}), "shop").titles
    assert titles.is_unique
    assert titles["2"] == "Emma (2)"


def test_an_untitled_product_is_described_from_train_alone():
    things = ["strap", "cable", "tuner", "stand", "pedal"]
    rows = [
        {"item": f"B00{n}", "rating": 5, "text": f"This {word} works", "split": split}
        for n, thing in enumerate(things)
        for word, split in [(thing, "train"), (f"secret{thing}", "test")] * 2
    ]
    dataset = prepare(pd.DataFrame(rows), "shop")
    assert dataset.titles["B001"] == "Product B001: cable"
    assert dataset.reviews["title"].equals(dataset.reviews["item"])


@pytest.mark.parametrize(
    ("texts", "english"),
    [
        (["It broke after a week.", "Great value", "Muy bueno"], True),
        (["Das Buch ist sehr gut, was will man mehr?", "Leider viel zu lang."], False),
        (["Het boek is mooi en het einde was een verrassing voor mij en mijn man."], False),
        (["とても面白い本でした。", "Отличная книга", "I love it"], False),
    ],
)
def test_the_main_language_is_told(texts, english):
    assert is_english(texts) == english
