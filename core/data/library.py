"""The prepared data sets, by name.

A name is a small record that points to a content key. Data and results live under the key, so
giving a name to another file can neither destroy them nor pass them off as that file's.
Listing and deleting write nothing, so they work on a full disk.
"""

import json
import re
import shutil
from contextlib import suppress
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast, get_args

from filelock import FileLock

from ..errors import InputError
from ..storage.files import home
from ..storage.store import MANIFEST, Area, dataset_folder, key_of, read_record, write_record
from .dataset import Dataset
from .privacy import protected_name
from .stored import read_reviews, table_entry
from .summary import Summary, counted, lineage

if TYPE_CHECKING:
    from .preparing.building import Built

DEMO = "demo"
_NAME = re.compile(r"[^\W_](?:[\w .-]{0,62}\w)?")
# The stored work that a person would miss, by its folder. The rest is computed again unasked.
_WORK = {
    "runs": ("trained generator", "trained generators"),
    "studies": ("study", "studies"),
    "imports": ("imported file of texts", "imported files of texts"),
}
# What the first release's records lack.
_UNRECORDED: dict[str, Any] = {
    "dates": [],
    "privacy_version": 1,
    "header_key": "",
    "chosen_columns": {},
    "product": None,
    "shared_users": [],
    "date_order": None,
    "split_by": "random",
    "extends": [],
}


def dataset_names() -> list[str]:
    """`demo`, then the others in alphabetical order. A damaged record hides only its own name."""
    return [DEMO, *sorted((summary["name"] for summary in own_summaries()), key=str.casefold)]


def load_dataset(name: str) -> Dataset:
    """Asking again returns the same object, until the name is given to other data."""
    return open_dataset(home(), dataset_summary(name))


def open_dataset(folder: Path, summary: Summary) -> Dataset:
    """The reviews of a summary, in the home `folder`, whatever its name now points to."""
    return _load(folder, json.dumps(summary))


def dataset_summary(name: str) -> Summary:
    """What `prepare` reported, without loading the reviews."""
    if name == DEMO:
        return {**_demo().summary, "name": DEMO}
    if not _record_path(name).exists():
        raise InputError(
            f"There is no data set named {name!r}. Choose one of: {', '.join(dataset_names())}. "
            "Or add it with: whyrec prepare FILE --name NAME"
        )
    return _read_summary(_record_path(name))


def own_summaries() -> list[Summary]:
    """Those of all data sets but the demo, the most recently prepared first."""
    dated = []
    for path in _record_path("").parent.glob("*.json"):
        with suppress(InputError, FileNotFoundError):
            dated.append((path.stat().st_mtime_ns, _read_summary(path)))
    return [summary for _, summary in sorted(dated, key=lambda pair: -pair[0])]


def prepared_from(path: Path) -> str:
    """The name of a data set that was prepared from this existing file, or "" if none was."""
    for summary in own_summaries():
        for source in map(Path, summary["paths"]):
            # The first release recorded a file's name, but not its folder.
            with suppress(OSError):
                if path.samefile(source) if source.is_absolute() else path.name == source.name:
                    return summary["name"]
    return ""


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


def name_dataset(name: str, summary: Summary) -> Summary:
    """Point `name` to stored reviews. Unrelated data of that name is kept under a new one."""
    check_name(name)
    summary = {**summary, "name": name}
    path = _record_path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_name("names.lock")):
        earlier = next((other for other in own_summaries() if other["name"] == name), None)
        if earlier and earlier["key"] not in lineage(summary):
            spares = (f"{name[:50]}-earlier-{number}" for number in count(1))
            spare = next(spare for spare in spares if not _record_path(spare).exists())
            write_record(_record_path(spare), {**earlier, "name": spare})
            note = f"The data that was named {name} is kept, with its results, as {spare}."
            summary["notes"] = [*summary["notes"], note]
        write_record(path, summary)
    return summary


def deletion_warning(name: str) -> str:
    """What deleting a data set would remove, as a sentence to confirm."""
    summary = _deletable(name)
    keys = keys_to_delete(name)
    work = _stored_work(keys)
    if summary["key"] in keys:
        lost = [f"the {summary['reviews']:,} prepared reviews of {name}", *work]
        return f"This deletes {_in_a_row(lost)}. Your own file is not touched."
    others = ", ".join(_other_users(summary)[summary["key"]])
    if work:
        return f"This deletes the name {name} and {_in_a_row(work)}. Its reviews stay as {others}."
    return f"Only the name {name} goes. Its reviews and results stay as {others}."


def keys_to_delete(name: str) -> list[str]:
    """The keys of its lineage that no other name needs."""
    return [key for key, others in _other_users(_deletable(name)).items() if not others]


def delete_dataset(name: str) -> None:
    """Forget a name. Its data and results go too, but for those that another name needs."""
    keys = keys_to_delete(name)
    _record_path(name).unlink()
    for key in keys:
        table_entry(home(), key).delete()
        for area in get_args(Area):
            shutil.rmtree(dataset_folder(home(), area, key), ignore_errors=True)


def _deletable(name: str) -> Summary:
    if name == DEMO:
        raise InputError("The demo shop is built in and cannot be deleted. Its runs can.")
    summary = dataset_summary(name)
    if not all(re.fullmatch("[0-9a-f]{16}", str(key)) for key in lineage(summary)):
        raise InputError(f"{_record_path(name)} is damaged. Delete that file.")
    return summary


def _other_users(summary: Summary) -> dict[str, list[str]]:
    """For each key of a lineage, the other names that need it."""
    others = [other for other in own_summaries() if other["name"] != summary["name"]]
    others.append(dataset_summary(DEMO))
    return {key: [o["name"] for o in others if key in lineage(o)] for key in lineage(summary)}


def _stored_work(keys: list[str]) -> list[str]:
    folders = [dataset_folder(home(), area, key) for key in keys for area in get_args(Area)]
    return [
        counted(number, *nouns)
        for kind, nouns in _WORK.items()
        if (number := sum(1 for folder in folders for _ in folder.glob(f"{kind}/*/{MANIFEST}")))
    ]


def _in_a_row(things: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(things[:-1]), things[-1]]))


def _read_summary(path: Path) -> Summary:
    record = read_record(path)
    if not {*record, *_UNRECORDED, "paths"} >= Summary.__required_keys__:
        raise InputError(f"{path} is damaged. Delete that file.")
    return _upgraded(record)


def _upgraded(record: dict[str, Any]) -> Summary:
    if "privacy_version" not in record:
        columns = {role: protected_name(header) for role, header in record["columns"].items()}
        paths, source = [record["source"]], protected_name(record["source"])
        record = {**_UNRECORDED, **record, "columns": columns, "paths": paths, "source": source}
    return cast(Summary, record)


def _record_path(name: str) -> Path:
    # A digest, so that no name can reach another folder or clash where case is ignored.
    return home() / "artifacts" / "names" / f"{key_of(name)}.json"


def _demo() -> "Built":
    from .demo.prepared import prepared_demo  # It loads the file readers, which take a while.

    return prepared_demo()


@lru_cache(maxsize=4)
def _load(folder: Path, summary_json: str) -> Dataset:
    summary = _upgraded(json.loads(summary_json))
    is_demo = summary["name"] == DEMO
    reviews = _demo().reviews().to_pandas() if is_demo else read_reviews(folder, summary)
    return Dataset(
        summary["key"],
        summary["name"],
        reviews,
        summary["helpfulness"],
        summary["english"],
        summary,
        folder,
    )
