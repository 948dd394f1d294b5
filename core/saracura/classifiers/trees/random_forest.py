"""Breiman (2001), "Random forests"."""

from dataclasses import dataclass
from typing import Annotated, ClassVar

import numpy as np

from saracura.classifiers.meta.base import Seed
from saracura.classifiers.shared.sklearn_support import silence_warnings, to_sklearn_seed
from saracura.classifiers.shared.sklearn_trees import Grower
from saracura.compute.jobs import parallel_map
from saracura.data import Dataset
from saracura.models.trees.scoring import score_in_blocks
from saracura.models.trees.tree import Tree, normalize_rows
from saracura.models.weights import WeightedModel, Weights
from saracura.runtime.arrays import Floats
from saracura.runtime.messages import Message
from saracura.runtime.numbers import format_fixed
from saracura.runtime.stored import require, stored
from saracura.schemes import Classifier, Handles, Model, Option
from saracura.text.layout import english_count, format_table

# With fewer cells than this, Python does most of the work, and threads only get in each other's way.
MANY_CELLS = 10_000


@dataclass(frozen=True)
class RandomForest(Classifier):
    """Grow many different trees and average their answers. It is accurate on most tables, with no tuning.

    Each tree learns from a random sample of the rows, and each of its tests is the best among a few random attributes.
    An attribute's importance is its share of all that the tests gained. That share tends to flatter attributes with
    many different values.

    The trees are grown by scikit-learn, so the numbers are near Weka's but not the same. Missing values are filled in
    with means and commonest labels.
    """

    group = "trees"
    handles = Handles.ANY_INPUT | Handles.FINITE_ONLY | Handles.ANY_CLASS
    weka_fixed: ClassVar = {"-V": "0.001", "-N": "0"}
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
    max_features: Annotated[
        int,
        Option(
            "How many attributes each test chooses from; 0 is log₂ of their number, plus 1.",
            flag="-K",
            low=0,
            label="Attributes to try",
        ),
    ] = 0
    min_leaf_size: Annotated[
        float, Option("The least weight of rows in a leaf.", flag="-M", low=0, label="Smallest leaf")
    ] = 1.0
    seed: Seed = 1
    depth: Annotated[
        int | None, Option("The most tests on the way to a leaf; empty or 0 is no limit.", "-depth", low=0, high=1e6)
    ] = None

    def _fit(self, data: Dataset) -> Model:
        grower = Grower.of(data)
        (rows, columns), inputs = grower.ranks.shape, max(1, len(data.inputs))
        # A nominal attribute has several columns, so the same share of the columns is tried.
        tried = min(columns, round(min(self.max_features or inputs.bit_length(), inputs) * columns / inputs))
        size, edges = max(1, rows * self.bag_size // 100), grower.weights.cumsum()

        def grow(turn: int) -> tuple[Tree, Floats]:
            random = np.random.default_rng([to_sklearn_seed(self.seed), turn])
            drawn = np.searchsorted(edges[:-1], np.sort(random.random(size)) * edges[-1])
            copies = np.bincount(drawn, minlength=rows).astype(np.float64)
            grown = grower.grow(copies, self.min_leaf_size, self.depth or None, int(random.integers(2**32)), tried)
            tree = grower.tree(grown, grower.sums(grown), grown.tree_.children_left >= 0)
            return tree, grown.tree_.compute_feature_importances(normalize=False)

        with silence_warnings():
            turns = range(self.trees)
            is_large = grower.ranks.size > MANY_CELLS
            results = parallel_map(grow, turns, Message("Growing trees"), self.trees) if is_large else map(grow, turns)
            trees, gains = zip(*results, strict=True)
        by_attribute = np.bincount(np.maximum(grower.attribute, 0), np.sum(gains, axis=0), len(data.attributes))
        importances = by_attribute[list(data.inputs)].astype(np.float64)
        return ForestModel(data.header, trees, normalize_rows(np.maximum(importances, 0)))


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
