"""Explanations and reviews as HTML, for the pages and the report. Users' text is escaped."""

from dataclasses import replace
from difflib import SequenceMatcher
from functools import cache
from importlib.resources import files
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader

from ..data.dataset import Dataset
from ..data.lookup import Quote, nearest_reviews, quoted_review
from ..explaining.explanation import Explanation
from ..explaining.facts import sentences_behind
from ..explaining.recommend import Recommendation
from ..generators.interface import Attending
from ..generators.loading import load_generator
from ..opinions.counts import TopicCount
from ..opinions.people import mask_names
from ..text import sentences

TEMPLATES = Environment(
    loader=PackageLoader(__package__), autoescape=True, trim_blocks=True, lstrip_blocks=True
)
ATTENDED = {"user": "reader", "item": "product", "rating": "stars", "helpful_ratio": "helpfulness"}
SENTENCES_A_SIDE, REVIEW_CHARACTERS = 3, 280


@cache
def stylesheet() -> str:
    return (files(__package__) / "templates" / "cards.css").read_text(encoding="utf-8")


def table_html(table: pd.DataFrame) -> str:
    return table.to_html(index=False, border=0, na_rep="", escape=True)


def explanation_card(
    dataset: Dataset, explanation: Explanation, before: str | None = None, brief: bool = False
) -> str:
    """Each sentence and count opens its evidence. Words that were not in `before` are marked.

    A brief card has the text alone.
    """
    request, checks = explanation.attributes, explanation.sentences
    marked = _marked([one.sentence for one in checks], before)
    parts = [
        {
            "words": words,
            "check": one,
            "evidence": [
                _in_context(dataset, request.item, quote, one.is_quote)
                for quote in one.evidence or filter(None, [one.backing])
            ],
        }
        for one, words in zip(checks, marked, strict=True)
    ]

    def counted(count: TopicCount) -> dict[str, Any]:
        sides = {"Praise": 1, "Complaints": -1}
        arguments = (dataset, request.item, count.topic)
        return {
            "claim": str(count),
            "sides": {
                name: sentences_behind(*arguments, side, request.user, SENTENCES_A_SIDE)
                for name, side in sides.items()
            },
        }

    if brief:
        return _macros().explanation(explanation, parts)
    counts = {str(count): counted(count) for count in explanation.counts}
    claims = [counts.get(claim, {"claim": claim}) for claim in explanation.claims]
    drawback = explanation.drawback
    caveat = counted(drawback) if drawback and drawback not in explanation.counts else None
    own_words = {
        interest.topic: [
            replace(quote, text=mask_names(dataset, request.item, quote.text))
            for quote in interest.quotes[:SENTENCES_A_SIDE]
        ]
        for interest in explanation.interests
    }
    return _macros().explanation(explanation, parts, claims, caveat, own_words)


def draft_card(explanation: Explanation, before: str | None = None) -> str:
    """A text that is still being written or checked."""
    return _macros().draft(explanation, _marked(sentences(explanation.text), before))


def recommendation_card(dataset: Dataset, recommendation: Recommendation) -> str:
    reason = recommendation.explanation
    card = explanation_card(dataset, reason)
    return _macros().recommendation(recommendation, card)


def review_cards(dataset: Dataset, item: str, rating: float, user: str = "", count: int = 3) -> str:
    """Other people's reviews of the item, nearest in stars."""
    reviews = nearest_reviews(dataset, item, rating, count, user)
    # Cut first, so that only what is shown has to be searched for names.
    openings = [text[: 2 * REVIEW_CHARACTERS] for text in reviews["text"]]
    shown = reviews.assign(text=[mask_names(dataset, item, text) for text in openings])
    return _macros().reviews(shown.to_dict("records"), REVIEW_CHARACTERS)


def attention_card(dataset: Dataset, explanation: Explanation, run: str | None) -> str:
    """Colours each word by the attribute with the most weight, compared with its usual weight."""
    generator = load_generator(dataset, explanation.model, run)
    assert isinstance(generator, Attending)
    weights = generator.attention(explanation.text, explanation.attributes)
    leading = (weights / weights.mean()).idxmax(axis=1)
    words = [
        (word, ATTENDED[name], ", ".join(f"{ATTENDED[k]} {w:.0%}" for k, w in row.items()))
        for (word, row), name in zip(weights.iterrows(), leading, strict=True)
    ]
    return _macros().attention(words, [ATTENDED[name] for name in weights.columns])


def _in_context(dataset: Dataset, item: str, quote: Quote, widely: bool) -> dict[str, Any]:
    """A quote with its review's stars and date, and if `widely` the sentences around it."""
    review = quoted_review(dataset, "item", item, quote.review_id)
    before, found, after = ("" if review is None else review["text"]).partition(quote.text)
    around = ["".join(sentences(before)[-1:]), "".join(sentences(after)[:1])]
    before, after = around if found and widely else ("", "")
    before, text, after = (mask_names(dataset, item, part) for part in (before, quote.text, after))
    return {
        "review": review is not None and dict(review),
        "before": before,
        "text": text,
        "after": after,
    }


def _marked(texts: list[str], before: str | None) -> list[list[tuple[str, bool]]]:
    """Each text's words, and whether each is new."""
    words = [word for text in texts for word in text.split()]
    changed = [before is not None] * len(words)
    matcher = SequenceMatcher(None, (before or "").split(), words, autojunk=False)
    for _, start, size in matcher.get_matching_blocks():
        changed[start : start + size] = [False] * size
    flags = iter(changed)
    return [[(word, next(flags)) for word in text.split()] for text in texts]


def _macros() -> Any:
    return TEMPLATES.get_template("cards.html").module
