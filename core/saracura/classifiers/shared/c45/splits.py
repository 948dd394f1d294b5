"""The choice of a node's test by gain ratio.

J. R. Quinlan, C4.5: Programs for Machine Learning, 1993, chapters 2 and 3; and, for the MDL correction of numeric cuts,
Improved use of continuous attributes in C4.5, JAIR 4, 1996.

Entropies are kept as weight times nats, which makes them sums of x·log(x), until they become a gain in bits.
"""

import math
from typing import NamedTuple

import numpy as np

from saracura.classifiers.shared.c45.cuts import LN2, best_cut, cut_range, tally_chunks, x_log_x
from saracura.classifiers.shared.c45.nodes import TrainingArrays, Workspace
from saracura.classifiers.shared.c45.tally import SplitBuffers, tally_labels
from saracura.compute.jit import inner_kernel
from saracura.models.trees.tree import CUT, EACH_LABEL, EPSILON, ONE_LABEL
from saracura.runtime.arrays import Array, Bools, Floats

CANDIDATE = np.dtype(
    [
        ("possible", "i8"),  # enough rows go down at least two branches
        ("test", "i8"),
        ("value", "f8"),
        ("gain", "f8"),  # in bits, before the mdl_penalty
        ("mdl_penalty", "f8"),  # log2(number of cuts) / weight
        ("split_info", "f8"),  # the entropy of the branches' sizes
    ]
)


class Settings(NamedTuple):
    min_leaf_size: float
    binary: bool
    mdl_correction: bool
    cut_at_values: bool
    many_labels: float
    """An attribute with this many labels is left out of the average gain."""
    root: int
    """The input that the root must test, or -1."""
    thorough: bool
    """Whether to find even the cuts whose gain is below their MDL correction."""


@inner_kernel
def can_split(node: Array, min_leaf_size: float) -> bool:
    return bool(node["errors"] >= EPSILON and node["weight"] >= 2 * min_leaf_size - EPSILON)


@inner_kernel
def choose_test(table: TrainingArrays, settings: Settings, space: Workspace, buffers: SplitBuffers, index: int) -> bool:
    """Give a node its best test, if any is worth having."""
    evaluate_splits(table, settings, space, buffers, index)
    best = choose_best(table.n_labels, buffers.candidates, settings.many_labels)
    if index == 0 and settings.root >= 0:
        best = settings.root if buffers.candidates[settings.root]["possible"] else -1
    if best < 0:
        return False
    node, chosen = space.nodes[index], buffers.candidates[best]
    node["attribute"], node["test"], node["value"] = best, chosen["test"], chosen["value"]
    node["n_children"] = table.n_labels[best] if chosen["test"] == EACH_LABEL else 2
    if chosen["test"] == CUT and settings.cut_at_values:
        row = 0
        for j in range(best):
            row += table.n_labels[j] == 0
        node["value"] = largest_value_up_to(table.order[row], table.values[best], space.is_training, chosen["value"])
    return True


@inner_kernel
def evaluate_splits(
    table: TrainingArrays, settings: Settings, space: Workspace, buffers: SplitBuffers, index: int
) -> None:
    """Find each input's best test at a node."""
    node = space.nodes[index]
    size, block, total = node["size"], node["block"], node["weight"]
    counts = buffers.counts[: tally_labels(table, space, buffers, index, settings.min_leaf_size, settings.binary)]
    for j in range(len(table.n_labels)):
        found = buffers.candidates[j]
        found["possible"], found["gain"], found["mdl_penalty"], found["split_info"] = 0, 0.0, 0.0, 0.0
        if buffers.is_tallied[j]:
            _split_labels(
                buffers.tally[table.tally_starts[j] :], table.n_labels[j], counts, total, table.x_log_x, settings, found
            )
        elif not table.n_labels[j]:
            order, block = space.order[block : block + size], block + size
            _find_cut(order, table.values[j], buffers, len(counts), total, table.x_log_x, settings, found)


@inner_kernel
def net_gain(candidate: Array) -> float:
    return float(candidate["gain"] - candidate["mdl_penalty"])


@inner_kernel
def is_admitted(candidate: Array) -> bool:
    """Whether a test may be chosen.

    A cut must gain more than its MDL correction; a split by labels need gain nothing.
    """
    return bool(candidate["possible"] and (candidate["test"] != CUT or net_gain(candidate) >= EPSILON))


@inner_kernel
def gain_ratio(candidate: Array) -> float:
    return net_gain(candidate) / candidate["split_info"] if candidate["split_info"] > 0 else 0.0


@inner_kernel
def min_gain(labels: Array, candidates: Array, many_labels: float) -> float:
    """The gain that a test needs: the average, less a margin. Below it, a high ratio only shows a lopsided split."""
    total, count = 0.0, 0
    for j in range(len(labels)):
        if is_admitted(candidates[j]) and (not labels[j] or labels[j] < many_labels - EPSILON):
            total += net_gain(candidates[j])
            count += 1
    return total / count - 1e-3 if count else math.inf


