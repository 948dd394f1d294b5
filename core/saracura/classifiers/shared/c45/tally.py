"""One pass over a node's rows, which counts their classes by the label of every nominal input."""

import math
from typing import NamedTuple

from saracura.classifiers.shared.c45.nodes import Space, Table
from saracura.compute.jit import inner_kernel
from saracura.models.trees.tree import TIE
from saracura.runtime.arrays import Array, Bools, Floats


class Bench(NamedTuple):
    """Scratch arrays for weighing up one node. Only the classes that it has get a place, and far down these are few."""

    candidates: Array
    places: Array
    """Of each class."""
    counts: Floats
    """The weight in each place."""
    tally: Floats
    """Weight by label and place."""
    tallied: Bools
    """The nominal inputs that may be worth a test."""
    weight: Floats
    """By row."""
    kind: Array
    """By row: its class's place."""
    member: Bools
    cells: Floats
    """For a cut."""


@inner_kernel
def tally_labels(table: Table, space: Space, bench: Bench, index: int, minimum: float, binary: bool) -> int:
    """Fill the bench for a node, and return the number of its classes."""
    node, starts, tally, tallied = space.nodes[index], table.starts, bench.tally, bench.tallied
    rows, weights = space.rows[node["start"] :][: node["size"]], space.weights[node["start"] :][: node["size"]]
    count = _place_classes(rows, table.classes, space.counts[index], bench)
    for j in range(len(tallied)):
        tallied[j] = table.labels[j] > 0
        if table.labels[j] > len(rows) and minimum > 2 * TIE:
            # Going through thousands of labels, such as names, at every small node would take quadratic time.
            large = _large_labels(rows, weights, table.values[j], tally[starts[j] :], minimum - 2 * TIE)
            tallied[j] = large >= (1 if binary else 2)
        for line in range(starts[j], starts[j + 1] if tallied[j] else 0):
            for k in range(count):
                tally[line, k] = 0.0
    for i in range(len(rows)):
        row = rows[i]
        weight, k = weights[i], bench.places[table.classes[row]]
        bench.weight[row], bench.kind[row] = weight, k
        if len(tally):
            for entry in range(table.row_starts[row], table.row_starts[row + 1]):
                tally[table.lines[entry], k] += weight
    for j in range(len(tallied)):
        for k in range(count if table.usual[j] >= 0 and tallied[j] else 0):
            rest = bench.counts[k]
            for line in range(starts[j], starts[j + 1]):
                rest -= tally[line, k]
            tally[table.usual[j], k] = rest
    return count


@inner_kernel
def _place_classes(rows: Array, classes: Array, counts: Floats, bench: Bench) -> int:
    places, count = bench.places, 0
    for k in range(len(places)):
        places[k] = 0
    for i in range(len(rows)):
        places[classes[rows[i]]] = 1
    for k in range(len(places)):
        if places[k]:
            places[k], bench.counts[count] = count, counts[k]
            count += 1
    return count


@inner_kernel
def _large_labels(rows: Array, weights: Floats, column: Floats, cells: Floats, least: float) -> int:
    """How many labels have more than the least weight. Only the rows' own labels are looked at."""
    for row in rows:
        if not math.isnan(column[row]):
            cells[int(column[row]), 0] = 0.0
    large = 0
    for i in range(len(rows)):
        if not math.isnan(column[rows[i]]):
            label = int(column[rows[i]])
            large += cells[label, 0] <= least < cells[label, 0] + weights[i]
            cells[label, 0] += weights[i]
    return large
