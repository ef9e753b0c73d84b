"""A data set's summary in words, the same on the command line and on the page."""

from typing import Any

_HELPFULNESS = {
    "ratio": "Helpfulness is the share of votes that said helpful.",
    "rank": "Helpfulness is the rank of a review's helpful votes, since the file has no totals.",
    "none": "The file has no helpful votes, so models train without helpfulness.",
}


def headline(summary: dict[str, Any]) -> str:
    return (
        "{name}: {reviews:,} reviews by {users:,} readers of {items:,} products, "
        "{mean_rating:.2f} stars on average ({source})"
    ).format_map(summary)


def summary_lines(summary: dict[str, Any]) -> list[str]:
    """Everything that was decided or dropped on the way."""
    columns = ", ".join(f"{role}={header}" for role, header in summary["columns"].items())
    layout = f" ({summary['layout']} layout)" if summary["layout"] else ""
    splits = ", ".join(f"{count:,} {split}" for split, count in summary["splits"].items())
    language = "The reviews are not mainly in English, so measures made for English are left out."
    return [
        headline(summary),
        f"Columns{layout}: {columns}",
        f"Read {summary['read']:,} rows. Split: {splits}.",
        *dropped_lines(summary["dropped"]),
        _HELPFULNESS[summary["helpfulness"]],
        *([] if summary["english"] else [language]),
        *summary["notes"],
    ]


def dropped_lines(dropped: dict[str, int]) -> list[str]:
    return [f"Dropped {count:,}: {reason}" for reason, count in dropped.items()]
