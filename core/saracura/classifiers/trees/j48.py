"""J48, which is C4.5 release 8: J. R. Quinlan, C4.5: Programs for Machine Learning, 1993."""

from dataclasses import dataclass, replace
from typing import Annotated, ClassVar

import numpy as np

from saracura.classifiers.shared.c45.learner import C45Learner, leaf_text, threshold_writer
from saracura.classifiers.shared.c45.nodes import (
    ORDER_FULL,
    ROOT,
    TrainingArrays,
    Workspace,
    add_children,
    copy_members,
    inherit_order,
    init_root,
)
from saracura.classifiers.shared.c45.pruning import Confidence, collapse, prune
from saracura.classifiers.shared.c45.splits import (
    Settings,
    can_split,
    choose_best,
    choose_test,
    evaluate_splits,
    is_admitted,
    largest_value_up_to,
    min_gain,
    net_gain,
)
from saracura.classifiers.shared.c45.tally import SplitBuffers
from saracura.classifiers.shared.c45.training import PresortedData
from saracura.compute.jit import fast, kernel
from saracura.data import Dataset
from saracura.history.arguments import Table, as_dataset
from saracura.models.trees.learner import SplitCandidate, TreeLearner
from saracura.models.trees.tree import CUT, TreeModel
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.messages import Message
from saracura.runtime.stored import stored
from saracura.schemes import Model, Option, Trainer


@stored("model.j48")
@dataclass(frozen=True, eq=False)
class J48Model(TreeModel):
    pruned: bool
    binary_splits: bool

    def describe(self) -> str:
        def leaf(node: int) -> str:
            return leaf_text(self.prediction_text(node), self.tree.weights[node], self.errors(node))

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
    criterion = Message("gain ratio")
    weka_ignored: ClassVar = {"-L": False, "-Q": True, "-N": True}

    subtree_raising: Annotated[
        bool, Option("Let pruning put a node's heaviest branch in its place.", "-S", label="Subtree raising")
    ] = True
    collapse: Annotated[bool, Option("Drop the tests that mend no error on the training rows.", "-O")] = True
    laplace: Annotated[
        bool,
        Option("Add 1 to each class in a leaf, so that no probability is 0 or 1.", "-A", label="Laplace smoothing"),
    ] = False

    def fit(self, data: Table) -> Model:
        data = as_dataset(data)
        return self.trainer(data)(np.arange(len(data)))

    def trainer(self, data: Dataset) -> Trainer:
        # Rows whose class is missing are passed on, because Weka's J48 takes thresholds from them too.
        self.check(data)
        return self._trainer(data)

    def grow(self, data: Dataset, root: int | None = None, pruned: bool = True) -> J48Model:
        scheme = replace(self, unpruned=False) if pruned else replace(self, unpruned=True, collapse=False)
        return scheme._learn(PresortedData(data), np.arange(len(data)), -1 if root is None else data.inputs.index(root))

    def split_candidates(self, data: Dataset, rows: Ints, weights: Floats) -> list[SplitCandidate]:
        node_weights = np.zeros(len(data))
        node_weights[rows] = weights
        training = PresortedData(data.with_weights(node_weights))
        table, buffers, settings = (
            training.arrays,
            training.make_buffers(),
            self._settings(training, len(data), thorough=True),
        )
        evaluate_root = fast(_evaluate_root, 10 * len(rows) * len(data.inputs))
        space = training.run(rows, lambda space: evaluate_root(table, settings, space, buffers, len(rows)))
        is_splittable = can_split(space.nodes[ROOT], settings.min_leaf_size)
        best = choose_best(table.n_labels, buffers.candidates, settings.many_labels) if is_splittable else -1
        needed = min_gain(table.n_labels, buffers.candidates, settings.many_labels)
        candidates, all_rows, numeric_indices = [], np.ones(len(data), bool), np.cumsum(table.n_labels == 0) - 1
        for j, found in enumerate(buffers.candidates):
            test, value = int(found["test"]), float(found["value"])
            if not found["possible"]:
                reason: str = Message(
                    "No useful split with {min_leaf_size} rows a side", min_leaf_size=self.min_leaf_size
                )
                candidates.append(SplitCandidate(data.inputs[j], None, rejection_reason=reason))
                continue
            if test == CUT and self.cut_at_values:
                value = largest_value_up_to(table.order[numeric_indices[j]], table.values[j], all_rows, value)
            reason = "" if net_gain(found) >= needed else Message("Gain below the average")
            if needed == np.inf:
                reason = Message("Too many labels for so few rows")
            if not is_admitted(found):
                reason = Message("Gain below the cost of the cut")
            candidates.append(
                SplitCandidate(data.inputs[j], test, value, j == best, float(found["mdl_penalty"]), reason)
            )
        return candidates

    def _learn(self, training: PresortedData, rows: Ints, root_input: int = -1) -> J48Model:
        size = int(training.labelled[rows].sum())
        self._check_has_rows(size, training.header)
        table, settings = training.arrays, self._settings(training, len(rows), root_input, thorough=root_input >= 0)
        steps = training.estimate_steps(rows, self.min_leaf_size)

        def work(space: Workspace) -> int:
            n_nodes = fast(_split_nodes, steps)(table, settings, space, training.make_buffers(), size, self.collapse)
            if n_nodes < 0 or self.unpruned:
                return n_nodes
            confidence = Confidence.at(self.confidence)
            return fast(prune, steps / 4)(table, space, n_nodes, confidence, self.subtree_raising, training.complete)

        tree = training.extract_tree(training.run(rows, work), fill_empty=True, prior=self.laplace)
        return J48Model(training.header, tree, not self.unpruned, self.binary_splits)


@kernel
def _evaluate_root(
    table: TrainingArrays, settings: Settings, space: Workspace, buffers: SplitBuffers, size: int
) -> int:
    init_root(table, space, size)
    copy_members(table.order.reshape(-1), space.is_learned_from, space.order)
    evaluate_splits(table, settings, space, buffers, ROOT)
    return 1


@kernel
def _split_nodes(
    table: TrainingArrays, settings: Settings, space: Workspace, buffers: SplitBuffers, size: int, collapsing: bool
) -> int:
    """Split nodes, depth first, until none has a test worth making. Return the number of nodes, or an error code.

    The nodes still to visit form a list, linked by their `next`. For each: take its rows' order from its parent, choose
    the test with the best gain ratio, partition its rows among new children, and put those at the front of the list.
    """
    nodes = space.nodes
    init_root(table, space, size)
    copy_members(table.order.reshape(-1), space.is_learned_from, space.order)
    index, n_nodes = ROOT, ROOT + 1
    while index >= 0:
        node = nodes[index]
        following = node["next"]
        if can_split(node, settings.min_leaf_size):
            is_last_child = index != ROOT and following == nodes[node["parent"]]["next"]
            if index != ROOT and not inherit_order(table, space, index, buffers.member, is_last_child):
                return ORDER_FULL
            if choose_test(table, settings, space, buffers, index):
                first, n_nodes = n_nodes, add_children(table, space, index, n_nodes)
                if n_nodes < 0:
                    return n_nodes
                # The largest child goes last and takes over its parent's sorted block, so few blocks are ever held.
                largest = first
                for child in range(first, n_nodes):
                    if nodes[child]["size"] > nodes[largest]["size"]:
                        largest = child
                nodes[largest]["next"], following = following, largest
                for child in range(first, n_nodes):
                    if child != largest:
                        nodes[child]["next"], following = following, child
        index = following
    if collapsing:
        collapse(nodes, n_nodes)
    return n_nodes
