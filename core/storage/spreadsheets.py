"""Tables as CSV in which users' text stays text."""

from pathlib import Path

import pandas as pd

from .files import write_bytes

_FORMULA_START = r"^('*[=+\-@\t\r])"


def csv_bytes(table: pd.DataFrame) -> bytes:
    """UTF-8 CSV. A cell that a spreadsheet would run as a formula gets a leading apostrophe."""
    guarded = {
        name: table[name].str.replace(_FORMULA_START, r"'\1", regex=True)
        for name in table.columns
        if pd.api.types.is_string_dtype(table[name].dropna())
    }
    return table.assign(**guarded).to_csv(index=False).encode()


def unguarded(cells: pd.Series) -> pd.Series:
    """Undo the guard of `csv_bytes`, so that whyrec's own files read back as they were."""
    return cells.str.replace("^'" + _FORMULA_START[1:], r"\1", regex=True)


def write_csv(table: pd.DataFrame, path: Path) -> None:
    write_bytes(path, csv_bytes(table))
