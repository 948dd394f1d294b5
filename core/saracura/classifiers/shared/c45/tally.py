"""One pass over a node's rows, which counts their classes by the label of every nominal input."""

import math
from typing import NamedTuple

from saracura.classifiers.shared.c45.nodes import TrainingArrays, Workspace
from saracura.compute.jit import inner_kernel
from saracura.models.trees.tree import EPSILON
from saracura.runtime.arrays import Array, Bools, Floats


class SplitBuffers(NamedTuple):
    """Scratch arrays for evaluating the splits of one node.

    Only the classes that the node has get a slot, and far down these are few.
    """

    candidates: Array
    class_slots: Array
    """The slot of each class."""
    counts: Floats
    """The node's weight in each slot."""
    tally: Floats
    """Weight by label and slot, for all the nominal inputs one after another."""
    is_tallied: Bools
    """A mask of the nominal inputs that may be worth a test."""
    row_weights: Floats
    """Each table row's weight at the node."""
    row_slots: Array
    """The slot of each table row's class."""
    member: Bools
    cells: Floats
    """The scratch array of `cuts.best_cut`."""


@inner_kernel
def tally_labels(
    table: TrainingArrays, space: Workspace, buffers: SplitBuffers, index: int, min_leaf_size: float, binary: bool
) -> int:
    """Fill the buffers for a node, and return the number of its classes."""
    node, starts, tally, tallied = space.nodes[index], table.tally_starts, buffers.tally, buffers.is_tallied
    rows, weights = space.rows[node["start"] :][: node["size"]], space.weights[node["start"] :][: node["size"]]
    count = _assign_class_slots(rows, table.classes, space.counts[index], buffers)
    for j in range(len(tallied)):
        tallied[j] = table.n_labels[j] > 0
        if table.n_labels[j] > len(rows) and min_leaf_size > 2 * EPSILON:
            # Going through thousands of labels, such as names, at every small node would take quadratic time.
            large = _count_large_labels(rows, weights, table.values[j], tally[starts[j] :], min_leaf_size - 2 * EPSILON)
            tallied[j] = large >= (1 if binary else 2)
        for tally_row in range(starts[j], starts[j + 1] if tallied[j] else 0):
            for k in range(count):
                tally[tally_row, k] = 0.0
    for i in range(len(rows)):
        row = rows[i]
        weight, k = weights[i], buffers.class_slots[table.classes[row]]
        buffers.row_weights[row], buffers.row_slots[row] = weight, k
        if len(tally):
            for entry in range(table.row_starts[row], table.row_starts[row + 1]):
                tally[table.tally_rows[entry], k] += weight
    for j in range(len(tallied)):
        for k in range(count if table.default_tally_rows[j] >= 0 and tallied[j] else 0):
            rest = buffers.counts[k]
            for tally_row in range(starts[j], starts[j + 1]):
                rest -= tally[tally_row, k]
            tally[table.default_tally_rows[j], k] = rest
    return count


@inner_kernel
def _assign_class_slots(rows: Array, classes: Array, counts: Floats, buffers: SplitBuffers) -> int:
    slots, count = buffers.class_slots, 0
    for k in range(len(slots)):
        slots[k] = 0
    for i in range(len(rows)):
        slots[classes[rows[i]]] = 1
    for k in range(len(slots)):
        if slots[k]:
            slots[k], buffers.counts[count] = count, counts[k]
            count += 1
    return count


@inner_kernel
def _count_large_labels(rows: Array, weights: Floats, column: Floats, cells: Floats, min_weight: float) -> int:
    """How many labels have more than `min_weight`. Only the rows' own labels are looked at."""
    for row in rows:
        if not math.isnan(column[row]):
            cells[int(column[row]), 0] = 0.0
    large = 0
    for i in range(len(rows)):
        if not math.isnan(column[rows[i]]):
            label = int(column[rows[i]])
            large += cells[label, 0] <= min_weight < cells[label, 0] + weights[i]
            cells[label, 0] += weights[i]
    return large
