"""A fictional bookshop, simulated from a seed, with the truth that was planted in it."""

from dataclasses import dataclass
from functools import cache
from itertools import permutations

import numpy as np
import pandas as pd

from ...errors import InputError
from .books import CATALOGUE
from .phrases import FAULT, PRAISE
from .voices import CLOSINGS, EMPHASES, OPENINGS, VAGUE

ASPECTS = tuple(PRAISE)
GENRES = tuple(CATALOGUE)
VOICES = tuple(voice for voice in OPENINGS if voice != "anyone")

# Genres alternate, so that book number n has genre n % len(GENRES).
_BOOKS = [
    {"title": title, "hero": hero, "place": place, "genre": genre}
    for shelf in zip(*CATALOGUE.values(), strict=True)
    for genre, (title, hero, place) in zip(GENRES, shelf, strict=True)
]
_STAR_SHARES = (0.13, 0.15, 0.19, 0.25, 0.28)
# By stars: the chance that a review's first and second remarks are praise.
_PRAISE_CHANCE = np.array([(0, 0), (0, 0.3), (1, 0), (1, 0.7), (1, 1)])
# By detail (vague, brief, specific): votes cast on average, and the share that say "helpful".
_VOTES = np.array([4, 7, 12])
_HELPFUL_SHARE = np.array([0.15, 0.55, 0.92])


@dataclass(frozen=True)
class Shop:
    """Reviews, ready for `prepare`, and what they were made from.

    reviews: review_id, user, item, title, rating, helpful_votes, total_votes, text, and detail
        (0 vague, 1 brief, 2 specific).
    books, by item: title, genre, hero, place, quality, and strengths and flaws (two aspects each).
    readers, by user: genre, second_genre, interest (an aspect), voice, emphasis, generosity.
    """

    reviews: pd.DataFrame
    books: pd.DataFrame
    readers: pd.DataFrame


def simulate(reviews: int = 4000, readers: int = 300, books: int = 60, seed: int = 0) -> Shop:
    """Time and memory grow linearly with each size."""
    if books < len(GENRES) or reviews > readers * books // 2:
        raise InputError(
            f"The shop needs at least {len(GENRES)} books, and its readers review at most half "
            "of them. Ask for more books or readers, or fewer reviews."
        )
    random = np.random.default_rng(seed)
    quality = random.normal(0, 0.6, books)
    # Of each book's shuffled aspects, two are strengths and the next two are flaws.
    traits = random.random((books, len(ASPECTS))).argsort(axis=1)
    tastes = random.random((readers, len(GENRES))).argsort(axis=1)[:, :2]
    interest, voice, emphasis = (
        random.integers(len(choices), size=readers) for choices in (ASPECTS, VOICES, EMPHASES)
    )
    generosity = random.normal(0, 0.45, readers)

    user, item = _purchases(random, reviews, tastes, books)
    liking = quality[item] + generosity[user] + random.normal(0, 0.6, reviews)
    liking += (tastes[user] == item[:, None] % len(GENRES)) @ np.array([0.9, 0.5])
    liking += (traits[item, :4] == interest[user, None]) @ np.array([0.6, 0.6, -0.6, -0.6])
    stars = np.searchsorted(np.quantile(liking, np.cumsum(_STAR_SHARES)[:-1]), liking)
    detail = random.choice(3, reviews, p=(0.18, 0.3, 0.52))
    total_votes = random.poisson(_VOTES[detail])
    remarks = _remarks(random, stars, traits[item, :4], interest[user])

    users = pd.Index([f"reader-{n + 1}" for n in range(readers)], name="user")
    catalogue = _catalogue(quality, traits)
    table = {
        "review_id": [f"review-{n + 1}" for n in range(reviews)],
        "user": users[user],
        "item": catalogue.index[item],
        "title": catalogue["title"].array[item],
        "rating": stars + 1,
        "helpful_votes": random.binomial(total_votes, _HELPFUL_SHARE[detail]),
        "total_votes": total_votes,
        "text": _texts(random, item, stars, detail, remarks, voice[user], emphasis[user]),
        "detail": detail,
    }
    habits = {
        "genre": np.take(GENRES, tastes[:, 0]),
        "second_genre": np.take(GENRES, tastes[:, 1]),
        "interest": np.take(ASPECTS, interest),
        "voice": np.take(VOICES, voice),
        "emphasis": np.take(EMPHASES, emphasis),
        "generosity": generosity,
    }
    return Shop(pd.DataFrame(table), catalogue, pd.DataFrame(habits, index=users))


@cache
def sentence_truth() -> dict[str, tuple[str, int]]:
    """The aspect and polarity (1 or -1) of every sentence that judges an aspect."""
    return {
        phrase.format_map(book): (aspect, 1 if praise else -1)
        for aspect in ASPECTS
        for praise in (False, True)
        for specific in (False, True)
        for emphasis in EMPHASES
        for phrase in _phrases(aspect, praise, specific, emphasis)
        for book in (_BOOKS if "{" in phrase else _BOOKS[:1])
    }


