"""The distribution of each attribute within each class: counts for labels, and a normal curve for numbers."""

import math
from typing import NamedTuple

import numpy as np

from saracura.compute.jit import fast, inner_kernel
from saracura.data import Dataset
from saracura.data.matrix import FeatureColumns, load_column
from saracura.runtime.arrays import Floats, Ints

# So many partial sums advance side by side, in the processor's vector registers.
LANES = 256


class Estimators(NamedTuple):
    """Each array has a column for each class, and a row for each label, nominal input or numeric input."""

    label_counts: Floats
    label_totals: Floats
    means: Floats
    deviations: Floats
    weight_sums: Floats
    precisions: Floats

    @classmethod
    def zeros(cls, sizes: Ints, n_classes: int) -> "Estimators":
        """For inputs with what `list_sizes` gives."""
        n_labels = sizes[sizes >= 0].tolist()
        lengths = sum(n_labels), len(n_labels), *[len(sizes) - len(n_labels)] * 4
        return cls(*[np.zeros((length, n_classes)) for length in lengths])


def list_sizes(header: Dataset) -> Ints:
    """The number of labels of each input, or -1 if it is numeric."""
    inputs = (header.attributes[j] for j in header.inputs)
    return np.array([len(each.labels) if each.is_nominal else -1 for each in inputs], np.int64)


def count_steps(sizes: Ints) -> float:
    """About how long a row takes in one class, as `fast` counts."""
    return 1.5 * len(sizes) + 3.5 * np.count_nonzero(sizes < 0)


def fit_estimators(
    sizes: Ints, columns: FeatureColumns, edges: Ints, weights: Floats, precisions: Floats, in_order: bool
) -> Estimators:
    """Estimate from rows sorted by class: class k has those from edges[k] to edges[k + 1].

    `precisions` is what `find_precisions` gives. Sums run far quicker if they need not be `in_order`.
    """
    found, partial_sums = Estimators.zeros(sizes, len(edges) - 1), np.empty((3, 1 if in_order else LANES))
    fit = fast(_fit_each, len(weights) * count_steps(sizes))
    fit(columns, columns.make_view(), sizes, edges, weights, precisions, partial_sums, found)
    return found


@inner_kernel
def _fit_each(
    columns: FeatureColumns,
    view: Floats,
    sizes: Ints,
    edges: Ints,
    weights: Floats,
    precisions: Floats,
    partial_sums: Floats,
    found: Estimators,
) -> None:
    first, nominal, numeric = 0, 0, 0
    for j in range(len(sizes)):
        column = view[load_column(columns, j, view)]
        for k in range(len(edges) - 1):
            values, own = column[edges[k] : edges[k + 1]], weights[edges[k] : edges[k + 1]]
            if sizes[j] >= 0:
                found.label_totals[nominal, k] = _count_labels(
                    values, own, found.label_counts[first : first + sizes[j], k]
                )
                continue
            precision, origin = precisions[numeric]
            weight, mean, deviation = _fit_normal(values, own, precision, origin, partial_sums)
            # Even a class of equal values has its curve spread over their interval.
            found.means[numeric, k], found.deviations[numeric, k] = mean, max(precision / 6, deviation)
            found.weight_sums[numeric, k], found.precisions[numeric, k] = weight, precision
        first, nominal, numeric = first + max(sizes[j], 0), nominal + (sizes[j] >= 0), numeric + (sizes[j] < 0)


@inner_kernel
def _count_labels(values: Floats, weights: Floats, counts: Floats) -> float:
    """Count each label, starting from 1, and return the total."""
    counts.fill(1.0)
    total = float(len(counts))
    for i in range(len(values)):
        if not math.isnan(values[i]):
            counts[int(values[i])] += weights[i]
            total += weights[i]
    return total


@inner_kernel
def _fit_normal(
    values: Floats, weights: Floats, precision: float, origin: float, sums: Floats
) -> tuple[float, float, float]:
    """The weight, the mean and the standard deviation of the known values, once they are rounded to the precision."""
    sums.fill(0.0)
    for start in range(0, len(values), sums.shape[1]):
        for lane in range(min(sums.shape[1], len(values) - start)):
            i = np.uint64(start + lane)
            value = np.rint(values[i] / precision) * precision - origin
            value, weight = (value, weights[i]) if value == value else (0.0, 0.0)
            sums[0, lane] += weight
            sums[1, lane] += value * weight
            sums[2, lane] += value * value * weight
    weight = total = squares = 0.0
    for lane in range(sums.shape[1]):
        weight, total, squares = weight + sums[0, lane], total + sums[1, lane], squares + sums[2, lane]
    if not weight > 0:
        return weight, 0.0, 0.0
    return weight, total / weight + origin, math.sqrt(abs(squares - total / weight * total) / weight)
