"""Whether probabilities mean what they say: of the rows given 70%, about 70% should have the label."""

from dataclasses import dataclass

import numpy as np

from saracura.data import MISSING
from saracura.evaluation.estimates import find_test_groups
from saracura.evaluation.intervals import share_interval
from saracura.evaluation.modes import TrainingSet
from saracura.evaluation.result import Evaluation
from saracura.runtime.arrays import Floats

MAX_BINS = 10
ROWS_PER_BIN = 15


@dataclass(frozen=True, eq=False)
class Calibration:
    """A reliability diagram, with a value for each bin of rows, from the lowest probabilities up."""

    predicted: Floats
    observed: Floats
    low: Floats
    high: Floats
    sizes: Floats
    brier_score: float
    """The mean squared difference between the probability and the outcome."""


def calibrate(result: Evaluation, label: int) -> Calibration:
    """Put the classified test rows into bins of about equal size. Rows with one probability are never parted."""
    scored, groups = result.scored, find_test_groups(result)
    rows = np.flatnonzero((scored.actual != MISSING) & (scored.predictions.values != MISSING) & (scored.weights > 0))
    chances, hits, weights = scored.predictions.scores[rows, label], scored.actual[rows] == label, scored.weights[rows]
    count = int(np.clip(len(rows) // ROWS_PER_BIN, 2, MAX_BINS))
    edges = np.unique(np.quantile(chances, np.arange(1, count) / count)) if len(rows) else np.zeros(0)
    # Many rows may share the probability at an edge, and then they are a bin of their own.
    bins = edges.searchsorted(chances)
    is_crowded = np.array([(chances == edge).sum() * count >= len(rows) for edge in edges] + [False])
    bins = 2 * bins + (is_crowded[bins] & np.isin(chances, edges))
    points = []
    for inside in (bins == each for each in np.unique(bins)):
        own = weights[inside]
        interval = share_interval(hits[inside], own, None if groups is None else groups[rows[inside]])
        points.append([own @ chances[inside] / own.sum(), own @ hits[inside] / own.sum(), *interval, own.sum()])
    predicted, observed, low, high, sizes = np.array(points).reshape(-1, 5).T
    if isinstance(result.mode, TrainingSet):
        low = high = np.full(len(sizes), np.nan)
    brier_score = float(np.average((chances - hits) ** 2, weights=weights)) if len(rows) else np.nan
    return Calibration(predicted, observed, low, high, sizes, brier_score)
