"""From a table to the arrays that the kernels work on, and from their nodes back to a tree."""

import math
from collections.abc import Callable
from copy import copy
from functools import cached_property

import numpy as np

from saracura.classifiers.shared.c45.cuts import CHUNKS, chunk_size
from saracura.classifiers.shared.c45.nodes import NODE, NODES_FULL, TrainingArrays, Workspace, list_reachable_nodes
from saracura.classifiers.shared.c45.splits import CANDIDATE
from saracura.classifiers.shared.c45.tally import SplitBuffers
from saracura.classifiers.shared.tree_size import count_max_nodes, too_many_nodes
from saracura.compute.jit import fast
from saracura.compute.jobs import parallel_map
from saracura.data import Dataset, SparseColumn
from saracura.data.matrix import count_labels, feature_matrix
from saracura.models.trees.tree import EPSILON, LEAF, Tree
from saracura.runtime.arrays import Array, Bools, Floats, Ints

# With fewer cells than this, sorting is quicker than starting threads.
WORTH_THREADS = 200_000


class PresortedData:
    """A table, converted and sorted once for any number of fits on some of its rows."""

    def __init__(self, data: Dataset) -> None:
        self.header, self.weights = data.header, data.weights
        self.inputs = np.array(data.inputs, np.int64)
        self.n_classes = len(data.class_attribute.labels)
        values, labels = feature_matrix(data, finite=False).T, count_labels(data)
        numeric = [values[j] for j in np.flatnonzero(labels == 0)]
        order = np.empty((len(numeric), len(data)), np.uint32)
        for row, rows in enumerate((parallel_map if order.size > WORTH_THREADS else map)(np.argsort, numeric)):
            order[row] = rows
        whole = np.arange(len(data) + 1.0)
        self.labelled = ~data.missing(data.class_position)
        classes, logs = np.maximum(data.target, 0).astype(np.uint32), whole * np.log(np.maximum(whole, 1))
        self.arrays = TrainingArrays(values, labels, classes, *_index_tally(data, values, labels), order, logs)

    def with_weights(self, weights: Floats) -> "PresortedData":
        other = copy(self)
        other.weights = weights
        return other

    @cached_property
    def complete(self) -> bool:
        return not np.isnan(self.arrays.values).any()

    def estimate_steps(self, rows: Ints, min_leaf_size: float = 1) -> float:
        """About how long a tree takes, as `fast` counts. Rows with missing values are split down to `min_leaf_size`."""
        parts = max(len(rows), 0 if self.complete else float(self.weights[rows].sum()) / max(min_leaf_size, EPSILON))
        return 3 * parts * (len(self.inputs) + 2) * math.log2(len(rows) + 1)

    def mask(self, rows: Ints) -> Bools:
        mask = np.zeros(len(self.weights), bool)
        mask[rows] = True
        return mask

    def make_buffers(self) -> SplitBuffers:
        rows = len(self.weights)
        return SplitBuffers(
            candidates=np.zeros(len(self.inputs), CANDIDATE),
            class_slots=np.empty(self.n_classes, np.uint32),
            counts=np.empty(self.n_classes),
            tally=np.zeros((self.arrays.tally_starts[-1], self.n_classes)),
            is_tallied=np.empty(len(self.inputs), bool),
            row_weights=np.empty(rows),
            row_slots=np.empty(rows, np.uint32),
            member=np.zeros(rows, bool),
            cells=np.empty((CHUNKS + 2 + rows // chunk_size(0), self.n_classes + 2)),
        )

    def run(self, rows: Ints, work: Callable[[Workspace], int]) -> Workspace:
        """Make a workspace that holds the labelled rows, and let `work` grow a tree in it.

        When `work` returns the code of a full stack, it is run again with a larger one.
        """
        given = self.mask(rows)
        # Weka adds weights in the order of the last attribute that it sorted by. That shows in their last bit.
        rows = self.arrays.order[-1] if len(self.arrays.order) else rows
        rows = rows[(given & self.labelled)[rows]]
        # The system gives a page of memory only when it is first used, so it costs little to be generous.
        widest = int(self.arrays.n_labels.max(initial=2))
        capacity = [2 * len(rows) + 4 * widest, 32 * len(rows), 6 * len(self.arrays.order) * len(rows) + 1]
        max_nodes = count_max_nodes(len(rows), widest)
        while True:
            space = Workspace(
                nodes=np.empty(capacity[0], NODE),
                counts=np.empty((capacity[0], self.n_classes)),
                rows=np.empty(capacity[1], np.uint32),
                weights=np.empty(capacity[1]),
                order=np.empty(capacity[2], np.uint32),
                is_learned_from=given & self.labelled,
                is_training=given,
                row_branches=np.empty(len(rows), np.uint32),
                branch_weights=np.empty(widest + 1),
                branch_shares=np.empty(widest),
                branch_cursors=np.empty(widest + 1, np.int64),
            )
            space.rows[: len(rows)], space.weights[: len(rows)] = rows, self.weights[rows]
            if (outcome := work(space)) >= 0:
                return space
            if outcome == NODES_FULL and capacity[0] >= max_nodes:
                raise too_many_nodes(max_nodes, len(rows))
            # NODES_FULL, ROWS_FULL and ORDER_FULL are -1, -2 and -3, in the order of `capacity`.
            capacity[-1 - outcome] *= 4
            capacity[0] = min(capacity[0], max_nodes)

    def extract_tree(self, space: Workspace, fill_empty: bool, prior: float = 0.0) -> Tree:
        """The tree in a workspace.

        With `fill_empty`, an empty leaf predicts as its parent does. `prior` is added to each class's weight: 1 is
        Laplace smoothing.
        """
        kept = np.empty(len(space.nodes), np.int64)
        kept = kept[: fast(list_reachable_nodes, len(self.weights) / 4)(space.nodes, kept)]
        nodes, counts = space.nodes[kept], space.counts[kept]
        branches = nodes["n_children"].copy()
        inner = branches > 0
        attribute = np.full(len(kept), LEAF)
        attribute[inner] = self.inputs[nodes["attribute"][inner]]
        parents = np.concatenate(([0], np.repeat(np.arange(len(kept)), branches)))
        source = np.where(fill_empty & (nodes["weight"] < EPSILON), parents, np.arange(len(kept)))
        totals = nodes["weight"][source, None] + prior * self.n_classes
        return Tree(
            attribute,
            np.where(inner, nodes["test"], 0),
            np.where(inner, nodes["value"], 0.0),
            np.where(inner, 1 + branches.cumsum() - branches, 0),
            branches,
            nodes["share"].copy(),
            counts,
            (counts[source] + prior) / np.where(totals > 0, totals, 1),
        )


def _index_tally(data: Dataset, values: Floats, labels: Ints) -> tuple[Ints, Array, Array, Ints]:
    """The `tally_starts`, `tally_rows`, `row_starts` and `default_tally_rows` of a table's `TrainingArrays`."""
    starts, usual = np.append(0, (labels + (labels > 0)).cumsum()), np.full(len(labels), -1)
    nominal = np.flatnonzero(labels)
    tally_rows = np.empty((len(nominal), len(data)), np.uint32)
    for row, j in zip(tally_rows, nominal.tolist(), strict=True):
        row[:] = starts[j] + np.fmin(values[j], labels[j])
        if isinstance(column := data.stored[data.inputs[j]], SparseColumn):
            usual[j] = starts[j] + column.default % (labels[j] + 1)
    kept = tally_rows != usual[nominal, None]
    return starts, tally_rows.T[kept.T], np.append(0, kept.sum(axis=0).cumsum()).astype(np.uint64), usual
