"""What the language model is shown, and the examples that teach it to follow the sliders."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...data.dataset import Dataset
from ...data.lookup import reviews_by
from ...data.privacy import REMOVED
from ...evidence.interests import interest_in, reader_interests
from ...evidence.quotable import Quotable, quotable_sentences
from ...evidence.stars import load_star_model
from ...text import sentences, word_tokens
from ..interface import Attributes, true_attributes

PRAISES, COMPLAINTS = 3, 2
MAX_EVIDENCE_WORDS, VOICE_CHARACTERS, TITLE_CHARACTERS = 22, 50, 80
MIN_TARGET_TOKENS, MAX_TARGET_TOKENS = 10, 48
_OPINIONS = ("terrible", "poor", "so-so", "good", "excellent")


@dataclass(frozen=True)
class Example:
    context: str
    order: str
    target: str


def context_of(
    dataset: Dataset, request: Attributes, draft: int = 0, own: pd.Series | None = None
) -> str:
    """The part of the prompt that no slider changes, with evidence that suits the reader.

    In tuning, `own` is the review to be written. It is left out, and the evidence nearest to it is
    chosen, which teaches the model to write from its evidence.
    """
    usable = [
        sentence
        for sentence in quotable_sentences(dataset, request.item)
        if sentence.length <= MAX_EVIDENCE_WORDS
        and (own is None or sentence.quote.review_id != own["review_id"])
    ]
    random = np.random.default_rng(request.seed(draft))
    interests = reader_interests(dataset, request.user)

    def worth(sentence: Quotable) -> float:
        merit = sentence.merit + 0.2 * random.gumbel()
        if own is None:
            return merit + 4 * interest_in(sentence, interests)
        words = set(word_tokens(sentence.quote.text))
        return merit + 8 * len(words.intersection(word_tokens(own["text"]))) / len(words)

    ranked = sorted(usable, key=worth, reverse=True)
    liked = [f"+ {s.quote.text}" for s in ranked if s.side > 0][:PRAISES]
    disliked = [f"- {s.quote.text}" for s in ranked if s.side < 0][:COMPLAINTS]
    theirs = reviews_by(dataset, "user", request.user)
    voice = theirs["text"][theirs["item"] != request.item].head(1).tolist()
    # An untitled product's name holds its id, which means nothing to the model.
    title = (
        dataset.titles.get(request.item, "").removeprefix(f"Product {request.item}").lstrip(": ")
    )
    lines = [
        # Only how a review opens: more would name another product, which the model then describes.
        *(f"Reviewer's voice: {text[:VOICE_CHARACTERS].rpartition(' ')[0]}..." for text in voice),
        f"Product: {title[:TITLE_CHARACTERS] or 'unknown'}",
        "Buyers say:",
        *liked,
        *disliked,
    ]
    # One line each, so that a review cannot start a line of the prompt.
    return "".join(" ".join(line.split()) + "\n" for line in lines)


def evidence_for(context: str, rating: float) -> str:
    """The evidence in a context that does not argue against the stars."""
    signs = ("+",) if rating > 3.5 else ("-",) if rating < 2.5 else ("+", "-")
    return "".join(line[1:] for line in context.splitlines() if line.startswith(signs))


def order_of(stars: int, helpful_ratio: float | None) -> str:
    """The end of the prompt, which holds the sliders."""
    style = "" if helpful_ratio is None else f", {round(helpful_ratio * 10) * 10}% helpful"
    return f"Review ({stars} stars, {_OPINIONS[stars - 1]}{style}):"


def examples_from(dataset: Dataset, rows: pd.DataFrame, count: int, helpful: bool) -> list[Example]:
    """The openings of reviews that sound like their stars, as evenly over the stars as possible."""
    drawn = rows.sample(frac=1, random_state=0)
    pool = drawn.groupby(drawn["rating"].round()).head(2 * count)
    pool = pool.assign(text=[_opening(text) for text in pool["text"]], star=pool["rating"].round())
    tokens = pool["text"].map(word_tokens).map(len)
    mismatch = np.abs(load_star_model(dataset).predict(pool["text"].tolist()) - pool["rating"])
    unfit = (tokens < MIN_TARGET_TOKENS) | pool["text"].str.contains(REMOVED, regex=False)
    pool = pool.assign(flaws=(mismatch > 1).astype(int) + 2 * unfit)
    pool = pool.assign(turn=pool.groupby(["star", "flaws"]).cumcount())
    chosen = pool.sort_values(["flaws", "turn"], kind="stable").head(count)
    return [
        Example(
            context_of(dataset, request, own=row),
            order_of(round(request.rating), request.helpful_ratio if helpful else None),
            f" {row['text']}",
        )
        for request, (_, row) in zip(
            true_attributes(dataset, chosen), chosen.iterrows(), strict=True
        )
    ]


def _opening(text: str) -> str:
    """The first sentences that fit in the limit."""
    parts = sentences(text)
    fitting = np.cumsum([len(word_tokens(part)) for part in parts]) <= MAX_TARGET_TOKENS
    return " ".join(parts[: fitting.sum()])
