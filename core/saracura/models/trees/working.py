"""The working behind a tree, as a textbook sets it out by hand."""

from dataclasses import dataclass

import numpy as np

from saracura.data import Attribute, Dataset
from saracura.models.trees.learner import SplitCandidate, TreeLearner
from saracura.models.trees.tree import EACH_LABEL, EPSILON, Condition, TreeModel, branch_of, normalize_rows
from saracura.runtime.arrays import Floats
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message


@dataclass(frozen=True, eq=False)
class ScoredSplit:
    """A candidate test with its entropies and gains, in bits."""

    split: SplitCandidate
    attribute: Attribute
    branches: tuple[Condition, ...]
    counts: Floats
    """The weight of each class on each branch."""
    missing_weight: float
    """The weight of the rows that take no one branch."""

    @property
    def entropies(self) -> Floats:
        return entropy(self.counts)

    @property
    def conditional_entropy(self) -> float:
        """The entropy that is left after the split."""
        return float(normalize_rows(self.counts.sum(axis=1)) @ self.entropies)

    @property
    def gain(self) -> float:
        """The information gain. Rows that lack the value gain nothing."""
        known = self.counts.sum(axis=0)
        gained = (
            (entropy(known) - self.conditional_entropy) * known.sum() / max(known.sum() + self.missing_weight, EPSILON)
        )
        return max(float(gained), 0.0)

    @property
    def split_information(self) -> float:
        """The entropy of the branches' sizes."""
        return float(entropy(np.append(self.counts.sum(axis=1), self.missing_weight)))

    @property
    def gain_ratio(self) -> float:
        return (
            max(self.gain - self.split.mdl_penalty, 0) / self.split_information if self.split_information > 0 else 0.0
        )


@dataclass(frozen=True, eq=False)
class NodeWorking:
    node: int
    counts: Floats
    candidates: tuple[ScoredSplit, ...]

    @property
    def entropy(self) -> float:
        return float(entropy(self.counts))


def entropy(counts: Floats) -> Floats:
    """The entropy of counts, in bits, along the last axis."""
    shares = normalize_rows(counts)
    bits: Floats = (shares * np.log2(1 / np.where(shares > 0, shares, 1))).sum(axis=-1)
    return bits


def node_working(scheme: TreeLearner, model: TreeModel, data: Dataset, node: int = 0) -> NodeWorking:
    """What each attribute would gain at a node of a tree that was learned from `data`."""
    rows, weights = model.reach(node, data)
    classes, target = len(data.class_attribute.labels), data.target[rows]

    def worked(split: SplitCandidate) -> ScoredSplit:
        attribute, test = data.attributes[split.position], split.test
        if test is None:
            return ScoredSplit(split, attribute, (), np.zeros((0, classes)), float(weights.sum()))
        values = data.numbers(split.position)[rows]
        size = len(attribute.labels) if test == EACH_LABEL else 2
        row_branches = np.where(np.isnan(values), size, branch_of(test, split.value, values)).astype(np.int64)
        counts = np.bincount(row_branches * classes + target, weights, (size + 1) * classes).reshape(-1, classes)
        size += split.missing_branch
        branches = tuple(Condition(attribute, test, split.value, branch) for branch in range(size))
        return ScoredSplit(split, attribute, branches, counts[:size].astype(float), float(counts[size:].sum()))

    splits = scheme.split_candidates(data, rows, weights) if len(rows) else []
    return NodeWorking(node, np.bincount(target, weights, classes).astype(float), tuple(map(worked, splits)))


def grow_from_root(scheme: TreeLearner, data: Dataset, root: int | None, pruned: bool) -> TreeModel:
    """Grow a tree with a chosen root, and raise if that attribute cannot split the rows."""
    model = scheme.grow(data, root, pruned=False)
    if root is not None and model.tree.attribute[0] != root:
        name = data.attributes[root].name
        raise SaracuraError(
            Message(
                "{scheme} finds no test of '{name}' that splits these rows. Pick another root.",
                scheme=scheme.name,
                name=name,
            )
        )
    return scheme.grow(data, root) if pruned and scheme.prunes else model
