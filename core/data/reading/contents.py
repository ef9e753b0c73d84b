"""What a column holds, judged from a file's first rows."""

from functools import cached_property

import polars as pl

from ...text import UNSPACED
from .dates import READINGS, read_dates
from .scales import read_ratings

ROUNDED_ID = r"^[0-9][.,][0-9]+[Ee]\+[0-9]+$"  # such as 9.78031E+12
_FLAG = r"(?i)^(true|false|yes|no|y|n|null|none|nan|0|1)$"
_NUMBER = r"^[-+]?\d[\d.,]*$"
_CELLS_TRIED = 200


class Content:
    """Each test is about the cells that are filled."""

    def __init__(self, cells: pl.Series) -> None:
        self.cells = cells.str.strip_chars()
        self.filled = self.cells.filter(self.cells != "")
        self._tried = self.filled.gather_every(len(self.filled) // _CELLS_TRIED + 1).str.head(200)

    @property
    def filled_share(self) -> float:
        return len(self.filled) / max(len(self.cells), 1)

    @cached_property
    def id_share(self) -> float:
        """The share of rows that it could identify."""
        return self.filled_share * (1 - self._share(rf"{ROUNDED_ID}|(?i)^(null|nan)$"))

    @cached_property
    def is_words(self) -> bool:
        return self._share(r"\p{L}") > 0.5 and self._share(rf"{_FLAG}|^https?:\S+$") < 0.5

    @cached_property
    def prose_words(self) -> float:
        """The mean number of words, or 0 if these are not sentences."""
        if not self.is_words or self._share(r"^[\[{]") > 0.5:
            return 0
        words = self._tried.str.count_matches(rf"[{UNSPACED}]{{1,2}}|\p{{L}}+")
        mean = int(words.sum()) / len(words)
        return mean if mean >= 4 and self._share(rf"[ {UNSPACED}]") > 0.5 else 0

    @cached_property
    def is_number(self) -> bool:
        return self._share(_NUMBER) > 0.9

    @property
    def is_count(self) -> bool:
        if self._share(r"^0[.,]\d*[1-9]") > 0.05:  # shares
            return False
        return self._share("(?i)helpful") > 0.5 or self._share(r"\d") > 0.5 and not self.prose_words

    @property
    def is_flag(self) -> bool:
        return self._share(_FLAG) > 0.9

    @property
    def is_email(self) -> bool:
        return self._share(r"^\S+@\S+\.\w+$") > 0.8

    @property
    def is_rating(self) -> bool:
        ratings = read_ratings(self._tried)["rating"]
        return 2 * ratings.count() > len(ratings)

    @property
    def is_stars(self) -> bool:
        """Ratings from 1 to 5, beyond doubt."""
        return self._share(r"^[1-5]([.,][05])?$") > 0.95 and self.filled.n_unique() > 2

    @cached_property
    def is_date(self) -> bool:
        readings = read_dates(self._tried)
        return 2 * max(readings[column].count() for column in READINGS.values()) > len(readings)

    @property
    def is_category(self) -> bool:
        """A few values that most rows share with others."""
        return self.filled_share > 0.8 and 2 <= self.filled.n_unique() <= len(self.filled) / 2

    @property
    def is_code(self) -> bool:
        """Numbers of one length, unlike counts and measures."""
        return self._share(r"^\d{3,}$") > 0.95 and self.filled.str.len_bytes().n_unique() == 1

    @property
    def is_abbreviation(self) -> bool:
        """Such as a country's or a language's."""
        return self._share(r"^[A-Za-z]{2,3}([-_][A-Za-z]{2})?$") > 0.9

    def describes(self, items: "Content") -> bool | None:
        """Whether each product has one value of its own. None if no product repeats."""
        pairs = pl.DataFrame({"item": items.cells, "value": self.cells})
        products = pairs["item"].n_unique()
        if products == len(pairs):
            return None
        pairs = pairs.filter(pl.col("value") != "")
        named = pairs["item"].n_unique()
        is_steady = pairs.n_unique() - named < 0.1 * (len(pairs) - named)
        return is_steady and 2 * pairs["value"].n_unique() > named

    def _share(self, pattern: str) -> float:
        return int(self._tried.str.contains(pattern).sum()) / max(len(self._tried), 1)
