"""Where to cut numeric attributes so as to part the classes.

Fayyad and Irani, "Multi-interval discretization of continuous-valued attributes for classification learning" (1993),
with the other stopping rule of Kononenko, "On biases in estimating multi-valued attributes" (1995).
"""

import math
from collections.abc import Sequence

import numpy as np

from saracura.compute.jit import fast, kernel
from saracura.data import Dataset
from saracura.data.blocks import gather_lists
from saracura.data.class_blocks import ClassBlock, map_class_blocks
from saracura.filters.shared.binning import Cuts
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.messages import Message

LN2 = math.log(2)


def entropy_cuts(
    data: Dataset, positions: Sequence[int], count_candidates: bool = False, kononenko: bool = False
) -> list[Cuts]:
    """The ascending cuts of each of these numeric attributes, for a nominal class. Rows with no class take no part.

    A cut must pay for saying where it is: among the rows or, with `count_candidates`, among the distinct values.
    """
    data = data.drop_unlabelled()
    size = len(data.class_attribute.labels)
    # Without weights every count is whole, and n ln n can be looked up.
    counts = np.arange(0 if data.is_weighted else len(data) + 1, dtype=np.float64)
    table = counts * np.log(np.maximum(counts, 1))
    search = fast(_find_cuts, len(positions) * len(data) * (10 + 6 * size))

    def cuts_of(block: ClassBlock) -> list[Cuts]:
        indices, values, classes, weights = block
        # numpy sorts far faster without NaN, but ties then come in another order, which changes sums of weights.
        order = (values if data.is_weighted else np.fmin(values, np.inf)).argsort(axis=1)
        found, counts = np.empty(values.shape), np.zeros(len(indices), np.int64)
        search(values, order, classes, weights, size, table, count_candidates, kononenko, found, counts)
        return [found[column, :count].tolist() if count else [] for column, count in enumerate(counts.tolist())]

    return gather_lists(map_class_blocks(cuts_of, data, positions, Message("Finding cuts")))


@kernel
def _find_cuts(
    values: Floats,
    order: Ints,
    classes: Ints,
    weights: Floats,
    size: int,
    table: Floats,
    count_candidates: bool,
    kononenko: bool,
    cuts: Floats,
    counts: Ints,
) -> None:
    """Put each attribute's cuts, ascending, at the start of its row of `cuts`, and count them."""
    whole, left, right, length = np.zeros(size), np.zeros(size), np.zeros(size), values.shape[1]
    x, y, w, ends = np.empty(length), np.empty(length, np.int32), np.empty(length), np.empty(length + 1, np.int64)
    for column in range(len(values)):
        known, own = 0, column % len(classes)
        for row in order[column]:
            x[known], y[known], w[known] = values[column, row], classes[own, row], weights[own, row]
            known += not math.isnan(x[known])
        # Go on with the lower part of a cut, while `ends` stacks the ends of the parts above it.
        start, depth, ends[0] = 0, 0, known
        while start < known:
            end = ends[depth]
            _count(y, w, start, end, whole)
            index, candidates = _best_cut(x, y, w, start, end, whole, left, right, table)
            worth = False
            if index:
                _count(y, w, start, index, left)
                _count(y, w, index, end, right)
                rows = int(_weight_and_classes(whole)[0]) if len(table) else end - start
                choices = candidates if count_candidates else rows - 1
                if kononenko:
                    worth = _kononenko_accepts(whole, left, right, choices)
                else:
                    worth = _fayyad_irani_accepts(whole, left, right, choices, table)
            if worth:
                depth += 1
                ends[depth] = index
            else:
                if depth:
                    cuts[column, counts[column]] = (x[end - 1] + x[end]) / 2
                    counts[column] += 1
                start, depth = end, depth - 1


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
    """The index of the lowest cut that leaves least entropy, or 0 if none gains; and how many cuts there are."""
    for k in range(len(whole)):
        left[k], right[k] = 0, whole[k]
    best, index, candidates = -_less_entropy(0.0, whole, table), 0, 0
    for i in range(start, end - 1):
        left[y[i]] += w[i]
        right[y[i]] -= w[i]
        if x[i] < x[i + 1]:
            candidates += 1
            entropy = -_less_entropy(_less_entropy(0.0, left, table), right, table)
            if entropy < best:
                best, index = entropy, i + 1
    return index, candidates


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
