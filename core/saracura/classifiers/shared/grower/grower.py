"""The grower, which puts the parts together."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from saracura.classifiers.shared.grower.criteria import ENTROPY
from saracura.classifiers.shared.grower.induction import FULL, Limits, Workspace, induce
from saracura.classifiers.shared.grower.leaves import predict_constants
from saracura.classifiers.shared.grower.nodes import NODE, Nodes
from saracura.classifiers.shared.grower.sampler import EVERY_ATTRIBUTE, Sampler
from saracura.classifiers.shared.grower.splitter import Split
from saracura.classifiers.shared.grower.training import TrainingSet
from saracura.classifiers.shared.tree_size import count_max_nodes, too_many_nodes
from saracura.compute.jit import fast, kernel
from saracura.compute.quicksort import SortBuffers, sort_rows
from saracura.models.trees.tree import BELOW, CUT, EACH_LABEL, LEAF, Tree
from saracura.runtime.arrays import Array, Bools, Floats, Ints

Pruner: TypeAlias = Callable[[TrainingSet, Nodes], Nodes]
LeafModel: TypeAlias = Callable[[TrainingSet, Nodes], Floats]
"""Gives what each node predicts, as (n_nodes, n_outputs)."""

# Keeping one feature's order costs about this share of sorting by it in every node.
PRESORT_COST = 0.05


@dataclass(frozen=True)
class Grower:
    """A tree learner made of parts. The criterion comes with the training set, since it depends on the class."""

    limits: Limits
    sampler: Sampler = EVERY_ATTRIBUTE
    pruner: Pruner | None = None
    leaf_model: LeafModel = predict_constants

    def fit(self, training: TrainingSet, rows: Ints, weights: Floats) -> tuple[Tree, Nodes]:
        """Learn from distinct rows with a known class and these weights. Returns the tree and the nodes behind it."""
        nodes = self._grow(training, rows, weights)
        nodes = self.pruner(training, nodes) if self.pruner else nodes
        return _to_tree(training, nodes, self.leaf_model(training, nodes)), nodes

    def _grow(self, training: TrainingSet, rows: Ints, weights: Floats) -> Nodes:
        table, criterion = training.arrays, training.criterion
        n_tried, widest = self.sampler.max_features or len(table.n_labels), training.max_branches
        grow = fast(induce, 20 * len(rows) * (n_tried + 1) * math.log2(len(rows) + 1))
        capacity, max_nodes = 2 * len(rows) + 4 * widest, count_max_nodes(len(rows), widest)
        while True:
            orders = self._order_rows(training, rows, weights)
            space, splits = _make_workspace(training, len(orders) > 1), np.empty(capacity, NODE)
            sums = np.empty((capacity, criterion.width))
            size = grow(table, criterion, self.sampler, self.limits, space, orders, weights.copy(), splits, sums)
            if size != FULL:
                return Nodes(splits[:size], sums[:size].copy())
            if capacity >= max_nodes:
                raise too_many_nodes(max_nodes, len(rows))
            capacity = min(4 * capacity, max_nodes)

    def _order_rows(self, training: TrainingSet, rows: Ints, weights: Floats) -> Array:
        """The `orders` at the root.

        With whole weights and a nominal class, every sum is exact and the order of equal values does not matter.
        Otherwise it must be Weka's, which sorts once if it tries every attribute, and in each node if it draws them.
        """
        columns, numeric, n_drawn = training.arrays.columns, training.numeric, self.sampler.max_features
        is_exact = training.criterion.kind == ENTROPY and training.arrays.is_complete and not (weights % 1).any()
        is_presorted = not n_drawn or (is_exact and PRESORT_COST * len(training.arrays.n_labels) < n_drawn)
        orders = np.empty((1 + len(numeric) * (is_presorted and not columns.is_sparse), len(rows)), np.uint32)
        orders[0] = rows
        if orders[1:].size and is_exact:
            is_member = np.zeros(len(training.data), np.bool_)
            is_member[rows] = True
            fast(_keep_members, training.argsorts.size)(training.argsorts, is_member, orders[1:])
        elif orders[1:].size:
            fast(_sort_each, 30 * orders.size)(columns.dense, numeric, orders, SortBuffers.of_size(len(rows)))
        return orders


def _make_workspace(training: TrainingSet, is_presorted: bool) -> Workspace:
    n_rows, n_labels, widest = len(training.data), training.arrays.n_labels, training.max_branches
    return Workspace(
        pool=np.arange(len(n_labels)),
        order_of=(n_labels == 0).cumsum() * (n_labels == 0) * is_presorted,
        weights=np.empty(n_rows),
        branches=np.empty(n_rows, np.int32),
        values=training.arrays.columns.make_view(),
        sorting=SortBuffers.of_size(n_rows),
        split=Split.empty(training.criterion, widest),
        best_split=Split.empty(training.criterion, widest),
        spare_rows=np.empty(n_rows, np.uint32),
    )


def _to_tree(training: TrainingSet, nodes: Nodes, output: Floats) -> Tree:
    splits, sums = nodes.splits, nodes.all_sums
    inner = splits["n_children"] > 0
    is_cut = inner & ~np.isnan(splits["cut"])
    positions = np.array([*training.data.inputs, LEAF], np.int32)
    return Tree(
        attribute=positions[np.where(inner, splits["feature"], -1)],
        test=np.where(is_cut, BELOW, np.where(inner, EACH_LABEL, CUT)).astype(np.int32),
        value=np.where(is_cut, splits["cut"], 0.0),
        first_child=np.where(inner, splits["first_child"], 0).astype(np.int32),
        n_children=splits["n_children"].astype(np.int32),
        share=splits["share"].copy(),
        counts=sums if training.criterion.kind == ENTROPY else sums[:, :1].copy(),
        output=output,
    )


@kernel
def _keep_members(argsorts: Array, is_member: Bools, orders: Array) -> None:
    for k in range(len(orders)):
        size = 0
        for row in argsorts[k]:
            if size < orders.shape[1]:
                orders[k, size] = row
                size += is_member[row]


@kernel
def _sort_each(dense: Floats, numeric: Ints, orders: Array, buffers: SortBuffers) -> None:
    for k in range(len(numeric)):
        for i in range(orders.shape[1]):
            orders[k + 1, i] = orders[0, i]
        sort_rows(orders[k + 1], dense[numeric[k]], buffers)
