"""The compiled loop that grows a tree: depth first, each node by the best split among the attributes that it tries.

A node's rows are a stretch of `orders`, whose first row lists them. If the tree is presorted, each further row lists
them again in ascending order of one numeric feature. Otherwise the first is sorted again for each feature tried.
"""

from typing import Any, NamedTuple

import numpy as np

from saracura.classifiers.shared.grower.criteria import ENTROPY, WEIGHT, Criterion, add_row, branch_weight, impurity
from saracura.classifiers.shared.grower.sampler import Sampler, has_enough, next_attribute
from saracura.classifiers.shared.grower.splitter import (
    Split,
    compute_gain,
    copy_split,
    share_missing,
    split_by_cut,
    split_by_label,
)
from saracura.classifiers.shared.grower.training import TrainingArrays
from saracura.compute.jit import inner_kernel, kernel
from saracura.compute.quicksort import SortBuffers, sort_rows
from saracura.data.matrix import load_column
from saracura.models.trees.tree import EPSILON
from saracura.runtime.arrays import Array, Floats, Ints

FULL = -1
MISSING_BRANCH = -1


class Limits(NamedTuple):
    """When a node stays a leaf."""

    min_leaf_size: float
    """A node needs twice this weight to be split."""
    min_variance: float
    """For a numeric class, the share of the root's variance that a node needs."""
    max_depth: int
    needs_two_leaves: bool = False
    """Whether two branches of the best split must each have `min_leaf_size`."""


class Workspace(NamedTuple):
    pool: Ints
    """The features, for the sampler."""
    order_of: Ints
    """For each feature, its row in `orders`; 0 if it has none."""
    weights: Floats
    """By row number, the weights at the current node."""
    branches: Array
    """By row number, the branches taken at the current node."""
    values: Floats
    """The view for `load_column`."""
    split: Split
    best_split: Split
    sorting: SortBuffers
    spare_rows: Array


@kernel
def induce(
    table: TrainingArrays,
    criterion: Criterion,
    sampler: Sampler,
    limits: Limits,
    space: Workspace,
    orders: Array,
    weights: Floats,
    splits: Array,
    sums: Floats,
) -> int:
    """Grow a tree into `splits` and `sums`. Returns the number of its nodes, or FULL if they do not fit."""
    state, n_nodes, best = sampler.state, 1, space.best_split
    splits[0]["share"] = 1.0
    waiting = [(0, 0, orders, weights, 0, len(weights))]
    while waiting:
        index, depth, orders, weights, start, end = waiting.pop()
        node = splits[index]
        _enter_node(table, criterion, space, splits, sums, index, orders[0, start:end], weights[start:end])
        if start == end or depth >= limits.max_depth or _is_leaf(criterion, limits, splits, sums, index):
            continue
        state = _find_best_split(table, criterion, sampler, state, space, node, orders, start, end)
        if not node["gain"] > EPSILON:
            continue
        n_branches = table.n_labels[node["feature"]] or 2
        if limits.needs_two_leaves and _count_leaves(criterion, best, n_branches, limits.min_leaf_size) < 2:
            continue
        if n_nodes + n_branches > len(splits):
            return FULL
        node["first_child"], node["n_children"], n_nodes = n_nodes, n_branches, n_nodes + n_branches
        column = space.values[load_column(table.columns, node["feature"], space.values)]
        orders, weights, edges = _partition(space, orders, weights, start, end, column, node["cut"], n_branches)
        for branch in range(n_branches - 1, -1, -1):
            child = node["first_child"] + branch
            splits[child]["share"] = best.shares[branch]
            for k in range(criterion.width):
                sums[child, k] = best.sums[branch, k]
            waiting.append((child, depth + 1, orders, weights, edges[branch], edges[branch + 1]))
    return n_nodes


@inner_kernel
def _enter_node(
    table: TrainingArrays,
    criterion: Criterion,
    space: Workspace,
    splits: Array,
    sums: Floats,
    index: int,
    rows: Array,
    weights: Floats,
) -> None:
    """Make a node the current one, as a leaf. Any but the root has its sums from its parent's split."""
    for i in range(len(rows)):
        space.weights[rows[i]] = weights[i]
    if not index:
        _sum_rows(criterion, sums, 0, rows, table.y, space.weights)
    splits[index]["n_children"] = 0
    if criterion.kind == ENTROPY:
        splits[index]["error"] = branch_weight(criterion, sums, index) - _max_weight(sums, index)
    else:
        _sum_rows(criterion, space.split.sums, 0, rows, table.y, space.weights)
        splits[index]["error"] = impurity(criterion, space.split.sums, 0, 1)


@inner_kernel
def _is_leaf(criterion: Criterion, limits: Limits, splits: Array, sums: Floats, index: int) -> bool:
    weight, error = branch_weight(criterion, sums, index), float(splits[index]["error"])
    if weight < 2 * limits.min_leaf_size or not weight > 0:
        return True
    if criterion.kind == ENTROPY:
        return error < EPSILON
    return bool(error / weight < limits.min_variance * (splits[0]["error"] / sums[0, WEIGHT]))


