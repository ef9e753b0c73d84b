"""From statistics and predictions to figures with intervals, and paired differences."""

from dataclasses import dataclass, field
from typing import Any
from zlib import crc32

import numpy as np
import pandas as pd

from ..metrics import bootstrap
from ..metrics.bootstrap import Estimate
from ..metrics.catalog import METRICS, text_metrics

# Reviews' statistics by source, and predictions of shape (seeds, pairs) by source and protocol.
Statistics = dict[str, pd.DataFrame]
Predictions = dict[tuple[str, str], np.ndarray]


@dataclass
class Scorer:
    """Computes each figure once. `statistics["human"]` covers every row that any source has."""

    statistics: Statistics
    english: bool = True
    predictions: Predictions = field(default_factory=dict)
    true_ratings: np.ndarray = field(default_factory=lambda: np.zeros(0))
    _known: dict[tuple, Estimate] = field(default_factory=dict)

    def estimate(
        self, source: str, metric: str, protocol: str | None = None, beside: str | None = None
    ) -> Estimate:
        """One figure. With `beside`, only on the reviews that this other source also has."""
        if protocol is not None:
            return self._rating_estimate(source, metric, protocol)
        texts = self._shared_rows(source, beside or source)
        key = (source, metric, tuple(texts.index))
        if key not in self._known:
            compute = METRICS[metric].compute
            assert compute is not None
            self._known[key] = compute(texts, self.statistics["human"].iloc[texts.index])
        return self._known[key]

    def advantage(
        self, source: str, other: str, metric: str, protocol: str | None = None
    ) -> Estimate:
        """By how much `source` is better than `other`, on the same resampled reviews."""
        first = self.estimate(source, metric, protocol, beside=other)
        second = self.estimate(other, metric, protocol, beside=source)
        return first - second if METRICS[metric].higher_is_better else second - first

    def table(self) -> pd.DataFrame:
        """A row for each figure."""
        rows = [
            self._text_score(source, metric)
            for source, texts in self.statistics.items()
            for metric in text_metrics(texts, source, self.english)
        ]
        stars = np.unique(self.true_ratings.round())
        rows += [
            self._row(source, metric, protocol, len(self.true_ratings), len(predicted))
            for (source, protocol), predicted in self.predictions.items()
            for metric in ("rmse", *(f"discrepancy_{star:.0f}" for star in stars))
        ]
        return pd.DataFrame(rows)

    def _text_score(self, source: str, metric: str) -> dict[str, Any]:
        texts = self.statistics[source]
        row = self._row(source, metric, None, len(texts), 1)
        row["undefined"] = int(texts[METRICS[metric].column].isna().sum())
        if metric == "tone" and not np.isnan(row["value"]):
            from scipy.stats import pearsonr

            defined = texts.dropna(subset="polarity")
            row["p_value"] = float(pearsonr(defined["polarity"], defined["rating"]).pvalue)
        return row

    def _row(
        self, source: str, metric: str, protocol: str | None, rows: int, trainings: int
    ) -> dict[str, Any]:
        estimate = self.estimate(source, metric, protocol)
        low, high = estimate.interval()
        return {
            "source": source,
            "metric": metric,
            "protocol": protocol,
            "value": estimate.value,
            "low": low,
            "high": high,
            "p_value": np.nan,
            "rows": rows,
            "undefined": 0,
            "trainings": trainings,
            "signature": METRICS[metric].signature,
        }

    def _shared_rows(self, source: str, other: str) -> pd.DataFrame:
        """The source's rows that the other has too, indexed and ordered as the human ones."""
        texts, ids = self.statistics[source], pd.Index(self.statistics["human"]["review_id"])
        if other != source:
            texts = texts[texts["review_id"].isin(self.statistics[other]["review_id"])]
        return texts.set_axis(ids.get_indexer(texts["review_id"])).sort_index()

    def _rating_estimate(self, source: str, metric: str, protocol: str) -> Estimate:
        errors = (self.predictions[source, protocol] - self.true_ratings).T
        if metric == "rmse":
            columns, counted = errors**2, np.ones(len(errors))
        else:
            counted = self.true_ratings.round() == int(metric[-1])
            columns = errors * counted[:, None]
        means = bootstrap.resampled(len(errors), lambda w: w @ columns / (w @ counted)[:, None])
        by_seed = np.sqrt(means) if metric == "rmse" else means
        # Each resample also draws its trainings anew, so the interval covers their luck too.
        random, seeds = np.random.default_rng(crc32(source.encode())), errors.shape[1]
        drawn = random.integers(seeds, size=by_seed.shape)
        drawn[0] = np.arange(seeds)
        return Estimate(np.take_along_axis(by_seed, drawn, axis=1).mean(axis=1))
