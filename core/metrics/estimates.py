"""Figures with 95% intervals that cover which products were tested, and which trainings.

Reviews of one product are alike, so the variance is that of a jackknife that leaves out whole
products (MacKinnon, Nielsen and Webb 2023). Tables of the same reviews get the same groups, which
pairs them. Each further source of luck adds its own t-interval in quadrature (Banerjee 1961),
which unlike Welch's rule holds its level with as few as two trainings.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

MAX_GROUPS = 50
MIN_ROWS = 10
TAIL = 0.025


@dataclass(frozen=True)
class Estimate:
    """`samples` has the figure on all reviews, then without each group of products in turn."""

    samples: np.ndarray
    # Of the jackknife's variance. Zero means that there is no interval.
    freedom: float = 0
    # The variance and the degrees of freedom of each other source of luck.
    luck: tuple[tuple[float, float], ...] = ()
    # How far a bias may have moved the figure up, and down.
    bias: tuple[float, float] = (0, 0)
    bounds: tuple[float, float] = (-np.inf, np.inf)

    @property
    def value(self) -> float:
        return float(self.samples[0])

    def interval(self, low_tries: int = 1, high_tries: int = 1) -> tuple[float, float]:
        """An end is widened (Bonferroni) if it is one of several tries to clear a bar."""
        if not (self.freedom and np.isfinite(self.samples).all()):
            return np.nan, np.nan
        low = self.value - self.bias[0] - self._reach(TAIL / low_tries)
        high = self.value + self.bias[1] + self._reach(TAIL / high_tries)
        return max(low, self.bounds[0]), min(high, self.bounds[1])

    def __neg__(self) -> "Estimate":
        low, high = self.bounds
        return replace(self, samples=-self.samples, bias=self.bias[::-1], bounds=(-high, -low))

    def __add__(self, shift: float) -> "Estimate":
        low, high = self.bounds
        return replace(self, samples=self.samples + shift, bounds=(low + shift, high + shift))

    def __sub__(self, other: "Estimate") -> "Estimate":
        """Both must come from the same reviews."""
        return Estimate(
            self.samples - other.samples,
            min(self.freedom, other.freedom),
            self.luck + other.luck,
            (self.bias[0] + other.bias[1], self.bias[1] + other.bias[0]),
        )

    def _reach(self, tail: float) -> float:
        from scipy.special import stdtrit

        parts = [(float(jackknife_variance(self.samples)), self.freedom), *self.luck]
        return sum(variance * stdtrit(freedom, tail) ** 2 for variance, freedom in parts) ** 0.5


def over_trainings(estimates: Sequence[Estimate]) -> Estimate:
    """The mean of independent trainings that were measured on the same reviews."""
    first, count = estimates[0], len(estimates)
    if count == 1:
        return first
    variance = float(np.var([one.value for one in estimates], ddof=1)) / count
    up, down = np.mean([one.bias for one in estimates], axis=0)
    return Estimate(
        np.mean([one.samples for one in estimates], axis=0),
        min(one.freedom for one in estimates),
        (*first.luck, (variance, count - 1)),
        (up, down),
        first.bounds,
    )


def jackknife_variance(samples: np.ndarray) -> np.ndarray:
    return ((samples[1:] - samples[0]) ** 2).sum(axis=0) * (1 - 1 / (len(samples) - 1))


def without_interval(value: float) -> Estimate:
    return Estimate(np.array([value]))


def from_sums(
    table: pd.DataFrame,
    columns: Any,
    formula: Callable[[np.ndarray], np.ndarray],
    counted: Any = 1,
) -> Estimate:
    """A figure that depends only on the sums of `columns`, a matrix with a row for each review.

    `formula` maps rows of sums to figures. `counted` is how much each review weighs in them.
    """
    groups = _groups(table["item"])
    with np.errstate(divide="ignore", invalid="ignore"):
        samples = formula(jackknife_sums(table, columns, groups))
    weights = np.broadcast_to(np.asarray(counted, dtype=float), len(table))
    sizes = np.bincount(groups, weights)
    if np.count_nonzero(weights) < MIN_ROWS or np.count_nonzero(sizes) < 2:
        return Estimate(samples)
    # A few large products tell less than as many equal ones (Kish's effective number).
    return Estimate(samples, max(1, sizes.sum() ** 2 / (sizes**2).sum() - 1))


def jackknife_sums(
    table: pd.DataFrame, columns: Any, groups: np.ndarray | None = None
) -> np.ndarray:
    """The sums of the columns over all reviews, then without each group."""
    from scipy.sparse import csr_array, issparse

    groups = _groups(table["item"]) if groups is None else groups
    members = csr_array((np.ones(len(groups)), (groups, np.arange(len(groups)))))
    sums = (
        (members @ columns).toarray() if issparse(columns) else members @ np.array(columns, float)
    )
    return sums.sum(axis=0) - np.vstack([np.zeros(sums.shape[1]), sums])


def ratio(table: pd.DataFrame, above: pd.Series, below: pd.Series) -> Estimate:
    columns = np.column_stack([above, below])
    return from_sums(table, columns, lambda sums: sums[:, 0] / sums[:, 1], below)


def mean(table: pd.DataFrame, values: pd.Series) -> Estimate:
    """Over the reviews where it is defined."""
    return ratio(table, values.astype(float).fillna(0), values.notna())


def share(
    table: pd.DataFrame, above: pd.Series, below: pd.Series | None = None, lowest: float = 0
) -> Estimate:
    """A ratio of counts. With none of n, the interval reaches 3.7 / n, as an exact one does."""
    below = above.notna() if below is None else below
    floor = unseen(int(np.count_nonzero(below)))
    return replace(ratio(table, above, below), luck=(floor,), bounds=(lowest, 1))


def unseen(trials: int) -> tuple[float, float]:
    """The luck of never meeting something rare, which no spread among the reviews can show."""
    return (1.88 / max(1, trials)) ** 2, np.inf


def pearson(table: pd.DataFrame, x: pd.Series, y: pd.Series) -> Estimate:
    """Over the reviews where `x` is defined. NaN if either side never varies."""
    defined = x.notna().to_numpy()
    # Shifting by one of the values makes a constant column exactly zero.
    a, b = (np.where(defined, side - side.iloc[defined.argmax()], 0) for side in (x, y))

    def formula(sums: np.ndarray) -> np.ndarray:
        n, sa, sb, saa, sbb, sab = sums.T
        return (n * sab - sa * sb) / np.sqrt((n * saa - sa**2) * (n * sbb - sb**2))

    # Where nearly all give five stars, the few others decide the figure.
    leverage = defined * (b - b.mean()) ** 2
    columns = np.column_stack([defined, a, b, a * a, b * b, a * b])
    return replace(from_sums(table, columns, formula, leverage), bounds=(-1, 1))


def wasserstein(table: pd.DataFrame, x: pd.Series, y: pd.Series) -> Estimate:
    """The area between the cumulative distributions of the defined values of two columns.

    Even two samples of one distribution leave an area between them. At most that much is bias.
    """
    from scipy.sparse import csr_array

    values = np.unique(pd.concat([x, y]).dropna())

    def cumulative(side: pd.Series) -> np.ndarray:
        rows = np.flatnonzero(side.notna())
        cells = (rows, np.searchsorted(values, side.iloc[rows]))
        counts = csr_array((np.ones(len(rows)), cells), shape=(len(side), len(values)))
        sums = jackknife_sums(table, counts).cumsum(axis=1)
        return sums / sums[:, -1:]

    plain = mean(table, x + y)
    if np.isnan(plain.value):
        return plain
    with np.errstate(invalid="ignore"):
        gaps, widths = (cumulative(x) - cumulative(y))[:, :-1], np.diff(values)
    noise = np.sqrt(2 / np.pi * jackknife_variance(gaps)) @ widths
    return Estimate(np.abs(gaps) @ widths, plain.freedom, (), (noise, 0), (0, np.inf))


def _groups(items: pd.Series) -> np.ndarray:
    """Deals the products, the largest first, into groups of about equal size."""
    products, _ = pd.factorize(items, sort=True)
    rank = np.argsort(np.argsort(-np.bincount(products), kind="stable"))
    return rank[products] % MAX_GROUPS
