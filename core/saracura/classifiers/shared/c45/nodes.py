"""A tree under construction, and the partition of a node's rows among its children.

Kernels cannot recurse, and a deep tree would overflow the stack if they could. So all that a recursion would keep lives
in a `Workspace`, whose arrays are used as stacks. A node owns a stretch of `rows` and `weights`, and a block of
`order`. The rows are sorted only once, for the root: a child gets its order by filtering its parent's block.
"""

import math
from typing import NamedTuple, cast

import numpy as np

from saracura.compute.jit import inner_kernel
from saracura.models.trees.tree import EPSILON, branch_of, majority
from saracura.runtime.arrays import Array, Bools, Floats, Ints

# Not a plain 0, for which numba would compile every kernel that gets it a second time.
ROOT = cast(int, np.int64(0))

# A kernel that fills one of the workspace's stacks returns one of these, and is run again with a larger stack.
NODES_FULL, ROWS_FULL, ORDER_FULL = -1, -2, -3

NODE = np.dtype(
    [
        ("attribute", "i8"),  # its index in `TrainingArrays.values`
        ("test", "i8"),  # CUT, ONE_LABEL or EACH_LABEL
        ("value", "f8"),  # the threshold, or the label's index
        ("n_children", "i8"),  # 0 in a leaf
        ("n_collapsed", "i8"),  # how many children it had before it was made a leaf
        ("first_child", "i8"),
        ("parent", "i8"),
        ("share", "f8"),  # of the parent's rows that lack the tested value
        ("weight", "f8"),
        ("errors", "f8"),  # on the training rows, as a leaf
        ("estimate", "f8"),  # the subtree's errors: those in training while collapsing, pessimistic while pruning
        ("start", "i8"),  # where its rows are in `Workspace.rows`
        ("size", "i8"),
        ("free", "i8"),  # where its children's rows may go
        ("block", "i8"),  # where its rows are in `Workspace.order`
        ("next", "i8"),  # the node to visit after this one
        ("visited", "i8"),
    ]
)


class TrainingArrays(NamedTuple):
    """The training table as arrays, which all folds share."""

    values: Floats
    """(n_features, n_rows). A label is its index, and NaN is missing."""
    n_labels: Ints
    """How many labels each input has; 0 if it is numeric."""
    classes: Array
    tally_starts: Ints
    """Where each input starts in `SplitBuffers.tally`, which has a row for each label and one for missing values."""
    tally_rows: Array
    """The rows of the tally in which each table row counts, for one table row after another."""
    row_starts: Ints
    """Where each table row's entries start in `tally_rows`."""
    default_tally_rows: Ints
    """For a sparse input, the tally row of its default, which is left out and gets the rest of the weight; else -1."""
    order: Array
    """(n_numeric_features, n_rows): the rows by ascending value, with the missing ones last."""
    x_log_x: Floats
    """x·log(x) for the whole numbers up to n_rows."""


class Workspace(NamedTuple):
    """The memory of one fit."""

    nodes: Array
    counts: Floats
    """The weight of each class at each node, as (n_nodes, n_classes)."""
    rows: Array
    weights: Floats
    """The weight of each entry of `rows`.

    A row with a missing value may reach a node with only a part of its weight.
    """
    order: Array
    """A block for each node being grown: its rows, sorted by each numeric input in turn."""
    is_learned_from: Bools
    """A mask of the rows to learn from."""
    is_training: Bools
    """A mask of the whole training set, with any rows whose class is missing."""
    row_branches: Array
    """During a partition: the branch of each of the node's rows. One more than the last stands for a missing value."""
    branch_weights: Floats
    """During a partition: the weight on each branch. `branch_shares` has each as a share of the whole."""
    branch_shares: Floats
    branch_cursors: Ints
    """During a partition: first the number of rows on each branch, and then where its next row goes."""


@inner_kernel
def count_errors(space: Workspace, index: int) -> None:
    node, counts = space.nodes[index], space.counts[index]
    node["errors"] = node["weight"] - counts[majority(counts)]


