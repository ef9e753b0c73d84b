"""Download a category of Amazon reviews, collected by Julian McAuley's lab, and its titles."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

import requests
import urllib3
from filelock import FileLock

from ..errors import InputError
from ..progress import Progress, Update, silent
from ..storage.files import home
from .reading.limits import MEGABYTE
from .reading.unpacking import GZIP, Unpacked

ADDRESS_SETTING = "WHYREC_AMAZON_URL"
_WAIT_SECONDS = 30


@dataclass(frozen=True)
class Collection:
    """Where one year's files are. `{}` stands for the category."""

    address: str
    reviews: str
    five_core: str | None
    titles: str
    category_names: str

    @property
    def categories(self) -> list[str]:
        return sorted(self.category_names.split())


_IN_BOTH_YEARS = """Automotive Books CDs_and_Vinyl Cell_Phones_and_Accessories Digital_Music
    Clothing_Shoes_and_Jewelry Electronics Grocery_and_Gourmet_Food Health_and_Personal_Care
    Home_and_Kitchen Kindle_Store Movies_and_TV Musical_Instruments Office_Products
    Patio_Lawn_and_Garden Pet_Supplies Sports_and_Outdoors Tools_and_Home_Improvement
    Toys_and_Games Video_Games """
COLLECTIONS = {
    2014: Collection(
        "https://snap.stanford.edu/data/amazon/productGraph/categoryFiles/",
        "reviews_{}.json.gz",
        "reviews_{}_5.json.gz",
        "meta_{}.json.gz",
        _IN_BOTH_YEARS + "Amazon_Instant_Video Apps_for_Android Baby Beauty",
    ),
    2023: Collection(
        "https://mcauleylab.ucsd.edu/public_datasets/data/amazon_2023/raw/",
        "review_categories/{}.jsonl.gz",
        None,
        "meta_categories/meta_{}.jsonl.gz",
        _IN_BOTH_YEARS
        + """All_Beauty Amazon_Fashion Appliances Arts_Crafts_and_Sewing Baby_Products
        Beauty_and_Personal_Care Gift_Cards Handmade_Products Health_and_Household
        Industrial_and_Scientific Magazine_Subscriptions Software Subscription_Boxes Unknown""",
    ),
}


@dataclass(frozen=True)
class Fetched:
    """`titles` is None, and `problem` says why, if only the reviews could be had."""

    reviews: Path
    titles: Path | None
    problem: str = ""


def fetch(
    category: str, year: int = 2014, five_core: bool = False, progress: Progress = silent
) -> Fetched:
    """A finished file is not fetched again, and a broken download goes on where it stopped."""
    if year not in COLLECTIONS:
        raise InputError(f"There is no collection of {year}. Choose 2014 or 2023.")
    collection = COLLECTIONS[year]
    known = {name.lower(): name for name in collection.categories}
    name = known.get(re.sub(r"[\s,_-]+", "_", category.strip().lower().replace("&", "and")))
    if not name:
        raise InputError(
            f"Amazon {year} has no category {category!r}. Choose from: {', '.join(known.values())}."
        )
    pattern = collection.five_core if five_core else collection.reviews
    if not pattern:
        raise InputError(
            f"Amazon {year} has no 5-core files with text. Fetch the whole category, and prepare "
            "it with --min-user-reviews 5 --min-item-reviews 5."
        )
    address = os.environ.get(ADDRESS_SETTING, collection.address).rstrip("/")
    folder = home() / "artifacts" / "downloads" / str(year)
    reviews = _download(f"{address}/{pattern.format(name)}", folder, progress)
    try:
        titles = _download(f"{address}/{collection.titles.format(name)}", folder, progress)
    except InputError as error:
        return Fetched(reviews, None, f"The reviews are here, but their titles are not. {error}")
    return Fetched(reviews, titles)


def _download(url: str, folder: Path, progress: Progress) -> Path:
    path = folder / url.rpartition("/")[2]
    partial, version = (path.with_name(path.name + end) for end in (".part", ".version"))
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_name(f"{path.name}.lock")):
        if path.exists():
            return path
        try:
            _receive(url, partial, version, progress)
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
            raise InputError(
                f"The connection to {url} failed ({type(error).__name__}). Check the network and "
                "try again; the download goes on where it stopped."
            ) from error
        is_whole = _is_whole(partial, progress)
        version.unlink(missing_ok=True)
        if not is_whole:
            partial.unlink()
            raise InputError(
                f"What {url} sent is not a whole gzip file. If this network has a sign-in page, "
                "sign in. Then try again."
            )
        return partial.replace(path)


def _receive(url: str, partial: Path, version: Path, progress: Progress) -> None:
    have = partial.stat().st_size if partial.exists() else 0
    headers = {"Accept-Encoding": "identity"}
    if have:
        headers["Range"] = f"bytes={have}-"
        # If the file has changed since, the server starts again from its first byte.
        if version.exists() and (tag := version.read_text("latin-1")):
            headers["If-Range"] = tag
    with requests.get(url, headers=headers, stream=True, timeout=_WAIT_SECONDS) as reply:
        if have and reply.status_code == requests.codes.range_not_satisfiable:
            return
        if not reply.ok:
            raise InputError(
                f"{url} answered with error {reply.status_code}. Try again later. If the files "
                f"have moved, set {ADDRESS_SETTING} to their folder's address."
            )
        if reply.status_code != requests.codes.partial_content:
            have = 0
        length = reply.headers.get("Content-Length", "")
        total = have + int(length) if length.isdecimal() else 0
        with partial.open("ab" if have else "wb") as file:
            tag = reply.headers.get("ETag") or reply.headers.get("Last-Modified", "")
            version.write_text(tag, "latin-1")
            while chunk := reply.raw.read1(MEGABYTE, decode_content=False):
                have += file.write(chunk)
                size = f" of {total / MEGABYTE:,.0f}" if total else ""
                message = f"Downloading {partial.stem}: {have / MEGABYTE:,.0f}{size} MB"
                progress(Update(message, have / total if total else 0.0))


def _is_whole(path: Path, progress: Progress) -> bool:
    """gzip's own checksum catches an error page, a silent cut and a wrong join alike."""
    with path.open("rb") as file:
        if file.read(len(GZIP)) != GZIP:
            return False
    content = Unpacked(path)
    try:
        for _ in content.blocks():
            progress(Update(f"Checking {path.stem}", content.fraction))
    except InputError:
        return False
    return True
