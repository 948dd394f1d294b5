"""J48, which is C4.5 release 8: J. R. Quinlan, C4.5: Programs for Machine Learning, 1993."""

from dataclasses import dataclass, replace
from typing import Annotated, ClassVar

import numpy as np

from saracura.classifiers.shared.c45.learner import C45Learner, leaf_text, threshold_writer
from saracura.classifiers.shared.c45.nodes import NO_ORDER, ROOT, Space, Table, branch_out, inherit_order, plant, sift
from saracura.classifiers.shared.c45.pruning import Confidence, collapse, prune
from saracura.classifiers.shared.c45.splits import (
    Settings,
    can_split,
    choose_test,
    gain_needed,
    is_admitted,
    net_gain,
    seen_value,
    weigh_up,
    winner,
)
from saracura.classifiers.shared.c45.tally import Bench
from saracura.classifiers.shared.c45.training import Training
from saracura.compute.jit import fast, kernel
from saracura.data import Dataset
from saracura.history import Document
from saracura.history.arguments import table_of
from saracura.models.trees.tree import CUT, TreeModel
from saracura.models.trees.working import Offer, TreeLearner
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.stored import stored
from saracura.schemes import Model, Option, Trainer


@stored("model.j48")
@dataclass(frozen=True, eq=False)
class J48Model(TreeModel):
    pruned: bool
    binary_splits: bool

    def describe(self) -> str:
        def leaf(node: int) -> str:
            return leaf_text(self.verdict(node), self.tree.weights[node], self.errors(node))

        return (
            f"J48 {'pruned' if self.pruned else 'unpruned'} tree\n------------------\n"
            f"{self.outline('|   ', leaf, threshold_writer(self.binary_splits))}\n\n"
            f"Number of Leaves  : \t{self.tree.leaves}\n\nSize of the tree : \t{len(self.tree)}\n"
        )


@dataclass(frozen=True)
class J48(C45Learner, TreeLearner):
    """Grow a decision tree, then prune the parts that only fit noise (C4.5).

    Each node tests the attribute that best tells the classes apart, by gain ratio. A row that lacks the tested value
    goes down every branch, in parts. A leaf such as "yes (14.0/2.0)" holds 14 training rows, 2 of them of another
    class.
    """

    group = "trees"
    prunes = True
    criterion = "gain ratio"
    weka_ignored: ClassVar = {"-L": False, "-Q": True, "-N": True}

    raising: Annotated[
        bool, Option("Let pruning put a node's heaviest branch in its place.", "-S", label="Subtree raising")
    ] = True
    collapse: Annotated[bool, Option("Drop the tests that mend no error on the training rows.", "-O")] = True
    laplace: Annotated[
        bool,
        Option("Add 1 to each class in a leaf, so that no probability is 0 or 1.", "-A", label="Laplace smoothing"),
    ] = False

    def fit(self, data: Dataset | Document) -> Model:
        data = table_of(data)
        return self.trainer(data)(np.arange(len(data)))

    def trainer(self, data: Dataset) -> Trainer:
        # Rows whose class is missing are passed on, because Weka's J48 takes thresholds from them too.
        self.check(data)
        return self._trainer(data)

    def grown(self, data: Dataset, root: int | None = None, pruned: bool = True) -> J48Model:
        scheme = replace(self, unpruned=False) if pruned else replace(self, unpruned=True, collapse=False)
        return scheme._learn(Training(data), np.arange(len(data)), -1 if root is None else data.inputs.index(root))

    def offers(self, data: Dataset, rows: Ints, weights: Floats) -> list[Offer]:
        whole = np.zeros(len(data))
        whole[rows] = weights
        training = Training(data.with_weights(whole))
        table, bench, settings = training.table, training.bench(), self._settings(training, len(data), thorough=True)
        weigh = fast(_weigh_up_root, 10 * len(rows) * len(data.inputs))
        space = training.run(rows, lambda space: weigh(table, settings, space, bench, len(rows)))
        splits = can_split(space.nodes[ROOT], settings.minimum)
        best = winner(table.labels, bench.candidates, settings.many_labels) if splits else -1
        needed = gain_needed(table.labels, bench.candidates, settings.many_labels)
        offers, everything, lines = [], np.ones(len(data), bool), np.cumsum(table.labels == 0) - 1
        for j, found in enumerate(bench.candidates):
            test, value = int(found["test"]), float(found["value"])
            if not found["possible"]:
                few = f"No useful split with {self.minimum} rows a side"
                offers.append(Offer(data.inputs[j], None, obstacle=few))
                continue
            if test == CUT and self.cut_at_values:
                value = seen_value(table.order[lines[j]], table.values[j], everything, value)
            obstacle = "" if net_gain(found) >= needed else "Gain below the average"
            if needed == np.inf:
                obstacle = "Too many labels for so few rows"
            if not is_admitted(found):
                obstacle = "Gain below the cost of the cut"
            offers.append(Offer(data.inputs[j], test, value, j == best, float(found["charge"]), obstacle))
        return offers

    def _learn(self, training: Training, rows: Ints, root: int = -1) -> J48Model:
        size = int(training.labelled[rows].sum())
        self._need_rows(size, training.header)
        table, settings = training.table, self._settings(training, len(rows), root, root >= 0)
        steps = training.steps(rows, self.minimum)

        def work(space: Space) -> int:
            made = fast(_grow, steps)(table, settings, space, training.bench(), size, self.collapse)
            if made < 0 or self.unpruned:
                return made
            confidence = Confidence.at(self.confidence)
            return fast(prune, steps / 4)(table, space, made, confidence, self.raising, training.complete)

        tree = training.tree(training.run(rows, work), fill_empty=True, prior=self.laplace)
        return J48Model(training.header, tree, not self.unpruned, self.binary_splits)


@kernel
def _weigh_up_root(table: Table, settings: Settings, space: Space, bench: Bench, size: int) -> int:
    plant(table, space, size)
    sift(table.order.reshape(-1), space.trained, space.order)
    weigh_up(table, settings, space, bench, ROOT)
    return 1


@kernel
def _grow(table: Table, settings: Settings, space: Space, bench: Bench, size: int, collapsing: bool) -> int:
    """Split nodes, depth first, until none has a test worth making. Returns how many were made."""
    nodes = space.nodes
    plant(table, space, size)
    sift(table.order.reshape(-1), space.trained, space.order)
    index, made = ROOT, ROOT + 1
    while index >= 0:
        node = nodes[index]
        following = node["next"]
        if can_split(node, settings.minimum):
            if index and not inherit_order(
                table, space, index, bench.member, following == nodes[node["parent"]]["next"]
            ):
                return NO_ORDER
            if choose_test(table, settings, space, bench, index):
                first, made = made, branch_out(table, space, index, made)
                if made < 0:
                    return made
                # The largest child goes last and takes over its parent's sorted block, so few blocks are ever held.
                largest = first
                for child in range(first, made):
                    if nodes[child]["size"] > nodes[largest]["size"]:
                        largest = child
                nodes[largest]["next"], following = following, largest
                for child in range(first, made):
                    if child != largest:
                        nodes[child]["next"], following = following, child
        index = following
    if collapsing:
        collapse(nodes, made)
    return made
