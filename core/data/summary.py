"""What preparing a data set found and decided, as a record and in words."""

from typing import Literal, TypeAlias, TypedDict

Helpfulness: TypeAlias = Literal["ratio", "rank", "none"]
SplitBy: TypeAlias = Literal["random", "time"]
DateOrder: TypeAlias = Literal["day-first", "month-first"]

# Dropping more than this share of a file is said before anything else.
_NOTABLE_SHARE = 0.2
NOT_SAMPLED = "not in the sample"
_HELPFULNESS = {
    "ratio": "Helpfulness is the share of votes that said helpful.",
    "rank": "Helpfulness is the rank of a review's helpful votes, since the file has no totals.",
    "none": "The file has no helpful votes, so models train without helpfulness.",
}


class Extended(TypedDict):
    """An earlier data set whose reviews a later one holds too."""

    key: str
    reviews: int
    source: str


class Contents(TypedDict):
    """What a table of reviews holds."""

    key: str
    """A digest of the reviews. Models and results are stored under it."""
    reviews: int
    users: int
    items: int
    mean_rating: float
    splits: dict[str, int]
    dates: list[str]
    """The first and the last date, or nothing if no review has one."""
    english: bool
    privacy_version: int
    """Which rules removed personal details. Older text is cleaned again when it is opened."""


class Provenance(TypedDict):
    """How the latest file was read and filtered."""

    source: str
    """The file's name, for people to read."""
    paths: list[str]
    """Every file that went into the data set. They are never shown, and never written over."""
    layout: str | None
    header_key: str
    """The same for all files with the same header."""
    columns: dict[str, str | list[str]]
    """The header for each role, or several where they were read together."""
    chosen_columns: dict[str, list[str]]
    """The roles that were given and not found. No header means that the role was left out."""
    product: str | None
    """The product that all reviews are about, if no column names it."""
    shared_users: list[int]
    """Hashes of the reviewer values that stand for many people."""
    scale: dict[str, float]
    date_order: DateOrder | None
    filter: dict
    seed: int
    split_by: SplitBy
    read: int
    dropped: dict[str, int]
    """How many of the rows that were `read` went, by reason."""
    funnel: dict[str, int]
    helpfulness: Helpfulness
    notes: list[str]


class Summary(Contents, Provenance):
    """What `whyrec prepare --json` prints, and `Dataset.summary` holds."""

    name: str
    made_up: bool
    extends: list[Extended]
    """The data sets that this one adds reviews, titles or dates to, the latest first."""


def lineage(summary: Summary) -> tuple[str, ...]:
    return (summary["key"], *(earlier["key"] for earlier in summary["extends"]))


def headline(summary: Summary) -> str:
    return (
        f"{summary['name']}: {counted(summary['reviews'], 'review')} by "
        f"{counted(summary['users'], 'reader')} of {counted(summary['items'], 'product')}, "
        f"{summary['mean_rating']:.2f} stars on average ({summary['source']})"
    )


def summary_lines(summary: Summary) -> list[str]:
    """Everything that was decided or dropped on the way."""
    layout = f" ({summary['layout']} layout)" if summary["layout"] else ""
    splits = ", ".join(f"{count:,} {split}" for split, count in summary["splits"].items())
    by_time = " by time" if summary["split_by"] == "time" else ""
    language = "The reviews are not mainly in English, so measures made for English are left out."
    lines = [
        drop_warning(summary["read"], summary["dropped"]),
        headline(summary),
        f"Columns{layout}: {columns_in_words(summary['columns'])}",
        f"Read {counted(summary['read'], 'row')}. Split{by_time}: {splits}.",
        *dropped_lines(summary["dropped"]),
        "The reviews date from {} to {}.".format(*summary["dates"]) if summary["dates"] else "",
        _HELPFULNESS[summary["helpfulness"]],
        "" if summary["english"] else language,
        *summary["notes"],
    ]
    return [line for line in lines if line]


def columns_in_words(columns: dict[str, str | list[str]]) -> str:
    return ", ".join(
        f"{role}={headers if isinstance(headers, str) else ' + '.join(headers)}"
        for role, headers in columns.items()
    )


def dropped_lines(dropped: dict[str, int]) -> list[str]:
    return [f"Dropped {count:,}: {reason}" for reason, count in dropped.items() if count]


def drop_warning(read: int, dropped: dict[str, int]) -> str:
    """Why a large part of a file is left out. Empty if little is."""
    counts = {reason: count for reason, count in dropped.items() if count and reason != NOT_SAMPLED}
    total = sum(counts.values())
    if total <= _NOTABLE_SHARE * read:
        return ""
    reasons = sorted(counts, key=counts.__getitem__, reverse=True)
    why = "; ".join(f"{reason} ({counts[reason]:,})" for reason in reasons)
    return f"{total:,} of {read:,} rows ({total / read:.0%}) are dropped: {why}."


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"
