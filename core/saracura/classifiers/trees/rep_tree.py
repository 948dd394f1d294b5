"""A tree of Breiman et al. (1984), cut back by Quinlan's (1987) reduced-error pruning."""

import sys
from dataclasses import dataclass
from typing import Annotated, ClassVar

import numpy as np

from saracura.classifiers.meta.base import Seed
from saracura.classifiers.shared.grower.grower import Grower
from saracura.classifiers.shared.grower.induction import Limits
from saracura.classifiers.shared.grower.leaves import average, measure_errors
from saracura.classifiers.shared.grower.options import MinLeafSize, MinVariance
from saracura.classifiers.shared.grower.pruning import ReducedErrorPruner
from saracura.classifiers.shared.grower.training import TrainingSet
from saracura.compute.java_random import JavaRandom
from saracura.data import Dataset
from saracura.evaluation.splits import Split, fold_splits, group_splits, stratify, time_splits
from saracura.models.trees.tree import EPSILON, TreeModel
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.numbers import format_all_rounded, format_rounded
from saracura.runtime.stored import require, stored
from saracura.schemes import Classifier, Handles, Model, Option, Trainer


@dataclass(frozen=True)
class REPTree(Classifier):
    """A regression tree, which predicts a number; with a nominal class, a quick decision tree.

    The tree is grown on part of the rows, and each branch that does not lower the error on the other rows is cut off.
    A leaf predicts the mean, or the commonest class, of all the rows that reach it. It shows the weight and the error
    of the growing rows in round brackets, and those of the pruning rows in square ones.
    """

    group = "trees"
    handles = Handles.ANY_INPUT | Handles.FINITE_ONLY | Handles.SPARSE | Handles.ANY_CLASS
    weka_fixed: ClassVar = {"-I": "0"}

    min_leaf_size: MinLeafSize = 2.0
    min_variance: MinVariance = 0.001
    prune: Annotated[bool, Option("Cut off the branches that do not help on held-out rows.", flag="-P")] = True
    folds: Annotated[int, Option("One in this many rows is held out for pruning.", flag="-N", low=2)] = 3
    seed: Seed = 1
    depth: Annotated[
        int, Option("The most tests on the way to a leaf; -1 is no limit.", flag="-L", low=-1, high=1e6)
    ] = -1

    def _fit(self, data: Dataset) -> Model:
        return self._trainer(data)(np.arange(len(data)))

    def _trainer(self, data: Dataset) -> Trainer:
        training, depth = TrainingSet(data), sys.maxsize if self.depth < 0 else self.depth
        limits = Limits(self.min_leaf_size, self.min_variance, depth, needs_two_leaves=True)

        def train(rows: Ints) -> Model:
            growing, held = (rows[part] for part in self._hold_out(data, rows))
            pruner = ReducedErrorPruner(held, data.weights[held]) if len(held) else None
            tree, nodes = Grower(limits, pruner=pruner).fit(training, growing, data.weights[growing])
            # A label's errors are those of the final answer, and a mean's those of the growing rows' own.
            answers = tree.output if data.class_attribute.is_nominal else average(training, nodes, nodes.sums)
            held_out = np.zeros(nodes.sums.shape) if nodes.held_out is None else nodes.held_out
            errors = [measure_errors(training, sums, answers) for sums in (nodes.sums, held_out)]
            return REPTreeModel(data.header, tree, np.hstack(errors))

        return train

    def _hold_out(self, data: Dataset, rows: Ints) -> Split:
        """The growing rows and the pruning rows, as indices into `rows`. With too few, none is held out."""
        classes = data.target[rows] if data.class_attribute.is_nominal else None
        groups = None if data.groups is None else np.unique(data.groups[rows], return_inverse=True)[1]
        if not self.prune or self.folds > (len(rows) if groups is None else groups.max() + 1):
            return Split(stratify(len(rows), classes, self.folds, JavaRandom(self.seed)), np.empty(0, np.int64))
        if data.times is not None and len(np.unique(data.times[rows])) > 1:
            return time_splits(data.times[rows], self.folds - 1)[-1]
        if groups is None:
            return next(fold_splits(len(rows), classes, self.folds, self.seed))
        return next(group_splits(groups, classes, self.folds, self.seed))


@stored("model.rep_tree", version=2)
@dataclass(frozen=True, eq=False)
class REPTreeModel(TreeModel):
    split_errors: Floats | None
    """The weight and the error of each node's growing rows and then of its pruning rows, as (n_nodes, 4), if known."""

    def validate(self) -> None:
        super().validate()
        require(self.split_errors is None or self.split_errors.shape == (len(self.tree), 4))

    def describe(self) -> str:
        if self.split_errors is None:
            outline = self.outline("|   ", self._describe_all_rows)
            return f"REPTree\n============\n{outline}\n\nSize of the tree : {len(self.tree)}\n"
        errors = self.split_errors

        def leaf(node: int) -> str:
            return "{} ({}/{}) [{}/{}]".format(self.verdict(node, 2), *format_all_rounded(errors[node], 2))

        outline = self.outline("|   ", leaf, lambda cut: format_rounded(cut, 2), " : ")
        return f"\nREPTree\n============\n{outline}\n\nSize of the tree : {len(self.tree)}"

    def _describe_all_rows(self, node: int) -> str:
        errors = f"/{format_rounded(self.errors(node), 2)}" if self.errors(node) > EPSILON else ""
        return f"{self.prediction_text(node)} ({format_rounded(self.tree.weights[node], 2)}{errors})"
