"""Whether real reviews say what a text says, and say it of this product alone."""

import numpy as np
import pandas as pd

from ..data.dataset import Dataset
from ..data.lookup import Quote, quoted_review
from ..generators.copying import copied_from
from ..opinions.check import CHECK, JUDGE, Checked, check_sentences, why_unchecked
from ..progress import Update
from ..storage.store import Step
from ..text import sentences
from ..training.downloads import Pinned
from .estimates import Estimate, share, unseen
from .measure import Depth, Measure, Origin, Sample, Statistic

_TEXTS_AT_ONCE = 8


def judge() -> Pinned | None:
    """If it is downloaded, it judges every source, so that their figures compare."""
    return JUDGE if JUDGE.folder else None


def other_rows(items: pd.Series) -> np.ndarray:
    """For each row, one about another product where that can be. Each is chosen once."""
    order = np.argsort(pd.util.hash_pandas_object(items, index=False).to_numpy(), kind="stable")
    others = np.empty(len(items), int)
    others[order] = np.roll(order, items.value_counts().max())
    return others


def _compute(sample: Sample) -> pd.DataFrame:
    """Each product meets its own text and another product's, so a constant text cancels out."""
    items, others, counts = sample.rows["item"].tolist(), other_rows(sample.rows["item"]), []
    for start in range(0, len(items), _TEXTS_AT_ONCE):
        sample.progress(Update("Checking sentences", start / len(items)))
        asked = [
            [(items[row], sentence) for sentence in sentences(text)]
            for row in range(len(items))[start : start + _TEXTS_AT_ONCE]
            for text in (sample.texts[row], sample.texts[others[row]])
        ]
        backed = _backed(sample.dataset, [claim for text in asked for claim in text])
        counts += [(sum(backed[claim] for claim in text), len(text)) for text in asked]
    columns = ["backed", "sentences", "misplaced_backed", "misplaced_sentences"]
    table = pd.DataFrame(np.reshape(counts, (-1, 4)), columns=columns)
    return table.assign(has_other=[items[other] != items[n] for n, other in enumerate(others)])


def _backed(dataset: Dataset, claims: list[tuple[str, str]]) -> dict[tuple[str, str], bool]:
    """Whether each (item, sentence) is backed by a review that it was not taken from."""

    def ask(taken: dict[tuple[str, str], Quote | None]) -> dict[tuple[str, str], Checked]:
        requests = [(*claim, _author(dataset, claim[0], quote)) for claim, quote in taken.items()]
        return dict(zip(taken, check_sentences(dataset, requests, judge()), strict=True))

    copies = {claim: copied_from(dataset, "item", *claim) for claim in claims}
    checked = ask(copies)
    # A sentence that is too short to count as copied may still be some review's very words.
    checked |= ask({c: one.backing for c, one in checked.items() if one.is_quote and not copies[c]})
    return {claim: bool(one.backing) for claim, one in checked.items()}


def _author(dataset: Dataset, item: str, quote: Quote | None) -> str:
    review = quoted_review(dataset, "item", item, quote.review_id) if quote else None
    return "" if review is None else review["user"]


def _specific(texts: pd.DataFrame, human: pd.DataFrame) -> Estimate:
    own, misplaced = (
        share(texts, *(texts[name + part] * texts["has_other"] for part in ("backed", "sentences")))
        for name in ("", "misplaced_")
    )
    floor = unseen(texts["sentences"].sum())
    return Estimate((own - misplaced).samples, own.freedom, (floor,), bounds=(-1, 1))


def _applies(dataset: Dataset, origin: Origin) -> bool:
    """A model must not mark the sentences that it chose itself."""
    return not why_unchecked(dataset) and (not origin.chosen_by_check or judge() is not None)


BACKING = Statistic(
    Step("backing", 1, reads=(CHECK,)), _compute, 0.8, Depth.CHECKS, _applies, depends_on=judge
)
MEASURES = (
    Measure(
        "backed",
        "Backed by a review",
        "Truth and copying",
        "The share of sentences for which a real review of the product says the same. A quote "
        "needs a second review. Bland praise scores high.",
        "sentences that the check backs, without the review that they are copied from",
        BACKING,
        lambda texts, human: share(texts, texts["backed"], texts["sentences"]),
        format="z.0%",
        shown=("backed", "Sentences backed"),
    ),
    Measure(
        "specific",
        "Specific to the product",
        "Truth and copying",
        "How much more often a sentence is backed for its own product than for another one. "
        "A text that fits every product scores 0.",
        "share backed for the own item, minus the share backed for a random other one",
        BACKING,
        _specific,
        format="+z.0%",
        shown=("backed", "Sentences backed"),
    ),
)
