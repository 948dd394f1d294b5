"""Testing a grown tree on rows that it was not grown from."""

import math

import numpy as np

from saracura.classifiers.shared.grower.criteria import ENTROPY, SUM, WEIGHT, Criterion, add_row
from saracura.classifiers.shared.grower.leaves import average
from saracura.classifiers.shared.grower.nodes import Nodes
from saracura.classifiers.shared.grower.training import TrainingArrays, TrainingSet
from saracura.compute.jit import fast, kernel
from saracura.data.matrix import load_column
from saracura.runtime.arrays import Array, Floats, Ints


def score_nodes(
    training: TrainingSet, nodes: Nodes, answers: Floats, rows: Ints, weights: Floats
) -> tuple[Floats, Floats]:
    """For each node, the criterion's sums of the rows that reach it, and the error of its answer on them."""
    table, sums, errors = training.arrays, np.zeros(nodes.sums.shape), np.zeros(len(nodes.splits))
    test = fast(_test_rows, 10 * len(rows) * math.log2(len(errors) + 1))
    view = table.columns.make_view()
    test(table, training.criterion, view, nodes.splits, answers, rows.copy(), weights.copy(), sums, errors)
    return sums, errors


def measure_importances(training: TrainingSet, nodes: Nodes, rows: Ints, weights: Floats) -> Floats:
    """How much each feature's tests lower the squared error on other rows, where noise gains nothing on average.

    Li, Wang, Basu, Kumbier and Yu (2019), "A debiased MDI feature importance measure for random forests".
    """
    held_out, _ = score_nodes(training, nodes, np.zeros(len(nodes.splits)), rows, weights)
    is_nominal, means, parents = training.criterion.kind == ENTROPY, average(training, nodes, nodes.sums), nodes.parents
    totals, sizes = (
        (held_out, held_out.sum(axis=1, keepdims=True)) if is_nominal else (held_out[:, [SUM]], held_out[:, [WEIGHT]])
    )
    before = means[parents]
    gains = np.einsum("ij,ij->i", means - before, totals - sizes * before)
    return np.bincount(nodes.splits["feature"][parents[1:]], gains[1:], len(training.data.inputs)).astype(np.float64)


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
    # A row that lacks a value goes down every branch, so several nodes may be waiting for it.
    waiting, parts = np.empty(len(splits), np.int64), np.empty(len(splits))
    for i in range(len(rows)):
        y, waiting[0], parts[0], n_waiting = table.y[rows[i]], 0, weights[i], 1
        while n_waiting:
            n_waiting -= 1
            index, weight = waiting[n_waiting], parts[n_waiting]
            node, miss = splits[index], answers[index] - y
            add_row(criterion, sums, index, y, weight)
            errors[index] += weight * (miss != 0) if criterion.kind == ENTROPY else miss * miss * weight
            if not node["n_children"]:
                continue
            value, first = view[load_column(table.columns, node["feature"], view), rows[i]], node["first_child"]
            if value == value:
                branch = int(value >= node["cut"]) if node["cut"] == node["cut"] else int(value)
                waiting[n_waiting], n_waiting = first + branch, n_waiting + 1
                continue
            for child in range(first, first + node["n_children"]):
                if splits[child]["share"] > 0:
                    waiting[n_waiting], parts[n_waiting] = child, weight * splits[child]["share"]
                    n_waiting += 1
