"""A tree under construction, and the sharing out of rows among a node's children.

Kernels cannot recurse, and a deep tree would overflow the stack if they could. So all that a recursion would keep
lives in a `Space`, whose arrays are used as stacks.
"""

import math
from typing import NamedTuple, cast

import numpy as np

from saracura.runtime.arrays import Array, Bools, Floats, Ints
from saracura.runtime.kernels import inner_kernel
from saracura.schemes.tree import TIE, branch_of, majority

# Not a plain 0, for which numba would compile every kernel that gets it a second time.
ROOT = cast(int, np.int64(0))

# A kernel that runs out of room returns one of these, and is run again with more.
NO_NODES, NO_ROWS, NO_ORDER = -1, -2, -3

NODE = np.dtype(
    [
        ("attribute", "i8"),  # a line of the table's values
        ("test", "i8"),
        ("value", "f8"),
        ("branches", "i8"),  # 0 in a leaf
        ("collapsed", "i8"),  # the branches that it had before that
        ("first", "i8"),
        ("parent", "i8"),
        ("share", "f8"),  # of the parent's rows that lack the tested value
        ("weight", "f8"),
        ("errors", "f8"),  # on the training rows, as a leaf
        ("estimate", "f8"),  # of the errors of the whole subtree
        ("start", "i8"),  # where its rows are in `Space.rows`
        ("size", "i8"),
        ("free", "i8"),  # where its children's rows may go
        ("block", "i8"),  # where its rows are in `Space.order`
        ("next", "i8"),  # the node to visit after this one
        ("visited", "i8"),
    ]
)


class Table(NamedTuple):
    """The data, as all folds share it."""

    values: Floats
    """A line for each input; NaN is missing."""
    labels: Ints
    """How many each input has; 0 if it is numeric."""
    classes: Array
    order: Array
    """A line for each numeric input: the rows by rising value, with the missing ones last."""
    x_log_x: Floats
    """For the whole numbers."""


class Space(NamedTuple):
    """The memory of one fit."""

    nodes: Array
    counts: Floats
    """Each node's weight of each class."""
    rows: Array
    weights: Floats
    """Of the entries of `rows`."""
    order: Array
    """A block for each node being grown: its rows, sorted by each numeric input in turn."""
    trained: Bools
    """Which rows are learned from."""
    given: Bools
    """Those, and any others of the training set, whose class is missing."""


@inner_kernel
def count_errors(space: Space, index: int) -> None:
    node, counts = space.nodes[index], space.counts[index]
    node["errors"] = node["weight"] - counts[majority(counts)]


@inner_kernel
def plant(table: Table, space: Space, size: int) -> None:
    """Make node 0 a leaf that holds the first `size` of the space's rows."""
    root = space.nodes[0]
    root["collapsed"], root["branches"], root["parent"], root["share"] = 0, 0, -1, 1.0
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
def branch_out(table: Table, space: Space, index: int, made: int) -> int:
    """Give a node that has its test new leaves, after the `made` nodes. Returns how many there are then."""
    node = space.nodes[index]
    if made + node["branches"] > len(space.nodes):
        return NO_NODES
    node["first"] = made
    for child in range(made, made + node["branches"]):
        leaf = space.nodes[child]
        leaf["branches"], leaf["collapsed"] = 0, 0
    return made + node["branches"] if share_out(table, space, index) else NO_ROWS


