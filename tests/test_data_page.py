"""The Data page, and downloads from a server on loopback."""

import gzip
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from click.testing import CliRunner
from streamlit.testing.v1 import AppTest

from whyrec.core.cli import main
from whyrec.core.data.demo import simulate
from whyrec.core.data.fetch import ADDRESS_SETTING, fetch
from whyrec.core.data.library import dataset_names, load_dataset
from whyrec.core.data.prepare import prepare
from whyrec.core.errors import InputError
from whyrec.pages import data

pytestmark = pytest.mark.usefixtures("empty_home")

SHOP = simulate(300, 40, 18).reviews
REVIEWS = gzip.compress(SHOP.drop(columns="title").to_json(orient="records", lines=True).encode())
TITLES = gzip.compress(b"{'asin': 'book-1', 'title': 'Fetched Title'}\n")


class Mirror(BaseHTTPRequestHandler):
    """Serves the two files. Each entry of `server.faults` spoils one reply."""

    def do_GET(self):
        fault = self.server.faults.pop(0) if self.server.faults else None
        self.server.asked.append((self.path, self.headers["Range"]))
        if isinstance(fault, int):
            self.send_error(fault)
            return
        body = b"<html>Sign in" if fault == "page" else TITLES if "meta_" in self.path else REVIEWS
        resumes = self.headers["If-Range"] == '"1"' and fault != "no ranges"
        body = body[int(self.headers["Range"][6:-1]) if resumes else 0 :]
        self.send_response(206 if resumes else 200)
        self.send_header("ETag", '"1"')
        if fault != "silent cut":
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:1000] if fault in ("cut", "silent cut") else body)

    def log_message(self, *arguments):
        """Keep the test's output quiet."""


@pytest.fixture(autouse=True)
def mirror(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.faults, server.asked = [], []
        monkeypatch.setenv(ADDRESS_SETTING, f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_a_category_is_downloaded_once_with_its_titles(mirror):
    for _ in range(2):
        printed = CliRunner().invoke(main, ["fetch", "video games", "--year", "2023", "--json"])
    files = json.loads(printed.stdout)
    assert prepare(files["path"], "games", items=files["items"]).titles["book-1"] == "Fetched Title"
    assert [path for path, _ in mirror.asked] == [
        "/review_categories/Video_Games.jsonl.gz",
        "/meta_categories/meta_Video_Games.jsonl.gz",
    ]


@pytest.mark.parametrize("second_reply", [None, "no ranges"])
def test_a_cut_download_goes_on_where_it_stopped(second_reply, mirror):
    mirror.faults += ["cut", second_reply]
    with pytest.raises(InputError, match="goes on where it stopped"):
        fetch("Books", five_core=True)
    updates = []
    assert fetch("Books", 2014, True, updates.append).reviews.read_bytes() == REVIEWS
    assert mirror.asked[1] == ("/reviews_Books_5.json.gz", "bytes=1000-")
    assert updates[-1].fraction == 1


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (404, "error 404"),
        (503, "error 503"),
        ("page", "not a whole"),
        ("silent cut", "not a whole"),
    ],
)
def test_a_bad_reply_is_explained_and_never_kept(fault, message, mirror):
    mirror.faults.append(fault)
    with pytest.raises(InputError, match=message):
        fetch("Books")
    assert fetch("Books").reviews.read_bytes() == REVIEWS


def test_reviews_are_usable_without_their_titles(mirror):
    mirror.faults += [None, 404]
    fetched = fetch("Books")
    assert (fetched.reviews.read_bytes(), fetched.titles) == (REVIEWS, None)
    assert "titles are not" in fetched.problem


def test_an_unknown_category_asks_no_server(mirror):
    with pytest.raises(InputError, match="Choose from: .*Books"):
        fetch("../Boks")
    assert mirror.asked == []


def script():
    from whyrec.pages import data

    data.show()


def opened(way=None):
    page = AppTest.from_function(script, default_timeout=60).run()
    return page.radio[0].set_value(way).run() if way else page


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label.startswith(label))


def from_path(path):
    return opened("Path on this computer").text_input[0].set_value(str(path)).run()


def texts(page):
    assert not page.exception
    return "\n".join(text.value for text in page.text)


def funnel_title(page):
    return json.loads(page.get("vega_lite_chart")[0].proto.spec)["title"]


