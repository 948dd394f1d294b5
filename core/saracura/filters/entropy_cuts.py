"""Where to cut numeric attributes so as to part the classes.

Fayyad and Irani, "Multi-interval discretization of continuous-valued attributes for classification learning" (1993),
with the other stopping rule of Kononenko, "On biases in estimating multi-valued attributes" (1995).
"""

import math
from collections.abc import Sequence

import numpy as np

from saracura.data import Dataset
from saracura.runtime.arrays import Bools, Floats, Ints
from saracura.runtime.jobs import parallel_map
from saracura.runtime.kernels import fast, kernel

LN2 = math.log(2)
CELLS_A_BLOCK = 200_000


def entropy_cuts(
    data: Dataset, positions: Sequence[int], count_candidates: bool = False, kononenko: bool = False
) -> list[Floats]:
    """The rising cuts of each of these numeric attributes, for a nominal class. Rows with no class take no part.

    A cut must pay for saying where it is: among the rows or, with `count_candidates`, among the distinct values.
    """
    data = data.labelled()
    classes, weights, size = data.target, data.weights, len(data.class_attribute.labels)
    # Without weights every count is whole, and n ln n can be looked up.
    counts = np.arange(0 if data.is_weighted else len(data) + 1, dtype=np.float64)
    table = counts * np.log(np.maximum(counts, 1))
    search = fast(_mark_cuts, len(positions) * len(data) * (10 + 6 * size))

    def cuts_of(block: Sequence[int]) -> list[Floats]:
        values = data.by_attribute(block)
        order = values.argsort(axis=1)
        values = np.take_along_axis(values, order, axis=1)
        marks = np.zeros(values.shape, np.bool_)
        search(values, classes[order], weights[order], size, table, count_candidates, kononenko, marks)
        lines, places = np.nonzero(marks)
        cuts = (values[lines, places - 1] + values[lines, places]) / 2
        return np.split(cuts, np.searchsorted(lines, np.arange(1, len(block))))

    step = max(1, CELLS_A_BLOCK // max(len(data), 1))
    blocks = [positions[start : start + step] for start in range(0, len(positions), step)]
    found = parallel_map(cuts_of, blocks, "Finding cuts", len(blocks)) if len(blocks) > 1 else map(cuts_of, blocks)
    return [cuts for block in found for cuts in block]


@kernel
def _mark_cuts(
    values: Floats,
    classes: Ints,
    weights: Floats,
    size: int,
    table: Floats,
    count_candidates: bool,
    kononenko: bool,
    marks: Bools,
) -> None:
    """In each sorted line, whose missing values come last, mark the first value above each cut."""
    whole, left, right = np.zeros(size), np.zeros(size), np.zeros(size)
    for line in range(len(values)):
        x, y, w = values[line], classes[line], weights[line]
        known = len(x)
        while known and math.isnan(x[known - 1]):
            known -= 1
        # The marks are the stack: go on with the lower part of a cut, and from a finished part to the next mark.
        start, end = 0, known
        while start < known:
            _count(y, w, start, end, whole)
            place, candidates = _best_cut(x, y, w, start, end, whole, left, right, table)
            worth = False
            if place:
                _count(y, w, start, place, left)
                _count(y, w, place, end, right)
                choices = candidates if count_candidates else end - start - 1
                if kononenko:
                    worth = _kononenko_accepts(whole, left, right, choices)
                else:
                    worth = _fayyad_irani_accepts(whole, left, right, choices, table)
            if worth:
                marks[line, place], end = True, place
            else:
                start, end = end, end + 1
                while end < known and not marks[line, end]:
                    end += 1


@kernel
def _count(classes: Ints, weights: Floats, start: int, end: int, counts: Floats) -> None:
    for k in range(len(counts)):
        counts[k] = 0
    for i in range(start, end):
        counts[classes[i]] += weights[i]


@kernel
def _best_cut(
    x: Floats, y: Ints, w: Floats, start: int, end: int, whole: Floats, left: Floats, right: Floats, table: Floats
) -> tuple[int, int]:
    """The place of the lowest cut that leaves least entropy, or 0 if none gains; and how many cuts there are."""
    for k in range(len(whole)):
        left[k], right[k] = 0, whole[k]
    best, place, candidates = -_less_entropy(0.0, whole, table), 0, 0
    for i in range(start, end - 1):
        left[y[i]] += w[i]
        right[y[i]] -= w[i]
        if x[i] < x[i + 1]:
            candidates += 1
            entropy = -_less_entropy(_less_entropy(0.0, left, table), right, table)
            if entropy < best:
                best, place = entropy, i + 1
    return place, candidates


@kernel
def _less_entropy(start: float, counts: Floats, table: Floats) -> float:
    """`start` minus the counts' entropy, in nats, times their sum."""
    total = 0.0
    for k in range(len(counts)):
        start += _x_ln_x(counts[k], table)
        total += counts[k]
    return start - _x_ln_x(total, table)


@kernel
def _x_ln_x(x: float, table: Floats) -> float:
    if len(table):
        return table[np.uint64(x)]  # type: ignore[no-any-return]
    return x * math.log(x) if x > 0 else 0.0


@kernel
def _weight_and_classes(counts: Floats) -> tuple[float, int]:
    total, present = 0.0, 0
    for k in range(len(counts)):
        total += counts[k]
        if counts[k] > 0:
            present += 1
    return total, present


@kernel
def _fayyad_irani_accepts(whole: Floats, left: Floats, right: Floats, choices: int, table: Floats) -> bool:
    n, k = _weight_and_classes(whole)
    n1, k1 = _weight_and_classes(left)
    n2, k2 = _weight_and_classes(right)
    if n1 <= 0 or n2 <= 0:
        return False
    e = -_less_entropy(0.0, whole, table) / (n * LN2)
    e1 = -_less_entropy(0.0, left, table) / (n1 * LN2)
    e2 = -_less_entropy(0.0, right, table) / (n2 * LN2)
    gain = e - (n1 * e1 + n2 * e2) / n
    # log2(3^k - 2), in a form that cannot overflow.
    delta = k * math.log2(3.0) + math.log2(1 - 2 * math.pow(3.0, -k)) - (k * e - k1 * e1 - k2 * e2)
    return gain > (math.log2(choices) + delta) / n


@kernel
def _kononenko_accepts(whole: Floats, left: Floats, right: Floats, choices: int) -> bool:
    _, k = _weight_and_classes(whole)
    saving = _code_length(whole, k) - math.log(choices) - _code_length(left, k) - _code_length(right, k)
    # Small parts often save exactly nothing, and rounding must not turn that into a cut.
    return saving > 1e-9


@kernel
def _code_length(counts: Floats, k: int) -> float:
    """The nats that it takes to say how many rows each of k classes has, and then which rows."""
    n, _ = _weight_and_classes(counts)
    length = math.lgamma(n + k) - math.lgamma(float(k))
    for c in range(len(counts)):
        length -= math.lgamma(counts[c] + 1)
    return length
