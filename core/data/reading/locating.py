"""The files that a path, a folder, a pattern or a zip archive stands for."""

import glob
import os
import zipfile
from collections.abc import Sequence
from itertools import islice
from pathlib import Path, PurePath

from ...errors import InputError
from ...storage.store import key_of
from ..privacy import protected_name
from . import limits
from .unpacking import DAMAGE, ZIP, Unpacked, damaged

# Among many files, only these are opened. A file that is named by itself may end in anything.
_TABLE_ENDINGS = {
    *("", ".csv", ".tsv", ".tab", ".txt", ".dat", ".json", ".jsonl", ".ndjson", ".parquet"),
    *(".xlsx", ".xls", ".gz", ".zip", ".inter", ".item"),
}
_NOT_TABLES = (".", "~$", "__macosx", "readme", "licen", "thumbs.db")


def files_at(places: Sequence[str | Path]) -> list[Path]:
    """Resolved, each once, and in the order of their names within a folder or a pattern."""
    if not places:
        raise InputError("No file was given. Give the path of a file or a folder.")
    return list(dict.fromkeys(path.resolve() for place in places for path in _files_at(place)))


def files_version(places: Sequence[str | Path]) -> str:
    """Changes when one of the files does, without reading it."""
    states = {str(path): path.stat() for path in files_at(places)}
    return key_of({path: (state.st_size, state.st_mtime_ns) for path, state in states.items()})


def unpacked_files(path: Path, encoding: str | None) -> list[Unpacked]:
    """The file itself, or the tables in it if it is a zip archive."""
    file = Unpacked(path, encoding)
    with path.open("rb") as stream:
        if stream.read(len(ZIP)) != ZIP:
            return [file]
    try:
        archive = zipfile.ZipFile(path)
    except DAMAGE as error:
        raise damaged(file.name, error) from error
    file.check_size(sum(member.file_size for member in archive.infolist()))
    if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):  # a workbook
        archive.close()
        return [file]
    members = [name for name in archive.namelist() if not name.endswith("/") and _is_shown(name)]
    members = members if len(members) == 1 else _tables(members, file.name)
    return [Unpacked(path, encoding, archive, member) for member in members]


def _files_at(place: str | Path) -> list[Path]:
    # os.path, because pathlib raises on names such as ~$reviews.xlsx, or on very long ones.
    written, shown = os.path.expanduser(place), protected_name(str(place))  # noqa: PTH111
    if Path(written).name.startswith("~$"):
        raise InputError(f"{shown} is the mark that Excel leaves on an open file. Drop the ~$.")
    if os.path.isfile(written):  # noqa: PTH113
        return [Path(written)]
    if written and os.path.isdir(written):  # noqa: PTH112
        found = glob.iglob(f"{glob.escape(written)}/**", recursive=True)  # noqa: PTH207
    elif glob.escape(written) != written and "\0" not in written:
        found = glob.iglob(written, recursive=True)  # noqa: PTH207
    else:
        raise InputError(f"{shown} does not exist. Give the path of a file or a folder.")
    names = list(islice(found, limits.FILES + 1))
    return [Path(name) for name in _tables(names, shown) if Path(name).is_file()] or _none(shown)


def _tables(names: Sequence[str], place: str) -> list[str]:
    if len(names) > limits.FILES:
        raise InputError(f"{place} holds over {limits.FILES:,} files. Choose fewer.")
    tables = (name for name in names if PurePath(name).suffix.lower() in _TABLE_ENDINGS)
    return sorted(filter(_is_shown, tables)) or _none(place)


def _is_shown(name: str) -> bool:
    return not PurePath(name).name.lower().startswith(_NOT_TABLES)


def _none(place: str) -> list:
    raise InputError(f"{place} holds no table. Choose CSV, JSON, Parquet or xlsx files.")
