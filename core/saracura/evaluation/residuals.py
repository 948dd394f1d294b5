"""The errors of a result with a numeric class, laid out for a residual plot and a normal Q-Q plot."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from saracura.evaluation.result import Evaluation
from saracura.runtime.arrays import Floats, Ints
from saracura.text.dates import unit_of

MAX_QUANTILES = 2000
TAIL = 250
MAX_BINS, MIN_BIN_ROWS = 12, 20


class Residuals(NamedTuple):
    positions: Ints
    """In the result's `rows`, of the test rows that have both a class and a prediction."""
    predicted: Floats
    residuals: Floats
    """Actual minus predicted; in days, for a date."""
    ranked: Ints
    """The residuals of the Q-Q plot, ascending. Of very many, both tails and an even choice of the rest."""
    quantiles: Floats
    """Where each of those would lie in a standard normal distribution."""
    line: tuple[float, float]
    """The intercept and slope of the Q-Q plot's line through the quartiles."""
    trend: Floats
    """(2, n_bins): the mean prediction and mean residual of equal shares of the rows. Empty if the rows are few."""


def find_residuals(result: Evaluation) -> Residuals:
    """The quantiles and the line are those of R's qqnorm and qqline."""
    predicted = result.predictions.values
    with np.errstate(all="ignore"):
        residuals = (result.scored.actual - predicted) / unit_of(result.scored.attribute)
    known = np.isfinite(residuals)
    predicted, residuals, count = predicted[known], residuals[known], int(known.sum())
    ranks = np.arange(count)
    if count > MAX_QUANTILES:
        middle = np.linspace(TAIL, count - TAIL - 1, MAX_QUANTILES - 2 * TAIL).astype(np.int64)
        ranks = np.concatenate((ranks[:TAIL], middle, ranks[-TAIL:]))
    offset, normal = 3 / 8 if count <= 10 else 1 / 2, NormalDist()
    quantiles = np.array([normal.inv_cdf((rank + 1 - offset) / (count + 1 - 2 * offset)) for rank in ranks.tolist()])
    low, high = np.percentile(residuals, [25, 75]) if count else (0, 0)
    line = float(low + high) / 2, float(high - low) / 2 / normal.inv_cdf(0.75)
    ranked = np.argsort(residuals)[ranks]
    return Residuals(
        result.positions[known], predicted, residuals, ranked, quantiles, line, _trend(predicted, residuals)
    )


def _trend(predicted: Floats, residuals: Floats) -> Floats:
    if (count := min(len(predicted) // MIN_BIN_ROWS, MAX_BINS)) < 3:
        return np.empty((2, 0))
    # Rows with one prediction, as in a tree's leaf, stay in one bin.
    bins = np.searchsorted(np.quantile(predicted, np.arange(1, count) / count), predicted)
    sizes = np.bincount(bins)
    return np.array([np.bincount(bins, values)[sizes > 0] / sizes[sizes > 0] for values in (predicted, residuals)])
