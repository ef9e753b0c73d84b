"""From a batch of a file's cells to clean values, one column for each role."""

from collections.abc import Mapping, Sequence

import polars as pl

from ..cleaning import plain_ids, plain_text
from ..dataset import SPLITS
from ..privacy import protected_name, protected_names, protected_texts
from .contents import ROUNDED_ID
from .dates import READINGS, read_dates
from .scales import read_ratings
from .statuses import is_unpublished

_SPLIT_NUMBERS = {
    **{name: number for number, name in enumerate(SPLITS)},
    **{"training": 0, "validation": 1, "valid": 1, "val": 1, "dev": 1, "testing": 2},
}
_NEGATION = (
    r"(no|none|nothing|nil|n/?a|kein\w*|nichts|rien|aucun\w*|pas de|nada|ning\w+|sin|sem|niente"
    r"|nulla|nessun\w*|niets|geen|brak|нет|无|没有|なし|特になし)"
)
# What forms and people put into a box that they have nothing for.
_FILLER = (
    rf"(?i)^\W*({_NEGATION}( (negative|positive|comments?|complaints?|cons|pros|really|at all))?"
    r"|null|there are no comments available for this review)?\W*$"
)
_ROWS_PREVIEWED = 4


class CellReader:
    """`product` stands in for a column of products. The sample shows the file's habits."""

    def __init__(
        self, columns: Mapping[str, Sequence[str]], sample: pl.DataFrame, product: str | None
    ) -> None:
        self._columns, self._product = columns, product or ""
        texts = [plain_ids(sample[header]) for header in columns["text"]]
        self._fillers = [_frequent_fillers(cells) for cells in texts]
        filled = texts[0].filter(texts[0] != "")
        is_quoted = filled.str.starts_with('"') & filled.str.ends_with('"')
        self._is_quoted_twice = is_quoted.sum() >= max(5, 0.95 * len(filled))
        self.first_unclear_date = ""

    def read(self, batch: pl.DataFrame) -> tuple[pl.DataFrame, dict[str, pl.Series]]:
        """The values, and for each reason to drop a row, the rows that it applies to."""
        raw = {role: batch[headers[0]] for role, headers in self._columns.items()}
        blank = pl.repeat("", len(batch), eager=True)
        raw.setdefault("item", blank + self._product)
        rows = pl.DataFrame(
            {
                **{role: plain_ids(raw.get(role, blank)) for role in ("review_id", "user", "item")},
                "title": plain_text(raw.get("title", blank)),
                "text": self._text(batch),
                **read_ratings(raw["rating"]).to_dict(),
                **_votes(raw),
                **(self._dates(raw["date"]) if "date" in raw else {}),
            }
        )
        problems = {}
        if statuses := [is_unpublished(batch[name]) for name in self._columns.get("status", ())]:
            problems["spam, rejected or not published"] = pl.select(
                pl.any_horizontal(statuses)
            ).to_series()
        problems |= {
            "no item": rows["item"] == "",
            # It would merge different products.
            "item id was rounded by a spreadsheet": rows["item"].str.contains(ROUNDED_ID),
            "no rating": plain_ids(raw["rating"]) == "",
            "unreadable rating": rows["rating"].is_null(),
            "no text": rows["text"] == "",
        }
        if "split" in raw:
            names = plain_ids(raw["split"]).str.to_lowercase()
            split = names.replace_strict(_SPLIT_NUMBERS, default=None, return_dtype=pl.Int8)
            rows = rows.with_columns(split=split)
            problems["split is not train, validate or test"] = split.is_null()
        return rows, problems

    def _text(self, batch: pl.DataFrame) -> pl.Series:
        parts = [plain_text(batch[header]) for header in self._columns["text"]]
        if self._is_quoted_twice:
            parts[0] = parts[0].str.replace(r'(?s)^"\s*(.*?)\s*"$', "$1")
        if len(parts) == 1:
            return parts[0]
        said = [
            part.set(part.str.contains(_FILLER) | part.is_in(fillers), None)
            for part, fillers in zip(parts, self._fillers, strict=True)
        ]
        return pl.select(pl.concat_str(said, separator="\n", ignore_nulls=True)).to_series()

    def _dates(self, cells: pl.Series) -> dict[str, pl.Series]:
        readings = read_dates(cells)
        if not self.first_unclear_date:
            one, other = (readings[column] for column in READINGS.values())
            self.first_unclear_date = "".join(map(protected_name, cells.filter(one != other)[:1]))
        return {**readings.to_dict(), "has_date": cells.str.contains(r"[1-9]")}


def preview(sample: pl.DataFrame, columns: Mapping[str, Sequence[str]] | None) -> pl.DataFrame:
    """A file's first rows, fit for a screen. With `columns`, just those, and the users aliased."""
    headers = [header for names in (columns or {}).values() for header in names] or sample.columns
    rows = sample.head(_ROWS_PREVIEWED)[list(dict.fromkeys(headers))]
    ids = {h for role in ("item", "review_id", "date") for h in (columns or {}).get(role, ())}
    shown = pl.DataFrame(
        (protected_names if cells.name in ids else protected_texts)(plain_text(cells))
        for cells in rows
    )
    for user in (columns or {}).get("user", ()):
        shown = shown.with_columns(pl.format("Reader {}", rows[user].rank("dense")).alias(user))
    return shown


def _frequent_fillers(cells: pl.Series) -> list[str]:
    """A form's own words for an empty box, in whatever language."""
    counts = cells.filter(cells.str.contains(rf"(?i)^{_NEGATION}( \S+){{0,3}}$")).alias("text")
    frequent = counts.value_counts().filter(pl.col("count") >= max(3, len(cells) / 10))
    return frequent["text"].to_list()


def _votes(raw: Mapping[str, pl.Series]) -> dict[str, pl.Series]:
    votes = {}
    if "helpful_votes" in raw:
        votes["helpful_votes"], votes["total_votes"] = _read_votes(raw["helpful_votes"])
        if "unhelpful_votes" in raw:
            against = _read_votes(raw["unhelpful_votes"])[0].fill_null(0)
            votes["total_votes"] = votes["helpful_votes"].fill_null(0) + against
    if "total_votes" in raw:
        votes["total_votes"] = _read_votes(raw["total_votes"])[0]
    if "helpful_ratio" in raw:
        ratio = plain_ids(raw["helpful_ratio"]).str.replace(",", ".").cast(float, strict=False)
        votes["helpful_ratio"] = ratio.set(~ratio.is_between(0, 1).fill_null(False), None)
    return votes


def _read_votes(cells: pl.Series) -> tuple[pl.Series, pl.Series]:
    """Helpful and total votes from "3", "1,204", "3/4", "[3, 4]" or "3 of 4 people"."""
    written = cells.unique()
    paired = written.str.normalize("NFKC").str.replace(r"^\s*[\[(]\s*(\d+)[.0]*\s*[, ]", "$1/")
    grouped = paired.str.replace_all(r"(\d)[,.'’ ](\d{3})\b", "$1$2")
    found = grouped.str.extract_groups(r"^[^\d-]*(\d+)(?:[.,]\d+)?(?:\s*(?:/|of|out of)\s*(\d+))?")
    helpful, total = (
        cells.replace_strict(written, part.cast(pl.Float32)) for part in found.struct.unnest()
    )
    return helpful, total
