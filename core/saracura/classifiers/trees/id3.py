"""Id3: J. R. Quinlan, Induction of decision trees, Machine Learning 1, 1986."""

import math
from dataclasses import dataclass

import numpy as np

from saracura.classifiers.shared.c45.cuts import LN2
from saracura.classifiers.shared.c45.nodes import ROOT, TrainingArrays, Workspace, add_children, init_root
from saracura.classifiers.shared.c45.tally import SplitBuffers, tally_labels
from saracura.classifiers.shared.c45.training import PresortedData
from saracura.compute.jit import fast, inner_kernel, kernel
from saracura.data import Dataset
from saracura.models.trees.learner import SplitCandidate, TreeLearner
from saracura.models.trees.tree import EACH_LABEL, EPSILON, TreeModel
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.stored import stored
from saracura.schemes import Handles, Trainer


@stored("model.id3")
@dataclass(frozen=True, eq=False)
class Id3Model(TreeModel):
    def describe(self) -> str:
        return "Id3\n\n" + self.outline(
            "|  ", lambda node: "null" if self.label(node) is None else self.prediction_text(node)
        )


@dataclass(frozen=True)
class Id3(TreeLearner):
    """Grow a decision tree by information gain, with no pruning.

    It is the forerunner of J48, simple enough to follow by hand, and takes nominal attributes only. A new row that
    ends at a leaf which no training row reached ("null") is left unclassified.
    """

    group = "trees"
    handles = Handles.NOMINAL | Handles.NOMINAL_CLASS

    def grow(self, data: Dataset, root: int | None = None, pruned: bool = True) -> Id3Model:
        known = data.drop_unlabelled()
        return self._learn(PresortedData(known), np.arange(len(known)), -1 if root is None else data.inputs.index(root))

    def split_candidates(self, data: Dataset, rows: Ints, weights: Floats) -> list[SplitCandidate]:
        best = self.grow(data.take(rows)).tree.attribute[0]
        return [SplitCandidate(j, EACH_LABEL, 0.0, j == best) for j in data.inputs]

    def _fit(self, data: Dataset) -> Id3Model:
        return self.grow(data)

    def _trainer(self, data: Dataset) -> Trainer:
        training = PresortedData(data)
        return lambda rows: self._learn(training, rows)

    def _learn(self, training: PresortedData, rows: Ints, root: int = -1) -> Id3Model:
        table, buffers, steps = training.arrays, training.make_buffers(), training.estimate_steps(rows)
        space = training.run(rows, lambda space: fast(_grow, steps)(table, space, buffers, len(rows), root))
        return Id3Model(training.header, training.extract_tree(space, fill_empty=False))


@kernel
def _grow(table: TrainingArrays, space: Workspace, buffers: SplitBuffers, size: int, root: int) -> int:
    init_root(table, space, size)
    index, made = ROOT, ROOT + 1
    while index >= 0:
        node = space.nodes[index]
        following, best, highest = node["next"], -1, 0.0
        if node["errors"]:
            counts = buffers.counts[: tally_labels(table, space, buffers, index, 1.0, False)]
            for j in range(len(table.n_labels)):
                # An input with one label here gains nothing.
                if buffers.is_tallied[j]:
                    gain = _gain(buffers.tally[table.tally_starts[j] :][: table.n_labels[j]], counts, node["weight"])
                    if gain > highest:
                        best, highest = j, gain
        if index == 0 and root >= 0:
            best, highest = root, 1.0
        if highest >= EPSILON:
            node["attribute"], node["test"], node["value"], node["n_children"] = (
                best,
                EACH_LABEL,
                0.0,
                table.n_labels[best],
            )
            first, made = made, add_children(table, space, index, made)
            if made < 0:
                return made
            for child in range(first, made):
                space.nodes[child]["next"], following = following, child
        index = following
    return made


@inner_kernel
def _gain(cells: Floats, counts: Floats, total: float) -> float:
    # Gains are compared exactly, so this order of operations settles ties, and settles them as Weka does.
    gain = _entropy(counts, total)
    for label in range(len(cells)):
        size = 0.0
        for k in range(len(counts)):
            size += cells[label, k]
        if size:
            gain -= size / total * _entropy(cells[label, : len(counts)], size)
    return gain


@inner_kernel
def _entropy(counts: Floats, size: float) -> float:
    total = 0.0
    for count in counts:
        if count:
            total -= count * (math.log(count) / LN2)
    return total / size + math.log(size) / LN2