def _catalogue(quality: np.ndarray, traits: np.ndarray) -> pd.DataFrame:
    volume, original = np.divmod(np.arange(len(quality)), len(_BOOKS))
    books = pd.DataFrame(_BOOKS).iloc[original]
    aspects = np.take(ASPECTS, traits).tolist()
    return books.assign(
        title=books["title"] + [f", Volume {n + 1}" if n else "" for n in volume],
        quality=quality,
        strengths=[tuple(row[:2]) for row in aspects],
        flaws=[tuple(row[2:4]) for row in aspects],
    ).set_axis(pd.Index([f"book-{n + 1}" for n in range(len(books))], name="item"))


def _purchases(
    random: np.random.Generator, count: int, tastes: np.ndarray, books: int
) -> tuple[np.ndarray, np.ndarray]:
    """Different (reader, book) pairs. Readers favour two genres, and the front of each shelf."""
    pairs = np.empty(0, dtype=np.int64)
    while len(pairs) < count:
        user = random.integers(len(tastes), size=count)
        choices = np.column_stack([tastes[user], random.integers(len(GENRES), size=count)])
        genre = choices[np.arange(count), random.choice(3, count, p=(0.55, 0.27, 0.18))]
        shelf_length = np.ceil((books - genre) / len(GENRES))
        item = (random.random(count) ** 1.3 * shelf_length).astype(int) * len(GENRES) + genre
        pairs = pd.unique(np.concatenate([pairs, user * books + item]))
    return np.divmod(pairs[:count], books)


def _remarks(
    random: np.random.Generator, stars: np.ndarray, traits: np.ndarray, interest: np.ndarray
) -> np.ndarray:
    """Two (aspect, is praise) a review: strengths are praised and flaws faulted, mostly."""
    count = len(stars)
    praise = random.random((count, 2)) < _PRAISE_CHANCE[stars]
    candidates = np.where(praise[:, :, None], traits[:, None, :2], traits[:, None, 2:])
    cares = candidates[:, 0] == interest[:, None]
    first = np.where(cares.any(axis=1), cares.argmax(axis=1), random.integers(2, size=count))
    rows = np.arange(count)
    aspects = np.column_stack([candidates[rows, 0, first], candidates[rows, 1, 1 - first]])
    # Now and then readers judge their own interest, whatever others think of it.
    insists = (random.random(count) < 0.12) & (aspects[:, 0] != interest)
    aspects[insists, 1] = interest[insists]
    return np.stack([aspects, praise], axis=2)


@cache
def _phrases(aspect: str, praise: bool, specific: bool, emphasis: str) -> list[str]:
    opinion, opposite = (PRAISE, FAULT) if praise else (FAULT, PRAISE)
    adjectives, opposites = opinion[aspect].adjectives, opposite[aspect].adjectives[:2]
    subject = f"The {aspect} {'are' if aspect.endswith('s') else 'is'}"
    if specific:
        reasons = opinion[aspect].reasons
        explained = [f"{subject} {word}, {reason}." for word in adjectives for reason in reasons]
        return explained + list(opinion[aspect].examples) * 6
    return [
        *(f"{subject} {emphasis} {word}." for word in adjectives * 2),
        *(f"I found the {aspect} {emphasis} {word}." for word in adjectives),
        *(f"{subject} {one} and {other}." for one, other in permutations(adjectives[:3], 2)),
        *(f"{subject} not {word} at all." for word in opposites),
        *(f"I did not find the {aspect} {word}." for word in opposites),
    ]


def _texts(random: np.random.Generator, *columns: np.ndarray) -> list[str]:
    texts: list[str] = []
    # In blocks, because Python lists of millions of rows take gigabytes.
    for start in range(0, len(columns[0]), 10_000):
        block = [column[start : start + 10_000].tolist() for column in columns]
        draws = random.random((len(block[0]), 4)).tolist()
        texts.extend(map(_text, *block, draws))
    return texts


def _text(
    item: int,
    stars: int,
    detail: int,
    remarks: list[list[int]],
    voice: int,
    emphasis: int,
    draws: list[float],
) -> str:
    parts = [OPENINGS[VOICES[voice] if draws[0] < 0.7 else "anyone"][stars]]
    if detail == 0:
        parts.append(VAGUE[stars][int(draws[1] * len(VAGUE[stars]))])
    else:
        for (aspect, praise), draw in zip(remarks, draws[1:3], strict=True):
            phrases = _phrases(ASPECTS[aspect], bool(praise), detail == 2, EMPHASES[emphasis])
            parts.append(phrases[int(draw * len(phrases))])
    if detail < 2 or draws[3] < 0.25:
        parts.append(CLOSINGS[VOICES[voice] if draws[3] < 0.7 else "anyone"][stars])
    return " ".join(parts).format_map(_BOOKS[item % len(_BOOKS)])
