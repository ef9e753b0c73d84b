"""From a review file to a named data set."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..errors import InputError, explained_failures
from ..progress import Progress, silent
from .building import build
from .dataset import Dataset
from .filters import FILTERS, Filter
from .library import check_name, load_dataset, name_dataset
from .reading.scales import Scale
from .reading.tables import Source, Table
from .staging import Staged


def prepare(source: Source, name: str, **options: Any) -> Dataset:
    """Read, clean, filter, split and store reviews. The options are those of `store_reviews`."""
    store_reviews(source, name, **options)
    return load_dataset(name)


def store_reviews(
    source: Source,
    name: str,
    *,
    filter: str | Filter = "keep",
    items: Source | None = None,
    columns: Mapping[str, str] | None = None,
    scale: str | None = None,
    max_reviews: int | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> dict[str, Any]:
    """Prepare without loading the result into memory. Returns the data set's summary.

    `filter` is "keep", "paper" or thresholds of your own. `items` is a file of titles. `columns`
    maps roles to headers, and `scale` ("1-10") gives the ratings' ends, where they are not found.
    """
    check_name(name)
    settings = FILTERS.get(filter) if isinstance(filter, str) else filter
    if settings is None:
        raise InputError(f"There is no filter {filter!r}. Choose {' or '.join(FILTERS)}.")
    if max_reviews is not None:
        settings = replace(settings, max_reviews=max_reviews)
    with explained_failures():
        if items is not None:
            Table(items)  # A wrong path should fail now, not after minutes of reading.
        staged = Staged(Table(source), columns, Scale.parse(scale) if scale else None, progress)
        return name_dataset(name, build(staged, settings, items, seed, progress))
