"""Intervals by resampling reviews. Equally many rows get the same resamples, which pairs them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

RESAMPLES = 1000
_CELLS_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class Estimate:
    """A figure on the reviews themselves (the first sample) and on each resample of them."""

    samples: np.ndarray

    @property
    def value(self) -> float:
        return float(self.samples[0])

    def interval(self, comparisons: int = 1) -> tuple[float, float]:
        """95%, widened (Bonferroni) when it is one of several chances to find a difference."""
        defined = self.samples[1:][np.isfinite(self.samples[1:])]
        if not len(defined) or np.isnan(self.value):
            return np.nan, np.nan
        tail = 0.025 / comparisons
        low, high = np.quantile(defined, [tail, 1 - tail])
        return min(float(low), self.value), max(float(high), self.value)

    def sign(self, comparisons: int = 1) -> int:
        """1 or -1 if the interval lies clear of zero, and otherwise 0."""
        low, high = self.interval(comparisons)
        return (low > 0) - (high < 0)

    def __sub__(self, other: "Estimate") -> "Estimate":
        return Estimate(self.samples - other.samples)


def resampled(rows: int, statistic: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    """Apply a statistic to weights of shape (samples, rows): how often each row was drawn."""
    counts, step = _draw_counts(rows), max(1, _CELLS_AT_ONCE // rows)
    with np.errstate(divide="ignore", invalid="ignore"):
        chunks = (counts[start : start + step] for start in range(0, len(counts), step))
        return np.concatenate([statistic(chunk.astype(float)) for chunk in chunks])


def from_sums(columns: np.ndarray, formula: Callable[[np.ndarray], np.ndarray]) -> Estimate:
    """A figure that depends only on the sums of some columns."""
    columns = columns.astype(float)
    return Estimate(resampled(len(columns), lambda weights: formula(weights @ columns)))


def ratio(above: np.ndarray, below: np.ndarray) -> Estimate:
    return from_sums(np.column_stack([above, below]), lambda sums: sums[:, 0] / sums[:, 1])


def mean(values: np.ndarray) -> Estimate:
    return ratio(np.nan_to_num(values.astype(float)), ~np.isnan(values.astype(float)))


def pearson(x: np.ndarray, y: np.ndarray) -> Estimate:
    """Over the rows where `x` is defined. NaN if either side never varies."""
    defined = ~np.isnan(x)
    first = defined.argmax()
    # Shifting by one of the values makes a constant column exactly zero.
    x, y = (np.where(defined, column - column[first], 0) for column in (x, y))

    def formula(sums: np.ndarray) -> np.ndarray:
        n, sx, sy, sxx, syy, sxy = sums.T
        return (n * sxy - sx * sy) / np.sqrt((n * sxx - sx**2) * (n * syy - sy**2))

    return from_sums(np.column_stack([defined, x, y, x * x, y * y, x * y]), formula)


def wasserstein(x: np.ndarray, y: np.ndarray) -> Estimate:
    """The area between the cumulative distributions of the defined values of two columns."""
    from scipy.sparse import csr_array

    values = np.unique(np.concatenate([x[~np.isnan(x)], y[~np.isnan(y)]]))

    def counter(column: np.ndarray) -> csr_array:
        rows = np.flatnonzero(~np.isnan(column))
        cells = (np.searchsorted(values, column[rows]), rows)
        return csr_array((np.ones(len(rows)), cells), shape=(len(values), len(column)))

    counters = counter(x), counter(y)
    if not all(one.nnz for one in counters):
        return Estimate(np.full(RESAMPLES + 1, np.nan))

    def statistic(weights: np.ndarray) -> np.ndarray:
        by_row = np.ascontiguousarray(weights.T)
        first, second = (one @ by_row for one in counters)
        gaps = np.cumsum(first / first.sum(axis=0) - second / second.sum(axis=0), axis=0)
        return np.diff(values) @ np.abs(gaps[:-1])

    return Estimate(resampled(len(x), statistic))


@lru_cache(maxsize=4)
def _draw_counts(rows: int) -> np.ndarray:
    random = np.random.default_rng(rows)
    counts = np.ones((RESAMPLES + 1, rows), dtype=np.uint8)
    for sample in counts[1:]:
        sample[:] = np.bincount(random.integers(rows, size=rows), minlength=rows)
    return counts
