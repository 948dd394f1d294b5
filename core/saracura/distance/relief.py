"""Each row's nearest neighbours in every class, by the sum of the attributes' differences, as ReliefF needs them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from saracura.compute.jit import fast, kernel
from saracura.compute.jobs import parallel_map
from saracura.data import Dataset, Kind
from saracura.data.blocks import Block, gather_arrays, map_blocks
from saracura.distance.metric import difference
from saracura.runtime.arrays import Bools, Floats, Ints
from saracura.runtime.messages import Message

# The distances from this many probes to this many rows stay in the processor's cache while the attributes go by.
PROBES, ROWS = 16, 256
CELLS_PER_TASK = 20_000_000
SLOTS_PER_TASK = 200_000


class Neighbours(NamedTuple):
    probes: Ints
    rows: Ints
    """(n_probes, n_classes, k), the nearest first. Where a class has too few rows, -1 pads it."""


class ReliefSpace:
    """A table's inputs as (n_features, n_rows): numbers scaled from 0 to 1, and labels as their indices."""

    def __init__(self, data: Dataset) -> None:
        def scaled_columns(block: Block) -> Floats:
            return scale_in_place(data.by_attribute(block.positions), ~data.kinds[Kind.NOMINAL][block.positions])

        self._values = gather_arrays(map_blocks(scaled_columns, data, data.inputs, dense=True), len(data.inputs))
        self._has_missing = np.isnan(self._values.sum(axis=1))
        self._labels = np.array([len(data.attributes[j].labels) for j in data.inputs], np.int64)

    def sum_over_neighbours(
        self, work: Callable[[Neighbours], Floats], probes: Ints, classes: Ints, size: int, k: int
    ) -> Floats:
        """The sum of what `work` makes of the neighbours, which it gets a few probes at a time."""

        def task(part: Ints) -> Floats:
            rows, distances = np.full((len(part), size, k), -1), np.full((len(part), size, k), np.inf)
            search(self._values, self._labels, self._has_missing, classes, part, rows, distances)
            return work(Neighbours(part, np.take_along_axis(rows, distances.argsort(stable=True), -1)))

        search, classes = fast(_find, 4 * len(probes) * self._values.size), classes.copy()
        k = min(k, int(np.bincount(classes).max()))
        step = max(1, min(PROBES * max(1, CELLS_PER_TASK // PROBES // self._values.size), SLOTS_PER_TASK // (size * k)))
        parts = [probes[start : start + step] for start in range(0, len(probes), step)]
        first, *rest = parts
        total = sum(parallel_map(task, parts, Message("Finding neighbours"), len(parts))) if rest else task(first)
        return np.asarray(total)

    def differences(self, near: Neighbours, weights: Floats) -> Floats:
        """For each attribute, the weighted sum of the differences between the probes and their neighbours."""
        used, totals = weights != 0, np.empty(len(self._values))
        pairs = near.probes[used.nonzero()[0]], near.rows[used], weights[used]
        fast(_sum_differences, 4 * len(totals) * int(used.sum()))(
            self._values, self._labels, self._has_missing, *pairs, totals
        )
        return totals


def scale_in_place(values: Floats, which: Bools | bool = True) -> Floats:
    """Scale the chosen features of `values`, (n_features, n_rows), from 0 to 1. An infinity becomes missing."""
    values[np.isinf(values)] = np.nan
    low, high = np.fmin.reduce(values, axis=1), np.fmax.reduce(values, axis=1)
    values -= np.where(which, low, 0)[:, None]
    values /= np.where(which & (high > low), high - low, 1)[:, None]
    return values


@kernel
def _known_difference(one: float, other: float) -> float:
    """The difference of two known values: 1 for different labels, and at most 1 for scaled numbers."""
    return min(abs(one - other), 1.0)


@kernel
def _difference(one: float, other: float, labels: int) -> float:
    if labels and not (one == one and other == other):
        return 1 - 1 / labels
    return difference(one, other, labels > 0)


@kernel
def _find(
    values: Floats, labels: Ints, has_missing: Bools, classes: Ints, probes: Ints, rows: Ints, distances: Floats
) -> None:
    tile, farthest = np.empty((PROBES, ROWS)), np.zeros(rows.shape[:2], np.int64)
    for first in range(0, len(probes), PROBES):
        some = probes[first : first + PROBES]
        for start in range(0, len(classes), ROWS):
            end = min(start + ROWS, len(classes))
            _measure(values, labels, has_missing, some, start, end, tile)
            for p in range(first, first + len(some)):
                for row in range(start, end):
                    c, distance = classes[row], tile[p - first, row - start]
                    slot = farthest[p, c]
                    # A row replaces the farthest so far, the first of them on a tie, only if it is nearer.
                    if distance < distances[p, c, slot] and row != probes[p]:
                        rows[p, c, slot], distances[p, c, slot], slot = row, distance, 0
                        for other in range(1, rows.shape[2]):
                            if distances[p, c, other] > distances[p, c, slot]:
                                slot = other
                        farthest[p, c] = slot


@kernel
def _measure(
    values: Floats, labels: Ints, has_missing: Bools, probes: Ints, start: int, end: int, tile: Floats
) -> None:
    """Each sum runs in attribute order, which keeps Weka's ties, while many rows advance together."""
    for p in range(len(probes)):
        for i in range(end - start):
            tile[p, i] = 0
    for j in range(len(values)):
        feature, size = values[j, start:end], labels[j]
        for p in range(len(probes)):
            value = values[j, probes[p]]
            if has_missing[j]:
                for i in range(len(feature)):
                    tile[p, i] += _difference(value, feature[i], size)
            else:
                for i in range(len(feature)):
                    tile[p, i] += _known_difference(value, feature[i])


@kernel
def _sum_differences(
    values: Floats, labels: Ints, has_missing: Bools, probes: Ints, rows: Ints, weights: Floats, totals: Floats
) -> None:
    for j in range(len(values)):
        total = 0.0
        for i in range(len(probes)):
            one, other = values[j, np.uint64(probes[i])], values[j, np.uint64(rows[i])]
            total += weights[i] * (
                _difference(one, other, labels[j]) if has_missing[j] else _known_difference(one, other)
            )
        totals[j] = total
