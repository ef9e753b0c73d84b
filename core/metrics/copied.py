"""How much of a text is taken from the product's or the reader's reviews."""

import pandas as pd

from ..generators.copying import LEAST_WORDS, RUN_WORDS, copied_from
from ..storage.store import Step
from ..text import sentences, word_tokens
from .estimates import share
from .measure import Depth, Measure, Sample, Statistic


def _compute(sample: Sample) -> pd.DataFrame:
    rows, counts = sample.rows.reset_index(drop=True), {}
    # By product, so that each one's sentences are gathered once.
    for row, item, user in rows.sort_values("item")[["item", "user"]].itertuples():
        owners = (("item", item), ("user", user))
        copies = [
            any(copied_from(sample.dataset, *owner, sentence) for owner in owners)
            for sentence in sentences(sample.texts[row])
            if sum(token[0].isalnum() for token in word_tokens(sentence)) >= LEAST_WORDS
        ]
        counts[row] = (sum(copies), len(copies))
    return pd.DataFrame([counts[row] for row in rows.index], columns=["copied", "long_sentences"])


COPIES = Statistic(Step("copies", 1), _compute, 0.008, Depth.OPINIONS)
MEASURES = (
    Measure(
        "copied",
        "Copied",
        "Truth and copying",
        "The share of sentences that are taken from a review of this product or by this reader. "
        "Quotes are meant to be.",
        f"sentences of {LEAST_WORDS} words or more that hold {RUN_WORDS} in a row from such a "
        "sentence, or equal a shorter one",
        COPIES,
        lambda texts, human: share(texts, texts["copied"], texts["long_sentences"]),
        higher_is_better=False,
        format="z.0%",
        shown=("copied", "Sentences copied"),
    ),
)