@inner_kernel
def share_out(table: Table, space: Space, index: int) -> bool:
    """Send a node's rows to its children, and count them there. False if there is no room.

    A row that lacks the tested value goes to all of them, in proportion to the weight of the known rows. Sums are
    taken in Weka's order, known rows first, since their last bit settles ties between predictions.
    """
    nodes, counts, rows, weights, classes = space.nodes, space.counts, space.rows, space.weights, table.classes
    node = nodes[index]
    column, test, value = table.values[node["attribute"]], node["test"], node["value"]
    first, last, start, stop = (
        node["first"],
        node["first"] + node["branches"],
        node["start"],
        node["start"] + node["size"],
    )
    for child in range(first, last):
        nodes[child]["size"], nodes[child]["weight"] = 0, 0.0
        for k in range(counts.shape[1]):
            counts[child, k] = 0.0
    known, lacking = 0.0, 0
    for k in range(counts.shape[1]):
        counts[index, k] = 0.0
    for i in range(start, stop):
        x = column[rows[i]]
        if math.isnan(x):
            lacking += 1
        else:
            target = nodes[first + int(branch_of(test, value, x))]
            target["size"] += 1
            target["weight"] += weights[i]
            known += weights[i]
            counts[index, classes[rows[i]]] += weights[i]

    # The shares are taken again once the lacking rows are in. That changes only their last bit, to Weka's.
    total = known
    for child in range(first, last):
        nodes[child]["share"] = nodes[child]["weight"] / known if known > TIE else 1 / node["branches"]
    for i in range(start, stop if lacking else start):
        if math.isnan(column[rows[i]]):
            total += weights[i]
            counts[index, classes[rows[i]]] += weights[i]
            for child in range(first, last):
                nodes[child]["weight"] += nodes[child]["share"] * weights[i]
    node["weight"], end = total, node["free"]
    for child in range(first, last):
        target = nodes[child]
        share = target["weight"] / total if total > 0 else target["share"]
        target["share"] = share if share > TIE else 0.0
        target["parent"], target["visited"], target["start"] = index, 0, end
        end += target["size"] + (lacking if share > TIE else 0)
        target["size"], target["weight"] = 0, 0.0
    if end > len(rows):
        return False

    for i in range(start, stop):
        row = rows[i]
        x = column[row]
        if math.isnan(x):
            for child in range(first, last):
                target = nodes[child]
                if target["share"]:
                    place, part = target["start"] + target["size"], weights[i] * target["share"]
                    rows[place], weights[place] = row, part
                    target["size"] += 1
                    target["weight"] += part
                    counts[child, classes[row]] += part
        else:
            child = first + int(branch_of(test, value, x))
            target = nodes[child]
            place = target["start"] + target["size"]
            rows[place], weights[place] = row, weights[i]
            target["size"] += 1
            target["weight"] += weights[i]
            counts[child, classes[row]] += weights[i]

    # Far down a deep tree, the children's rows take the place of their parent's, which are the same in another order.
    shift = node["free"] - start if not lacking and node["free"] > len(rows) // 4 else 0
    if shift:
        for i in range(start, stop):
            rows[i], weights[i] = rows[i + shift], weights[i + shift]
    for child in range(first, last):
        nodes[child]["start"] -= shift
        nodes[child]["free"] = node["free"] if shift else end
        count_errors(space, child)
    return True


@inner_kernel
def inherit_order(table: Table, space: Space, index: int, member: Bools, is_last: bool) -> bool:
    """Give a node its sorted block, from its parent's. The last child to need that block writes over it.

    `member` is all False, before and after. False if there is no room.
    """
    node = space.nodes[index]
    parent, lines, size = space.nodes[node["parent"]], len(table.order), node["size"]
    end = parent["block"] + lines * parent["size"]
    node["block"] = parent["block"] if is_last else end
    if node["block"] + lines * size >= len(space.order):
        return False
    rows, block = space.rows[node["start"] : node["start"] + size], space.order[node["block"] :]
    if size * 64 < parent["size"]:
        # Among thousands of branches, sifting the parent's block for each would take quadratic time.
        place = 0
        for j in range(len(table.labels)):
            if not table.labels[j]:
                _sort(rows, table.values[j], block[place:])
                place += size
        return True
    for row in rows:
        member[row] = True
    sift(space.order[parent["block"] : end], member, block)
    for row in rows:
        member[row] = False
    return True


@inner_kernel
def sift(source: Array, member: Bools, target: Array) -> None:
    """Copy the members, in order. It has no branch to mispredict, but may write one place past them."""
    place = 0
    for i in range(len(source)):
        row = source[i]
        target[place] = row
        place += member[row]


@inner_kernel
def _sort(rows: Array, column: Floats, target: Array) -> None:
    # Shell's sort, which compiles in a fraction of the time that numpy's does. Missing values go last.
    for i in range(len(rows)):
        target[i] = rows[i]
    gap = len(rows)
    while gap > 1:
        gap = gap // 3 + 1 if gap > 2 else 1
        for i in range(gap, len(rows)):
            row, place = target[i], i
            while place >= gap and not (math.isnan(column[row]) or column[target[place - gap]] <= column[row]):
                target[place] = target[place - gap]
                place -= gap
            target[place] = row


@inner_kernel
def living(nodes: Array, kept: Ints) -> int:
    """List the nodes that the root still reaches, level by level, and return how many they are."""
    kept[0], done, count = 0, 0, 1
    while done < count:
        node = nodes[kept[done]]
        for branch in range(node["branches"]):
            kept[count] = node["first"] + branch
            count += 1
        done += 1
    return count
