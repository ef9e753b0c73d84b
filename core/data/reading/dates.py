"""Dates as exports write them. One such as 01/02/2024 is read by the file's other dates."""

import re

import polars as pl

from ..summary import DateOrder

# The columns that hold a date's seconds since 1970, if it is read in that order.
READINGS: dict[DateOrder, str] = {"day-first": "if_day_first", "month-first": "if_month_first"}

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_CLOCK = r"(?:\D{1,6}?(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d))? ?(?P<half>[ap]m)?)?"
_YEAR_FIRST = r"^'?(?P<year>\d{4})[-/.年년] ?(?P<a>\d\d?)[-/.月월] ?(?P<b>\d\d?)" + _CLOCK
_YEAR_LAST = r"^'?(?P<a>\d\d?)(?P<mark>[-/. ]) ?(?P<b>\d\d?)[-/.,] ?(?P<year>\d{4}|\d\d\b)" + _CLOCK
_MONTH = f"(?P<a>{'|'.join(_MONTHS)})[a-z]*"
_MONTH_WORD = rf"(?:{'|'.join(_MONTHS)})(?:r?uary|ch|il|e|y|ust|t|(?:t?em|o)ber)?"
_DAY = r"(?P<b>\d\d?)(?:st|nd|rd|th)?"
_NAMED_MONTH = (
    rf"\b{_MONTH}\.? {_DAY},?(?: [\d:]{{8}} \S+)? (?P<year>\d{{4}}){_CLOCK}",
    rf"\b{_DAY}[-. ]+{_MONTH}[-., ]+(?P<year>\d{{4}}|\d\d\b){_CLOCK}",
)
_FIRST_SECOND, _LAST_SECOND = 3e8, 4.1e9  # 1979 and 2099
_EXCEL_DAYS_TO_1970 = 25569


def read_dates(cells: pl.Series) -> pl.DataFrame:
    """Both READINGS of each cell. They differ only where the cell leaves the order open."""
    numbers = cells.cast(pl.Float64, strict=False)
    seconds = _from_numbers(numbers)
    written = cells.filter(numbers.is_null() & (cells != "")).unique()
    if written.is_empty():
        return pl.DataFrame(dict.fromkeys(READINGS.values(), seconds))
    return pl.DataFrame(
        cells.replace_strict(written, reading, default=None).fill_null(seconds).alias(reading.name)
        for reading in _from_text(written.str.strip_chars().str.to_lowercase())
    )


def on_one_calendar(
    readings: pl.DataFrame, chosen: DateOrder | None
) -> tuple[pl.Series, DateOrder | None, int]:
    """Each row's seconds, the order if there is one, and how many dates it leaves unknown."""
    day_first, month_first = (readings[column] for column in READINGS.values())
    proofs = {
        order: (readings[column].is_not_null() & other.is_null()).any()
        for (order, column), other in zip(READINGS.items(), (month_first, day_first), strict=True)
    }
    proven = [order for order, is_proven in proofs.items() if is_proven]
    order = proven[0] if len(proven) == 1 else chosen
    if order:
        return readings[READINGS[order]].fill_null(day_first).fill_null(month_first), order, 0
    is_open = (day_first != month_first).fill_null(False)
    return day_first.fill_null(month_first).set(is_open, None), None, int(is_open.sum())


def iso_dates(seconds: pl.Series) -> pl.Series:
    return (seconds // 86400).cast(pl.Date).cast(pl.String).fill_null("")


def undated(name: str) -> list[str]:
    """The words of a file's name, without the months, years and counters that stand alone."""
    words = re.findall(r"[^\W_]+", name.lower())
    return [word for word in words if not re.fullmatch(rf"q?\d+|{_MONTH_WORD}", word)]


def _from_numbers(numbers: pl.Series) -> pl.Series:
    """Unix time in any unit, a spreadsheet's count of days, or 20240201."""
    number = pl.col("number")
    digits = number.cast(pl.Int64, strict=False)
    units = [(number / 1000**power).floor() for power in range(4)]
    seconds = pl.coalesce(
        *(pl.when(unit.is_between(_FIRST_SECOND, _LAST_SECOND)).then(unit) for unit in units),
        pl.when(number.is_between(30_000, 70_000)).then((number - _EXCEL_DAYS_TO_1970) * 86400),
        _midnight(pl.when(digits.is_between(19_000_000, 21_000_000)).then(digits)),
    )
    return numbers.to_frame("number").select(seconds.cast(pl.Int64)).to_series()


def _from_text(texts: pl.Series) -> pl.DataFrame:
    certain = pl.repeat(None, len(texts), dtype=pl.Int64, eager=True)
    for pattern in (_YEAR_FIRST, *_NAMED_MONTH):
        parts = texts.str.extract_groups(pattern).struct.unnest()
        certain = certain.fill_null(_seconds(parts, month="a", day="b"))
        if not certain.null_count():
            return pl.DataFrame(dict.fromkeys(READINGS.values(), certain))
    parts = texts.str.extract_groups(_YEAR_LAST).struct.unnest()
    day_first, month_first = _seconds(parts, "b", "a"), _seconds(parts, "a", "b")
    # Wherever dates are written with dots, the day comes first.
    month_first = month_first.set((parts["mark"] == ".") & day_first.is_not_null(), None)
    readings = (certain.fill_null(day_first), certain.fill_null(month_first))
    return pl.DataFrame(dict(zip(READINGS.values(), readings, strict=True)))


def _seconds(parts: pl.DataFrame, month: str, day: str) -> pl.Series:
    def number(name: str) -> pl.Expr:
        return pl.col(name).cast(pl.Int64, strict=False)

    months = number(month).fill_null(
        pl.col(month).replace_strict(_MONTHS, range(1, 13), default=None, return_dtype=pl.Int64)
    )
    year = number("year")
    year = pl.when(year < 70).then(year + 2000).when(year < 100).then(year + 1900).otherwise(year)
    hour = (number("hour") % 12 + 12 * (pl.col("half") == "pm")).fill_null(number("hour"))
    clock = (3600 * hour + 60 * number("minute") + number("second").fill_null(0)).fill_null(0)
    midnight = _midnight(10_000 * year + 100 * months + number(day))
    # 1970-01-01 and 0001-01-01 are how programs write "no date".
    return parts.select(pl.when(midnight > 0).then(midnight + clock.clip(0, 86399))).to_series()


def _midnight(digits: pl.Expr) -> pl.Expr:
    return digits.cast(pl.String).str.to_date("%Y%m%d", strict=False).dt.epoch("s")
