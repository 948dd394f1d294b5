"""Friedman, Bentley and Finkel (1977), "An algorithm for finding best matches in logarithmic expected time".

Boxes are kept in the attributes' own units, so one tree serves any ranges. A missing value is filed under its
attribute's lowest, since it is at least as far from any query as that is.
"""

from typing import NamedTuple

import numpy as np

from saracura.compute.jit import fast, kernel
from saracura.distance.metric import LOW, NOMINAL, VALUE, WIDTH, Distance
from saracura.runtime.arrays import Floats, Ints

START, END, FIRST_CHILD = range(3)
LEAF_ROWS = 12


class KDTree(NamedTuple):
    points: Floats
    """The rows, leaf by leaf."""
    order: Ints
    """Each point's index among the original rows."""
    nodes: Ints
    """START and END among the points, and FIRST_CHILD, which is 0 for a leaf. The second child follows the first."""
    boxes: Floats
    """By node and attribute, the lowest and highest value."""


def build(points: Floats, distance: Distance) -> KDTree:
    count, attributes = points.shape
    filled = np.ascontiguousarray(np.fmax(points, np.where(distance.low < np.inf, distance.low, 0)))
    order, nodes, boxes = np.arange(count), np.empty((2 * count, 3), np.int64), np.empty((2 * count, attributes, 2))
    size = fast(_grow, 3 * points.size * count.bit_length())(filled, distance.widths, order, nodes, boxes)
    return KDTree(points.take(order, axis=0), order, nodes[:size].copy(), boxes[:size].copy())


@kernel
def box_distance(probe: Floats, boxes: Floats, node: int) -> float:
    """The minimum squared distance from a probe to anything in a node's box."""
    total = 0.0
    for j in range(boxes.shape[1]):
        value = probe[VALUE, j]
        low = (boxes[node, j, 0] - probe[LOW, j]) / probe[WIDTH, j]
        high = (boxes[node, j, 1] - probe[LOW, j]) / probe[WIDTH, j]
        if probe[NOMINAL, j]:
            difference = 0.0 if low <= value <= high else 1.0
        else:
            difference = max(low - value, value - high, 0.0) if value == value else max(low, 1 - high, 0.5)
        total += difference * difference
    return total


@kernel
def _grow(points: Floats, widths: Floats, order: Ints, nodes: Ints, boxes: Floats) -> int:
    """Halve each box across its longest side, until it holds few rows or only equal ones."""
    nodes[0, START], nodes[0, END] = 0, len(points)
    node, size = 0, 1
    while node < size:
        start, end = nodes[node, START], nodes[node, END]
        longest, side, middle = 0.0, 0, 0.0
        for j in range(len(widths)):
            low, high = np.inf, -np.inf
            for i in range(start, end):
                low, high = min(low, points[order[i], j]), max(high, points[order[i], j])
            boxes[node, j, 0], boxes[node, j, 1] = low, high
            if (high - low) / widths[j] > longest:
                longest, side, middle = (high - low) / widths[j], j, low / 2 + high / 2
        cut = start
        if end - start > LEAF_ROWS and longest > 0:
            for i in range(start, end):
                row = order[i]
                order[i], order[cut] = order[cut], row
                cut += points[row, side] < middle
        nodes[node, FIRST_CHILD] = size if start < cut < end else 0
        if start < cut < end:
            nodes[size, START], nodes[size, END] = start, cut
            nodes[size + 1, START], nodes[size + 1, END] = cut, end
            size += 2
        node += 1
    return size
