"""A tree of Breiman et al. (1984), cut back by Quinlan's (1987) reduced-error pruning."""

from dataclasses import dataclass
from typing import Annotated, Any, ClassVar

import numpy as np

from saracura.classifiers.meta.base import Seed
from saracura.classifiers.shared.sklearn_support import silence_warnings, to_sklearn_seed
from saracura.classifiers.shared.sklearn_trees import Grower
from saracura.data import Dataset
from saracura.models.trees.tree import EPSILON, TreeModel
from saracura.runtime.arrays import Bools, Floats, Ints
from saracura.runtime.numbers import format_rounded
from saracura.runtime.stored import stored
from saracura.schemes import Classifier, Handles, Model, Option


@dataclass(frozen=True)
class REPTree(Classifier):
    """A regression tree, which predicts a number; with a nominal class, a quick decision tree.

    The tree is grown on part of the rows, and each branch that does not lower the error on the other rows is cut off.
    A leaf predicts the mean, or the commonest class, of all the rows that reach it.

    It is grown by scikit-learn, so it is not Weka's tree: every test has two branches, and missing values are filled
    in with means and commonest labels.
    """

    group = "trees"
    handles = Handles.ANY_INPUT | Handles.FINITE_ONLY | Handles.ANY_CLASS
    weka_fixed: ClassVar = {"-V": "0.001", "-I": "0"}

    min_leaf_size: Annotated[
        float, Option("The least weight of rows in a leaf.", flag="-M", low=0, label="Smallest leaf")
    ] = 2.0
    prune: Annotated[bool, Option("Cut off the branches that do not help on held-out rows.", flag="-P")] = True
    folds: Annotated[int, Option("One in this many rows is held out for pruning.", flag="-N", low=2)] = 3
    seed: Seed = 1
    depth: Annotated[
        int, Option("The most tests on the way to a leaf; -1 is no limit.", flag="-L", low=-1, high=1e6)
    ] = -1

    def _fit(self, data: Dataset) -> Model:
        grower = Grower.of(data)
        held = self._held_out(grower)
        with silence_warnings():
            depth = None if self.depth < 0 else max(1, self.depth)
            grown = grower.grow(np.where(held, 0, grower.weights), self.min_leaf_size, depth, self.seed)
        sums, splits = grower.sums(grown), (grown.tree_.children_left >= 0) & (self.depth != 0)
        if held.any():
            levels = _levels(grown.tree_)
            held_sums = _sums_of(held, grower, grown, levels)
            splits &= _find_helpful_splits(_leaf_errors(sums, held_sums, grower.classes), grown.tree_, levels)
            sums += held_sums
        return REPTreeModel(data.header, grower.tree(grown, sums, splits))

    def _held_out(self, grower: Grower) -> Bools:
        held = np.zeros(len(grower.y), bool)
        if self.prune:
            order = np.random.RandomState(to_sklearn_seed(self.seed)).permutation(len(held))
            # Dealt out in order of class, both parts get their share of each class, or of each range of numbers.
            held[order[np.argsort(grower.y[order], kind="stable")][1 :: self.folds]] = True
        return held


def _levels(nodes: Any) -> list[Ints]:
    """The nodes that split, level by level from the root."""
    levels, level = [], np.zeros(1, np.int64)
    while len(level := level[nodes.children_left[level] >= 0]):
        levels.append(level)
        level = np.concatenate((nodes.children_left[level], nodes.children_right[level]))
    return levels


def _sums_of(rows: Bools, grower: Grower, grown: Any, levels: list[Ints]) -> Floats:
    """The `Grower.sums` of other rows than those that the tree was grown from."""
    nodes, y, weights = grown.tree_, grower.y[rows], grower.weights[rows]
    leaves, sums = grown.apply(grower.ranks[rows]), np.zeros((nodes.node_count, grower.classes or 2))
    if grower.classes:
        np.add.at(sums, (leaves, y), weights)
    else:
        np.add.at(sums, leaves, np.column_stack((weights, weights * y)))
    for level in reversed(levels):
        sums[level] = sums[nodes.children_left[level]] + sums[nodes.children_right[level]]
    return sums


def _leaf_errors(grown: Floats, held: Floats, classes: int) -> Floats:
    """Each node's error on the held-out rows, were it a leaf, less a part that no pruning changes."""
    if classes:
        return -np.take_along_axis(held, grown.argmax(axis=1, keepdims=True), axis=1)[:, 0]
    means = grown[:, 1] / grown[:, 0]
    errors: Floats = means * (means * held[:, 0] - 2 * held[:, 1])
    return errors


def _find_helpful_splits(errors: Floats, nodes: Any, levels: list[Ints]) -> Bools:
    """The splits that do better than a leaf, as do all those above them."""
    left, right, kept = nodes.children_left, nodes.children_right, np.zeros(len(errors), bool)
    for level in reversed(levels):
        below = errors[left[level]] + errors[right[level]]
        kept[level] = below < errors[level] - 1e-12 * np.abs(errors[level])
        errors[level] = np.minimum(below, errors[level])
    for level in levels:
        kept[left[level]] &= kept[level]
        kept[right[level]] &= kept[level]
    return kept


@stored("model.rep_tree")
@dataclass(frozen=True, eq=False)
class REPTreeModel(TreeModel):
    def describe(self) -> str:
        def leaf(node: int) -> str:
            errors = f"/{format_rounded(self.errors(node), 2)}" if self.errors(node) > EPSILON else ""
            return f"{self.prediction_text(node)} ({format_rounded(self.tree.weights[node], 2)}{errors})"

        return f"REPTree\n============\n{self.outline('|   ', leaf)}\n\nSize of the tree : {len(self.tree)}\n"
