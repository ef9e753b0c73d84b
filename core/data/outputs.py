"""Files that a user asks for: in the format of their ending, and never over anyone's data."""

import os
from collections.abc import Collection
from pathlib import Path

import pandas as pd

from ..errors import InputError
from ..storage.files import is_stream, writing
from ..storage.spreadsheets import TABLE_WRITERS, write_delimited
from .library import prepared_from


def check_output(
    path: Path, *inputs: Path | None, endings: Collection[str] = tuple(TABLE_WRITERS)
) -> None:
    """Refuse, before any work, what could not be written or would destroy something."""
    if is_stream(path):
        return
    if path.suffix and not _ending(path, endings):
        raise InputError(
            f"whyrec cannot write {path.name}. End it in one of: {', '.join(endings)}."
        )
    if not path.exists():
        return
    if any(other and other.exists() and path.samefile(other) for other in inputs):
        raise InputError(f"{path} is this command's input. Choose another file for the output.")
    if name := prepared_from(path):
        raise InputError(f"The data set {name} was prepared from {path}. Choose another file.")
    if not os.access(path, os.W_OK):
        raise InputError(f"{path} is write-protected. Choose another file.")


def write_table(table: pd.DataFrame, path: Path) -> None:
    """A file with no ending, or a pipe, gets plain CSV."""
    check_output(path)
    ending = _ending(path, TABLE_WRITERS)
    with writing(path) as target, target.open("wb") as file:
        if ending:
            TABLE_WRITERS[ending](table, file)
        else:
            write_delimited(table, file, for_excel=False)


def _ending(path: Path, endings: Collection[str]) -> str:
    return next((ending for ending in endings if path.name.lower().endswith(ending)), "")
