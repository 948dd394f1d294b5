"""Error-based pruning: J. R. Quinlan, C4.5: Programs for Machine Learning, 1993, chapter 4."""

import math
from statistics import NormalDist
from typing import NamedTuple

from saracura.classifiers.shared.c45.nodes import NO_NODES, NO_ROWS, ROOT, Space, Table, count_errors, share_out
from saracura.compute.jit import inner_kernel
from saracura.models.trees.tree import TIE
from saracura.runtime.arrays import Array

MARGIN = 0.1 + TIE
"""The simpler tree wins unless it is estimated to make this many more errors."""


class Confidence(NamedTuple):
    level: float
    z: float

    @classmethod
    def at(cls, level: float) -> "Confidence":
        return cls(level, NormalDist().inv_cdf(1 - level))


@inner_kernel
def leaf_estimate(node: Array, confidence: Confidence) -> float:
    """The errors to expect of a node as a leaf: the upper confidence limit of those on its training rows."""
    weight, errors = float(node["weight"]), float(node["errors"])
    if weight < TIE:
        return 0.0
    if confidence.level > 0.5:
        return errors
    if errors >= 1:
        return errors + _surplus(weight, errors, confidence.z)
    # The normal approximation fails below one error, so that stretch is a line from the exact limit for none.
    for_none = weight * (1 - confidence.level ** (1 / weight))
    return float(errors + for_none + errors * (_surplus(weight, 1.0, confidence.z) - for_none))


@inner_kernel
def _surplus(weight: float, errors: float, z: float) -> float:
    if errors + 0.5 >= weight:
        return max(weight - errors, 0.0)
    rate = (errors + 0.5) / weight
    deviation = math.sqrt(rate / weight - rate * rate / weight + z * z / (4 * weight * weight))
    return weight * (rate + z * z / (2 * weight) + z * deviation) / (1 + z * z / weight) - errors


@inner_kernel
def collapse(nodes: Array, made: int) -> None:
    """Turn into a leaf each subtree that makes no fewer training errors than the leaf would."""
    for index in range(made - 1, -1, -1):
        node = nodes[index]
        node["estimate"] = 0.0 if node["branches"] else node["errors"]
        for branch in range(node["branches"]):
            node["estimate"] += nodes[node["first"] + branch]["estimate"]
        if node["estimate"] >= node["errors"] - 1e-3:
            node["collapsed"], node["branches"] = node["branches"], 0


@inner_kernel
def prune(table: Table, space: Space, made: int, confidence: Confidence, raising: bool, complete: bool) -> int:
    """From the leaves up, replace a subtree by a leaf, or by its heaviest branch, if that is estimated to do as well.

    `complete` says that the table has no missing values.
    """
    nodes, index = space.nodes, ROOT
    nodes[0]["visited"] = 0
    while index >= 0:
        node = nodes[index]
        node["branches"] += node["collapsed"]
        first, last = node["first"], node["first"] + node["branches"]
        if node["branches"] and not node["visited"]:
            if not share_out(table, space, index):
                return NO_ROWS
            if node["collapsed"]:
                # Its test was needed only to count its rows in the same order as before.
                node["branches"], node["collapsed"] = 0, 0
                continue
            for child in range(first, last):
                nodes[child]["next"] = child + 1 if child + 1 < last else index
            node["visited"], index = 1, first
            continue
        as_leaf = leaf_estimate(node, confidence)
        as_tree, heaviest, most = 0.0, first, 0.0
        for child in range(first, last):
            as_tree += nodes[child]["estimate"]
            if most - nodes[child]["weight"] < TIE:
                heaviest, most = child, nodes[child]["weight"]
        as_branch = math.inf
        if raising and node["branches"]:
            as_branch = _raised_estimate(table, space, index, heaviest, made, confidence, complete)
            if as_branch < 0:
                return int(as_branch)
        if not node["branches"] or as_leaf < min(as_tree, as_branch) + MARGIN:
            node["branches"], node["estimate"], index = 0, as_leaf, node["next"]
        elif as_branch < as_tree + MARGIN:
            _copy_test(nodes[heaviest], node)
            node["visited"] = 0
        else:
            node["estimate"], index = as_tree, node["next"]
    return made


@inner_kernel
def _raised_estimate(
    table: Table, space: Space, index: int, branch: int, made: int, confidence: Confidence, complete: bool
) -> float:
    """The estimate of a branch if it had all its parent's rows; or, as a negative number, what there is no room for.

    The rows run through stand-ins for the branch's nodes, stacked after the real ones. `next` names the real node.
    """
    nodes, counts, rows, weights = space.nodes, space.counts, space.rows, space.weights
    node = nodes[index]
    if not nodes[branch]["branches"]:
        return leaf_estimate(node, confidence)
    free = nodes[branch]["free"]
    if made >= len(nodes) or free + node["size"] > len(rows):
        return NO_NODES if made >= len(nodes) else NO_ROWS
    trial = nodes[made]
    trial["start"], trial["size"], trial["free"] = node["start"], node["size"], node["free"]
    if complete:
        # With nothing missing, the branch's own rows would stay where they are. Only the others need to be sent.
        trial["start"], trial["size"] = free, 0
        for child in range(node["first"], node["first"] + node["branches"]):
            for i in range(nodes[child]["start"], nodes[child]["start"] + nodes[child]["size"] * (child != branch)):
                rows[free + trial["size"]], weights[free + trial["size"]] = rows[i], weights[i]
                trial["size"] += 1
        trial["free"] = free + trial["size"]
    trial["next"], trial["visited"] = branch, 0

    estimate, top = 0.0, made
    while top >= made:
        trial = nodes[top]
        real = nodes[trial["next"]]
        if trial["visited"]:
            top -= 1
        elif not trial["size"]:
            estimate += real["estimate"] if complete else 0.0
            top -= 1
        elif not real["branches"]:
            if complete:
                for k in range(counts.shape[1]):
                    counts[top, k] += counts[trial["next"], k]
                trial["weight"] += real["weight"]
                count_errors(space, top)
            estimate += leaf_estimate(trial, confidence)
            top -= 1
        else:
            if top + real["branches"] >= len(nodes):
                return NO_NODES
            _copy_test(real, trial)
            trial["first"], trial["visited"] = top + 1, 1
            if not share_out(table, space, top):
                return NO_ROWS
            for child in range(real["branches"]):
                nodes[top + 1 + child]["next"] = real["first"] + child
            top += real["branches"]
    return estimate


@inner_kernel
def _copy_test(source: Array, target: Array) -> None:
    target["attribute"], target["test"], target["value"] = source["attribute"], source["test"], source["value"]
    target["first"], target["branches"] = source["first"], source["branches"]