@inner_kernel
def choose_best(labels: Array, candidates: Array, many_labels: float) -> int:
    best, highest, needed = -1, 0.0, min_gain(labels, candidates, many_labels)
    for j in range(len(labels)):
        each = candidates[j]
        if is_admitted(each) and net_gain(each) >= needed and gain_ratio(each) - highest > EPSILON:
            best, highest = j, gain_ratio(each)
    return best


@inner_kernel
def largest_value_up_to(order: Array, column: Floats, given: Bools, midpoint: float) -> float:
    """The largest value of the whole training set that is not above the midpoint."""
    low, high = 0, len(order)
    while high - low > 1:
        middle = (low + high) // 2
        if column[order[middle]] <= midpoint:
            low = middle
        else:
            high = middle
    while not given[order[low]]:
        low -= 1
    return float(column[order[low]])


@inner_kernel
def _split_labels(
    cells: Floats, labels: int, counts: Floats, total: float, logs: Floats, settings: Settings, found: Array
) -> None:
    """Record a nominal input's test: a branch for each label or, for binary splits, the best label against the rest."""
    # The row of `cells` after the labels holds the weight with missing values.
    missing_weight, entropy = 0.0, 0.0
    for k in range(len(counts)):
        missing_weight += cells[labels, k]
        entropy -= x_log_x(counts[k] - cells[labels, k], logs)
    known, min_weight = total - missing_weight, settings.min_leaf_size - EPSILON
    entropy += x_log_x(known, logs)
    split_base = x_log_x(total, logs) - x_log_x(missing_weight, logs)
    all_sizes, all_cells, n_large, best_ratio = 0.0, 0.0, 0, 0.0
    for label in range(labels):
        size, class_terms = 0.0, 0.0
        for k in range(len(counts)):
            size += cells[label, k]
            class_terms += x_log_x(cells[label, k], logs)
        sizes = x_log_x(size, logs)
        all_sizes, all_cells, n_large = all_sizes + sizes, all_cells + class_terms, n_large + (size > min_weight)
        if settings.binary and size > min_weight and known - size > min_weight:
            sizes += x_log_x(known - size, logs)
            for k in range(len(counts)):
                class_terms += x_log_x(counts[k] - cells[labels, k] - cells[label, k], logs)
            ratio = (entropy - sizes + class_terms) / (split_base - sizes) if split_base - sizes > EPSILON else 0.0
            if not found["possible"] or ratio - best_ratio > EPSILON:
                best_ratio = ratio
                _record(found, ONE_LABEL, float(label), entropy - sizes + class_terms, split_base - sizes, total)
    if not settings.binary and n_large >= 2:
        _record(found, EACH_LABEL, 0.0, entropy - all_sizes + all_cells, split_base - all_sizes, total)


@inner_kernel
def _find_cut(
    order: Array,
    column: Floats,
    buffers: SplitBuffers,
    count: int,
    total: float,
    logs: Floats,
    settings: Settings,
    found: Array,
) -> None:
    size, known, classes, weight, cells = len(order), total, buffers.row_slots, buffers.row_weights, buffers.cells
    while size and math.isnan(column[order[size - 1]]):
        size -= 1
        known -= weight[order[size]]
    n_classes = cells.shape[1] - 2
    # Each side needs a tenth of the mean weight of a class, but no more than 25 and no less than `min_leaf_size`.
    min_weight = 0.1 * known / n_classes
    min_weight = settings.min_leaf_size if min_weight - settings.min_leaf_size < EPSILON else min(min_weight, 25.0)
    if size < 2 or size < 2 * min_weight - EPSILON:
        return
    first, last, cuts = cut_range(order[:size], column, weight, min_weight - EPSILON)
    if not cuts:
        return
    mdl_penalty = math.log(cuts) if settings.mdl_correction else 0.0
    tally_chunks(order[:size], classes, weight, cells, count, logs)
    floor, step = 0.0 if settings.thorough else mdl_penalty, EPSILON * total * LN2
    best, best_below, best_gain = best_cut(
        order, column, classes, weight, cells, count, logs, (first, last), floor, step
    )
    if best < 0:
        return
    low, high = column[order[best]], column[order[best + 1]]
    sizes = x_log_x(best_below, logs) + x_log_x(known - best_below, logs) + x_log_x(total - known, logs)
    midpoint = (low + high) / 2
    _record(found, CUT, midpoint if low <= midpoint < high else low, best_gain, x_log_x(total, logs) - sizes, total)
    found["mdl_penalty"] = mdl_penalty / LN2 / total


@inner_kernel
def _record(found: Array, test: int, value: float, gain: float, split_info: float, total: float) -> None:
    found["possible"], found["test"], found["value"] = 1, test, value
    found["gain"] = gain / LN2 / total if gain / LN2 >= EPSILON else 0.0
    found["split_info"] = split_info / LN2 / total if split_info / LN2 >= EPSILON else 0.0
