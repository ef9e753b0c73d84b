"""The same reviews, saved in every way that people save them, give the same data set."""

import csv
import gzip
import io
import json
import zipfile

import pandas as pd
import pytest
from hypothesis import given, strategies as st
from openpyxl import Workbook

from whyrec.core.data.prepare import prepare
from whyrec.core.data.reading import limits, unpacking
from whyrec.core.data.reading.tables import read_table
from whyrec.core.errors import InputError
from whyrec.core.storage.spreadsheets import table_bytes

pytestmark = pytest.mark.usefixtures("empty_home")

HEADER = ["Customer ID", "ISBN", "Product Name", "Stars", "Review"]
ROWS = [
    ["007", "0012345679", "null", "5", "It’s got a café; the rest is fine, too."],
    ["NA", "0098765434", "N/A", "2", 'She said "no", twice.\nSo did I.'],
    ["7", "0012345679", "null", "4", "=2*3 chapters were good, for €5."],
]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
FRAME = pd.DataFrame(RECORDS)
LINES = "".join(json.dumps(record) + "\n" for record in RECORDS).encode()


def delimited(rows=(HEADER, *ROWS), **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def workbook():
    book = Workbook()
    book.active.append(["About this export"])
    for title, rows in (("January", ROWS[:2]), ("February", ROWS[2:])):
        sheet = book.create_sheet(title)
        for row in (["Reviews"], [], HEADER):
            sheet.append(row)
        for user, isbn, name, stars, text in rows:
            sheet.append([user, int(isbn), name, float(stars), text])
            sheet.cell(sheet.max_row, 2).number_format = "0000000000"
            sheet.cell(sheet.max_row, 5).data_type = "s"
    book.save(content := io.BytesIO())
    return content.getvalue()


FILES = {
    "csv": delimited().encode(),
    "byte order mark": delimited().encode("utf-8-sig"),
    "windows": delimited(delimiter=";").encode("cp1252"),
    "unicode text": delimited(delimiter="\t").encode("utf-16"),
    "old mac": delimited(lineterminator="\r", quoting=csv.QUOTE_ALL).encode(),
    "title rows": delimited([["Reviews, 2025"], [""] * 5, HEADER, [""] * 5, *ROWS]).encode(),
    "opened in the wrong encoding": delimited().encode().decode("cp1252").encode(),
    "guarded formulas": table_bytes(FRAME),
    "json lines": LINES,
    "commented json lines": b"// Exported today\n" + LINES.replace(b"}", b",}"),
    "indented records": "\n".join(json.dumps(record, indent=1) for record in RECORDS).encode(),
    "python literals": "\n".join(map(repr, RECORDS)).encode(),
    "json array": json.dumps(RECORDS, indent=2).encode(),
    "wrapped array": json.dumps({"data": {"reviews": RECORDS}, "page": 1}).encode(),
    "parquet": FRAME.to_parquet(),
    "xlsx": workbook(),
    "gzip": gzip.compress(LINES),
    "gzipped parquet": gzip.compress(FRAME.to_parquet()),
    "zip": zipped({"a/r.csv": delimited(), "__MACOSX/._r.csv": "x", "README.txt": "Hello"}),
    "zipped xlsx": zipped({"r.xlsx": workbook()}),
}


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "reviews"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.mark.parametrize("form", FILES)
def test_every_form_gives_the_same_data(form, saved):
    dataset = prepare(saved(FILES[form]), "shop")
    assert dataset.reviews[["user", "item", "title", "text"]].to_numpy().tolist() == [
        [user, item, title, text] for user, item, title, _, text in ROWS
    ]
    assert dataset.key == prepare(FRAME, "frame").key


@pytest.mark.parametrize("form", ["csv", "unicode text", "gzip"])
def test_the_ends_of_blocks_change_nothing(form, saved, monkeypatch):
    monkeypatch.setattr(unpacking, "BLOCK_BYTES", 151)
    assert read_table(saved(FILES[form])).equals(FRAME)


def test_an_accent_after_many_plain_rows_is_decoded(saved, monkeypatch):
    monkeypatch.setattr(unpacking, "BLOCK_BYTES", 500)
    content = "item,text\n" + "a,This is plain\n" * 200 + "b,The café is nice\n"
    assert read_table(saved(content.encode("cp1252")))["text"].iloc[-1] == "The café is nice"


CODE_PAGES = {
    "cp1250": "Świetna książka, polecam każdemu. Przesyłka dotarła szybko.",
    "cp1251": "Отличный товар, быстрая доставка. Рекомендую.",
    "cp1252": "Muy buen libro, llegó rápido. Lo recomendaré a los niños.",
    "cp1253": "Πολύ καλό προϊόν, γρήγορη αποστολή. Το συνιστώ.",
    "cp1254": "Ürün çok güzel, kargo hızlı geldi. Teşekkür ederim, beğendim.",
    "cp932": "とても良い商品でした。配送も早かったです。",
    "cp949": "배송이 빠르고 품질이 정말 좋아요. 추천합니다.",
    "cp950": "商品品質很好，出貨速度很快，非常推薦這個賣家。",
    "mac-roman": "It’s a “great” book – I loved the café scene.",
}


@pytest.mark.parametrize(("encoding", "text"), CODE_PAGES.items(), ids=CODE_PAGES)
def test_a_spreadsheet_saved_in_its_countrys_code_page_keeps_its_letters(encoding, text, saved):
    content = delimited([("item", "text"), *[("a", text)] * 5]).encode(encoding)
    assert read_table(saved(content))["text"].tolist() == [text] * 5


CELLS = st.text("ab ,;|\t\"'\n=é書\\", max_size=12).map(lambda text: f"x{text}x")


@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=8), st.sampled_from(",;|"))
def test_any_cells_are_read_back_as_written(tmp_path_factory, rows, delimiter):
    path = tmp_path_factory.getbasetemp() / "cells"
    records = [{"item": item, "text": text} for item, text in rows]
    as_csv = delimited([("item", "text"), *rows], delimiter=delimiter)
    for content in (as_csv, "\n".join(map(json.dumps, records)), json.dumps(records)):
        path.write_bytes(content.encode())
        assert read_table(path).to_dict("records") == records


