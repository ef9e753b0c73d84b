"""Explanations and reviews as HTML, for the pages and the report. Users' text is escaped."""

from difflib import SequenceMatcher
from functools import cache
from importlib.resources import files
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader

from ..data.dataset import Dataset
from ..data.lookup import Quote, quoted_review
from ..evidence.check import check
from ..explaining.explain import Explanation
from ..study.sources import source_info

TEMPLATES = Environment(
    loader=PackageLoader(__package__), autoescape=True, trim_blocks=True, lstrip_blocks=True
)
TEMPLATES.globals["source_info"] = source_info
ATTENDED = {"user": "reader", "item": "product", "rating": "stars", "helpful_ratio": "helpfulness"}


@cache
def stylesheet() -> str:
    return (files(__package__) / "templates" / "cards.css").read_text(encoding="utf-8")


def table_html(table: pd.DataFrame) -> str:
    return table.to_html(index=False, border=0, na_rep="", escape=True)


def explanation_card(
    dataset: Dataset, model: str, explanation: Explanation, before: str | None = None
) -> str:
    """Each sentence opens its evidence. Words that were not in `before` are marked."""
    item = explanation.attributes.item
    parts: list[tuple[str, Quote | None]]
    if model == "grounded":
        parts = [(quote.text, quote) for quote in explanation.quotes]
    else:
        parts = [(one.sentence, one.backing) for one in check(dataset, item, explanation.text)]
    changed = iter(changed_words([word for text, _ in parts for word in text.split()], before))
    sentences = [
        {
            "words": [(word, next(changed)) for word in text.split()],
            "backing": quote,
            "review": quote and quoted_review(dataset, "item", item, quote.review_id),
        }
        for text, quote in parts
    ]
    return _macros().explanation(model, model == "grounded", sentences, explanation)


def draft_card(model: str, text: str) -> str:
    """A text that is still being written."""
    return _macros().draft(model, text)


def review_cards(reviews: pd.DataFrame) -> str:
    return _macros().reviews(reviews.to_dict("records"))


def attention_card(weights: pd.DataFrame) -> str:
    """Colours each word by the attribute with the most weight, compared with its usual weight."""
    leading = (weights / weights.mean()).idxmax(axis=1)
    words = [
        (word, ATTENDED[name], ", ".join(f"{ATTENDED[k]} {w:.0%}" for k, w in row.items()))
        for (word, row), name in zip(weights.iterrows(), leading, strict=True)
    ]
    return _macros().attention(words, [ATTENDED[name] for name in weights.columns])


def changed_words(words: list[str], before: str | None) -> list[bool]:
    changed = [before is not None] * len(words)
    matcher = SequenceMatcher(None, (before or "").split(), words, autojunk=False)
    for _, start, size in matcher.get_matching_blocks():
        changed[start : start + size] = [False] * size
    return changed


def _macros() -> Any:
    return TEMPLATES.get_template("cards.html").module
