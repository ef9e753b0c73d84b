"""What the language model is shown, and the examples that teach it to follow the sliders."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...data.dataset import Dataset
from ...data.lookup import reviews_by
from ...data.privacy import REMOVED
from ...opinions.interests import reader_interests
from ...opinions.models import why_unread
from ...opinions.quotable import Quotable, best_quotes
from ...opinions.stored import stored_opinions
from ...opinions.topics import topics_of
from ...text import sentences, word_tokens
from ..interface import Attributes, true_attributes

PRAISES, COMPLAINTS, CHOICES = 3, 2, 8
MAX_EVIDENCE_WORDS, VOICE_CHARACTERS, TITLE_CHARACTERS = 22, 50, 80
MIN_TARGET_TOKENS, MAX_TARGET_TOKENS = 10, 48
_OPINIONS = ("terrible", "poor", "so-so", "good", "excellent")


@dataclass(frozen=True)
class Example:
    context: str
    order: str
    target: str


def context_of(dataset: Dataset, request: Attributes, draft: int = 0, target: str = "") -> str:
    """The part of the prompt that no slider changes, with evidence that suits the reader.

    The reader's own review is left out. In tuning, the evidence nearest to the `target` is chosen,
    which teaches the model to write from its evidence.
    """
    usable = [
        sentence
        for side in (1, -1)
        for sentence in best_quotes(dataset, request.item, side, CHOICES)
        if sentence.length <= MAX_EVIDENCE_WORDS and request.user not in sentence.writers
    ]
    random = np.random.default_rng(request.seed(draft))
    interests = set() if target else _interests(dataset, request)

    def worth(sentence: Quotable) -> float:
        words = set(word_tokens(sentence.quote.text))
        nearness = len(words.intersection(word_tokens(target))) / len(words)
        is_wanted = not interests.isdisjoint(sentence.topics)
        return sentence.merit + 0.2 * random.gumbel() + 8 * nearness + 2 * is_wanted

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


def tuning_examples(dataset: Dataset, count: int, helpful: bool) -> list[Example]:
    """The openings of reviews that sound like their stars, as evenly over the stars as possible."""
    pool = _openings(dataset.train, count)
    pool = pool.iloc[np.argsort(_sound_unlike_their_stars(dataset, pool), kind="stable")]
    return _examples(dataset, _spread(pool, count), helpful, shows_target=True)


def validation_examples(dataset: Dataset, count: int, helpful: bool) -> list[Example]:
    """With the prompts that writing would use, which know nothing of the text to be predicted."""
    chosen = _spread(_openings(dataset.validate, count), count)
    return _examples(dataset, chosen, helpful, shows_target=False)


def _examples(
    dataset: Dataset, rows: pd.DataFrame, helpful: bool, shows_target: bool
) -> list[Example]:
    # Item by item, so that each item's reviews are read once.
    rows = rows.sort_values("item", kind="stable")
    return [
        Example(
            context_of(dataset, request, target=text if shows_target else ""),
            order_of(round(request.rating), request.helpful_ratio if helpful else None),
            f" {text}",
        )
        for request, text in zip(true_attributes(dataset, rows), rows["text"], strict=True)
    ]


def _openings(rows: pd.DataFrame, count: int) -> pd.DataFrame:
    drawn = rows.sample(frac=1, random_state=0)
    pool = drawn.groupby(drawn["rating"].round()).head(count)
    pool = pool.assign(text=[_opening(text) for text in pool["text"]], star=pool["rating"].round())
    tokens = pool["text"].map(word_tokens).map(len)
    unfit = (tokens < MIN_TARGET_TOKENS) | pool["text"].str.contains(REMOVED, regex=False)
    return pool.assign(unfit=unfit)


def _spread(pool: pd.DataFrame, count: int) -> pd.DataFrame:
    pool = pool.assign(turn=pool.groupby(["star", "unfit"]).cumcount())
    return pool.sort_values(["unfit", "turn"], kind="stable").head(count)


def _sound_unlike_their_stars(dataset: Dataset, pool: pd.DataFrame) -> np.ndarray:
    if why_unread(dataset):
        return np.zeros(len(pool), bool)
    found = stored_opinions(dataset, pool["text"].tolist())
    sides = [np.mean([one.side for one in opinions] or [0]) for opinions in found]
    return np.abs(3 + 2 * np.array(sides) - pool["rating"].to_numpy()) > 1


def _interests(dataset: Dataset, request: Attributes) -> set[str]:
    if why_unread(dataset):
        return set()
    topics = [interest.topic for interest in reader_interests(dataset, request.user)]
    return set(topics_of(dataset, request.item, topics)) if topics else set()


def _opening(text: str) -> str:
    """The first sentences that fit in the limit."""
    parts = sentences(text)
    fitting = np.cumsum([len(word_tokens(part)) for part in parts]) <= MAX_TARGET_TOKENS
    return " ".join(parts[: fitting.sum()])
