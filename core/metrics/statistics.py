"""The numbers kept for each review. Every measure of text is computed from them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..data.dataset import Dataset, short_texts
from ..evidence.check import check
from ..text import ngrams, word_tokens
from .bleu import BLEU_COUNTS, bleu_counts
from .readability import READABILITY, readability
from .tone import polarity
from .topic import on_topic

CHECKED_ROWS = 500


def review_statistics(dataset: Dataset, rows: pd.DataFrame, texts: Sequence[str]) -> pd.DataFrame:
    """One row for each text, which was written for the real review in the same row of `rows`."""
    table = rows[["review_id", "item", "rating"]].reset_index(drop=True).assign(text=list(texts))
    table[list(BLEU_COUNTS)] = bleu_counts(texts, short_texts(rows))
    table["loops"] = [has_loop(text) for text in texts]
    table["on_topic"] = on_topic(dataset, texts, table["item"].tolist())
    table[[*READABILITY, "polarity"]] = np.nan
    table[["sentences", "backed"]] = 0
    if dataset.english:
        table[list(READABILITY)] = readability(texts)
        table["polarity"] = polarity(texts)
        first = table.head(CHECKED_ROWS)
        checks = [check(dataset, *row) for row in zip(first["item"], first["text"], strict=True)]
        table.loc[first.index, "sentences"] = [len(found) for found in checks]
        table.loc[first.index, "backed"] = [sum(bool(c.backing) for c in found) for found in checks]
    return table


def has_loop(text: str) -> bool:
    runs = ngrams(word_tokens(text), 4)
    return len(set(runs)) < len(runs)
