"""PART: E. Frank and I. H. Witten, Generating accurate rule sets without global optimization, ICML 1998."""

import math
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from saracura.classifiers.shared.c45.cuts import LN2, x_log_x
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
from saracura.classifiers.shared.c45.pruning import MARGIN, Confidence, leaf_estimate
from saracura.classifiers.shared.c45.splits import Settings, can_split, choose_test
from saracura.classifiers.shared.c45.tally import SplitBuffers
from saracura.classifiers.shared.c45.training import PresortedData
from saracura.compute.jit import fast, inner_kernel, kernel
from saracura.compute.jobs import progress
from saracura.models.rule_list import CONDITION, RuleList, RuleListBuilder, coverage
from saracura.models.trees.tree import EPSILON, majority
from saracura.runtime.arrays import Array, Bools, Floats, Ints
from saracura.runtime.messages import Message
from saracura.runtime.stored import stored

# Small rules are learned many to a call, since threads must queue for Python's lock after each call.
CELLS_PER_CALL = 1_000_000


@stored("model.part")
@dataclass(frozen=True, eq=False)
class PartModel(RuleList):
    counts: Floats
    weights: Floats
    binary_splits: bool

    def describe(self) -> str:
        number, rules = threshold_writer(self.binary_splits), []
        for conditions, counts, weight in zip(self.rules(), self.counts, self.weights, strict=True):
            label = majority(counts)
            verdict = leaf_text(self.class_attribute.labels[label], weight, weight - counts[label])
            rules.append(" AND\n".join(condition.text(number) for condition in conditions) + f": {verdict}\n\n")
        return f"PART decision list\n------------------\n\n{''.join(rules)}Number of Rules  : \t{len(rules)}\n"


