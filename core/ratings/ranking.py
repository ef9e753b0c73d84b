"""Which items to recommend: those that share reviewers, or words, with what a reader knows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, diags_array

from ..data.dataset import Dataset, short_texts
from ..evidence.stars import shuffled
from ..evidence.terms import term_of
from ..storage.store import Parts, Step
from ..text import word_tokens

STEP = Step("neighbours", 1, "models")
# Words are compared only among the most reviewed items, which bounds the time that it takes.
ITEMS_COMPARED, REVIEWS_COMPARED, NEIGHBOURS = 4000, 40, 50
WORDS_WEIGHT = 0.4
LIKING_SHRINKAGE = 8
SCORES_AT_ONCE = 4_000_000

# For each item that a reader knows, how strongly it draws them towards similar ones.
History = Mapping[str, float]


@dataclass(frozen=True)
class Ranker:
    """A walk from item to reviewer to item (RP3beta, Paudel et al. 2016), plus similar wording.

    Every table is sparse and no item-by-item table of the walk is kept, so memory is linear.
    """

    items: pd.Index  # most reviewed first
    to_reviewers: csr_array
    to_items: csr_array
    by_words: csr_array
    most_liked: list[int]

    def rank(self, histories: Sequence[History], top: int) -> Iterator[list[str]]:
        """Each reader's best `top` items, none from their history. Liked items fill any gap."""
        batch = max(1, SCORES_AT_ONCE // len(self.items))
        for start in range(0, len(histories), batch):
            known = self._matrix(histories[start : start + batch])
            walked = _scaled(known @ self.to_reviewers @ self.to_items, known)
            scores = walked + WORDS_WEIGHT * _scaled(known @ self.by_words, known)
            for row in range(known.shape[0]):
                yield self._best(*_row(scores, row), set(_row(known, row)[0].tolist()), top)

    def sources(self, history: History, items: Sequence[str]) -> list[str | None]:
        """For each item, the one in the history that leads to it most, if any does."""
        known = [item for item, weight in history.items() if weight > 0 and item in self.items]
        if not known:
            return [None] * len(items)
        each = self._matrix([{item: history[item]} for item in known])
        pulls = each @ self.to_reviewers @ self.to_items + WORDS_WEIGHT * each @ self.by_words
        columns = pulls[:, self.items.get_indexer(items)].toarray().T
        return [known[column.argmax()] if column.max() > 0 else None for column in columns]

    def _matrix(self, histories: Sequence[History]) -> csr_array:
        rows = np.repeat(np.arange(len(histories)), [len(history) for history in histories])
        columns = self.items.get_indexer([item for history in histories for item in history])
        weights = np.array([weight for history in histories for weight in history.values()])
        found = columns >= 0
        shape = (len(histories), len(self.items))
        return csr_array((weights[found], (rows[found], columns[found])), shape, np.float32)

    def _best(self, items: np.ndarray, scores: np.ndarray, known: set[int], top: int) -> list[str]:
        floor = np.partition(scores, -top)[-top] if len(scores) > top else 0
        kept = (scores >= floor) & (scores > 0)
        best = items[kept][np.lexsort((items[kept], -scores[kept]))][:top].tolist()
        taken = known.union(best)
        best += islice((item for item in self.most_liked if item not in taken), top - len(best))
        return self.items[best].tolist()


def history_of(ratings: Mapping[str, float], *, bought: bool) -> History:
    """Buying an item shows interest even if it disappoints. A low rating alone does not."""
    lowest = 0.5 if bought else -0.5
    return {item: lowest + (1 - lowest) * (rating - 1) / 4 for item, rating in ratings.items()}


@lru_cache(maxsize=4)
def load_ranker(dataset: Dataset) -> Ranker:
    train = dataset.train
    reviews = train["item"].value_counts().sort_index().sort_values(ascending=False, kind="stable")
    item, (user, _) = reviews.index.get_indexer(train["item"]), pd.factorize(train["user"])
    counts, activity = reviews.to_numpy(), np.bincount(user)
    liked = train["rating"].to_numpy() >= 4
    # Never zero, so that a shop in which nobody is content still gets a ranking.
    usual = max(liked.mean(), 0.01)
    liking = (np.bincount(item, liked) + LIKING_SHRINKAGE * usual) / (counts + LIKING_SHRINKAGE)
    to_items = activity[user] ** -0.5 * (liking * counts**-0.2)[item]
    similar = (
        STEP.entry(dataset)
        .fill(lambda: _similar_wording(train, reviews.index[:ITEMS_COMPARED]))
        .read("similar.safetensors")
    )
    shares = similar["share"] * liking[similar["to"]]
    return Ranker(
        reviews.index,
        csr_array((counts[item] ** -0.6, (item, user)), dtype=np.float32),
        csr_array((to_items, (user, item)), dtype=np.float32),
        csr_array((shares, (similar["from"], similar["to"])), (len(counts),) * 2, np.float32),
        np.argsort(-counts * liking, kind="stable").tolist(),
    )


def _similar_wording(train: pd.DataFrame, items: pd.Index) -> Parts:
    """Each item's nearest others by the TF-IDF cosine of their reviews."""
    from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer

    rows = shuffled(train[train["item"].isin(items)]).groupby("item").head(REVIEWS_COMPARED)
    documents = rows.assign(text=short_texts(rows)).groupby("item")["text"].agg(" ".join)[items]
    counts = HashingVectorizer(analyzer=_terms, alternate_sign=False, norm=None)
    vectors = TfidfTransformer(sublinear_tf=True).fit_transform(counts.transform(documents))
    cosines = (vectors @ vectors.T).toarray()
    np.fill_diagonal(cosines, 0)
    nearest = np.argsort(-cosines, axis=1, kind="stable")[:, :NEIGHBOURS]
    weights = np.take_along_axis(cosines, nearest, axis=1) ** 2
    similar = {
        "from": np.repeat(np.arange(len(items)), nearest.shape[1]),
        "to": nearest.ravel(),
        "share": (weights / weights.sum(axis=1, keepdims=True).clip(1e-9)).ravel(),
    }
    return {"similar.safetensors": similar}


def _terms(text: str) -> list[str]:
    return [term for word in word_tokens(text) if word[0].isalnum() and (term := term_of(word))]


def _scaled(scores: csr_array, known: csr_array) -> csr_array:
    """The scores of items that are new to each reader, divided by the largest of them."""
    fresh = scores - scores.multiply(known != 0)
    return diags_array(1 / abs(fresh).max(axis=1).toarray().clip(1e-9)) @ fresh


def _row(matrix: csr_array, row: int) -> tuple[np.ndarray, np.ndarray]:
    span = slice(matrix.indptr[row], matrix.indptr[row + 1])
    return matrix.indices[span], matrix.data[span]
