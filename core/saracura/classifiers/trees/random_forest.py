"""Breiman (2001), "Random forests"."""

from dataclasses import dataclass
from typing import Annotated, ClassVar

import numpy as np

from saracura.classifiers.meta.base import AllRowsClassifier, Seed, draw
from saracura.classifiers.shared.grower.held_out import measure_importances
from saracura.classifiers.shared.grower.options import MinLeafSize, MinVariance
from saracura.classifiers.shared.grower.training import TrainingSet
from saracura.classifiers.trees.random_tree import MaxDepth, MaxFeatures, RandomTree
from saracura.compute.java_random import JavaRandom
from saracura.compute.jit import repeating
from saracura.compute.jobs import parallel_map
from saracura.data import Dataset
from saracura.models.trees.scoring import score_in_blocks
from saracura.models.trees.tree import Tree, normalize_rows
from saracura.models.weights import WeightedModel, Weights
from saracura.runtime.arrays import Floats
from saracura.runtime.messages import Message
from saracura.runtime.numbers import format_fixed
from saracura.runtime.stored import require, stored
from saracura.schemes import Model, Option
from saracura.text.layout import english_count, format_table

# With fewer cells than this, Python does most of the work, and threads only get in each other's way.
MANY_CELLS = 10_000


@dataclass(frozen=True)
class RandomForest(AllRowsClassifier):
    """Grow many different trees and average their answers. It is accurate on most tables, with no tuning.

    Each tree learns from a random sample of the rows, and each of its tests is the best among a few random attributes.
    An attribute's importance is its share of all that the tests gained, on the rows that each tree was not grown from,
    so that noise gets next to none.
    """

    group = "trees"
    handles = RandomTree.handles
    weka_fixed: ClassVar = {"-N": "0"}
    weka_ignored: ClassVar = {"-attribute-importance": False, "-O": False, "-print": False}

    bag_size: Annotated[
        int,
        Option(
            "The size of each tree's sample, as a percentage of the rows.",
            flag="-P",
            low=1,
            high=100,
            label="Sample size (%)",
        ),
    ] = 100
    trees: Annotated[int, Option("More trees give steadier answers.", flag="-I", low=1, high=100_000)] = 100
    max_features: MaxFeatures = 0
    min_leaf_size: MinLeafSize = 1.0
    min_variance: MinVariance = 0.001
    seed: Seed = 1
    depth: MaxDepth = None

    def _fit(self, data: Dataset) -> Model:
        training, random = TrainingSet(data), JavaRandom(self.seed)
        seeds = [random.next_int() for _ in range(self.trees)]
        size, is_labelled = max(1, int(len(data) * (self.bag_size / 100))), ~data.missing(data.class_position)

        def grow(turn: int) -> tuple[Tree, Floats]:
            copies = np.bincount(draw(data.weights, size, JavaRandom(self.seed + turn)), minlength=len(data))
            # Among very few labelled rows, a sample can miss them all.
            weights = (copies * is_labelled if copies[is_labelled].any() else is_labelled).astype(np.float64)
            learner = RandomTree(self.max_features, self.min_leaf_size, self.min_variance, seeds[turn], self.depth)
            tree, nodes = learner.grow(training, rows := np.flatnonzero(weights), weights[rows])
            out_of_bag = np.flatnonzero(is_labelled & (weights == 0))
            return tree, measure_importances(training, nodes, out_of_bag, data.weights[out_of_bag])

        is_tiny = len(data) * len(data.inputs) <= MANY_CELLS
        with repeating(self.trees):
            results = parallel_map(grow, range(self.trees), Message("Growing trees"), self.trees, is_tiny)
            trees, gains = zip(*results, strict=True)
        return ForestModel(data.header, trees, normalize_rows(np.maximum(np.sum(gains, axis=0), 0)))


@stored("model.random_forest")
@dataclass(frozen=True, eq=False)
class ForestModel(WeightedModel):
    trees: tuple[Tree, ...]
    importances: Floats
    """Each input's share of all that the tests gained."""

    def scores(self, data: Dataset) -> Floats:
        def average(values: Floats, scores: Floats) -> None:
            answer = np.empty_like(scores)
            scores[:] = 0
            for scorer in scorers:
                scorer(values, answer)
                scores += answer
            scores /= len(self.trees)

        tested = np.unique(np.concatenate([tree.tested() for tree in self.trees]))
        scorers = [tree.scorer(tested, len(data) * len(self.trees)) for tree in self.trees]
        return score_in_blocks(average, data, tested, self.trees[0].output.shape[1], len(self.trees))

    def validate(self) -> None:
        require(self.trees)
        for tree in self.trees:
            tree.validate_for(self.header)

    def weights(self) -> Weights:
        names = tuple(self.header.attributes[j].name for j in self.header.inputs)
        return Weights(Message("Importance: share of all that the tests gained"), names, self.importances[None])

    def describe(self) -> str:
        names, leaves = self.weights().names, round(np.mean([tree.leaves for tree in self.trees]))
        ranked = [
            (names[j], format_fixed(self.importances[j], 3)) for j in np.argsort(-self.importances, kind="stable")
        ]
        size = f"{english_count(len(self.trees), 'tree')}, with {english_count(leaves, 'leaf', 'leaves')} on average"
        return f"RandomForest\n\n{size}\n\n{format_table([('Attribute', 'Importance'), *ranked])}\n"
