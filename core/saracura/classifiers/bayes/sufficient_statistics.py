"""NaiveBayes's counts and Gaussians, for all the rows of a table or for all but some."""

import math
from itertools import pairwise

import numpy as np

from saracura.compute.jit import fast, kernel
from saracura.compute.jobs import parallel_map
from saracura.data import Dataset, Kind
from saracura.data.limits import check_feature_matrix_size
from saracura.data.matrix import inputs_of_kind
from saracura.runtime.arrays import Bools, Floats, Ints

MEAN, DEVIATION, WEIGHT, PRECISION = range(4)
MANY_ROWS = 50_000


class SufficientStatistics:
    """Groups the rows by class and sorts each column, once. Leaving rows out then costs one pass and no copy.

    With one lane, each sum runs in row order as in Weka, which decides exact ties. With many, it runs far quicker.
    """

    def __init__(self, data: Dataset, lanes: int) -> None:
        check_feature_matrix_size(data)
        self.nominal, self.lanes = inputs_of_kind(data, Kind.NOMINAL), lanes
        self.order = np.argsort(
            data.target.astype(np.min_scalar_type(-len(data.class_attribute.labels))), kind="stable"
        )
        self.edges = np.searchsorted(data.target[self.order], np.arange(len(data.class_attribute.labels) + 1))
        self.weights = data.weights[self.order]
        shape = len(data.inputs), len(data)
        self.columns, self.distinct, self.counts = np.empty(shape), np.empty(shape), np.empty(shape, np.int32)
        self.sizes = np.zeros(len(data.inputs), np.int64)
        compact = fast(_compact, self.columns.size)

        def prepare(j: int) -> None:
            data.numbers(data.inputs[j]).take(self.order, out=self.columns[j], mode="clip")
            if not self.nominal[j]:
                self.sizes[j] = compact(np.sort(self.columns[j]), self.distinct[j], self.counts[j])

        list((parallel_map if len(data) > MANY_ROWS else map)(prepare, range(len(data.inputs))))

    def count(self, starts: Ints, chosen: Bools) -> tuple[Floats, Floats]:
        """The table that `NaiveBayesModel` describes and the weight of each class, from the chosen rows."""
        chosen = chosen[self.order]
        left_out = self.columns.take(np.flatnonzero(~chosen), axis=1)
        left_out.sort()
        precisions, table = np.ones((len(left_out), 2)), np.zeros((starts[-1], len(self.edges) - 1))
        fast(_precisions, 2 * int(self.sizes.sum()))(self.distinct, self.counts, self.sizes, left_out, precisions)
        weights = self.weights * chosen
        rows = self.columns, self.nominal, self.edges, weights
        fast(_estimate, len(weights) * np.where(self.nominal, 1.5, 5).sum())(
            *rows, precisions, self.lanes, starts, table
        )
        return table, np.array([weights[start:end].sum() for start, end in pairwise(self.edges)])


@kernel
def _compact(ascending: Floats, distinct: Floats, counts: Ints) -> int:
    """List the distinct known values, each with the number of values up to and including it."""
    size = 0
    for i in range(len(ascending)):
        if ascending[i] != ascending[i]:
            break
        size += i == 0 or ascending[i] != ascending[i - 1]
        distinct[size - 1], counts[size - 1] = ascending[i], i + 1
    return size


@kernel
def _precisions(distinct: Floats, counts: Ints, sizes: Ints, left_out: Floats, precisions: Floats) -> None:
    """Each column's mean step between the distinct values that remain, and an origin near enough for sums of
    squares.
    """
    for j in range(len(sizes)):
        # The steps are added one by one: the range differs in its last bit, which decides how halves round.
        last, span, n_steps, skipped = math.nan, 0.0, 0, 0
        next_out = left_out[j, 0] if left_out.shape[1] else math.nan
        for i in range(sizes[j]):
            value = distinct[j, i]
            if value == next_out:
                copies = counts[j, i] - (counts[j, i - 1] if i else 0)
                while value == next_out:
                    skipped, copies = skipped + 1, copies - 1
                    next_out = left_out[j, skipped] if skipped < left_out.shape[1] else math.nan
                if not copies:
                    continue
            if last == last:
                span, n_steps = span + (value - last), n_steps + 1
            last = value
        precisions[j, 0] = span / n_steps if n_steps else 0.01
        precisions[j, 1] = last if abs(last) > 1e4 * span else 0.0


@kernel
def _estimate(
    columns: Floats,
    nominal: Bools,
    edges: Ints,
    weights: Floats,
    precisions: Floats,
    lanes: int,
    starts: Ints,
    table: Floats,
) -> None:
    sums = np.empty((3, lanes))
    for j in range(len(columns)):
        for k in range(len(edges) - 1):
            values, own = columns[j, edges[k] : edges[k + 1]], weights[edges[k] : edges[k + 1]]
            entries = table[starts[j] : starts[j + 1], k]
            if nominal[j]:
                _count_labels(values, own, entries)
            else:
                _fit_gaussian(values, own, precisions[j, 0], precisions[j, 1], sums, entries)


@kernel
def _count_labels(values: Floats, weights: Floats, counts: Floats) -> None:
    labels = len(counts) - 1
    for label in range(labels):
        counts[label] = 1.0
    total = float(labels)
    for i in range(len(values)):
        if values[i] == values[i]:
            counts[int(values[i])] += weights[i]
            total += weights[i]
    counts[labels] = total


@kernel
def _fit_gaussian(
    values: Floats, weights: Floats, precision: float, origin: float, sums: Floats, curve: Floats
) -> None:
    lanes = sums.shape[1]
    for lane in range(lanes):
        sums[MEAN, lane] = sums[DEVIATION, lane] = sums[WEIGHT, lane] = 0.0
    for start in range(0, len(values), lanes):
        for lane in range(min(lanes, len(values) - start)):
            i = np.uint64(start + lane)
            value = np.rint(values[i] / precision) * precision - origin
            value, weight = (value, weights[i]) if value == value else (0.0, 0.0)
            sums[MEAN, lane] += value * weight
            sums[DEVIATION, lane] += value * value * weight
            sums[WEIGHT, lane] += weight
    total = squares = weight = 0.0
    for lane in range(lanes):
        total, squares, weight = total + sums[MEAN, lane], squares + sums[DEVIATION, lane], weight + sums[WEIGHT, lane]
    curve[DEVIATION], curve[WEIGHT], curve[PRECISION] = precision / 6, weight, precision
    if weight > 0:
        curve[MEAN] = total / weight + origin
        curve[DEVIATION] = max(precision / 6, math.sqrt(abs(squares - total / weight * total) / weight))