@inner_kernel
def _find_best_split(
    table: TrainingArrays,
    criterion: Criterion,
    sampler: Sampler,
    state: int,
    space: Workspace,
    node: Any,
    orders: Array,
    start: int,
    end: int,
) -> int:
    """Write the best feature, cut and gain into the node, and its split into the workspace. Returns the next state."""
    node["gain"], node["feature"] = -np.inf, -1
    for n_tried in range(len(space.pool)):
        if has_enough(sampler, n_tried, node["gain"] > EPSILON):
            break
        state, j = next_attribute(sampler, state, space.pool, n_tried)
        gain, cut = _try_feature(table, criterion, space, orders, start, end, j, sampler.max_features > 0)
        if gain > node["gain"] or (gain == node["gain"] and j < node["feature"]):
            node["gain"], node["feature"], node["cut"] = gain, j, cut
            copy_split(space.split, space.best_split, table.n_labels[j] or 2)
    return state


@inner_kernel
def _try_feature(
    table: TrainingArrays,
    criterion: Criterion,
    space: Workspace,
    orders: Array,
    start: int,
    end: int,
    j: int,
    is_random: bool,
) -> tuple[float, float]:
    """Leave a feature's best split in the workspace. Returns its gain and its cut, which is NaN for labels."""
    column, n_labels = space.values[load_column(table.columns, j, space.values)], table.n_labels[j]
    rows, split, cut = orders[space.order_of[j], start:end], space.split, np.nan
    if n_labels:
        split_by_label(criterion, split, rows, column, table.y, space.weights, n_labels)
    else:
        if not space.order_of[j]:
            sort_rows(rows, column, space.sorting)
        cut = split_by_cut(criterion, split, rows, column, table.y, space.weights)
    # Weka's RandomTree has this slip, and its trees cannot be had without it.
    recount = is_random and n_labels > 0 and criterion.kind != ENTROPY
    rows = rows[:0] if table.is_complete else rows
    share_missing(criterion, split, n_labels or 2, rows, column, table.y, space.weights, recount)
    return compute_gain(criterion, split, n_labels or 2), cut


@inner_kernel
def _sum_rows(criterion: Criterion, sums: Floats, index: int, rows: Array, y: Floats, weights: Floats) -> None:
    for k in range(criterion.width):
        sums[index, k] = 0.0
    for row in rows:
        add_row(criterion, sums, index, y[row], weights[row])


@inner_kernel
def _max_weight(sums: Floats, index: int) -> float:
    heaviest = 0.0
    for k in range(sums.shape[1]):
        heaviest = max(heaviest, sums[index, k])
    return heaviest


@inner_kernel
def _count_leaves(criterion: Criterion, split: Split, n_branches: int, min_leaf_size: float) -> int:
    count = 0
    for branch in range(n_branches):
        count += branch_weight(criterion, split.sums, branch) >= min_leaf_size
    return count


@kernel
def _partition(
    space: Workspace,
    orders: Array,
    weights: Floats,
    start: int,
    end: int,
    column: Floats,
    cut: float,
    n_branches: int,
) -> tuple[Array, Floats, Ints]:
    """Deal a node's rows to its branches, keeping every order. Returns their arrays, and where each branch starts."""
    split, edges, n_missing = space.best_split, np.zeros(n_branches + 1, np.int64), 0
    for row in orders[0, start:end]:
        if column[row] != column[row]:
            space.branches[row], n_missing = MISSING_BRANCH, n_missing + 1
        else:
            space.branches[row] = int(column[row] >= cut) if cut == cut else int(column[row])
            edges[space.branches[row] + 1] += 1
    # A row that lacks the value goes down every branch, so the node's own stretch would not hold them all.
    edges[0] = 0 if n_missing else start
    for branch in range(n_branches):
        edges[branch + 1] += edges[branch] + n_missing * (split.shares[branch] > 0)
    dealt = np.empty((len(orders), edges[-1]), np.uint32) if n_missing else orders
    dealt_weights = np.empty(edges[-1]) if n_missing else weights
    cursors, rows = np.empty(n_branches, np.int64), space.spare_rows[: end - start]
    for k in range(len(orders)):
        if n_branches == 2 and not n_missing:
            _deal_in_two(orders[k, start:end], space.branches, rows)
            continue
        for i in range(len(rows)):
            rows[i] = orders[k, start + i]
        _deal(rows, space.branches, split.shares, edges, cursors, dealt[k])
    for branch in range(n_branches):
        for i in range(edges[branch], edges[branch + 1]):
            row = dealt[0, i]
            dealt_weights[i] = space.weights[row] * (split.shares[branch] if space.branches[row] < 0 else 1.0)
    return dealt, dealt_weights, edges


@inner_kernel
def _deal(rows: Array, branches: Array, shares: Floats, edges: Ints, cursors: Ints, dealt: Array) -> None:
    for branch in range(len(cursors)):
        cursors[branch] = edges[branch]
    for row in rows:
        taken = branches[row]
        if taken != MISSING_BRANCH:
            dealt[cursors[taken]] = row
            cursors[taken] += 1
            continue
        for branch in range(len(cursors)):
            if shares[branch] > 0:
                dealt[cursors[branch]] = row
                cursors[branch] += 1


@inner_kernel
def _deal_in_two(rows: Array, branches: Array, spare: Array) -> None:
    """The commonest case of `_deal`, in place, and with no turn for the processor to guess."""
    n_first, n_second = np.uint32(0), np.uint32(0)
    for row in rows:
        rows[n_first], spare[n_second] = row, row
        n_first, n_second = np.uint32(n_first + 1 - branches[row]), np.uint32(n_second + branches[row])
    second = rows[n_first:]
    for i in range(len(second)):
        second[i] = spare[i]
