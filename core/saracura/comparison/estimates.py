"""A scheme's mean measure, or the difference between two schemes, from the folds of an experiment."""

import math

import numpy as np

from saracura.comparison.experiment import Experiment
from saracura.comparison.significance import Estimate, corrected_t
from saracura.runtime.arrays import Floats

ROUNDING = 1e-12


def estimate_mean(experiment: Experiment, table: int, *schemes: int, level: float | None = None) -> Estimate:
    """Estimate one scheme's mean measure, or the first's less the second's, at the design's level unless given."""
    runs = experiment.finished(table, *schemes)
    first, *other = (experiment.fold_results(table, scheme, runs).reshape(-1, 4) for scheme in schemes)
    values = first[:, 1] - (other[0][:, 1] if other else 0)
    # Equal results that were summed in another order must not count as a steady difference.
    values[np.abs(values) < ROUNDING * np.abs(first[:, 1])] = 0
    test_share = first[:, 3].sum() / max(first[:, 2].sum(), 1)
    if experiment.designs[table].positive is not None and len(values) > len(runs) and np.isnan(values).any():
        # Rare rows that lie in only k folds are tested 1 against k - 1, however many folds there are.
        test_share = max(test_share, 1 / max(np.isfinite(values).sum() / len(runs) - 1, 1))
    measure = experiment.measure(table)
    lowest, highest = measure.bounds
    estimate = corrected_t(values * measure.scale, float(test_share), level or experiment.design.level)
    return estimate.clip(lowest - highest, highest - lowest) if other else estimate.clip(lowest, highest)


def fold_deviation(experiment: Experiment, table: int, scheme: int) -> float:
    """The standard deviation of a scheme's measure over all its folds, as people read it."""
    return deviation(experiment.fold_results(table, scheme)[:, :, 1] * experiment.measure(table).scale)


def deviation(values: Floats) -> float:
    known = values[np.isfinite(values)]
    return float(known.std(ddof=1)) if len(known) > 1 else math.nan
