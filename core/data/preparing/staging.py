"""The first pass over a file: clean every row, and drop and count those that cannot be used.

Ids and texts go to a scratch file. Memory holds a few numbers a review, which is all that the
filters and the split need.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import IO

import numpy as np
import polars as pl

from ...errors import InputError
from ...progress import Progress, Update, silent
from ...text import UNSPACED
from ..cleaning import change_where
from ..privacy import protected_name
from ..reading.cells import CellReader
from ..reading.columns import choose_columns, listed
from ..reading.dates import READINGS, on_one_calendar, undated
from ..reading.headers import FILE_NAME
from ..reading.questions import Question
from ..reading.reviewers import is_placeholder, shared_users
from ..reading.scales import FIVE_STARS, Scale, on_one_scale
from ..reading.tables import Table, ahead
from ..summary import DateOrder, Summary, columns_in_words, counted
from .repeats import anonymous_copies, superseded
from .splitting import stable_hashes
from .spool import Spool, scratch_file

_TEXT_ROLES = ["review_id", "user", "item", "title", "text"]
_NAMES_SHOWN = 3


@dataclass(frozen=True)
class Reading:
    """What is known of a file beforehand. Whatever is left open is found from the file."""

    columns: Mapping[str, str | Sequence[str]] = field(default_factory=dict)
    scale: Scale | None = None
    date_order: DateOrder | None = None
    product: str | None = None
    shared_users: frozenset[int] = frozenset()

    def following(self, earlier: Summary, table: Table) -> "Reading":
        """Read next month's file as the last one was, if it has those columns."""
        known = replace(self, shared_users=frozenset(earlier["shared_users"]))
        used = {role: names for role, names in earlier["columns"].items() if names != FILE_NAME}
        if not all(header in table.columns for names in used.values() for header in listed(names)):
            return known
        left_out = {role: "" for role, names in earlier["chosen_columns"].items() if not names}
        return replace(
            known,
            columns={**left_out, **used, **self.columns},
            scale=self.scale or Scale(**earlier["scale"]),
            date_order=self.date_order or earlier["date_order"],
            product=self.product or _continued_product(earlier, table),
        )


