"""Product names from a file of their own, such as a shop's product export."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from ...errors import InputError
from ..cleaning import plain_ids, plain_text
from ..reading.columns import named_header
from ..reading.headers import PRODUCT_IDS, PRODUCT_TITLES, in_order_of, plain_header
from ..reading.questions import Question
from ..reading.tables import Table

TITLE_ROLES = {"item": "the product's id", "title": "the product's name"}
_MOST_COLUMNS_TRIED = 8


@dataclass(frozen=True)
class TitleTable:
    """`chosen` names the header for `item` or `title`, where it is not to be found."""

    table: Table
    chosen: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if unknown := self.chosen.keys() - TITLE_ROLES.keys():
            raise InputError(f"A file of titles has the roles item and title, not {min(unknown)}.")

    def applied(
        self, titles: pl.DataFrame, item_headers: Sequence[str]
    ) -> tuple[pl.DataFrame, str]:
        """`titles` (item, title) with this file's where it has one, and a note on the columns.

        The file may know a product by its id or, as Shopify's does, by the handle in `title`.
        """
        known = np.unique(pl.concat([titles["item"], titles["title"]]).hash())
        name_header = self._name_header()
        id_headers = self._id_headers(known, item_headers, name_header)
        matches = self._matches(known, id_headers, name_header)
        id_header = max(id_headers, key=lambda header: len(matches[header]), default=None)
        if id_header is None or matches[id_header].is_empty():
            raise Question(
                f"{self.table.name} has no title for any reviewed product: none of its columns "
                "holds the reviews' product ids.",
                "Check the file, or name the column with --items-column item=HEADER.",
                'Check the file, or choose the column under "Product\'s id in the titles".',
            )
        ids, names = matches[id_header]
        found = [pl.col(own).replace_strict(ids, names, default=None) for own in ("item", "title")]
        note = f"Titles are from {self.table.name}: item={id_header}, title={name_header}."
        return titles.with_columns(title=pl.coalesce(*found, "title")), note

    def _name_header(self) -> str:
        if header := self.chosen.get("title"):
            return named_header(header, self.table.columns)
        for header in in_order_of(PRODUCT_TITLES, self.table.columns):
            return header
        raise Question(
            f"No column of {self.table.name} is called title or name.",
            "Name it with --items-column title=HEADER.",
            'Choose it under "Product\'s name in the titles".',
        )

    def _id_headers(self, known: np.ndarray, item_headers: Sequence[str], name: str) -> list[str]:
        """The likeliest first. A huge file's first rows may hold no reviewed product."""
        if header := self.chosen.get("item"):
            return [named_header(header, self.table.columns)]
        same_name = "|".join(map(plain_header, item_headers))
        named = in_order_of((same_name, *PRODUCT_IDS), self.table.columns)
        flat = [header for header in self.table.columns if "." not in header and header != name]
        matching = {}
        for cells in self.table.head(flat or named[:1]):
            filled = cells.filter(cells != "")
            # A count or a price is no id, though it may equal one.
            if not filled.str.contains(r"^\d{1,4}(\.\d+)?$").all() or filled.is_unique().all():
                matching[cells.name] = _are_known(_ids(filled).unique(), known).sum()
        by_values = sorted((h for h in matching if matching[h]), key=lambda h: -matching[h])
        return list(dict.fromkeys([*named[:4], *by_values]))[:_MOST_COLUMNS_TRIED]

    def _matches(
        self, known: np.ndarray, id_headers: list[str], name_header: str
    ) -> dict[str, pl.DataFrame]:
        """For each possible id column, the first `name` of each known `id`."""
        empty = pl.DataFrame(schema={"id": pl.String, "name": pl.String})
        parts = {header: [empty] for header in id_headers}
        # Shopify names a product on the first row of its handle, and lists its variants below.
        handles = in_order_of(["(url)?handle"], self.table.columns)
        last = pl.DataFrame()
        for batch in self.table.batches([*id_headers, *handles, name_header]):
            if handles:
                name = pl.col(name_header).replace("", None).forward_fill().over(handles[0])
                batch = pl.concat([last, batch]).with_columns(name.fill_null(""))
                last = batch.tail(1)
            for header, found in parts.items():
                rows = pl.DataFrame({"id": _ids(batch[header]), "name": batch[name_header]})
                found.append(rows.filter(_are_known(rows["id"], known)))
        joined = {header: pl.concat(found) for header, found in parts.items()}
        return {
            header: rows.with_columns(name=plain_text(rows["name"]))
            .filter(pl.col("name") != "")
            .unique("id", keep="first", maintain_order=True)
            for header, rows in joined.items()
        }


def titles_note(titles: pl.DataFrame) -> list[str]:
    untitled = (titles["item"] == titles["title"]).sum()
    return [f"{untitled:,} of {len(titles):,} products have no title."] if untitled else []


def _are_known(ids: pl.Series, known: np.ndarray) -> np.ndarray:
    """`known` has sorted hashes, because `is_in` would index them again for every batch."""
    hashes = ids.hash().to_numpy()
    return known[np.searchsorted(known, hashes).clip(max=len(known) - 1)] == hashes


def _ids(cells: pl.Series) -> pl.Series:
    return plain_ids(cells).str.strip_prefix("'")  # Shopify guards numbers from spreadsheets.