@inner_kernel
def init_root(table: TrainingArrays, space: Workspace, size: int) -> None:
    """Make node 0 a leaf that holds the first `size` of the space's rows."""
    root = space.nodes[0]
    root["n_collapsed"], root["n_children"], root["parent"], root["share"] = 0, 0, -1, 1.0
    root["start"], root["size"], root["free"], root["block"] = 0, size, size, 0
    root["next"], root["visited"], root["weight"] = -1, 0, 0.0
    counts, rows, weights, classes = space.counts, space.rows, space.weights, table.classes
    for k in range(counts.shape[1]):
        counts[0, k] = 0.0
    for i in range(size):
        counts[0, classes[rows[i]]] += weights[i]
        root["weight"] += weights[i]
    count_errors(space, ROOT)


@inner_kernel
def add_children(table: TrainingArrays, space: Workspace, index: int, n_nodes: int) -> int:
    """Give a node that has its test new leaves, after the first `n_nodes`. Return the new count, or an error code."""
    node = space.nodes[index]
    if n_nodes + node["n_children"] > len(space.nodes):
        return NODES_FULL
    node["first_child"] = n_nodes
    for child in range(n_nodes, n_nodes + node["n_children"]):
        leaf = space.nodes[child]
        leaf["n_children"], leaf["n_collapsed"] = 0, 0
    return n_nodes + node["n_children"] if partition_rows(table, space, index) else ROWS_FULL


@inner_kernel
def partition_rows(table: TrainingArrays, space: Workspace, index: int) -> bool:
    """Send a node's rows to its children, and count them there. Return False if the stack of rows is full.

    A row that lacks the tested value goes to all of them, in proportion to the weight of the known rows. Sums are taken
    in Weka's order, known rows first, since their last bit settles ties between predictions.
    """
    node, rows, weights = space.nodes[index], space.rows, space.weights
    first, branches, start, size = node["first_child"], node["n_children"], node["start"], node["size"]
    column, test, value, row_branches = table.values[node["attribute"]], node["test"], node["value"], space.row_branches
    own, own_weights = rows[start : start + size], weights[start : start + size]
    # In a loop of their own, the values of many rows are fetched at once.
    for i in range(size):
        x = column[own[i]]
        row_branches[i] = branches if math.isnan(x) else branch_of(test, value, x)
    node["weight"] = _weigh_branches(space, own, own_weights, table.classes, space.counts[index], branches)
    n_missing, end = space.branch_cursors[branches], node["free"]
    for branch in range(branches):
        child, share = space.nodes[first + branch], space.branch_shares[branch]
        child["parent"], child["visited"], child["share"], child["start"] = index, 0, share, end
        child["size"] = space.branch_cursors[branch] + (n_missing if share else 0)
        space.branch_cursors[branch], end = end, end + child["size"]
    if end > len(rows):
        return False
    _copy_to_children(space, own, own_weights, table.classes, space.counts[first : first + branches])

    # Far down a deep tree, the children's rows overwrite their parent's, which are the same in another order.
    shift = node["free"] - start if not n_missing and node["free"] > len(rows) // 4 else 0
    for i in range(size if shift else 0):
        own[i], own_weights[i] = rows[start + shift + i], weights[start + shift + i]
    for branch in range(branches):
        child = space.nodes[first + branch]
        child["weight"], child["start"] = space.branch_weights[branch], child["start"] - shift
        child["free"] = node["free"] if shift else end
        count_errors(space, first + branch)
    return True


@inner_kernel
def _weigh_branches(
    space: Workspace, rows: Array, weights: Floats, classes: Array, counts: Floats, branches: int
) -> float:
    """Find each branch's rows and share, and the node's `counts`. Returns its weight."""
    row_branches, sums, shares, cursors = (
        space.row_branches,
        space.branch_weights,
        space.branch_shares,
        space.branch_cursors,
    )
    for branch in range(branches + 1):
        sums[branch], cursors[branch] = 0.0, 0
    for k in range(len(counts)):
        counts[k] = 0.0
    total = 0.0
    for i in range(len(rows)):
        branch, weight = row_branches[i], weights[i]
        cursors[branch] += 1
        if branch < branches:
            sums[branch] += weight
            counts[classes[rows[i]]] += weight
            total += weight
    for branch in range(branches):
        shares[branch] = sums[branch] / total if total > EPSILON else 1 / branches
    # The shares are taken again once the lacking rows are in. That changes only their last bit, to Weka's.
    for i in range(len(rows) if cursors[branches] else 0):
        if row_branches[i] == branches:
            total += weights[i]
            counts[classes[rows[i]]] += weights[i]
            for branch in range(branches):
                sums[branch] += shares[branch] * weights[i]
    for branch in range(branches):
        share = sums[branch] / total if total > 0 else shares[branch]
        shares[branch] = share if share > EPSILON else 0.0
    return total


