"""The trees of Breiman (2001), "Random forests"."""

import sys
from dataclasses import dataclass
from typing import Annotated, ClassVar, TypeAlias

import numpy as np

from saracura.classifiers.meta.base import Seed
from saracura.classifiers.shared.grower.grower import Grower
from saracura.classifiers.shared.grower.induction import Limits
from saracura.classifiers.shared.grower.leaves import scale_errors
from saracura.classifiers.shared.grower.nodes import Nodes
from saracura.classifiers.shared.grower.options import MinLeafSize, MinVariance
from saracura.classifiers.shared.grower.sampler import Sampler, java_hash
from saracura.classifiers.shared.grower.training import TrainingSet
from saracura.compute.java_random import JavaRandom
from saracura.data import Dataset
from saracura.formats.arff.syntax import quote_text
from saracura.models.trees.tree import Tree, TreeModel
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.numbers import format_all_rounded, format_rounded
from saracura.runtime.stored import require, stored
from saracura.schemes import Classifier, Handles, Model, Option, Trainer

MaxFeatures: TypeAlias = Annotated[
    int,
    Option(
        "How many attributes each test chooses from; 0 is log₂ of their number, plus 1.",
        flag="-K",
        low=0,
        label="Attributes to try",
    ),
]
MaxDepth: TypeAlias = Annotated[
    int | None, Option("The most tests on the way to a leaf; empty or 0 is no limit.", "-depth", low=0, high=1e6)
]


@dataclass(frozen=True)
class RandomTree(Classifier):
    """Grow a tree in which each test is the best among a few attributes drawn at random. Nothing is pruned.

    Alone it fits noise, and another seed gives another tree. RandomForest averages many of them.
    """

    group = "trees"
    handles = Handles.ANY_INPUT | Handles.FINITE_ONLY | Handles.SPARSE | Handles.ANY_CLASS
    weka_fixed: ClassVar = {"-N": "0"}

    max_features: MaxFeatures = 0
    min_leaf_size: MinLeafSize = 1.0
    min_variance: MinVariance = 0.001
    seed: Seed = 1
    depth: MaxDepth = None

    def grow(self, training: TrainingSet, rows: Ints, weights: Floats) -> tuple[Tree, Nodes]:
        # As in Weka, the draws depend on the data too, through the text of one row.
        row = rows[JavaRandom(self.seed).draw_below(len(rows), 1)[0]]
        seed = self.seed + java_hash(_format_row(training, row))
        sampler = Sampler.random(self.max_features, len(training.data.inputs), seed)
        limits = Limits(self.min_leaf_size, self.min_variance, self.depth or sys.maxsize)
        return Grower(limits, sampler).fit(training, rows, weights)

    def _fit(self, data: Dataset) -> Model:
        return self._trainer(data)(np.arange(len(data)))

    def _trainer(self, data: Dataset) -> Trainer:
        training = TrainingSet(data)

        def train(rows: Ints) -> Model:
            tree, nodes = self.grow(training, rows, data.weights[rows])
            return RandomTreeModel(
                data.header, tree, scale_errors(training, tree.weights, nodes.splits["error"]), self.depth or 0
            )

        return train


def _format_row(training: TrainingSet, row: int) -> str:
    """A row's inputs and class as a line of ARFF."""
    data = training.data
    positions = np.array([*data.inputs, data.class_position])
    values = np.append(training.arrays.columns.read_row(row), training.target[row])
    texts = format_all_rounded(values, 6)
    for i in np.flatnonzero(np.append(training.arrays.n_labels, data.class_attribute.is_nominal) * (values == values)):
        texts[i] = quote_text(data.attributes[positions[i]].labels[int(values[i])])
    texts.insert(int((positions < data.class_position).sum()), texts.pop())
    return ",".join(texts)


@stored("model.random_tree")
@dataclass(frozen=True, eq=False)
class RandomTreeModel(TreeModel):
    training_errors: Floats
    """Each node's weight and error, as (n_nodes, 2)."""
    max_depth: int

    def validate(self) -> None:
        super().validate()
        require(self.training_errors.shape == (len(self.tree), 2))

    def describe(self) -> str:
        def leaf(node: int) -> str:
            # Weka gives an empty leaf the first label, or 0, though it predicts as its parent does.
            verdict = self.verdict(node, 2) if self.tree.weights[node] else (*self.class_attribute.labels, "0")[0]
            return f"{verdict} ({'/'.join(format_all_rounded(self.training_errors[node], 2))})"

        outline = self.outline("|   ", leaf, lambda cut: format_rounded(cut, 2), " : ")
        depth = f"\nMax depth of tree: {self.max_depth}" if self.max_depth else ""
        return f"\nRandomTree\n==========\n{outline}\n\nSize of the tree : {len(self.tree)}{depth}"
