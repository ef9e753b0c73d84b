"""Which items to recommend: those that share reviewers, or words, with what a reader knows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import pandas as pd
import snowballstemmer
from scipy.sparse import csr_array, diags_array

from ..data.dataset import Dataset, per_dataset, short_texts
from ..storage.store import Parts, Step
from ..text import word_tokens

STEP = Step("neighbours", 2, "models")
# Words are compared only among the most reviewed items, which bounds the time that it takes.
ITEMS_COMPARED, REVIEWS_COMPARED, NEIGHBOURS = 4000, 40, 50
WORDS_WEIGHT = 0.4
LIKING_SHRINKAGE = 8
SCORES_AT_ONCE, PAIRS_AT_ONCE = 4_000_000, 50_000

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
    most_liked: np.ndarray

    def rank(
        self,
        histories: Sequence[History],
        top: int,
        worth: np.ndarray | None = None,
        floors: Sequence[float] | None = None,
    ) -> Iterator[list[str]]:
        """Each reader's best `top` items, none from their history. Liked items fill any gap.

        An item is listed only if its `worth` (in the order of `items`) reaches the reader's floor.
        """
        worth = np.zeros(len(self.items)) if worth is None else worth
        floor_of = iter(np.zeros(len(histories)) if floors is None else floors)
        fillers = self.most_liked[np.isfinite(worth[self.most_liked])]
        for start in range(0, len(histories), self._rows_at_once):
            known = self._matrix(histories[start : start + self._rows_at_once])
            walked = csr_array(known.shape, dtype=np.float32)
            for starts, walks in self._walks(known.indices):
                walked += known[:, starts] @ walks
            scores = _scaled(walked, known) + WORDS_WEIGHT * _scaled(known @ self.by_words, known)
            for row in range(known.shape[0]):
                floor, (items, values) = next(floor_of), _row(scores, row)
                best = _highest(items, values * (worth[items] >= floor), top)
                if len(best) < top:
                    taken = {*_row(known, row)[0].tolist(), *best}
                    usable = fillers[worth[fillers] >= floor][: top + len(taken)].tolist()
                    best += [item for item in usable if item not in taken][: top - len(best)]
                yield self._ids[best].tolist()

    def leads(self, histories: Sequence[History], items: Sequence[str]) -> list[str | None]:
        """For each item, the one in its history that leads to it most, if any does."""
        targets, found = self.items.get_indexer(items), np.full(len(items), -1)
        for start in range(0, len(items), PAIRS_AT_ONCE):
            known = self._matrix(histories[start : start + PAIRS_AT_ONCE])
            ends = np.repeat(targets[start : start + PAIRS_AT_ONCE], np.diff(known.indptr))
            for starts, walks in self._walks(known.indices):
                pulls = walks + WORDS_WEIGHT * self.by_words[starts]
                pulls.sort_indices()
                inside = np.isin(known.indices, starts)
                rows = np.searchsorted(starts, known.indices[inside])
                known.data[inside] *= pulls[rows, ends[inside]]
            is_led = (known.max(axis=1).toarray() > 0) & (
                targets[start : start + PAIRS_AT_ONCE] >= 0
            )
            found[start : start + PAIRS_AT_ONCE] = np.where(is_led, known.argmax(axis=1), -1)
        return [None if item < 0 else self._ids[item] for item in found]

    def _walks(self, items: np.ndarray) -> Iterator[tuple[np.ndarray, csr_array]]:
        """Where the walk from each item ends, in slices.

        Walking from each reader instead would take a bestseller's reviewers once for each of them.
        """
        distinct = np.unique(items)
        for start in range(0, len(distinct), self._rows_at_once):
            starts = distinct[start : start + self._rows_at_once]
            yield starts, self.to_reviewers[starts] @ self.to_items

    @property
    def _rows_at_once(self) -> int:
        return max(1, SCORES_AT_ONCE // len(self.items))

    @cached_property
    def _ids(self) -> np.ndarray:
        return self.items.to_numpy(object)

    def _matrix(self, histories: Sequence[History]) -> csr_array:
        rows = np.repeat(np.arange(len(histories)), [len(history) for history in histories])
        columns = self.items.get_indexer([item for history in histories for item in history])
        weights = np.array([weight for history in histories for weight in history.values()])
        found = columns >= 0
        shape = (len(histories), len(self.items))
        return csr_array((weights[found], (rows[found], columns[found])), shape, np.float32)


def _highest(items: np.ndarray, scores: np.ndarray, top: int) -> list[int]:
    least = np.partition(scores, -top)[-top] if len(scores) > top else 0
    kept = (scores >= least) & (scores > 0)
    return items[kept][np.lexsort((items[kept], -scores[kept]))][:top].tolist()


def history_of(ratings: Mapping[str, float], *, bought: bool) -> History:
    """Buying an item shows interest even if it disappoints. A low rating alone does not."""
    lowest = 0.5 if bought else -0.5
    return {item: lowest + (1 - lowest) * (rating - 1) / 4 for item, rating in ratings.items()}


@per_dataset()
def load_ranker(dataset: Dataset) -> Ranker:
    rows = dataset.evidence
    reviews = rows["item"].value_counts().sort_index().sort_values(ascending=False, kind="stable")
    item, (user, _) = reviews.index.get_indexer(rows["item"]), pd.factorize(rows["user"])
    counts, activity = reviews.to_numpy(), np.bincount(user)
    liked = rows["rating"].to_numpy() >= 4
    # Never zero, so that a shop in which nobody is content still gets a ranking.
    usual = max(liked.mean(), 0.01)
    liking = (np.bincount(item, liked) + LIKING_SHRINKAGE * usual) / (counts + LIKING_SHRINKAGE)
    to_items = activity[user] ** -0.5 * (liking * counts**-0.2)[item]
    similar = (
        STEP.entry(dataset, dataset.evidence_key)
        .fill(lambda: _similar_wording(rows, reviews.index[:ITEMS_COMPARED]))
        .read("similar.safetensors")
    )
    shares = similar["share"] * liking[similar["to"]]
    return Ranker(
        reviews.index,
        csr_array((counts[item] ** -0.6, (item, user)), dtype=np.float32),
        csr_array((to_items, (user, item)), dtype=np.float32),
        csr_array((shares, (similar["from"], similar["to"])), (len(counts),) * 2, np.float32),
        np.argsort(-counts * liking, kind="stable"),
    )


def _similar_wording(rows: pd.DataFrame, items: pd.Index) -> Parts:
    """Each item's nearest others by the TF-IDF cosine of their reviews."""
    from sklearn.feature_extraction.text import (
        ENGLISH_STOP_WORDS,
        HashingVectorizer,
        TfidfTransformer,
    )

    rows = rows[rows["item"].isin(items)]
    drawn = np.argsort(pd.util.hash_pandas_object(rows["review_id"], index=False))
    rows = rows.iloc[drawn].groupby("item").head(REVIEWS_COMPARED)
    documents = rows.assign(text=short_texts(rows)).groupby("item")["text"].agg(" ".join)[items]
    stem = cache(snowballstemmer.stemmer("english").stemWord)

    def terms(text: str) -> list[str]:
        words = (word for word in word_tokens(text) if word[0].isalnum())
        return [stem(word) for word in words if word not in ENGLISH_STOP_WORDS]

    counts = HashingVectorizer(analyzer=terms, alternate_sign=False, norm=None)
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


def _scaled(scores: csr_array, known: csr_array) -> csr_array:
    """The scores of items that are new to each reader, divided by the largest of them."""
    fresh = scores - scores.multiply(known != 0)
    return diags_array(1 / abs(fresh).max(axis=1).toarray().clip(1e-9)) @ fresh


def _row(matrix: csr_array, row: int) -> tuple[np.ndarray, np.ndarray]:
    span = slice(matrix.indptr[row], matrix.indptr[row + 1])
    return matrix.indices[span], matrix.data[span]
