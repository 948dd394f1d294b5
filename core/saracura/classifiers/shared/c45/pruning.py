"""Error-based pruning: J. R. Quinlan, C4.5: Programs for Machine Learning, 1993, chapter 4."""

import math
from statistics import NormalDist
from typing import NamedTuple

from saracura.classifiers.shared.c45.nodes import (
    NODES_FULL,
    ROOT,
    ROWS_FULL,
    TrainingArrays,
    Workspace,
    count_errors,
    partition_rows,
)
from saracura.compute.jit import inner_kernel
from saracura.models.trees.tree import EPSILON
from saracura.runtime.arrays import Array

MARGIN = 0.1 + EPSILON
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
    if weight < EPSILON:
        return 0.0
    if confidence.level > 0.5:
        return errors
    if errors >= 1:
        return errors + _extra_errors(weight, errors, confidence.z)
    # The normal approximation fails below one error, so that stretch is a line from the exact limit for none.
    for_none = weight * (1 - confidence.level ** (1 / weight))
    return float(errors + for_none + errors * (_extra_errors(weight, 1.0, confidence.z) - for_none))


@inner_kernel
def _extra_errors(weight: float, errors: float, z: float) -> float:
    """How far the upper limit of Wilson's interval, with a continuity correction, lies above the errors seen."""
    if errors + 0.5 >= weight:
        return max(weight - errors, 0.0)
    rate = (errors + 0.5) / weight
    deviation = math.sqrt(rate / weight - rate * rate / weight + z * z / (4 * weight * weight))
    return weight * (rate + z * z / (2 * weight) + z * deviation) / (1 + z * z / weight) - errors


@inner_kernel
def collapse(nodes: Array, n_nodes: int) -> None:
    """Turn into a leaf each subtree that makes no fewer training errors than the leaf would."""
    for index in range(n_nodes - 1, -1, -1):
        node = nodes[index]
        node["estimate"] = 0.0 if node["n_children"] else node["errors"]
        for branch in range(node["n_children"]):
            node["estimate"] += nodes[node["first_child"] + branch]["estimate"]
        if node["estimate"] >= node["errors"] - 1e-3:
            node["n_collapsed"], node["n_children"] = node["n_children"], 0


@inner_kernel
def prune(
    table: TrainingArrays, space: Workspace, n_nodes: int, confidence: Confidence, subtree_raising: bool, complete: bool
) -> int:
    """From the leaves up, replace a subtree by a leaf, or by its heaviest branch, if that is estimated to do as well.

    `complete` says that the table has no missing values.
    """
    nodes, index = space.nodes, ROOT
    nodes[0]["visited"] = 0
    while index >= 0:
        node = nodes[index]
        # A collapsed node is partitioned once more, so that its weights are summed in the same order as before.
        node["n_children"] += node["n_collapsed"]
        first, last = node["first_child"], node["first_child"] + node["n_children"]
        if node["n_children"] and not node["visited"]:
            if not partition_rows(table, space, index):
                return ROWS_FULL
            if node["n_collapsed"]:
                node["n_children"], node["n_collapsed"] = 0, 0
                continue
            for child in range(first, last):
                nodes[child]["next"] = child + 1 if child + 1 < last else index
            node["visited"], index = 1, first
            continue
        as_leaf = leaf_estimate(node, confidence)
        as_tree, heaviest, heaviest_weight = 0.0, first, 0.0
        for child in range(first, last):
            as_tree += nodes[child]["estimate"]
            if heaviest_weight - nodes[child]["weight"] < EPSILON:
                heaviest, heaviest_weight = child, nodes[child]["weight"]
        as_branch = math.inf
        if subtree_raising and node["n_children"]:
            as_branch = _raised_estimate(table, space, index, heaviest, n_nodes, confidence, complete)
            if as_branch < 0:
                return int(as_branch)
        if not node["n_children"] or as_leaf < min(as_tree, as_branch) + MARGIN:
            node["n_children"], node["estimate"], index = 0, as_leaf, node["next"]
        elif as_branch < as_tree + MARGIN:
            _copy_test(nodes[heaviest], node)
            node["visited"] = 0
        else:
            node["estimate"], index = as_tree, node["next"]
    return n_nodes


@inner_kernel
def _raised_estimate(
    table: TrainingArrays,
    space: Workspace,
    index: int,
    branch: int,
    n_nodes: int,
    confidence: Confidence,
    complete: bool,
) -> float:
    """The estimate of a branch if it had all its parent's rows; or the negative code of a stack that is full.

    The rows run through stand-ins for the branch's nodes, stacked after the real ones. `next` names the real node.
    """
    nodes, counts, rows, weights = space.nodes, space.counts, space.rows, space.weights
    node = nodes[index]
    if not nodes[branch]["n_children"]:
        return leaf_estimate(node, confidence)
    free = nodes[branch]["free"]
    if n_nodes >= len(nodes) or free + node["size"] > len(rows):
        return NODES_FULL if n_nodes >= len(nodes) else ROWS_FULL
    trial = nodes[n_nodes]
    trial["start"], trial["size"], trial["free"] = node["start"], node["size"], node["free"]
    if complete:
        # With nothing missing, the branch's own rows would stay where they are. Only the others need to be sent.
        trial["start"], trial["size"] = free, 0
        for child in range(node["first_child"], node["first_child"] + node["n_children"]):
            for i in range(nodes[child]["start"], nodes[child]["start"] + nodes[child]["size"] * (child != branch)):
                rows[free + trial["size"]], weights[free + trial["size"]] = rows[i], weights[i]
                trial["size"] += 1
        trial["free"] = free + trial["size"]
    trial["next"], trial["visited"] = branch, 0

    estimate, top = 0.0, n_nodes
    while top >= n_nodes:
        trial = nodes[top]
        real = nodes[trial["next"]]
        if trial["visited"]:
            top -= 1
        elif not trial["size"]:
            estimate += real["estimate"] if complete else 0.0
            top -= 1
        elif not real["n_children"]:
            if complete:
                for k in range(counts.shape[1]):
                    counts[top, k] += counts[trial["next"], k]
                trial["weight"] += real["weight"]
                count_errors(space, top)
            estimate += leaf_estimate(trial, confidence)
            top -= 1
        else:
            if top + real["n_children"] >= len(nodes):
                return NODES_FULL
            _copy_test(real, trial)
            trial["first_child"], trial["visited"] = top + 1, 1
            if not partition_rows(table, space, top):
                return ROWS_FULL
            for child in range(real["n_children"]):
                nodes[top + 1 + child]["next"] = real["first_child"] + child
            top += real["n_children"]
    return estimate


@inner_kernel
def _copy_test(source: Array, target: Array) -> None:
    target["attribute"], target["test"], target["value"] = source["attribute"], source["test"], source["value"]
    target["first_child"], target["n_children"] = source["first_child"], source["n_children"]
