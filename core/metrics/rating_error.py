"""How far predicted stars are from the true ones (Eq. 8 and 9)."""

import numpy as np
import pandas as pd

from ..storage.store import Step
from .estimates import Estimate, from_sums, mean
from .measure import Measure, Statistic

# Its column, `predicted`, comes from the rating experiment or from an import, not from a text.
ERRORS = Statistic(Step("predictions", 1), lambda sample: sample.rows[["predicted"]])


def _errors(pairs: pd.DataFrame) -> pd.Series:
    return pairs["predicted"] - pairs["rating"]


def _rmse(pairs: pd.DataFrame, human: pd.DataFrame) -> Estimate:
    squares = _errors(pairs) ** 2
    columns = np.column_stack([squares, np.ones(len(pairs))])
    return from_sums(pairs, columns, lambda sums: np.sqrt(sums[:, 0] / sums[:, 1]))


def _discrepancy(star: int) -> Measure:
    return Measure(
        f"discrepancy_{star}",
        f"Error at {star} ★",
        "Error by star",
        f"Predicted minus true stars, for reviews that gave {star}.",
        "Eq. 9",
        ERRORS,
        lambda pairs, human: mean(pairs, _errors(pairs).where(pairs["rating"].round() == star)),
        higher_is_better=None,
        format="+z.2f",
    )


DISCREPANCIES = {star: _discrepancy(star) for star in range(1, 6)}
MEASURES = (
    Measure(
        "rmse",
        "Rating error (RMSE)",
        "Rating error",
        "How many stars predictions are off by, with big misses counting extra.",
        "Eq. 8; in a study, on the inner test pairs",
        ERRORS,
        _rmse,
        higher_is_better=False,
        format="z.3f",
        shown=("predicted", "Predicted stars"),
    ),
    *DISCREPANCIES.values(),
)