def test_a_broken_csv_row_costs_only_itself(saved):
    path = saved(
        'user,item,rating,text\na,x,5,"Never closed, alas\nb,x,4,Fine\nc,x,3,"Good, really"\n'
        'd,x,2,one,too many\ne,x,1,"Say \\"no\\", please"\nf,x\n'
    )
    dataset = prepare(path, "shop")
    assert dataset.reviews["text"].tolist() == ["Fine", "Good, really", 'Say "no", please']
    assert dataset.summary["read"] == 6
    assert dataset.summary["dropped"] == {
        "a quotation mark is out of place": 1,
        "more cells than the header has": 1,
        "no rating": 1,
    }
    with pytest.raises(InputError, match="broken rows"):
        read_table(path)


def test_quotation_marks_in_an_unquoted_tsv_are_text(saved):
    texts = ['"Great" book', '"Never closed', "Plain", 'It is 12"']
    rows = "".join(f"u{n}\tx\t5\t{text}\n" for n, text in enumerate(texts))
    assert read_table(saved("user\titem\trating\ttext\n" + rows))["text"].tolist() == texts


def test_a_broken_json_line_costs_only_itself(saved, tmp_path):
    code = f"{{'Review': open({str(tmp_path / 'ran')!r}, 'w')}}\n".encode()
    dataset = prepare(saved(b'{"Stars": 5, "Rev\n[1]\n' + code + LINES), "shop")
    assert (len(dataset.reviews), dataset.summary["dropped"]) == (3, {"not a JSON object": 3})
    assert not (tmp_path / "ran").exists()


def test_a_last_line_that_is_cut_short_costs_only_itself(saved):
    assert prepare(saved(LINES[:-20]), "shop").summary["dropped"] == {"not a JSON object": 1}


def test_a_column_named_like_a_pattern_does_no_harm():
    assert prepare(FRAME.assign(**{"*": 1}), "odd").key == prepare(FRAME, "plain").key


def test_nested_keys_are_columns(saved):
    record = {"user": {"id": 7}, "product": {"id": 1, "name": "Mug"}, "stars": 5, "text": "Good"}
    row = prepare(saved(json.dumps(record)), "shop").reviews.iloc[0]
    assert row[["user", "item", "title"]].tolist() == ["7", "1", "Mug"]


def test_numbers_in_a_dataframe_become_the_ids_they_were():
    frame = pd.DataFrame({"user": [7, None], "item": [1, "b"], "rating": 5, "text": ["A", None]})
    assert prepare(frame, "shop").reviews[["user", "item"]].to_numpy().tolist() == [["7", "1"]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (",".join(HEADER).encode(), "no rows"),
        (gzip.compress(LINES)[:-20], "damaged or cut short"),
        (FRAME.to_parquet()[:-20], "damaged Parquet"),
        (workbook()[:-200], "damaged or cut short"),
        (json.dumps(RECORDS).encode()[:-9], "not valid JSON"),
        (zipped({"a.png": "1", "b.pdf": "2"}), "holds no table"),
        (b"\xd0\xcf\x11\xe0" + bytes(100), "Save it as xlsx"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a table"),
        (b"[" * 100_000, "levels deep"),
        (LINES + b'{"a":' * 5000 + b"1" + b"}" * 5000, "levels deep"),
        (b"item,rating,text\nx,5," + b"a" * (limits.FIELD_CHARACTERS + 1), "1,000,000 characters"),
        (gzip.compress(b"a" * (limits.LINE_BYTES + 1), 1), "line of over 16 MB"),
        (b"a," * 3000, "2,000 columns"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unusable_file_is_refused_with_its_cause(content, message, saved):
    with pytest.raises(InputError, match=message):
        prepare(saved(content), "shop")


@pytest.mark.parametrize("pack", [gzip.compress, lambda content: zipped({"r.csv": content})])
def test_a_file_that_unpacks_too_far_is_refused(pack, saved, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks to more than"):
        prepare(saved(pack(b"item,rating,text\n" + b"x,5,Good\n" * 100_000)), "shop")


def test_a_wrong_path_is_named(tmp_path):
    with pytest.raises(InputError, match="nothing.csv does not exist"):
        prepare(tmp_path / "nothing.csv", "shop")
    with pytest.raises(InputError, match="holds no table"):
        prepare(tmp_path, "shop")