def test_the_funnel_follows_the_thresholds_and_prepare_keeps_what_it_showed(tmp_path):
    SHOP.to_csv(tmp_path / "My Shop.csv")
    page = from_path(tmp_path / "My Shop.csv")
    assert funnel_title(page) == "300 of 300 rows are kept"
    labelled(page.slider, "Fewest votes").set_value(5).run()
    voted = (SHOP["helpful_votes"] >= 5).sum()
    assert funnel_title(page) == f"{voted} of 300 rows are kept"
    labelled(page.button, "Prepare").click().run()
    assert f"my-shop: {voted} reviews" in texts(page)
    assert len(load_dataset("my-shop").reviews) == voted


def test_an_upload_with_two_likely_columns_asks_and_shows_no_address():
    content = (
        SHOP.assign(Comment="Some other words here", user=SHOP["user"] + "@example.com")
        .to_csv()
        .encode()
    )
    page = opened().file_uploader[0].set_value([("../up.csv", content, "text/csv")]).run()
    assert "Which column holds the review's text?" in texts(page)
    assert "@" not in page.dataframe[0].value.to_csv()
    labelled(page.multiselect, "Review's text").set_value(["Comment"]).run()
    assert page.dataframe[0].value["user"].str.fullmatch(r"Reader \d").all()
    labelled(page.button, "Prepare").click().run()
    assert set(load_dataset("up").reviews["text"]) == {"Some other words here"}


def test_mistakes_are_explained_on_the_page(tmp_path):
    assert "does not exist" in texts(from_path(tmp_path / "none.csv"))
    SHOP[:12].to_csv(tmp_path / "few.csv")
    page = from_path(tmp_path / "few.csv")
    assert "would keep 12" in texts(labelled(page.radio, "Start from").set_value("paper").run())


def test_questions_name_the_pages_own_controls(tmp_path):
    SHOP.assign(rating=SHOP["rating"] + 2).to_csv(tmp_path / "r.csv")
    page = from_path(tmp_path / "r.csv")
    assert '"Rating scale"' in texts(page) and "--" not in texts(page)
    labelled(page.text_input, "Rating scale").set_value("1-7").run()
    assert funnel_title(page) == "300 of 300 rows are kept"


def test_a_large_loss_is_explained_before_preparing(tmp_path):
    SHOP.assign(status=["spam", "ok"] * 150).to_csv(tmp_path / "r.csv")
    assert "(50%) are dropped: spam" in from_path(tmp_path / "r.csv").warning[0].value


def test_the_form_outlasts_a_wrong_pick(tmp_path):
    SHOP.to_csv(tmp_path / "r.csv")
    page = from_path(tmp_path / "r.csv")
    labelled(page.text_input, "Name").set_value("mine").run()
    labelled(page.slider, "Fewest votes").set_value(5).run()
    assert "No row" in texts(labelled(page.selectbox, "Stars").set_value("title").run())
    labelled(page.selectbox, "Stars").set_value("rating").run()
    assert labelled(page.text_input, "Name").value == "mine"
    assert labelled(page.slider, "Fewest votes").value == 5


def test_next_months_file_gets_the_corrected_columns_and_can_be_added(tmp_path):
    prepare(SHOP[:200], "shop", columns={"item": "title"})
    SHOP[200:].to_csv(tmp_path / "r.csv", index=False)
    page = from_path(tmp_path / "r.csv")
    assert labelled(page.selectbox, "Product").value == "title"
    labelled(page.selectbox, "Put them in").set_value("shop").run()
    labelled(page.button, "Add the reviews").click().run()
    assert "Added 100 reviews to the 200" in texts(page)


def test_the_page_downloads_only_when_asked(mirror):
    page = opened("Download Amazon")
    assert mirror.asked == []
    labelled(page.button, "Download").click().run()
    labelled(page.button, "Prepare").click().run()
    assert load_dataset(dataset_names()[1]).titles["book-1"] == "Fetched Title"


def test_deleting_asks_first():
    prepare(SHOP, "shop")
    page = labelled(opened().selectbox, "Data set to delete").set_value("shop").run()
    assert "This deletes the 300 prepared reviews" in texts(page)
    assert dataset_names() == ["demo", "shop"]
    labelled(page.button, "Yes, delete").click().run()
    assert dataset_names() == ["demo"]


def test_a_read_only_page_only_lists(monkeypatch):
    prepare(SHOP, "shop")
    monkeypatch.setattr(data, "read_only", lambda: True)
    page = opened()
    assert page.dataframe[0].value["name"].tolist() == ["demo", "shop"]
    assert not [*page.button, *page.radio, *page.selectbox, *page.text_input, *page.file_uploader]