@inner_kernel
def _copy_to_children(space: Workspace, own: Array, own_weights: Floats, classes: Array, counts: Floats) -> None:
    """Copy a node's rows to its children's stretches, and count them in `counts`, (n_branches, n_classes)."""
    rows, weights, row_branches, sums, cursors = (
        space.rows,
        space.weights,
        space.row_branches,
        space.branch_weights,
        space.branch_cursors,
    )
    branches = len(counts)
    for branch in range(branches):
        sums[branch] = 0.0
        for k in range(counts.shape[1]):
            counts[branch, k] = 0.0
    for i in range(len(own)):
        row, weight, branch = own[i], own_weights[i], row_branches[i]
        if branch < branches:
            slot = cursors[branch]
            rows[slot], weights[slot], cursors[branch] = row, weight, slot + 1
            sums[branch] += weight
            counts[branch, classes[row]] += weight
            continue
        for each in range(branches):
            if space.branch_shares[each]:
                slot, part = cursors[each], weight * space.branch_shares[each]
                rows[slot], weights[slot], cursors[each] = row, part, slot + 1
                sums[each] += part
                counts[each, classes[row]] += part


@inner_kernel
def inherit_order(table: TrainingArrays, space: Workspace, index: int, member: Bools, is_last: bool) -> bool:
    """Give a node its sorted block, from its parent's. The last child to need that block writes over it.

    `member` is scratch, and all False before and after. Return False if the stack of blocks is full.
    """
    node = space.nodes[index]
    parent, n_numeric, size = space.nodes[node["parent"]], len(table.order), node["size"]
    end = parent["block"] + n_numeric * parent["size"]
    node["block"] = parent["block"] if is_last else end
    if node["block"] + n_numeric * size >= len(space.order):
        return False
    rows, block = space.rows[node["start"] : node["start"] + size], space.order[node["block"] :]
    if size * 64 < parent["size"]:
        # Among thousands of branches, sifting the parent's block for each would take quadratic time.
        slot = 0
        for j in range(len(table.n_labels)):
            if not table.n_labels[j]:
                _sort(rows, table.values[j], block[slot:])
                slot += size
        return True
    for row in rows:
        member[row] = True
    copy_members(space.order[parent["block"] : end], member, block)
    for row in rows:
        member[row] = False
    return True


@inner_kernel
def copy_members(source: Array, member: Bools, target: Array) -> None:
    """Copy the rows that `member` marks, in order.

    This has no branch to mispredict, but may write one entry too many.
    """
    slot = 0
    for i in range(len(source)):
        row = source[i]
        target[slot] = row
        slot += member[row]


@inner_kernel
def _sort(rows: Array, column: Floats, target: Array) -> None:
    # Shell's sort, which compiles in a fraction of the time that numpy's does. Missing values go last.
    for i in range(len(rows)):
        target[i] = rows[i]
    stride = len(rows)
    while stride > 1:
        stride = stride // 3 + 1 if stride > 2 else 1
        for i in range(stride, len(rows)):
            row, slot = target[i], i
            while slot >= stride and not (math.isnan(column[row]) or column[target[slot - stride]] <= column[row]):
                target[slot] = target[slot - stride]
                slot -= stride
            target[slot] = row


@inner_kernel
def list_reachable_nodes(nodes: Array, kept: Ints) -> int:
    """List the nodes that the root still reaches, level by level, and return how many they are."""
    kept[0], done, count = 0, 0, 1
    while done < count:
        node = nodes[kept[done]]
        for branch in range(node["n_children"]):
            kept[count] = node["first_child"] + branch
            count += 1
        done += 1
    return count