class Staged:
    """A file's usable reviews, before any filter. `reading` says what was found.

    `rows` has one row for each: `position` in the scratch file; hashes of `user`, `item` and
    `review_id`; `rating`; `time` in seconds; the vote columns; and the number of its `split`.
    """

    def __init__(
        self,
        table: Table,
        reading: Reading | None = None,
        progress: Progress = silent,
        scratch: Callable[[], IO[bytes]] = scratch_file,
    ) -> None:
        reading = reading or Reading()
        choice = choose_columns(table.sample, reading.columns, bool(reading.product))
        columns = choice.settled(table.columns)
        self.chosen_columns = {role: columns.get(role, []) for role in reading.columns}
        product = None if "item" in columns else reading.product or table.stem
        self.reading = replace(reading, columns=columns, product=product)
        self.table, self.layout, self.scratch = table, choice.layout, scratch
        self.dropped: Counter[str] = Counter()
        self.date_question: Question | None = None
        self._spool = Spool(scratch())
        self.texts = self._spool.texts

        self.read, parts = 0, []
        cells = CellReader(columns, table.sample, product)
        for batch in ahead(table.batches([h for names in columns.values() for h in names])):
            parts.append(self._stage(*cells.read(batch)))
            self.read += len(batch)
            progress(Update(f"Read {self.read:,} rows", 0.8 * table.fraction_read))
        self.read += table.broken.total()
        self.dropped += table.broken
        self.notes = [*table.notes, *choice.notes]
        if not any(map(len, parts)):
            raise self._nothing_usable()
        if product:
            self.notes.append(
                f"No column names the product, so all reviews are of one: {protected_name(product)}"
            )
        if "user" not in columns:
            self.notes.append("No column names the reviewer, so every review is anonymous.")
        rows = self._with_times(pl.concat(parts), cells.first_unclear_date)
        rows = self._with_stars(rows, reading.scale or choice.scale)
        self.rows = self._without_repeats(self._with_reviewers(rows))

    @property
    def headers(self) -> dict[str, str | list[str]]:
        """Each role's header, or its list of them if it has several."""
        columns = self.reading.columns.items()
        return {role: names[0] if len(names) == 1 else list(names) for role, names in columns}

    @cached_property
    def word_counts(self) -> np.ndarray:
        batches = self.texts(self.rows.select("position"), ["text"])
        return np.concatenate([_count_words(batch["text_text"]) for batch in batches])

    def _stage(self, rows: pl.DataFrame, problems: dict[str, pl.Series]) -> pl.DataFrame:
        usable = pl.repeat(True, len(rows), eager=True)
        for reason, has_problem in problems.items():
            self.dropped[reason] += int((usable & has_problem).sum())
            usable &= ~has_problem
        rows = rows.filter(usable)
        numbers = rows.drop(_TEXT_ROLES).with_columns(
            position=self._spool.append(rows.select(_TEXT_ROLES)),
            anonymous=is_placeholder(rows["user"]),
            titled=rows["title"] != "",
            user=stable_hashes(rows["user"]),
            item=stable_hashes(rows["item"]),
            wording=rows["text"].hash(),
            length=rows["text"].str.len_bytes(),
        )
        if "review_id" in self.reading.columns:
            hashes = rows["review_id"].hash().set(rows["review_id"] == "", None)
            numbers = numbers.with_columns(review_id=hashes)
        return numbers

    def _with_times(self, rows: pl.DataFrame, example: str) -> pl.DataFrame:
        if "date" not in self.reading.columns:
            return rows.with_columns(time=pl.lit(None, pl.Int64))
        times, order, unclear = on_one_calendar(rows, self.reading.date_order)
        self.reading = replace(self.reading, date_order=order)
        if unclear:
            problem = f"Dates such as {example} could give the day or the month first."
            self.date_question = Question(
                problem,
                "Say which with --date-order day-first or --date-order month-first.",
                'Say which under "Date order".',
            )
            self.notes.append(f"{problem} Give the date order to read those {unclear:,}.")
        if unread := int((rows["has_date"] & times.is_null()).sum()) - unclear:
            self.notes.append(f"{counted(unread, 'date')} could not be read.")
        return rows.drop("has_date", *READINGS.values()).with_columns(time=times)

    def _with_stars(self, rows: pl.DataFrame, chosen: Scale | None) -> pl.DataFrame:
        stars, self.scale = on_one_scale(
            rows["rating"].to_numpy(), rows["out_of"].to_numpy(), chosen
        )
        if self.scale != FIVE_STARS:
            self.notes.append(f"Ratings from {self.scale} were mapped linearly to 1 to 5 stars.")
        rows = rows.drop("out_of").with_columns(written_rating="rating", rating=stars)
        return self._without(rows, np.isnan(stars), f"rating outside {self.scale}")

    def _with_reviewers(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Give each review that has no reviewer of its own a one-time reviewer."""
        zero = int(stable_hashes(pl.Series(["0"]))[0])
        named = rows.select("user", "item", "wording").filter(~rows["anonymous"])
        shared = {*shared_users(named, zero), *self.reading.shared_users}
        self.reading = replace(self.reading, shared_users=frozenset(shared))
        is_shared = pl.col("user").is_in(pl.Series(list(shared), dtype=pl.UInt64).implode())
        rows = rows.with_columns(anonymous=pl.col("anonymous") | is_shared)
        identities, values = [], Counter[str]()
        for batch in self.texts(rows.filter("anonymous"), ["user", "item", "text"]):
            # Known by the review, so that the order of rows does not matter.
            said = batch.select(pl.concat_str("item_text", "written_rating", "text_text"))
            identities.append(stable_hashes(said.to_series()))
            values.update(dict(batch["user_text"].value_counts().rows()))
        users = rows["user"].to_numpy().copy()
        if identities:
            users[rows["anonymous"].to_numpy()] = np.concatenate(identities)
        del values[""]
        if values:
            self.notes.append(_shared_note(values))
        return rows.drop("written_rating").with_columns(user=users)

    def _without_repeats(self, rows: pl.DataFrame) -> pl.DataFrame:
        rows = self._without(rows, anonymous_copies(rows), "repeats another row")
        # The anonymous rows that still say the same are different people.
        users = rows["user"].to_numpy().copy()
        twins = rows.filter("anonymous").select(pl.col("user").cum_count().over("user"))["user"]
        users[rows["anonymous"].to_numpy()] += twins.to_numpy()
        rows = rows.with_columns(user=users)
        earlier = superseded(rows)
        if self.date_question and earlier.any():
            wordings = rows.select(pl.struct("user", "item", "wording", "rating").n_unique()).item()
            if wordings > (~earlier).sum():  # The dates decide which review stays.
                raise self.date_question
        rows = rows.drop("wording", "length")
        return self._without(rows, earlier, "user reviewed the item before")

    def _without(self, rows: pl.DataFrame, dropped: np.ndarray, reason: str) -> pl.DataFrame:
        self.dropped += Counter({reason: int(dropped.sum())})
        if dropped.all():
            raise self._nothing_usable()
        return rows.filter(~dropped) if dropped.any() else rows

    def _nothing_usable(self) -> InputError:
        if not self.read:
            return InputError(f"{self.table.name} has a header but no rows. Choose another file.")
        reasons = "; ".join(f"{reason}: {count:,}" for reason, count in self.dropped.items())
        return Question(
            f"No row of {self.table.name} is a usable review ({reasons}). The columns used were "
            f"{columns_in_words(self.headers)}.",
            "Change one with --column ROLE=HEADER, or leave it out with --column ROLE=.",
            "Choose other columns above.",
        )


def _continued_product(earlier: Summary, table: Table) -> str | None:
    """shop-feb.csv goes on with the one product of shop-jan.csv, but tray.csv not with kettle's."""
    product = earlier["product"]
    if not product or earlier["items"] > 1:
        return None
    was_given = not any(Path(path).name.startswith(product) for path in earlier["paths"])
    return product if was_given or undated(product) == undated(table.stem) else None


def _shared_note(values: Counter[str]) -> str:
    shown = ", ".join(
        f'"{protected_name(value)[:40]}" ({count:,})'
        for value, count in sorted(values.items(), key=lambda v: (-v[1], v[0]))[:_NAMES_SHOWN]
    )
    more = f" and {len(values) - _NAMES_SHOWN:,} more" if len(values) > _NAMES_SHOWN else ""
    return f"Not one person, so each of their reviews has a reader of its own: {shown}{more}."


def _count_words(texts: pl.Series) -> np.ndarray:
    """Cleaned text has one space or line break between words. Some scripts have none."""
    texts = change_where(
        texts,
        f"[{UNSPACED}]",
        lambda unspaced: unspaced.str.replace_all(rf"\s*[{UNSPACED}]\s*", "x ").str.strip_chars(),
    )
    gaps = texts.str.count_matches(" ", literal=True) + texts.str.count_matches("\n", literal=True)
    return gaps.to_numpy() + 1
