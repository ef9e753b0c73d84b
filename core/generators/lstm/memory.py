"""What this item's and this user's `train` reviews went on to say after the tokens so far.

A small network cannot hold each item's own words. Decoding `best` therefore mixes its prediction
with n-gram "experts": one for each of the two owners (item, user) and each context length.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ...data.dataset import Dataset
from ...data.lookup import evidence_rows
from ...text import shorten
from ..interface import Attributes
from .vocabulary import END, Vocabulary

OWNERS = ("item", "user")
ORDERS = {"word": (0, 1, 2, 3, 5), "char": (2, 4, 7, 12, 20)}
EXPERTS = 2 * 5
REVIEWS_PER_STAR = {"word": 40, "char": 12}
# How fast a review loses weight as its stars and helpful ratio depart from those asked for.
STAR_FALL_OFF, HELPFUL_FALL_OFF = 0.7, 0.7

# A key packs, from the highest bits down: the table's number, the context's hash, the next token.
_TOKEN_BITS, _CONTEXT_BITS = 18, 36
MAX_REQUESTS = 1 << (63 - _TOKEN_BITS - _CONTEXT_BITS - 1)
_FACTORS = np.random.default_rng(0).integers(2**62, size=21, dtype=np.uint64) * 2 + 1


def context_hashes(recent: np.ndarray, orders: Sequence[int]) -> np.ndarray:
    """Hash the last n tokens of each row of `recent` (newest first) for each order n."""
    terms = (recent.astype(np.uint64) + 1) * _FACTORS[1 : recent.shape[1] + 1]
    sums = np.cumsum(np.pad(terms, ((0, 0), (1, 0)), constant_values=1), axis=1)[:, list(orders)]
    return (sums * _FACTORS[0] >> (64 - _CONTEXT_BITS)).astype(np.int64) << _TOKEN_BITS


def contexts(texts: Sequence[list[int]], depth: int) -> np.ndarray:
    """For every token of the texts, the `depth` tokens before it, newest first."""
    padded = np.concatenate([[END] * depth + ids for ids in texts])
    starts = np.repeat(np.arange(1, len(texts) + 1) * depth, [len(ids) for ids in texts])
    return padded[(np.arange(len(starts)) + starts)[:, None] - np.arange(1, depth + 1)]


@dataclass(frozen=True)
class Shelf:
    """One owner's reviews. `keys` are sorted and unique; `key_of` maps each n-gram to one."""

    texts: list[str]
    vocabulary: Vocabulary
    ratings: np.ndarray
    helpful_ratios: np.ndarray
    keys: np.ndarray
    key_of: np.ndarray
    review_of: np.ndarray


class Recall:
    """The weighted n-grams for a batch of requests, in one sorted table."""

    def __init__(self, keys: np.ndarray, weights: np.ndarray, orders: Sequence[int]) -> None:
        # A last key above all others keeps every search inside the table.
        self.keys = np.append(keys, np.iinfo(np.int64).max)
        self.weights = np.append(weights, 0.0)
        self.tokens = self.keys & ((1 << _TOKEN_BITS) - 1)
        self.orders = orders
        self._before = np.concatenate([[0.0], np.cumsum(weights)])

    def find(self, request: np.ndarray, recent: np.ndarray) -> "Matches":
        """Look up each row's recent tokens in the tables of its request."""
        tables = (2 * request[:, None] + np.arange(2)) << (_CONTEXT_BITS + _TOKEN_BITS)
        keys = tables[:, :, None] | context_hashes(recent, self.orders)[:, None, :]
        keys = keys.reshape(len(request), EXPERTS)
        first, last = np.searchsorted(self.keys, [keys, keys + (1 << _TOKEN_BITS) - 1])
        return Matches(self, keys, first, last - first, self._before[last] - self._before[first])


