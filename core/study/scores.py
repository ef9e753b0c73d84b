"""From the statistics of each review to figures with intervals, and paired differences."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ..metrics.catalog import MEASURES
from ..metrics.estimates import Estimate, over_trainings, without_interval
from .measuring import Tables
from .sources import HUMAN, Source

COLUMNS = ["source", "metric", "protocol", "value", "low", "high"]
COLUMNS += ["p_value", "rows", "undefined", "trainings", "signature"]


@dataclass
class Scorer:
    """Computes each figure once. People's tables must cover every review of any other source."""

    sources: dict[str, Source] = field(default_factory=dict)
    # By source and protocol (None outside the rating experiment), the tables of each training.
    measured: dict[tuple[str, str | None], list[Tables]] = field(default_factory=dict)
    _known: dict[tuple, list[Estimate]] = field(default_factory=dict)

    def add(self, source: Source, tables: Tables, protocol: str | None = None) -> None:
        """One more training of the source."""
        self.sources.setdefault(source.name, source)
        self.measured.setdefault((source.name, protocol), []).append(tables)

    def tables(self, source: str, metric: str, protocol: str | None = None) -> list[pd.DataFrame]:
        """One for each training. Empty if the source has no such score."""
        measure = MEASURES[metric]
        kind, trainings = measure.statistic.step.kind, self.measured.get((source, protocol), [])
        is_excluded = measure.against_human and source == HUMAN.name
        return [] if is_excluded else [tables[kind] for tables in trainings if kind in tables]

    def by_training(
        self, source: str, metric: str, protocol: str | None = None, beside: str | None = None
    ) -> list[Estimate]:
        """With `beside`, only on the reviews that this other source also has."""
        tables = self.tables(source, metric, protocol)
        others = self.tables(beside or source, metric, protocol)
        if not (tables and others):
            return []
        is_shared = tables[0]["review_id"].isin(others[0]["review_id"]).to_numpy()
        key = (source, metric, protocol, is_shared.tobytes())
        if key not in self._known:
            shared = [table[is_shared].reset_index(drop=True) for table in tables]
            self._known[key] = [self._estimate(metric, table) for table in shared if len(table)]
        return self._known[key]

    def estimate(
        self, source: str, metric: str, protocol: str | None = None, beside: str | None = None
    ) -> Estimate:
        """NaN if there is no such score."""
        trainings = self.by_training(source, metric, protocol, beside)
        return over_trainings(trainings) if trainings else without_interval(np.nan)

    def advantage(
        self, source: str, other: str, metric: str, protocol: str | None = None
    ) -> Estimate:
        """By how much `source` is better than `other`, on the reviews that both have."""
        first = self.estimate(source, metric, protocol, beside=other)
        second = self.estimate(other, metric, protocol, beside=source)
        return first - second if MEASURES[metric].higher_is_better else second - first

    def table(self) -> pd.DataFrame:
        """A row for each figure."""
        rows = (
            self._row(source, metric, protocol)
            for source, protocol in self.measured
            for metric in MEASURES
            if self.tables(source, metric, protocol)
        )
        return pd.DataFrame(rows, columns=COLUMNS)

    def _estimate(self, metric: str, table: pd.DataFrame) -> Estimate:
        measure, human = MEASURES[metric], table
        if measure.against_human:
            real = self.measured[HUMAN.name, None][0][measure.statistic.step.kind]
            human = table[["review_id"]].merge(real, how="left")
        return measure.estimate(table, human)

    def _row(self, source: str, metric: str, protocol: str | None) -> dict[str, Any]:
        measure, tables = MEASURES[metric], self.tables(source, metric, protocol)
        estimate = self.estimate(source, metric, protocol)
        low, high = estimate.interval()
        # Of several trainings, the least sure one speaks for all.
        p_value = measure.p_value if np.isfinite(estimate.value) else None
        return {
            "source": source,
            "metric": metric,
            "protocol": protocol,
            "value": estimate.value,
            "low": low,
            "high": high,
            "p_value": max(map(p_value, tables)) if p_value else np.nan,
            "rows": len(tables[0]),
            "undefined": int(tables[0][measure.shown[0]].isna().sum()) if measure.shown else 0,
            "trainings": len(tables),
            "signature": measure.signature,
        }
