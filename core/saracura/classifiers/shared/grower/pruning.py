"""Reduced-error pruning: Quinlan (1987), "Simplifying decision trees"."""

import math
from dataclasses import dataclass

import numpy as np

from saracura.classifiers.shared.grower.criteria import ENTROPY, Criterion, add_row
from saracura.classifiers.shared.grower.leaves import average
from saracura.classifiers.shared.grower.nodes import Nodes
from saracura.classifiers.shared.grower.training import TrainingArrays, TrainingSet
from saracura.compute.jit import fast, kernel
from saracura.data.matrix import load_column
from saracura.runtime.arrays import Array, Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class ReducedErrorPruner:
    """Cut off each subtree that does no better than a leaf on these held-out rows."""

    rows: Ints
    weights: Floats

    def __call__(self, training: TrainingSet, nodes: Nodes) -> Nodes:
        table, criterion, splits = training.arrays, training.criterion, nodes.splits.copy()
        answers = average(training, nodes, nodes.sums)
        answers = answers.argmax(axis=1).astype(np.float64) if criterion.kind == ENTROPY else answers[:, 0].copy()
        held_out, errors, kept = np.zeros(nodes.sums.shape), np.zeros(len(splits)), np.zeros(len(splits), np.bool_)
        test = fast(_test_rows, 10 * len(self.rows) * math.log2(len(splits) + 1))
        view = table.columns.make_view()
        test(table, criterion, view, splits, answers, self.rows.copy(), self.weights.copy(), held_out, errors)
        fast(_prune, 3 * len(splits))(splits, errors, kept)
        splits["first_child"] = (kept.cumsum() - 1)[np.where(splits["n_children"], splits["first_child"], 0)]
        return Nodes(splits[kept], nodes.sums[kept], held_out[kept])


@kernel
def _test_rows(
    table: TrainingArrays,
    criterion: Criterion,
    view: Floats,
    splits: Array,
    answers: Floats,
    rows: Ints,
    weights: Floats,
    sums: Floats,
    errors: Floats,
) -> None:
    """Send rows down the tree, and add them to each node's `sums` and to the `errors` that it makes as a leaf."""
    for i in range(len(rows)):
        y, waiting = table.y[rows[i]], [(0, weights[i])]
        while waiting:
            index, weight = waiting.pop()
            node, miss = splits[index], answers[index] - y
            add_row(criterion, sums, index, y, weight)
            errors[index] += weight * (miss != 0) if criterion.kind == ENTROPY else miss * miss * weight
            if not node["n_children"]:
                continue
            value, first = view[load_column(table.columns, node["feature"], view), rows[i]], node["first_child"]
            if value == value:
                branch = int(value >= node["cut"]) if node["cut"] == node["cut"] else int(value)
                waiting.append((first + branch, weight))
                continue
            for child in range(first, first + node["n_children"]):
                if splits[child]["share"] > 0:
                    waiting.append((child, weight * splits[child]["share"]))


@kernel
def _prune(splits: Array, errors: Floats, kept: Bools) -> None:
    """Turn subtrees into leaves from the bottom up, and mark the nodes that are `kept`."""
    for index in range(len(splits) - 1, -1, -1):
        node, as_tree = splits[index], 0.0
        for branch in range(node["n_children"]):
            as_tree += errors[node["first_child"] + branch]
        if node["n_children"] and as_tree < errors[index]:
            errors[index] = as_tree
        else:
            node["n_children"] = 0
    kept[0] = True
    for index in range(len(splits)):
        for branch in range(splits[index]["n_children"]):
            kept[splits[index]["first_child"] + branch] = kept[index]
