"""Shops' exports: what is found by a column's content, and what must not be kept."""

import json
import zipfile

import pandas as pd
import pytest

from whyrec.core.data.prepare import prepare, store_reviews
from whyrec.core.data.reading import limits
from whyrec.core.data.summary import summary_lines
from whyrec.core.errors import InputError

pytestmark = pytest.mark.usefixtures("empty_home")

ROWS = range(36)
# Twelve people review three of six products each.
USERS = [f"person {n % 12}" for n in ROWS]
MAILS = [f"p{n % 12}@example.org" for n in ROWS]
NAMES = ["Blue Lamp", "Wool Rug", "Pine Shelf", "Clay Vase", "Silk Shade", "Iron Hook"]
PRODUCTS = [NAMES[(n + n // 12) % 6] for n in ROWS]
HANDLES = [name.lower().replace(" ", "-") for name in PRODUCTS]
IDS = [str(81000 + NAMES.index(name)) for name in PRODUCTS]
STARS = [n % 5 + 1 for n in ROWS]
TEXTS = [f"It arrived well packed, and still looks new in week {n}." for n in ROWS]
CONTENT = {
    "user": USERS,
    "mail": MAILS,
    "product": PRODUCTS,
    "handle": HANDLES,
    "id": IDS,
    "stars": STARS,
    "text": TEXTS,
    "date": "2025-06-30",
    "row": list(ROWS),
    "count": [n % 3 for n in ROWS],
    "flag": [n % 2 for n in ROWS],
    "blank": "",
    "headline": [("Bad", "Hm", "Fine", "Good", "Wow")[n % 5] for n in ROWS],
    "reply": "Thank you for telling us, and please come again soon.",
    "country": [("France", "Peru")[n % 2] for n in ROWS],
}


def export(columns):
    """From "Header=content, ...", where a content is a key of CONTENT."""
    pairs = (column.rsplit("=", 1) for column in columns.split(", "))
    return pd.DataFrame({header: CONTENT[content] for header, content in pairs})


def shop(**changes):
    return export("customer=user, sku=id, rating=stars, review=text").assign(**changes)


def counts(source, **options):
    summary = store_reviews(source, "shop", **options)
    return summary["reviews"], summary["users"], summary["items"]


@pytest.mark.parametrize(
    "columns",
    [
        "Kundenname=user, Artikel-Nr.=id, Sterne=stars, Bewertung=text, Antwort=reply, Datum=date",
        "Nom du client=user, Référence produit=id, Note=stars, Avis=text, Réponse=reply",
        "Correo electrónico=mail, Nombre del producto=product, Calificación=stars, Opinión=text",
        "Автор=user, Товар=product, Оценка=stars, Отзыв=text, Дата=date",
        "用户名=user, 商品编号=id, 评分=stars, 评论内容=text",
        "投稿者=user, 商品名=product, 評価=stars, レビュー=text",
        "Asiakas=mail, Tuote=product, Tähdet=stars, Arvostelu=text",
        "user_id=blank, email=mail, product_id=blank, handle=handle, score=stars, body=text",
        "name=user, product=product, stars=stars, comments=count, reviews=count, thoughts=text",
        "author=user, post_id=id, title=headline, rating=stars, feedback=flag, message=text",
        "review/profileName=user, beer/beerId=id, review/overall=stars, review/text=text",
        "author.steamid=user, app_id=id, review=text, votes_up=count, review_score=stars",
        "reviewer.displayName=user, place_id=id, starRating=stars, comment=text, "
        "reviewReply.comment=reply",
        "Review Consumer User Id=user, sku=id, Review Stars=stars, Review Content=text, "
        "comment_content=reply, comment_public=flag",
        "UserNickname=user, ProductExternalId=id, Rating=stars, ReviewText=text, Title=headline",
    ],
)
def test_columns_are_found_by_name_and_content(columns):
    reviews = prepare(export(columns), "shop").reviews
    assert (reviews["text"].tolist(), reviews["rating"].tolist()) == (TEXTS, STARS)
    assert (reviews["user"].nunique(), reviews["item"].nunique()) == (12, 6)
    assert not set(reviews["title"]) & set(CONTENT["headline"])


@pytest.mark.parametrize(
    ("header", "shown", "hidden"),
    [
        ("state", "published", "unpublished"),
        ("comment_approved", "1", "0"),
        ("comment_approved", "1", "post-trashed"),
        ("Published", "TRUE", "FALSE"),
        ("is_spam", "no", "yes"),
        ("Deleted", "", "true"),
        ("Review Status", "Active", "Reported"),
        ("Status", "Freigegeben", "Abgelehnt"),
        ("verdict", "approved", "rejected"),
    ],
)
def test_what_the_shop_does_not_show_is_dropped_and_said_first(header, shown, hidden):
    summary = store_reviews(shop(**{header: [hidden] * 9 + [shown] * 27}), "shop")
    assert summary["dropped"] == {"spam, rejected or not published": 9}
    assert summary_lines(summary)[0].startswith("9 of 36 rows (25%) are dropped: spam")


@pytest.mark.parametrize(
    "column", [{"State": "Ohio"}, {"Order Status": ["pending", "active"] * 18}, {"verified": 0}]
)
def test_other_statuses_drop_nothing(column):
    assert counts(shop(**column)) == (36, 12, 6)


@pytest.mark.parametrize("value", ["Cliente verificado", "匿名用户", "0", "NULL", "4,41E+11"])
def test_a_value_that_many_share_is_not_one_person(value):
    summary = store_reviews(shop(customer=[value] * 24 + USERS[24:]), "shop")
    assert (summary["reviews"], summary["users"]) == (36, 36)
    assert any(f'"{value}" (24)' in note for note in summary["notes"])


def test_a_busy_reviewer_who_changes_a_review_is_one_person():
    products = [*range(33), 0, 0, 1]
    assert counts(shop(customer="fan", sku=products)) == (33, 1, 33)


def test_a_column_that_tells_people_apart_beats_a_shared_id():
    frame = shop(customer_id=[-1] * 30 + [*range(6)]).rename(columns={"customer": "Guest Email"})
    assert counts(frame) == (36, 12, 6)


@pytest.mark.parametrize("ids", [{}, {"review_id": list(ROWS)}])
def test_a_row_that_was_scraped_twice_counts_once(ids):
    once = shop(**ids).drop(columns="customer")
    assert store_reviews(pd.concat([once, once[:20]]), "shop")["dropped"] == {
        "repeats another row": 20
    }


def test_strangers_may_say_the_same_few_words():
    assert counts(shop(customer="", rating=5, review="Great, thanks")) == (36, 36, 6)


def test_products_are_named_by_titles_and_handles_but_not_by_headlines():
    def titles(frame):
        return set(prepare(frame, "shop").titles)

    assert titles(shop(title=PRODUCTS)) == set(NAMES)
    assert titles(shop(product_handle=HANDLES).rename(columns={"sku": "product_id"})) == {*HANDLES}
    assert all("Awful" not in name for name in titles(shop(title=["Awful"] + [""] * 35)))


@pytest.mark.parametrize("left_out", [[], ["Book Id"]])
def test_a_books_author_is_not_its_reviewer(left_out):
    frame = export("Book Id=id, Title=product, Author=country, Rating=stars, Review=text")
    frame["Author"] = frame["Title"].str[:3]
    dataset = prepare(frame.drop(columns=left_out), "shop")
    assert (dataset.summary["users"], set(dataset.titles)) == (36, set(NAMES))


def test_thumbs_up_and_down_are_a_ratio():
    frame = shop(**{"Thumbs Up": 3, "Thumbs Down": 1})
    assert set(prepare(frame, "shop").reviews["helpful_ratio"]) == {0.75}


@pytest.mark.parametrize("top", [6, 7])
def test_a_short_scale_is_not_taken_for_ten_points(top):
    frame = shop(rating=[top] * 20 + STARS[20:])
    with pytest.raises(InputError, match=f"--scale 1-{top}"):
        prepare(frame, "shop")
    assert prepare(frame, "shop", scale=f"1-{top}").reviews["rating"][0] == 5
    assert prepare(frame, "shop", scale=f"{top}-1").reviews["rating"][0] == 1


@pytest.mark.parametrize(
    "labels", [("negative", "neutral", "positive"), ("NEG", "neu", "Pos"), (0, 1, 2), (-1, 0, 1)]
)
def test_sentiment_labels_become_stars(labels):
    frame = pd.DataFrame({"text": TEXTS, "sentiment": labels * 12})
    assert prepare(frame, "shop").reviews["rating"].tolist() == [1, 3, 5] * 12


@pytest.mark.parametrize(
    ("good", "bad", "filler"),
    [
        ("Pros", "Cons", "N/A"),
        ("What did you like?", "What could be better?", "Nothing."),
        ("Vorteile", "Nachteile", "Keine negativen Punkte"),
        ("Достоинства", "Недостатки", "нет"),
    ],
)
def test_liked_and_disliked_are_joined_without_fillers(good, bad, filler):
    frame = shop(**{good: "Bright", bad: ["No switch"] + [filler] * 35})
    texts = prepare(frame, "shop").reviews["text"]
    assert texts[:2].tolist() == [f"{TEXTS[0]}\nBright\nNo switch", f"{TEXTS[1]}\nBright"]


def test_a_file_about_one_business_loads_but_unknown_products_are_never_merged():
    frame = export("Name=row, Stars=stars, Title=headline, Review=text, Country=country")
    assert set(prepare(frame, "shop", product="Corner Café").titles) == {"Corner Café"}
    assert counts(frame) == (36, 36, 1)
    with pytest.raises(InputError, match="could hold the product: 'Gizmo'.*--product NAME"):
        prepare(frame.assign(Gizmo=PRODUCTS), "shop")


def test_a_file_with_no_header_keeps_its_first_row(tmp_path):
    export("a=mail, b=handle, c=stars, d=text").to_csv(tmp_path / "r", header=False, index=False)
    summary = store_reviews(tmp_path / "r", "shop")
    assert (summary["reviews"], summary["users"], summary["items"]) == (36, 12, 6)
    assert "@" not in json.dumps(summary)


@pytest.mark.parametrize("mark", ",;|")
def test_a_stray_quotation_mark_swallows_no_rows(mark, tmp_path):
    texts = [f"Fine for {n} weeks" for n in ROWS]
    texts[3], texts[14] = '"Fine so far', 'Fits a 14"'
    rows = [shop().columns, *shop(review=texts).astype(str).to_numpy()]
    (tmp_path / "r").write_text("\n".join(map(mark.join, rows)))
    assert prepare(tmp_path / "r", "shop").reviews["text"].tolist() == texts


@pytest.mark.parametrize(
    "text",
    [
        "Лампа светит ярко и ровно",
        "这盏灯很亮，做工也不错",
        "It is the one that we like the most and it’s olé",
    ],
)
def test_a_cut_character_is_asked_about_and_costs_only_itself(text, tmp_path):
    content = shop(review=text).to_csv(index=False, lineterminator="\n").encode()
    (tmp_path / "r").write_bytes(content[:-2] + b"\n")
    with pytest.raises(InputError, match="cut off.*--encoding utf-8"):
        prepare(tmp_path / "r", "shop")
    texts = prepare(tmp_path / "r", "shop", encoding="utf-8").reviews["text"]
    assert texts.tolist() == [text] * 35 + [text[:-1] + "\ufffd"]


def test_sheets_are_read_together_though_their_columns_differ_a_little(tmp_path):
    with pd.ExcelWriter(tmp_path / "r.xlsx") as book:
        shop()[:20].to_excel(book, sheet_name="May", index=False)
        later = shop(status=["ok"] * 35 + ["spam"])[20:].rename(columns=str.title)
        later.iloc[:, ::-1].to_excel(book, sheet_name="June", index=False)
        export("sku=id, price=count").to_excel(book, sheet_name="Prices", index=False)
    assert prepare(tmp_path / "r.xlsx", "shop").reviews["text"].tolist() == TEXTS[:35]


@pytest.mark.parametrize("way", ["folder", "pattern", "list", "zip"])
def test_each_of_many_files_may_be_one_product(way, tmp_path):
    folder = tmp_path / "exports"
    folder.mkdir()
    for name, rows in shop(sku=PRODUCTS).groupby("sku"):
        rows.drop(columns="sku").to_csv(folder / f"{name}.csv", index=False)
    (folder / "logo.png").write_bytes(b"\x89PNG")
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for path in folder.iterdir():
            archive.write(path, f"exports/{path.name}")
    sources = {"pattern": folder / "*.csv", "list": sorted(folder.glob("*.csv"))}
    source = {**sources, "folder": folder, "zip": tmp_path / "all.zip"}[way]
    dataset = prepare(source, "shop")
    assert (len(dataset.reviews), set(dataset.titles)) == (36, set(NAMES))


def test_reviews_in_a_file_with_other_columns_are_counted_as_dropped(tmp_path):
    shop().to_csv(tmp_path / "a.csv", index=False)
    export("product=id, stars=stars, body=text")[:5].to_csv(tmp_path / "b.csv", index=False)
    assert store_reviews(tmp_path, "shop")["dropped"] == {
        "in a file or sheet with other columns": 5
    }


def test_blocks_of_keys_and_values_are_records(tmp_path):
    frame = export("wine/wineId=id, review/userId=user, review/points=stars, review/text=text")
    blocks = ["\n".join(f"{k}: {v}" for k, v in row.items()) for row in frame.to_dict("records")]
    blocks[0] += "\nVerdict: keep it"
    (tmp_path / "r").write_text("\n\n".join(blocks))
    texts = prepare(tmp_path / "r", "shop").reviews["text"]
    assert texts.tolist() == [TEXTS[0] + "\nVerdict: keep it", *TEXTS[1:]]


def test_google_takeout_loads(tmp_path):
    reviews = [
        {
            "reviewer": {"displayName": f"Visitor {n}"},
            "starRating": ["ONE", "TWO", "THREE", "FOUR", "FIVE"][n % 5],
            "comment": TEXTS[n],
            "createTime": "2025-06-30T10:00:00.123Z",
            "name": f"accounts/1/locations/2/reviews/{n}",
        }
        for n in ROWS
    ]
    (tmp_path / "reviews.json").write_text(json.dumps({"reviews": reviews}, indent=1))
    found = prepare(tmp_path / "reviews.json", "shop").reviews
    assert (found["rating"].tolist(), set(found["date"])) == (STARS, {"2025-06-30"})


@pytest.mark.parametrize(
    "products",
    [
        {"ID": range(6), "Position": range(6), "SKU": sorted(set(IDS)), "Name": NAMES},
        {
            "Handle": [name for name in NAMES for _ in "ab"],
            "Title": [title for name in NAMES for title in (name, "")],
            "Variant SKU": [sku for n in range(6) for sku in ("other", f"'{81000 + n}")],
        },
        {"Our own code": sorted(set(IDS)), "Title": NAMES},
    ],
)
def test_a_product_export_is_joined_by_the_column_whose_values_match(products):
    titles = prepare(shop(), "shop", items=pd.DataFrame(products)).titles
    assert titles[IDS].tolist() == PRODUCTS


def test_a_product_export_may_know_only_the_handles_and_its_columns_can_be_chosen():
    reviews = export("product_id=id, product_handle=handle, rating=stars, body=text")
    products = export("Handle=handle, Title=product, Brand=country")
    assert set(prepare(reviews, "shop", items=products).titles) == set(NAMES)
    chosen = prepare(reviews, "shop", items=products, item_columns={"title": "brand"})
    assert set(chosen.reviews["title"]) == {"France", "Peru"}


def test_nested_details_do_not_count_towards_the_limit_on_columns(tmp_path):
    details = dict.fromkeys(map(str, range(limits.COLUMNS)), "x")
    record = {"parent_asin": IDS[0], "title": "Blue Lamp", "details": details}
    (tmp_path / "meta").write_text(f"{json.dumps(record)}\n" * 2)
    assert prepare(shop(), "shop", items=tmp_path / "meta").titles[IDS[0]] == "Blue Lamp"


@pytest.mark.parametrize("path", ["~$reviews.xlsx", "~nobody-here/r.csv", "a\0b", "x" * 5000])
def test_an_odd_path_gets_a_message(path):
    with pytest.raises(InputError, match="Excel|does not exist"):
        prepare(path, "shop")
