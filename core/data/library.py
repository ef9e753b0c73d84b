"""The prepared data sets, by name.

A name is a small record that points to a content key. Data and results live under the key, so
giving a name to another file can neither destroy them nor pass them off as that file's.
"""

import json
import re
import shutil
from collections import Counter
from contextlib import suppress
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import Any, get_args

from filelock import FileLock

from ..errors import InputError
from ..jobs.queue import list_jobs
from ..storage.files import home
from ..storage.store import MANIFEST, Area, dataset_folder, key_of, read_record, write_record
from .dataset import REVIEWS_PART, Dataset, stored_reviews

DEMO = "demo"
_NAME = re.compile(r"[^\W_](?:[\w .-]{0,62}\w)?")


def dataset_names() -> list[str]:
    """`demo`, then the others in alphabetical order. A damaged record hides only its own name."""
    return [DEMO, *sorted((summary["name"] for summary in _summaries()), key=str.casefold)]


def load_dataset(name: str) -> Dataset:
    """Asking again returns the same object, until the name is given to other data."""
    return open_dataset(home(), dataset_summary(name))


def open_dataset(folder: Path, summary: dict[str, Any]) -> Dataset:
    """The reviews of a summary, in the home `folder`, whatever its name now points to."""
    return _load(folder, json.dumps(summary))


def dataset_summary(name: str) -> dict[str, Any]:
    """What `prepare` reported, without loading the reviews."""
    if name == DEMO:
        return _demo_summary(home())
    if not _record_path(name).exists():
        raise InputError(
            f"There is no data set named {name!r}. Choose one of: {', '.join(dataset_names())}. "
            "Or add it with: whyrec prepare FILE --name NAME"
        )
    return read_record(_record_path(name))


def check_name(name: str) -> None:
    if name.casefold() == DEMO:
        raise InputError("The name 'demo' belongs to the built-in shop. Choose another name.")
    if not _NAME.fullmatch(name):
        raise InputError(
            f"{name!r} cannot name a data set. Use up to 64 letters, digits, spaces, dots, "
            "hyphens and underscores, and start and end with a letter or a digit."
        )


def suggested_name(file_name: str) -> str:
    words = re.findall(r"[^\W_]+", file_name.split(".")[0].lower())
    name = "-".join(words)[:64].strip("-")
    return name if name not in ("", DEMO) else "reviews"


def name_dataset(name: str, summary: dict[str, Any]) -> dict[str, Any]:
    """Point `name` to stored reviews. Other data of that name is kept under a new one."""
    check_name(name)
    summary = {**summary, "name": name}
    with _lock():
        earlier = next((other for other in _summaries() if other["name"] == name), None)
        if earlier and earlier["key"] != summary["key"]:
            spares = (f"{name[:50]}-earlier-{number}" for number in count(1))
            spare = next(spare for spare in spares if not _record_path(spare).exists())
            write_record(_record_path(spare), {**earlier, "name": spare})
            note = f"The data that was named {name} is kept, with its results, as {spare}."
            summary["notes"] = [*summary["notes"], note]
        write_record(_record_path(name), summary)
    return summary


def deletion_warning(name: str) -> str:
    """What deleting a data set would remove, as a sentence to confirm."""
    summary = _deletable(name)
    if others := _other_names(summary):
        return f"Only the name {name} goes. Its reviews and results stay as {', '.join(others)}."
    folders = [dataset_folder(home(), area, summary["key"]) for area in get_args(Area)]
    kinds = Counter(
        manifest.parent.parent.name
        for folder in folders
        for manifest in folder.glob(f"*/*/{MANIFEST}")
    )
    results = ", ".join(f"{kind} ({number})" for kind, number in sorted(kinds.items()))
    return (
        f"This deletes the {summary['reviews']:,} prepared reviews of {name}, and every model and "
        f"result made from them: {results or 'none is finished'}. Your own file is not touched."
    )


def delete_dataset(name: str) -> None:
    """Forget a name. Its data and results go too, unless another name points to them."""
    with _lock():
        summary = _deletable(name)
        is_last_name = not _other_names(summary)
        _record_path(name).unlink()
        if is_last_name:
            stored_reviews(home(), summary["key"]).delete()
            for area in get_args(Area):
                shutil.rmtree(dataset_folder(home(), area, summary["key"]), ignore_errors=True)


def _deletable(name: str) -> dict[str, Any]:
    if name == DEMO:
        raise InputError("The demo shop is built in and cannot be deleted. Its runs can.")
    summary = dataset_summary(name)
    if not re.fullmatch("[0-9a-f]{16}", str(summary.get("key"))):
        raise InputError(f"{_record_path(name)} is damaged. Delete that file.")
    if any(job.is_active and job.dataset_name == name for job in list_jobs(summary["key"])):
        raise InputError(f"A job is still working on {name}. Stop it on the Train page first.")
    return summary


def _other_names(summary: dict[str, Any]) -> list[str]:
    others = [dataset_summary(DEMO), *_summaries()]
    return [
        o["name"] for o in others if o["key"] == summary["key"] and o["name"] != summary["name"]
    ]


def _summaries() -> list[dict[str, Any]]:
    summaries = []
    for path in _record_path("").parent.glob("*.json"):
        with suppress(InputError, FileNotFoundError):
            summaries.append(read_record(path))
    return summaries


def _record_path(name: str) -> Path:
    # A digest, so that no name can reach another folder or clash where case is ignored.
    return home() / "artifacts" / "names" / f"{key_of(name)}.json"


def _lock() -> FileLock:
    folder = _record_path("").parent
    folder.mkdir(parents=True, exist_ok=True)
    return FileLock(folder / "names.lock")


@lru_cache(maxsize=4)
def _load(folder: Path, summary_json: str) -> Dataset:
    summary = json.loads(summary_json)
    entry = stored_reviews(folder, summary["key"])
    if not entry.exists:
        raise InputError(f"The reviews of {summary['name']} are missing. Prepare its file again.")
    reviews = entry.read(REVIEWS_PART)
    if "date" not in reviews:
        reviews["date"] = ""
    return Dataset(
        summary["key"],
        summary["name"],
        reviews,
        summary["helpfulness"],
        summary["english"],
        summary,
        folder,
    )


@lru_cache(maxsize=4)
def _demo_summary(folder: Path) -> dict[str, Any]:
    from .building import build
    from .demo import simulate
    from .filters import Filter
    from .reading.tables import Table
    from .staging import Staged

    summary = build(Staged(Table(simulate().reviews)), Filter())
    return {**summary, "name": DEMO, "source": "A made-up bookshop", "made_up": True}
