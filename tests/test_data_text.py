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
        "202‑555‑0143",
        "0491 570 156",
        "090-1234-5678",
        "０９０－１２３４－５６７８",
        "06-12345678",
        "0171/3920045",
        "612 34 56 78",
        "601 234 567",
        "98765 43210",
        "(11) 91234-5678",
        "8 (912) 345-67-89",
        "138 1234 5678",
        "5555-5555-5555-4444",
        "378282246310005",
        "3782 822463 10005",
        "GB82 WEST 1234 5698 7654 32",
        "NL91ABNA0417164300",
        "536-90-4399",
        "QQ 12 34 56 C",
        "390.533.447-05",
        "12345678Z",
        "11010519491231002X",
        "1Z999AA10123456784",
        "jo_b at gmail.com",
        "jo @ gmail . com",
        "Lindenstraße 12a, 10969 Berlin",
        "14 rue des Lilas",
        "Calle del Prado, 7",
        "ул. Ленина, д. 5, кв. 12",
        "PO Box 77",
        "1-800-EXAMPLE",
        "RSSMRA85T10A562S",
        "de89370400440532013000",
        "4155552671",
        "9 Elm Close, Leeds LS1 4AB",
    ],
)
def test_contact_details_are_removed(contact):
    assert protected_texts(pl.Series([f"Ask {contact}. Ok"]))[0] == f"Ask {REMOVED}. Ok"


@pytest.mark.parametrize(
    ("cue", "contact"),
    [
        ("Call me on", "2025550143"),
        ("WhatsApp:", "9123 4567"),
        ("Rufen Sie mich an unter", "23125000"),
        ("Send it to", "12 Example Street"),
        ("i live at", "4 old mill way"),
        ("They left it at", "77 Birch Court, Apt 4"),
        ("Order #", "A1042"),
        ("About order", "20448817"),
        ("My order ID is", "ORD-2025-0042"),
        ("Meine Bestellnummer lautet", "4471 2290"),
        ("Mon numéro de commande est", "FR88213"),
        ("Booking reference", "X7K2PQ"),
        ("My passport number is", "K1234567"),
        ("SSN", "536904399"),
        ("My card ending in", "4242"),
    ],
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
        "It comes in 128 256 512 or 1024, and in sizes 36 38 40 42 44",
        "We stayed 12/5-12/11/03, from 10.30-11.30, and in 2018 2019 2020",
        "Barcodes 4006381333931 and 036000291452, serial number 2025550143",
        "I moved to 2 Terabyte Hard Drive, then to 3 Way Switch, at 5 Star Place",
        "It is 5 minutes down the road, 2 blocks from Main Street",
        "I order 2500 a year, in order to save 1200, and my order 3 days ago was fine",
        "I bought it @ amazon.com after I looked at gmail.com, for 1.234.567,89",
        "It shows 1920x1080 or 3840 2160 at 192.168.100.200, and pi is 3.14159265358",
        "I give it 10/10 100/100",
        "This phone scored 1234567, with a 4000 5000 mAh cell",
        "84 Charing Cross Road is a book that I bought at amazon.com",
    ],
)
def test_other_numbers_are_left_alone(text):
    assert protected_texts(pl.Series([text]))[0] == text


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("良い品です。連絡はa.b@example.jpまで", "良い品です。連絡は[removed]まで"),
        ("메일은 kim@example.kr입니다", "메일은 [removed]입니다"),
        ("订单号是20250630123456，物流很快", "订单号是[removed]，物流很快"),
        ("In 2019 202-555-0143 or 202-555-0144 24/7", "In 2019 [removed] or [removed] 24/7"),
    ],
)
def test_the_words_around_a_detail_stay(text, left):
    assert protected_texts(pl.Series([text, left])).to_list() == [left, left]


def test_names_of_products_and_columns_are_cleaned_but_codes_stay():
    rows = {"item": ["2025550143", "Mug, call 202-555-0143", "a\x1b[2J"], "rating": 5}
    dataset = prepare(pd.DataFrame({**rows, "to a@example.org\x07": "It is a very good one"}), "s")
    assert dataset.reviews["title"].tolist() == ["2025550143", "Mug, call [removed]", "a\ufffd[2J"]
    assert dataset.summary["columns"]["text"] == "to [removed]\ufffd"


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
