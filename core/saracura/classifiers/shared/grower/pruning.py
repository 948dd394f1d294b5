"""Reduced-error pruning: Quinlan (1987), "Simplifying decision trees"."""

from dataclasses import dataclass

import numpy as np

from saracura.classifiers.shared.grower.criteria import ENTROPY
from saracura.classifiers.shared.grower.held_out import score_nodes
from saracura.classifiers.shared.grower.leaves import average
from saracura.classifiers.shared.grower.nodes import Nodes
from saracura.classifiers.shared.grower.training import TrainingSet
from saracura.compute.jit import fast, kernel
from saracura.runtime.arrays import Array, Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class ReducedErrorPruner:
    """Cut off each subtree that does no better than a leaf on these held-out rows."""

    rows: Ints
    weights: Floats

    def __call__(self, training: TrainingSet, nodes: Nodes) -> Nodes:
        criterion, splits = training.criterion, nodes.splits.copy()
        answers = average(training, nodes, nodes.sums)
        answers = answers.argmax(axis=1).astype(np.float64) if criterion.kind == ENTROPY else answers[:, 0].copy()
        held_out, errors = score_nodes(training, nodes, answers, self.rows, self.weights)
        kept = np.zeros(len(splits), np.bool_)
        fast(_prune, 3 * len(splits))(splits, errors, kept)
        splits["first_child"] = (kept.cumsum() - 1)[np.where(splits["n_children"], splits["first_child"], 0)]
        return Nodes(splits[kept], nodes.sums[kept], held_out[kept])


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
