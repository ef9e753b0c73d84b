"""Explanations and recommendations as rows of a file, with every field that a page shows."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import cache
from typing import Any

import pandas as pd

from ..data.dataset import Dataset
from .explanation import Explanation
from .recommend import Recommendations
from .selection import Lead

_REASON = ["caveat", "for_you", "because", "because_title", "because_rating", "quotes", "origin"]
RECOMMENDATION_COLUMNS = [
    *("user", "rank", "item", "title", "predicted_rating", "text"),
    *("claims", "quoted_reviews", "notes", *_REASON),
]
TEXT_COLUMNS = ["user", "item", "predicted_rating", "text", "rating", "quoted_reviews", "notes"]
PAIR_COLUMNS = [*TEXT_COLUMNS, "title", "claims", *_REASON]


def text_rows(explanations: Sequence[Explanation], notes: Sequence[str] = ()) -> pd.DataFrame:
    """TEXT_COLUMNS, which need no review read. `notes` has one more note for each row."""
    rows = [
        (
            one.attributes.user,
            one.attributes.item,
            round(one.predicted_rating, 4),
            one.text,
            round(one.rating, 4),
            " ".join(quote.review_id for quote in one.quotes),
            " ".join([*one.notes, note]).strip(),
        )
        for one, note in zip(explanations, notes or [""] * len(explanations), strict=True)
    ]
    return _table(rows, TEXT_COLUMNS).astype({"predicted_rating": float, "rating": float})


def reason_rows(
    dataset: Dataset,
    explanations: Sequence[Explanation],
    leads: Sequence[Lead | None],
    notes: Sequence[str] = (),
) -> pd.DataFrame:
    """PAIR_COLUMNS. `quotes` holds a list with each quote's review_id, text and date."""
    title = cache(lambda item: dataset.titles.get(item, ""))
    listed = cache(lambda quotes: [asdict(quote) for quote in quotes])
    rows = [
        (
            title(one.attributes.item),
            " ".join(one.claims),
            one.caveat,
            one.for_you,
            *((lead.item, title(lead.item), lead.rating) if lead else ("", "", None)),
            listed(one.quotes),
            "quoted" if one.only_quotes else "generated",
        )
        for one, lead in zip(explanations, leads, strict=True)
    ]
    more = _table(rows, PAIR_COLUMNS[len(TEXT_COLUMNS) :]).astype({"because_rating": float})
    return text_rows(explanations, notes).join(more)


def recommendation_table(dataset: Dataset, found: Recommendations) -> pd.DataFrame:
    leads = [
        Lead(one.because_item, one.because_rating)
        if one.because_item and one.because_rating
        else None
        for one in found
    ]
    table = reason_rows(
        dataset, [one.explanation for one in found], leads, [found.note] * len(found)
    )
    return table.assign(rank=[one.rank for one in found])[RECOMMENDATION_COLUMNS]


def _table(rows: list[tuple[Any, ...]], columns: list[str]) -> pd.DataFrame:
    """Equal texts are one object, which keeps many readers' lists small."""
    kept: dict[str, str] = {}
    shared = [[kept.setdefault(c, c) if isinstance(c, str) else c for c in row] for row in rows]
    return pd.DataFrame(shared, columns=columns, dtype=object)