@dataclass(frozen=True)
class PART(C45Learner):
    """Learn a list of rules, each the best leaf of a partly grown decision tree.

    The rows that a rule covers are set aside, and the next rule is learned from the rest. So read the list from the
    top: the first rule that matches a row decides, and the last matches everything.
    """

    group = "rules"
    weka_ignored: ClassVar = {"-Q": True, "-N": True}

    def _learn(self, training: PresortedData, rows: Ints) -> PartModel:
        settings, confidence = self._settings(training, len(rows)), Confidence.at(self.confidence)
        steps = 3 * training.estimate_steps(rows, self.min_leaf_size)
        batches: list[_Rules] = []

        def work(space: Workspace) -> int:
            batches.clear()
            buffers, size = training.make_buffers(), len(rows)
            while size:
                progress(Message("Learning rules"), len(rows) - size, len(rows))
                max_rules = min(size, 1 + CELLS_PER_CALL // (size * (len(training.inputs) + training.n_classes)))
                rules = _Rules.empty(max_rules, 2 * len(space.nodes), training.n_classes)
                made, size = fast(_next_rules, steps)(
                    training.arrays, settings, space, buffers, size, not batches, confidence, self.unpruned, rules
                )
                if made < 0:
                    return made
                batches.append(rules.first(made))
            return 0

        training.run(rows, work)
        builder = RuleListBuilder(training.header)
        for conditions, lengths, counts, weights in batches:
            builder.add(conditions, counts / np.where(weights > 0, weights, 1)[:, None], lengths)
        _, _, all_counts, all_weights = zip(*batches, strict=True)
        return builder.build(PartModel, np.concatenate(all_counts), np.concatenate(all_weights), self.binary_splits)


class _Rules(NamedTuple):
    """Some rules' conditions, end to end; and each rule's length, weight by class and whole weight."""

    conditions: Array
    lengths: Ints
    counts: Floats
    weights: Floats

    @classmethod
    def empty(cls, rules: int, conditions: int, classes: int) -> "_Rules":
        return cls(
            np.empty(conditions, CONDITION), np.empty(rules, np.int64), np.empty((rules, classes)), np.empty(rules)
        )

    def first(self, count: int) -> "_Rules":
        conditions = self.conditions[: self.lengths[:count].sum()].copy()
        return _Rules(conditions, self.lengths[:count], self.counts[:count], self.weights[:count])


@kernel
def _next_rules(
    table: TrainingArrays,
    settings: Settings,
    space: Workspace,
    buffers: SplitBuffers,
    size: int,
    is_first: bool,
    confidence: Confidence,
    unpruned: bool,
    rules: _Rules,
) -> tuple[int, int]:
    """Write as many rules as fit, and drop what they cover. Returns how many they are, and the rows that are left."""
    if is_first:
        copy_members(table.order.reshape(-1), space.is_learned_from, space.order)
    made, path = 0, rules.conditions
    while size and made < len(rules.lengths) and len(path) >= len(space.nodes):
        init_root(table, space, size)
        last = _grow_partly(table, settings, space, buffers, confidence, unpruned)
        if last < 0:
            return last, 0
        leaf = _heaviest_leaf(space.nodes, last)
        length = _write_path(space.nodes, leaf, path)
        rules.lengths[made], rules.weights[made] = length, space.nodes[leaf]["weight"]
        for k in range(rules.counts.shape[1]):
            rules.counts[made, k] = space.counts[leaf, k]
        size = _drop_covered(table, space, buffers.member, path, length)
        made, path = made + 1, path[length:]
    return made, size


@inner_kernel
def _grow_partly(
    table: TrainingArrays,
    settings: Settings,
    space: Workspace,
    buffers: SplitBuffers,
    confidence: Confidence,
    unpruned: bool,
) -> int:
    """Expand the purest children first, and stop at the first subtree that pruning leaves standing. Returns it."""
    nodes = space.nodes
    index, made = ROOT, ROOT + 1
    while True:
        node = nodes[index]
        if not node["visited"]:
            node["visited"] = 1
            if can_split(node, settings.min_leaf_size):
                if index:
                    # The root's block is needed again for the next rule.
                    is_last = node["parent"] > 0 and _purest(nodes, node["parent"]) < 0
                    if not inherit_order(table, space, index, buffers.member, is_last):
                        return ORDER_FULL
                if choose_test(table, settings, space, buffers, index):
                    made = add_children(table, space, index, made)
                    if made < 0:
                        return made
                    _note_entropies(table, space, index, settings.min_leaf_size)
        if node["n_children"]:
            child = _purest(nodes, index)
            if child >= 0:
                node["next"], index = child, child
                continue
            as_tree = 0.0
            for child in range(node["first_child"], node["first_child"] + node["n_children"]):
                as_tree += leaf_estimate(nodes[child], confidence)
            if unpruned or leaf_estimate(node, confidence) >= as_tree + MARGIN:
                return index
            node["n_children"], made = 0, node["first_child"]
        if not index:
            return 0
        index = node["parent"]


@inner_kernel
def _note_entropies(table: TrainingArrays, space: Workspace, index: int, minimum: float) -> None:
    """Keep each child's entropy in its `estimate`. One that is too light to be expanded gets infinity."""
    node, logs, counts = space.nodes[index], table.x_log_x, space.counts
    node["next"] = -1
    for child in range(node["first_child"], node["first_child"] + node["n_children"]):
        weight = space.nodes[child]["weight"]
        entropy = x_log_x(weight, logs)
        for k in range(counts.shape[1]):
            entropy -= x_log_x(counts[child, k], logs)
        space.nodes[child]["estimate"] = (
            entropy / weight / LN2 if weight > max(minimum - EPSILON, EPSILON) else math.inf
        )


@inner_kernel
def _purest(nodes: Array, index: int) -> int:
    """The child of lowest entropy that is still to be expanded, or -1. A node's `next` is the one expanded last."""
    first, previous = nodes[index]["first_child"], nodes[index]["next"]
    last = first + nodes[index]["n_children"]
    # Among thousands of children most are tied, so look first for a tie with the previous one.
    for child in range(previous + 1 if previous >= 0 else last, last):
        if not nodes[child]["visited"] and nodes[child]["estimate"] - nodes[previous]["estimate"] <= EPSILON:
            return child
    best, lowest = -1, math.inf
    for child in range(first, last):
        if not nodes[child]["visited"] and lowest - nodes[child]["estimate"] > EPSILON:
            best, lowest = child, nodes[child]["estimate"]
    return best


@inner_kernel
def _heaviest_leaf(nodes: Array, index: int) -> int:
    # Every expanded leaf hangs from the path between the root and the node where growth stopped.
    best = index
    while index >= 0:
        node, from_below, max_weight = nodes[index], best, 0.0
        for child in range(node["first_child"], node["first_child"] + node["n_children"]):
            leaf = from_below if nodes[child]["n_children"] else child
            if nodes[child]["visited"] and nodes[leaf]["weight"] - max_weight > EPSILON:
                best, max_weight = leaf, nodes[leaf]["weight"]
        index = node["parent"]
    return best


@inner_kernel
def _write_path(nodes: Array, leaf: int, path: Array) -> int:
    length, index = 0, leaf
    while index:
        length, index = length + 1, nodes[index]["parent"]
    index = leaf
    for slot in range(length - 1, -1, -1):
        parent, condition = nodes[nodes[index]["parent"]], path[slot]
        condition["attribute"], condition["test"] = parent["attribute"], parent["test"]
        condition["value"], condition["branch"] = parent["value"], index - parent["first_child"]
        condition["share"], index = nodes[index]["share"], nodes[index]["parent"]
    return length


@inner_kernel
def _drop_covered(table: TrainingArrays, space: Workspace, member: Bools, path: Array, length: int) -> int:
    """Keep at the root, in its sorted block too, only the part of each row that the rule does not cover."""
    rows, weights, values, size, left = space.rows, space.weights, table.values, space.nodes[0]["size"], 0
    for i in range(size):
        covered = coverage(path, 0, length, values, rows[i])
        if 1 - covered > EPSILON:
            rows[left], weights[left], member[rows[i]] = rows[i], weights[i] * (1 - covered), True
            left += 1
    copy_members(space.order[: size * len(table.order)], member, space.order)
    for i in range(left):
        member[rows[i]] = False
    return left
