"""Every measure: its name, its meaning, which way is better, and how it is computed."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from . import bootstrap
from .bleu import BLEU_COUNTS, bleu
from .bootstrap import Estimate
from .statistics import CHECKED_ROWS

SWAPPED_COUNTS = tuple(f"swapped_{name}" for name in BLEU_COUNTS)

# Takes the statistics of a source's texts and of the real reviews of the same rows.
Computation = Callable[[pd.DataFrame, pd.DataFrame], Estimate]


@dataclass(frozen=True)
class MetricInfo:
    label: str
    # None when nearer to zero is better.
    higher_is_better: bool | None
    meaning: str
    signature: str
    compute: Computation | None = None
    # The statistic that it reads. A source that lacks the column has no such score.
    column: str = "text"
    # "z" keeps a tiny negative value from showing as -0.00.
    format: str = "z.2f"
    english_only: bool = False
    # Whether it compares a text with the real review, so that people have no score.
    against_human: bool = False

    @property
    def direction(self) -> str:
        ways = {True: "higher", False: "lower", None: "nearer to zero"}
        return f"{ways[self.higher_is_better]} is better"

    def show(self, value: float) -> str:
        return "not defined" if np.isnan(value) else format(value, self.format)


def _bleu(texts: pd.DataFrame, columns: tuple[str, ...] = BLEU_COUNTS) -> Estimate:
    return bootstrap.from_sums(texts[list(columns)].to_numpy(), bleu)


def _distance(column: str, texts: pd.DataFrame, human: pd.DataFrame) -> Estimate:
    return bootstrap.wasserstein(texts[column].to_numpy(), human[column].to_numpy())


def _nats(texts: pd.DataFrame, unit: str) -> np.ndarray:
    return bootstrap.ratio(texts[f"{unit}_nats"].to_numpy(), texts["tokens"].to_numpy()).samples


def _distinct(texts: pd.DataFrame, human: pd.DataFrame) -> Estimate:
    # Resampling repeats rows, so it would misstate this one.
    share = texts["text"].nunique() / len(texts)
    return Estimate(np.append(share, np.full(bootstrap.RESAMPLES, np.nan)))


def _readability(column: str, name: str, meaning: str) -> MetricInfo:
    return MetricInfo(
        f"Gap in {name}",
        False,
        f"How far the texts' spread of {name} lies from people's. {meaning}",
        "Wasserstein distance; formulas of textstat 0.7.8",
        partial(_distance, column),
        column,
        english_only=True,
        against_human=True,
    )


READABILITY_NAMES = {
    "coleman_liau": "Coleman-Liau index",
    "flesch": "Flesch reading ease",
    "smog": "SMOG index",
    "dale_chall": "Dale-Chall score",
}
_READABILITY_MEANINGS = {
    "coleman_liau": "The index is a school grade, from letters a word and words a sentence.",
    "flesch": "A higher score is easier: shorter words and shorter sentences.",
    "smog": "It counts long words. It means little under three sentences, and fragments of "
    "two words are not counted as sentences.",
    "dale_chall": "The score rises with the share of words that a child would not know.",
}

METRICS = {
    "bleu": MetricInfo(
        "Word overlap (BLEU-4)",
        True,
        "How many phrases the text shares with what this reader really wrote, from 0 to 100. "
        "Two people who review one product share very few, so scores are small.",
        "corpus BLEU-4 x 100; lower-cased word tokens; one reference; no smoothing",
        lambda texts, human: _bleu(texts),
        against_human=True,
    ),
    **{
        column: _readability(column, name, _READABILITY_MEANINGS[column])
        for column, name in READABILITY_NAMES.items()
    },
    "tone": MetricInfo(
        "Tone follows stars",
        True,
        "How closely happy and unhappy wording follows the stars: 0 is not at all, 1 is exactly.",
        "Pearson's r of stars and TextBlob polarity, contractions expanded",
        lambda texts, _: bootstrap.pearson(
            texts["polarity"].to_numpy(), texts["rating"].to_numpy()
        ),
        "polarity",
        english_only=True,
    ),
    "distinct": MetricInfo(
        "Different texts",
        True,
        "The share of texts that are not repeats. It falls as more rows are scored, "
        "so compare it only at equal numbers of rows.",
        "different texts / all texts; no interval",
        _distinct,
        format="z.0%",
    ),
    "loops": MetricInfo(
        "Goes in circles",
        False,
        "The share of texts that repeat four words in a row.",
        "some four word tokens in a row occur twice",
        lambda texts, _: bootstrap.mean(texts["loops"].to_numpy()),
        format="z.1%",
    ),
    "on_topic": MetricInfo(
        "On topic",
        True,
        "The share of texts whose words point to the right product and no other. "
        "Copying scores high, so people's figure is a floor, not a goal.",
        "nearest item by TF-IDF cosine; sublinear tf; English stop words",
        lambda texts, _: bootstrap.mean(texts["on_topic"].to_numpy()),
        format="z.1%",
    ),
    "backed": MetricInfo(
        "Backed by a review",
        True,
        "The share of sentences for which a real review of the product says the same.",
        f"sentences that the check backs, in the first {CHECKED_ROWS} texts",
        lambda texts, _: bootstrap.ratio(texts["backed"].to_numpy(), texts["sentences"].to_numpy()),
        format="z.0%",
        english_only=True,
    ),
    "personal": MetricInfo(
        "Personal",
        True,
        "How much word overlap falls when the text is written for another reader.",
        "BLEU minus BLEU with readers swapped between pairs",
        lambda texts, _: _bleu(texts) - _bleu(texts, SWAPPED_COUNTS),
        SWAPPED_COUNTS[0],
    ),
    "perplexity": MetricInfo(
        "Perplexity",
        False,
        "Among how many words the model hesitates, on average, as it reads real reviews.",
        "per word token and end symbol; words under 16 in train merged; at most 100 tokens",
        lambda texts, _: Estimate(np.exp(_nats(texts, "word"))),
        "word_nats",
        ".1f",
    ),
    "bits_per_character": MetricInfo(
        "Bits per character",
        False,
        "How surprised the model is by each letter of real reviews.",
        "per character and end symbol; at most 500 characters",
        lambda texts, _: Estimate(_nats(texts, "char") / np.log(2)),
        "char_nats",
    ),
    "rmse": MetricInfo(
        "Rating error (RMSE)",
        False,
        "How many stars predictions are off by, with big misses counting extra.",
        "Eq. 8 on the inner test pairs; mean over DeepCoNN seeds",
        format="z.3f",
    ),
    **{
        f"discrepancy_{star}": MetricInfo(
            f"Error at {star} ★",
            None,
            f"Predicted minus true stars, for reviews that gave {star}.",
            "Eq. 9 on the inner test pairs; mean over DeepCoNN seeds",
            format="+z.2f",
        )
        for star in range(1, 6)
    },
}


def text_metrics(texts: pd.DataFrame, source: str, english: bool) -> list[str]:
    """The measures that apply to a source with these statistics."""
    return [
        name
        for name, info in METRICS.items()
        if info.compute
        and info.column in texts
        and (english or not info.english_only)
        and not (info.against_human and source == "human")
    ]