@dataclass(frozen=True)
class Matches:
    """For each row and expert: where its continuations start, how many, and their total weight."""

    recall: Recall
    keys: np.ndarray
    first: np.ndarray
    counts: np.ndarray
    totals: np.ndarray

    def probabilities(self, tokens: np.ndarray) -> np.ndarray:
        """Each expert's probability of one token a row, (rows, experts)."""
        wanted = self.keys | tokens[:, None]
        at = np.searchsorted(self.recall.keys, wanted)
        weights = np.where(self.recall.keys[at] == wanted, self.recall.weights[at], 0)
        return weights / self.totals.clip(min=1e-9)

    def mixture(self, shares: np.ndarray, vocabulary_size: int) -> np.ndarray:
        """The experts' distributions summed with the given shares, (rows, vocabulary)."""
        counts = self.counts.ravel()
        ends = np.cumsum(counts)
        at = np.arange(ends[-1]) + np.repeat(self.first.ravel() - ends + counts, counts)
        scale = np.repeat((shares / self.totals.clip(min=1e-9)).ravel(), counts)
        row = np.repeat(np.arange(len(shares)) * vocabulary_size, self.counts.sum(axis=1))
        cells = len(shares) * vocabulary_size
        summed = np.bincount(row + self.recall.tokens[at], scale * self.recall.weights[at], cells)
        return summed.reshape(len(shares), vocabulary_size)


class Memory:
    """Builds an owner's shelf when it is first asked for.

    An item's experts can also write the item's words that the network lacks, such as its brand.
    With `merge_rare`, all rare words are one token instead, as perplexity needs.
    """

    def __init__(self, dataset: Dataset, vocabulary: Vocabulary, merge_rare: bool = False) -> None:
        self.dataset = dataset
        self.vocabulary = vocabulary
        self.orders = ORDERS[vocabulary.unit]
        self.merge_rare = merge_rare
        self.shelf = lru_cache(maxsize=64)(self._shelf)

    def recall(self, requests: Sequence[Attributes]) -> Recall:
        assert len(requests) <= MAX_REQUESTS
        keys, weights = [], []
        for number, request in enumerate(requests):
            for side, owner in enumerate(OWNERS):
                shelf = self.shelf(owner, getattr(request, owner))
                distance = STAR_FALL_OFF * np.abs(shelf.ratings - request.rating)
                distance += HELPFUL_FALL_OFF * np.abs(shelf.helpful_ratios - request.helpful_ratio)
                keys.append(shelf.keys | (2 * number + side) << (_CONTEXT_BITS + _TOKEN_BITS))
                weights.append(np.bincount(shelf.key_of, np.exp(-distance)[shelf.review_of]))
        return Recall(np.concatenate(keys), np.concatenate(weights), self.orders)

    def _shelf(self, owner: str, name: str) -> Shelf:
        train = self.dataset.train
        at = evidence_rows(self.dataset.held_out(), owner).get(name)
        if at is None:
            nothing = np.zeros(0, dtype=np.int64)
            return Shelf([], self.vocabulary, np.zeros(0), np.zeros(0), nothing, nothing, nothing)
        ratings = train["rating"].to_numpy()[at]
        per_star = REVIEWS_PER_STAR[self.vocabulary.unit]
        at = np.concatenate([at[ratings.round() == star][:per_star] for star in range(1, 6)])
        texts = [shorten(text) for text in train["text"].array[at]]
        copies_words = owner == "item" and not self.merge_rare
        vocabulary = self.vocabulary.extended(texts) if copies_words else self.vocabulary
        encoded = [vocabulary.encode(text) for text in texts]
        hashes = context_hashes(contexts(encoded, self.orders[-1]), self.orders)
        following = np.concatenate(encoded)
        if self.merge_rare:
            following = vocabulary.classes[following]
        keys, key_of = np.unique((hashes | following[:, None]).ravel(), return_inverse=True)
        ngram_counts = [len(ids) * len(self.orders) for ids in encoded]
        helpful = train["helpful_ratio"].to_numpy()[at]
        return Shelf(
            texts,
            vocabulary,
            train["rating"].to_numpy()[at],
            np.nan_to_num(helpful, nan=self.dataset.default_helpful_ratio),
            keys,
            key_of,
            np.repeat(np.arange(len(texts)), ngram_counts),
        )
