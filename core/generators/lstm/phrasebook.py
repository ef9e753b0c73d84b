"""What `train` as a whole says: which phrases people use, how often each word, at what length."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from zlib import crc32

import numpy as np
import pandas as pd

from ...data.dataset import Dataset, short_texts
from ...storage.store import Parts, Step
from ...text import ngrams, sentences, word_tokens

STEP = Step("phrasebook", version=1, area="models")
MAX_REVIEWS = 60_000
PHRASE_SIZES = (4, 6)
# A word is topical if one review's use of it makes it this much likelier in the item's others.
TOPICAL_LIFT = 2.5


def phrases(tokens: list[str]) -> list[tuple[str, ...]]:
    """The runs of four and of six tokens in a sentence, counting its start as one."""
    return [run for size in PHRASE_SIZES for run in ngrams(["", *tokens], size)]


def _hashes(tokens: list[str]) -> list[int]:
    return [crc32(" ".join(phrase).encode()) for phrase in phrases(tokens)]


@dataclass(frozen=True)
class Phrasebook:
    known: np.ndarray
    # The share of reviews that use each word.
    word_shares: dict[str, float]
    # Words that belong to some items and not to others, such as "strap".
    topical: frozenset[str]
    # A review's length in tokens, as a polynomial in its helpful ratio.
    length_line: list[float]

    def familiarity(self, tokens: list[str]) -> float:
        """The share of a sentence's phrases that a person wrote. It is low for nonsense."""
        hashes = np.array(_hashes(tokens), dtype=np.uint32)
        at = np.searchsorted(self.known[:-1], hashes)
        return float((self.known[at] == hashes).mean()) if len(hashes) else 1.0

    def usual_length(self, helpful_ratio: float) -> float:
        return float(np.polyval(self.length_line, helpful_ratio))


@lru_cache(maxsize=4)
def load_phrasebook(dataset: Dataset) -> Phrasebook:
    entry = STEP.entry(dataset).fill(lambda: _compile(dataset))
    words = entry.read("words.json")
    words["topical"] = frozenset(words["topical"])
    return Phrasebook(entry.read("phrases.safetensors")["known"], **words)


def _compile(dataset: Dataset) -> Parts:
    rows = dataset.train.sample(min(MAX_REVIEWS, len(dataset.train)), random_state=0)
    reviews = [[word_tokens(part) for part in sentences(text)] for text in short_texts(rows)]
    hashes = chain([0], *map(_hashes, chain.from_iterable(reviews)))
    used = [sorted(set(chain.from_iterable(review))) for review in reviews]
    uses = pd.DataFrame({"item": rows["item"].to_numpy(), "word": used}).explode("word")
    shares = uses["word"].value_counts() / len(rows)
    lengths = np.array([sum(map(len, review)) for review in reviews])
    helpful = rows["helpful_ratio"].fillna(dataset.default_helpful_ratio).to_numpy()
    line = np.polyfit(helpful, lengths, 1) if np.ptp(helpful) else [lengths.mean()]
    return {
        "phrases.safetensors": {"known": np.unique(np.fromiter(hashes, np.uint32))},
        "words.json": {
            "word_shares": shares.to_dict(),
            "topical": _topical(uses, rows["item"].value_counts(), shares),
            "length_line": list(map(float, line)),
        },
    }


def _topical(uses: pd.DataFrame, item_reviews: pd.Series, shares: pd.Series) -> list[str]:
    counts = uses.value_counts().reset_index()
    others = (counts["item"].map(item_reviews) - 1).clip(lower=1)
    repeats = (counts["count"] * (counts["count"] - 1) / others).groupby(counts["word"]).sum()
    lift = repeats / uses["word"].value_counts() / shares
    return lift.index[lift > TOPICAL_LIFT].tolist()
