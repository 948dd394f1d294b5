"""Bayes' rule for independent attributes: each class's prior, times its likelihood of each known value."""

import math

import numpy as np

from saracura.classifiers.bayes.estimators import Estimators, count_steps, list_sizes
from saracura.compute.jit import fast, inner_kernel, kernel
from saracura.data import Dataset
from saracura.data.matrix import FeatureColumns, load_column
from saracura.runtime.arrays import Floats, Ints

MIN_LIKELIHOOD = 1e-75
CACHE_SLOTS = 1024
# A class with less weight than this keeps Weka's own rounding, which can decide ties between rows.
MIN_SMOOTH_WEIGHT = 1000


def compute_posteriors(priors: Floats, estimators: Estimators, header: Dataset, columns: FeatureColumns) -> Floats:
    """Each row's probability of each class, as (n_rows, n_classes)."""
    products, sizes = np.repeat(priors[:, None], columns.dense.shape[1], axis=1), list_sizes(header)
    weigh = fast(_weigh_evidence, products.size * count_steps(sizes))
    weigh(columns, columns.make_view(), sizes, estimators, products)
    return products.T


@kernel
def _weigh_evidence(columns: FeatureColumns, view: Floats, sizes: Ints, found: Estimators, products: Floats) -> None:
    """Turn the priors in `products`, (n_classes, n_rows), into posteriors. Some factors go by way of their `logs`."""
    (n_classes, n_rows), logs = products.shape, np.zeros(products.shape)
    n_slots = CACHE_SLOTS if n_rows > CACHE_SLOTS // 16 else 1
    cached, likelihoods = np.empty(n_slots), np.empty((n_slots, n_classes))
    first, nominal, numeric = 0, 0, 0
    for j in range(len(sizes)):
        column = view[load_column(columns, j, view)][:n_rows]
        if sizes[j] >= 0:
            _weigh_labels(column, found.label_counts[first:], found.label_totals[nominal], likelihoods, products)
            first, nominal = first + sizes[j], nominal + 1
        else:
            low, high = _weigh_smooth_numbers(column, found, numeric, logs)
            _weigh_other_numbers(column, found, numeric, low, high, cached, likelihoods, products)
            numeric += 1
    for row in range(n_rows):
        _normalize(products, logs, row)


@inner_kernel
def _weigh_labels(column: Floats, counts: Floats, totals: Floats, likelihoods: Floats, products: Floats) -> None:
    for row in range(len(column)):
        if not math.isnan(column[row]):
            for k in range(len(totals)):
                likelihoods[0, k] = max(MIN_LIKELIHOOD, counts[np.uint32(column[row]), k] / totals[k])
            _multiply(products, row, likelihoods, 0)


@inner_kernel
def _weigh_smooth_numbers(column: Floats, found: Estimators, j: int, logs: Floats) -> tuple[float, float]:
    """A shortcut for an attribute that is finely measured. It deals with the values between the two that it returns.

    In the body of a curve, two terms of a series are as exact as `_mean_density`, and far quicker.
    """
    precision, low, high = found.precisions[j, 0], -math.inf, math.inf
    for k in range(len(logs)):
        mean, deviation = found.means[j, k], found.deviations[j, k]
        if not (precision < deviation / 100 and found.weight_sums[j, k] > MIN_SMOOTH_WEIGHT):
            return 0.0, 0.0
        low, high = max(low, mean - 4 * deviation), min(high, mean + 4 * deviation)
    for k in range(len(logs)):
        mean, deviation, own = found.means[j, k], found.deviations[j, k], logs[k]
        flattening = (precision / deviation) ** 2 / 24
        peak, curvature = -math.log(deviation * math.sqrt(2 * math.pi)) - flattening, (flattening - 0.5) / deviation**2
        for row in range(len(column)):
            offset = np.rint(column[row] / precision) * precision - mean
            own[row] += peak + curvature * offset * offset if (low < column[row]) & (column[row] < high) else 0.0
    return low, high


@inner_kernel
def _weigh_other_numbers(
    column: Floats,
    found: Estimators,
    j: int,
    low: float,
    high: float,
    cached: Floats,
    likelihoods: Floats,
    products: Floats,
) -> None:
    # Rounded values repeat, so each one's likelihoods are kept in a slot until another value needs it.
    precision = found.precisions[j, 0]
    cached.fill(math.nan)
    for row in range(len(column)):
        if not (column[row] <= low or column[row] >= high):
            continue
        steps = np.rint(column[row] / precision)
        slot = int(min(max(steps, -1e18), 1e18)) & (len(cached) - 1)
        if cached[slot] != steps:
            cached[slot] = steps
            for k in range(len(products)):
                density = _mean_density(steps * precision - found.means[j, k], found.deviations[j, k], precision)
                likelihoods[slot, k] = max(MIN_LIKELIHOOD, density)
        _multiply(products, row, likelihoods, slot)


@inner_kernel
def _mean_density(offset: float, deviation: float, precision: float) -> float:
    """A normal curve's mean height over an interval as wide as the precision, `offset` from its centre."""
    # As in Weka, this subtraction reaches 0 much sooner in the upper tail than in the lower.
    upper, lower = (offset + precision / 2) / deviation, (offset - precision / 2) / deviation
    return (math.erfc(-upper * math.sqrt(0.5)) - math.erfc(-lower * math.sqrt(0.5))) / 2 / precision


@inner_kernel
def _multiply(products: Floats, row: int, likelihoods: Floats, slot: int) -> None:
    """Multiply a row's products by some likelihoods, and scale them back before they can leave a float's range."""
    largest = 0.0
    for k in range(len(products)):
        products[k, row] *= likelihoods[slot, k]
        largest = max(largest, products[k, row])
    if not 1e-75 <= largest <= 1e75:
        for k in range(len(products)):
            products[k, row] /= largest


@inner_kernel
def _normalize(products: Floats, logs: Floats, row: int) -> None:
    """Join a row's two kinds of factor, and make the results add up to 1."""
    has_logs, largest, total = False, -math.inf, 0.0
    for k in range(len(products)):
        has_logs |= logs[k, row] != 0
    for k in range(len(products) if has_logs else 0):
        logs[k, row] += math.log(products[k, row]) if products[k, row] else -math.inf
        largest = max(largest, logs[k, row])
    for k in range(len(products)):
        if has_logs:
            products[k, row] = math.exp(logs[k, row] - largest)
        total += products[k, row]
    for k in range(len(products)):
        products[k, row] /= total
