"""Searches that measure every pair of rows, a tile at a time.

Each sum runs in attribute order, which keeps Weka's ties, while many rows advance together.
"""

from typing import NamedTuple

import numpy as np

from saracura.compute.jit import fast, inner_kernel, kernel
from saracura.compute.jobs import run_in_chunks
from saracura.distance.metric import Distance, difference
from saracura.runtime.arrays import Bools, Floats, Ints

# The distances from this many queries to this many rows stay in the processor's cache while the attributes go by.
QUERIES, ROWS = 16, 256


class Scan(NamedTuple):
    """Rows that are ready to be measured."""

    values: Floats
    """(n_features, n_rows), scaled."""
    nominal: Bools
    has_missing: Bools
    missing_label: Floats
    """For each nominal feature, how far a missing label is from any other."""
    squared: bool
    """Whether differences are squared, as for the Euclidean distance, or summed as they are, as for the Manhattan."""

    @classmethod
    def euclidean(cls, distance: Distance, values: Floats) -> "Scan":
        """For `values`, (n_features, n_rows), of which none is missing."""
        count = len(values)
        return cls(distance.scale(values), distance.nominal.copy(), np.zeros(count, np.bool_), np.ones(count), True)

    @classmethod
    def manhattan(cls, distance: Distance, values: Floats, missing_label: Floats) -> "Scan":
        """For `values`, (n_features, n_rows), which are scaled in place."""
        scaled = distance.scale(values, out=values)
        return cls(scaled, distance.nominal.copy(), np.isnan(scaled.sum(axis=1)), missing_label, False)

    def assign_nearest(self, centres: Floats) -> tuple[Ints, Floats]:
        """Each row's nearest among a few scaled `centres`, (n_features, n_centres), and the square of its distance."""
        n_rows, centres = self.values.shape[1], np.ascontiguousarray(centres)
        nearest, squares = np.empty(n_rows, np.int64), np.empty(n_rows)
        assign = fast(_assign_nearest, 3 * self.values.size * centres.shape[1])
        run_in_chunks(
            lambda first, last: assign(self, centres, nearest, squares, first, last), n_rows, self.values.size
        )
        return nearest, squares

    def find_nearest_by_class(self, queries: Ints, classes: Ints, n_classes: int, k: int) -> Ints:
        """For some of the rows, the k nearest others in each class, as (n_queries, n_classes, k), the nearest first.

        Where a class has too few rows, -1 pads it.
        """
        rows, distances = np.full((len(queries), n_classes, k), -1), np.full((len(queries), n_classes, k), np.inf)
        fast(_find_nearest_by_class, 4 * len(queries) * self.values.size)(self, classes, queries, rows, distances)
        return np.take_along_axis(rows, distances.argsort(stable=True), -1)

    def sum_differences(self, rows: Ints, others: Ints, weights: Floats) -> Floats:
        """For each feature, the weighted sum of the differences within these pairs of rows."""
        totals = np.empty(len(self.values))
        fast(_sum_differences, 4 * len(totals) * len(rows))(self, rows, others, weights, totals)
        return totals


@inner_kernel
def _measure_tile(scan: Scan, points: Floats, queries: Ints, start: int, end: int, tile: Floats) -> None:
    """Write into `tile` the sums of differences from these columns of `points` to the rows from `start` to `end`."""
    for q in range(len(queries)):
        tile[q, : end - start].fill(0.0)
    for j in range(len(scan.values)):
        feature, nominal, missing_label = scan.values[j, start:end], scan.nominal[j], scan.missing_label[j]
        for q in range(len(queries)):
            value, sums = points[j, queries[q]], tile[q]
            if scan.has_missing[j]:
                for i in range(len(feature)):
                    gap = _difference(value, feature[i], nominal, missing_label)
                    sums[i] += gap * gap if scan.squared else gap
            elif nominal:
                for i in range(len(feature)):
                    sums[i] += 0.0 if feature[i] == value else 1.0
            elif scan.squared:
                for i in range(len(feature)):
                    sums[i] += (feature[i] - value) * (feature[i] - value)
            else:
                for i in range(len(feature)):
                    sums[i] += abs(feature[i] - value)


@inner_kernel
def _difference(one: float, other: float, nominal: bool, missing_label: float) -> float:
    return missing_label if nominal and not (one == one and other == other) else difference(one, other, nominal)


@kernel
def _assign_nearest(scan: Scan, centres: Floats, nearest: Ints, squares: Floats, first: int, last: int) -> None:
    tile, lowest, centre = np.empty((1, ROWS)), np.empty(ROWS), np.empty(1, np.int64)
    for start in range(first, last, ROWS):
        end = min(start + ROWS, last)
        chosen, best = nearest[start:end], squares[start:end]
        for k in range(centres.shape[1]):
            centre[0] = k
            _measure_tile(scan, centres, centre, start, end, tile)
            for i in range(end - start):
                # Squares that differ in their last bit may have one root, and then the first centre wins.
                distance = np.sqrt(tile[0, i])
                is_nearer = k == 0 or distance < lowest[i]
                lowest[i] = distance if is_nearer else lowest[i]
                best[i] = tile[0, i] if is_nearer else best[i]
                chosen[i] = k if is_nearer else chosen[i]


@kernel
def _find_nearest_by_class(scan: Scan, classes: Ints, queries: Ints, rows: Ints, distances: Floats) -> None:
    tile, farthest = np.empty((QUERIES, ROWS)), np.zeros(rows.shape[:2], np.int64)
    for first in range(0, len(queries), QUERIES):
        some = queries[first : first + QUERIES]
        for start in range(0, len(classes), ROWS):
            end = min(start + ROWS, len(classes))
            _measure_tile(scan, scan.values, some, start, end, tile)
            for q in range(first, first + len(some)):
                for row in range(start, end):
                    c, distance = classes[row], tile[q - first, row - start]
                    slot = farthest[q, c]
                    # A row replaces the farthest so far, the first of them on a tie, only if it is nearer.
                    if distance < distances[q, c, slot] and row != queries[q]:
                        rows[q, c, slot], distances[q, c, slot], slot = row, distance, 0
                        for other in range(1, rows.shape[2]):
                            if distances[q, c, other] > distances[q, c, slot]:
                                slot = other
                        farthest[q, c] = slot


@inner_kernel
def _sum_differences(scan: Scan, rows: Ints, others: Ints, weights: Floats, totals: Floats) -> None:
    for j in range(len(totals)):
        feature, nominal, missing_label = scan.values[j], scan.nominal[j], scan.missing_label[j]
        total, is_plain = 0.0, not (scan.has_missing[j] or nominal)
        for i in range(len(rows)):
            one, other = feature[np.uint64(rows[i])], feature[np.uint64(others[i])]
            total += weights[i] * (abs(one - other) if is_plain else _difference(one, other, nominal, missing_label))
        totals[j] = total
