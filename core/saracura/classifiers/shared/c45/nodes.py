"""A tree under construction, and the sharing out of rows among a node's children.

Kernels cannot recurse, and a deep tree would overflow the stack if they could. So all that a recursion would keep
lives in a `Space`, whose arrays are used as stacks.
"""

import math
from typing import NamedTuple, cast

import numpy as np

from saracura.compute.jit import inner_kernel
from saracura.models.trees.tree import TIE, branch_of, majority
from saracura.runtime.arrays import Array, Bools, Floats, Ints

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
    starts: Ints
    """Where each input's lines start in a tally: one for each of its labels, and one for its missing values."""
    lines: Array
    """The lines of the tally that each row counts in, row after row."""
    row_starts: Ints
    """Where each row's are."""
    usual: Ints
    """For a sparse input, the line that its rows leave out, which is the rest of the weight; for any other, -1."""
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
    taken: Array
    """While a node's rows are shared out: the branch of each. One more than the last stands for a missing value."""
    sums: Floats
    """Meanwhile, the weight on each branch."""
    shares: Floats
    places: Ints
    """First the number of rows on each branch, and then where its next row goes."""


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
    node, rows, weights = space.nodes[index], space.rows, space.weights
    first, branches, start, size = node["first"], node["branches"], node["start"], node["size"]
    column, test, value, taken = table.values[node["attribute"]], node["test"], node["value"], space.taken
    own, own_weights = rows[start : start + size], weights[start : start + size]
    # In a loop of their own, the values of many rows are fetched at once.
    for i in range(size):
        x = column[own[i]]
        taken[i] = branches if math.isnan(x) else branch_of(test, value, x)
    node["weight"] = _weigh_branches(space, own, own_weights, table.classes, space.counts[index], branches)
    lacking, end = space.places[branches], node["free"]
    for branch in range(branches):
        child, share = space.nodes[first + branch], space.shares[branch]
        child["parent"], child["visited"], child["share"], child["start"] = index, 0, share, end
        child["size"] = space.places[branch] + (lacking if share else 0)
        space.places[branch], end = end, end + child["size"]
    if end > len(rows):
        return False
    _hand_down(space, own, own_weights, table.classes, space.counts[first : first + branches])

    # Far down a deep tree, the children's rows take the place of their parent's, which are the same in another order.
    shift = node["free"] - start if not lacking and node["free"] > len(rows) // 4 else 0
    for i in range(size if shift else 0):
        own[i], own_weights[i] = rows[start + shift + i], weights[start + shift + i]
    for branch in range(branches):
        child = space.nodes[first + branch]
        child["weight"], child["start"] = space.sums[branch], child["start"] - shift
        child["free"] = node["free"] if shift else end
        count_errors(space, first + branch)
    return True


@inner_kernel
def _weigh_branches(space: Space, rows: Array, weights: Floats, classes: Array, counts: Floats, branches: int) -> float:
    """Find each branch's rows and share, and the node's `counts`. Returns its weight."""
    taken, sums, shares, places = space.taken, space.sums, space.shares, space.places
    for branch in range(branches + 1):
        sums[branch], places[branch] = 0.0, 0
    for k in range(len(counts)):
        counts[k] = 0.0
    total = 0.0
    for i in range(len(rows)):
        branch, weight = taken[i], weights[i]
        places[branch] += 1
        if branch < branches:
            sums[branch] += weight
            counts[classes[rows[i]]] += weight
            total += weight
    for branch in range(branches):
        shares[branch] = sums[branch] / total if total > TIE else 1 / branches
    # The shares are taken again once the lacking rows are in. That changes only their last bit, to Weka's.
    for i in range(len(rows) if places[branches] else 0):
        if taken[i] == branches:
            total += weights[i]
            counts[classes[rows[i]]] += weights[i]
            for branch in range(branches):
                sums[branch] += shares[branch] * weights[i]
    for branch in range(branches):
        share = sums[branch] / total if total > 0 else shares[branch]
        shares[branch] = share if share > TIE else 0.0
    return total


@inner_kernel
def _hand_down(space: Space, own: Array, own_weights: Floats, classes: Array, counts: Floats) -> None:
    """Copy rows to their branches' places, and count them in `counts`, which has a line for each branch."""
    rows, weights, taken, sums, places = space.rows, space.weights, space.taken, space.sums, space.places
    branches = len(counts)
    for branch in range(branches):
        sums[branch] = 0.0
        for k in range(counts.shape[1]):
            counts[branch, k] = 0.0
    for i in range(len(own)):
        row, weight, branch = own[i], own_weights[i], taken[i]
        if branch < branches:
            place = places[branch]
            rows[place], weights[place], places[branch] = row, weight, place + 1
            sums[branch] += weight
            counts[branch, classes[row]] += weight
            continue
        for each in range(branches):
            if space.shares[each]:
                place, part = places[each], weight * space.shares[each]
                rows[place], weights[place], places[each] = row, part, place + 1
                sums[each] += part
                counts[each, classes[row]] += part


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
