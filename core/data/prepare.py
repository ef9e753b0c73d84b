"""From review files to a named data set."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, get_args

import polars as pl

from ..errors import InputError, explained_failures
from ..progress import Progress, silent
from ..storage.files import home
from . import library
from .dataset import Dataset
from .preparing.building import Built, build
from .preparing.extending import extending, has_same_reviews, with_reviews, with_titles
from .preparing.filters import FILTERS, Filter, Funnel, run_filter
from .preparing.splitting import hashed_pairs
from .preparing.staging import Reading, Staged
from .preparing.titles import TitleTable
from .reading.scales import Scale
from .reading.tables import Table, TableInput
from .stored import read_reviews, store_table
from .summary import DateOrder, SplitBy, Summary


@dataclass(frozen=True)
class Request:
    """What to make of staged reviews. With `add`, the data set's own seed and split apply."""

    name: str
    filter: Filter = Filter()
    titles: TitleTable | None = None
    seed: int = 0
    split_by: SplitBy = "random"
    add: bool = False


def prepare(source: TableInput | None, name: str, **options: Any) -> Dataset:
    """Read, clean, filter, split and store reviews. The options are those of `store_reviews`."""
    store_reviews(source, name, **options)
    return library.load_dataset(name)


def store_reviews(
    source: TableInput | None,
    name: str,
    *,
    filter: str | Filter | None = None,
    items: TableInput | None = None,
    item_columns: Mapping[str, str] | None = None,
    columns: Mapping[str, str | Sequence[str]] | None = None,
    product: str | None = None,
    scale: str | None = None,
    date_order: DateOrder | None = None,
    encoding: str | None = None,
    max_reviews: int | None = None,
    seed: int = 0,
    split_by: SplitBy | None = None,
    add: bool = False,
    progress: Progress = silent,
) -> Summary:
    """Prepare without loading the result into memory. Returns the data set's summary.

    `source` is a DataFrame, a file, a folder, a pattern or a list of files. `filter` is "keep"
    (the default), "paper" or thresholds of your own. `items` is a file of titles, and
    `item_columns` names its `item` and `title`. `columns` maps roles to headers; `product` names
    the product of a file that has no column for it. `scale` ("1-10"), `date_order` and `encoding`
    answer what a file leaves open. `add` extends the data set `name`, which is read and filtered
    as it was before unless these options say otherwise; `source` may then be None to add titles.
    """
    library.check_name(name)
    earlier = library.dataset_summary(name) if add else None
    _check_choice("split_by", split_by, get_args(SplitBy))
    _check_choice("date_order", date_order, get_args(DateOrder))
    if earlier and split_by not in (None, earlier["split_by"]):
        raise InputError(f"Added reviews are split as {name} was. To change that, prepare it anew.")
    if source is None and not (add and items is not None):
        raise InputError("Give a file of reviews. Only adding titles to a data set needs none.")
    settings = _filter(filter, earlier)
    if max_reviews is not None:
        settings = replace(settings, max_reviews=max_reviews)
    with explained_failures():
        # A wrong path should fail now, not after minutes of reading.
        titles = None if items is None else TitleTable(Table(items, encoding), item_columns or {})
        request = Request(name, settings, titles, seed, split_by or "random", add)
        if source is None:
            return store_staged(None, request, progress)
        table = Table(source, encoding)
        reading = Reading(columns or {}, Scale.parse(scale) if scale else None, date_order, product)
        staged = Staged(table, reading.following(earlier, table) if earlier else reading, progress)
        return store_staged(staged, request, progress)


def store_staged(staged: Staged | None, request: Request, progress: Progress = silent) -> Summary:
    """The second half of `store_reviews`, for a caller that has looked at the staged reviews."""
    library.check_name(request.name)
    if request.add or staged is None:
        earlier = library.dataset_summary(request.name)
        if staged is not None:
            built = with_reviews(earlier, _reviews(earlier), staged, request.filter, request.titles)
        elif request.titles:
            built = with_titles(earlier, _reviews(earlier), request.titles)
        summary = extending(built.summary, earlier)
    else:
        built = build(
            staged, request.filter, request.titles, request.seed, request.split_by, progress
        )
        summary = _in_place_of_namesake(built, request.name)
    store_table(home(), summary["key"], built.parquet)
    return library.name_dataset(request.name, summary)


def preview_funnel(staged: Staged, settings: Filter, earlier: Summary | None) -> Funnel:
    """What `store_staged` would keep. A reader's earlier reviews count towards a threshold."""
    if earlier and max(settings.min_user_reviews, settings.min_item_reviews) > 1:
        pairs = library.open_dataset(home(), earlier).reviews[["user", "item"]]
        return run_filter(staged, settings, earlier["seed"], hashed_pairs(pl.from_pandas(pairs)))
    return run_filter(staged, settings, earlier["seed"] if earlier else 0)


def recalled_columns(table: Table) -> dict[str, list[str]]:
    """The columns that were chosen for the latest file with this header."""
    alike = (one for one in library.own_summaries() if one["header_key"] == table.header_key)
    chosen = next((summary["chosen_columns"] for summary in alike), {})
    return {role: names for role, names in chosen.items() if set(names) <= set(table.columns)}


def filter_to_add(earlier: Summary) -> Filter:
    """The thresholds that a data set was prepared with."""
    return replace(Filter(**earlier["filter"]), max_reviews=None)


def _in_place_of_namesake(built: Built, name: str) -> Summary:
    """The same reviews with other titles or dates keep what was learned from them."""
    summary = built.summary
    for earlier in library.own_summaries():
        if (earlier["name"], earlier["reviews"]) == (name, summary["reviews"]):
            try:
                if earlier["key"] == summary["key"] or has_same_reviews(built, _reviews(earlier)):
                    return extending(summary, earlier)
            except InputError:  # Its table is damaged, so it is kept under another name.
                break
    return summary


def _reviews(summary: Summary) -> pl.DataFrame:
    return pl.from_pandas(read_reviews(home(), summary))


def _filter(chosen: str | Filter | None, earlier: Summary | None) -> Filter:
    if chosen is None:
        return filter_to_add(earlier) if earlier else Filter()
    if isinstance(chosen, Filter):
        return chosen
    _check_choice("filter", chosen, tuple(FILTERS))
    return FILTERS[chosen]


def _check_choice(option: str, value: str | None, choices: tuple[str, ...]) -> None:
    if value not in (None, *choices):
        raise InputError(f"There is no {option} {value!r}. Choose {' or '.join(choices)}.")
