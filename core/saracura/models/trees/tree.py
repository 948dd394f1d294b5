"""A decision tree as every tree learner hands it over, and as windows read it."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from saracura.compute.jit import fast, inner_kernel, kernel
from saracura.data import Attribute, Dataset, Kind
from saracura.data.validation import is_within
from saracura.models.trees.scoring import Scorer, score_in_blocks
from saracura.runtime.arrays import Array, Floats, Ints
from saracura.runtime.messages import Message, date_text, format_number, tr, translate
from saracura.runtime.numbers import format_like_java, format_rounded, rounded_numeral
from saracura.runtime.stored import require, stored
from saracura.schemes.families.classifier import Model
from saracura.text.dates import format_date

# The kinds of test. The first two may have a third branch, for missing values.
CUT = 0  # up to the value, and above it
ONE_LABEL = 1  # the label at position `value`, and the others
EACH_LABEL = 2  # a branch for each label
BELOW = 3  # below the value, and from it on

LEAF = -1
"""What a leaf has for an attribute."""
EPSILON = 1e-6
"""Weights that differ by less than this are equal."""

BATCH_ROWS = 64

_WALK = np.dtype([("feature", "u4"), ("test", "u4"), ("first_child", "u4"), ("n_children", "u4"), ("value", "f8")])


def threshold_text(value: float) -> str:
    """A threshold as Weka's trees print it."""
    return format_rounded(value, 6)


@dataclass(frozen=True)
class Condition:
    """What a row must be like to take one branch of a test."""

    attribute: Attribute
    test: int
    value: float
    branch: int

    def text(self, number: Callable[[float], str] = format_like_java) -> str:
        """The condition as in Weka's text, given a way to write thresholds. Those of dates are written as dates."""
        number = partial(format_date, unit=1) if self.attribute.kind is Kind.DATE else number
        return f"{self.attribute.name} {self._spell(('=', '!=', '<=', '>', '<', '>='), number, 'is missing')}"

    @property
    def outcome(self) -> str:
        """The condition in the user's language, without the attribute's name: `= sunny`, `≤ 75`."""
        return self._spell(("=", "≠", "≤", ">", "<", "≥"), self._readable, tr("is missing"))

    @cached_property
    def caption(self) -> str:
        return f"{self.attribute.name} {self.outcome}"

    def _spell(self, signs: tuple[str, ...], number: Callable[[float], str], missing: str) -> str:
        if self.test == EACH_LABEL:
            return f"= {self.attribute.labels[self.branch]}"
        if self.branch == 2:
            return missing
        if self.test == ONE_LABEL:
            return f"{signs[self.branch]} {self.attribute.labels[int(self.value)]}"
        return f"{signs[(2 if self.test == CUT else 4) + self.branch]} {number(self.value)}"

    def _readable(self, value: float) -> str:
        if self.attribute.kind is Kind.DATE:
            return translate(self.attribute.caption(value) or "")
        return format_number(value, ".12g")


@stored("tree")
@dataclass(frozen=True, eq=False)
class Tree:
    """Nodes in arrays. The root is node 0, and a node's children stand side by side, somewhere after it."""

    attribute: Ints
    """The position in the header of the attribute that each node tests, or LEAF."""
    test: Ints
    value: Floats
    first_child: Ints
    """The first child."""
    n_children: Ints
    share: Floats
    """How much of a row comes here when it lacks the value that the parent tests."""
    counts: Floats
    """The training weight at each node, as (n_nodes, n_classes) or, for a numeric class, (n_nodes, 1)."""
    output: Floats
    """What each node predicts, as (n_nodes, n_outputs), in the form of `Model.scores`."""

    def __len__(self) -> int:
        return len(self.attribute)

    @property
    def leaves(self) -> int:
        return int((self.n_children == 0).sum())

    @cached_property
    def weights(self) -> Floats:
        weights: Floats = self.counts.sum(axis=1)
        return weights

    @cached_property
    def parents(self) -> Ints:
        parents = np.full(len(self), -1)
        for node in np.flatnonzero(self.n_children):
            parents[self.first_child[node] : self.first_child[node] + self.n_children[node]] = node
        return parents

    def children(self, node: int) -> range:
        return range(self.first_child[node], self.first_child[node] + self.n_children[node])

    def path(self, node: int) -> list[int]:
        """The nodes from just below the root down to this one."""
        path = []
        while node > 0:
            path.append(node)
            node = int(self.parents[node])
        return path[::-1]

    def walk(self) -> Iterator[tuple[int, int]]:
        """Each node with its depth, in the order in which a tree is read."""
        waiting = [(0, 0)]
        while waiting:
            node, depth = waiting.pop()
            yield node, depth
            waiting.extend((child, depth + 1) for child in reversed(self.children(node)))

    def tested(self) -> Ints:
        """The positions of the attributes that the tree tests, ascending."""
        return np.flatnonzero(np.bincount(self.attribute[self.attribute != LEAF]))

    def validate_for(self, header: Dataset) -> None:
        """Reject a tree from a file unless every walk down it, on rows with these attributes, ends in a leaf."""
        size, splits = len(self), np.flatnonzero(self.n_children)
        arrays = self.attribute, self.test, self.value, self.first_child, self.n_children, self.share
        require(size, len(self.counts) == size, *(array.shape == (size,) for array in arrays))
        tests, first, branches = self.test[splits], self.first_child[splits], self.n_children[splits].astype(np.int64)
        labels = np.array([len(each.labels) if each.is_nominal else -1 for each in header.attributes])
        require(
            self.output.shape == (size, len(header.class_attribute.labels) or 1),
            is_within(self.attribute, LEAF, len(header.attributes)),
            np.isin(tests, (CUT, ONE_LABEL, EACH_LABEL, BELOW)).all(),
            np.isin(self.attribute[splits], header.inputs).all(),
            np.where(tests == EACH_LABEL, branches == labels[self.attribute[splits]], branches >= 2).all(),
            (branches > 0).all(),
            ((first > splits) & (first + branches <= size)).all(),
            branches.sum() < size,
        )

    def scorer(self, tested: Ints, rows: int) -> Scorer:
        """A function that scores about this many rows from the attributes in `tested`, among them its own."""
        nodes = np.empty(len(self), _WALK)
        nodes["feature"] = np.searchsorted(tested, np.arange(self.attribute.max() + 2)).take(self.attribute)
        nodes["first_child"], nodes["n_children"] = self.first_child, self.n_children
        # Below a value is up to the float before it, so the walk needs only one kind of cut.
        nodes["test"], nodes["value"], below = self.test, self.value, np.flatnonzero(self.test == BELOW)
        nodes["test"][below], nodes["value"][below] = CUT, np.nextafter(self.value[below], -np.inf)
        predict = fast(_predict, rows * (8 * math.log2(len(self)) + self.output.shape[1]))
        return partial(predict, nodes, np.array(self.share, np.float64), np.array(self.output, np.float64, order="C"))


@dataclass(frozen=True, eq=False)
class TreeModel(Model):
    """A model that is one tree. A learner's own model adds only `describe`."""

    tree: Tree

    def validate(self) -> None:
        self.tree.validate_for(self.header)

    def scores(self, data: Dataset) -> Floats:
        tested = self.tree.tested()
        return score_in_blocks(self.tree.scorer(tested, len(data)), data, tested, self.tree.output.shape[1])

    def condition(self, node: int) -> Condition:
        """What leads to a node from its parent."""
        tree, parent = self.tree, self.tree.parents[node]
        attribute = self.header.attributes[tree.attribute[parent]]
        return Condition(
            attribute, int(tree.test[parent]), float(tree.value[parent]), int(node - tree.first_child[parent])
        )

    def label(self, node: int) -> int | None:
        """The position of the class that a node predicts; None if it predicts a number, or nothing."""
        if not self.class_attribute.is_nominal or not self.tree.output[node].any():
            return None
        while node and self.tree.weights[node] < EPSILON:
            node = self.tree.parents[node]
        present = (self.tree.counts[node] > EPSILON).nonzero()[0]
        return int(present[majority(self.tree.counts[node, present])]) if len(present) else 0

    def prediction_text(self, node: int) -> str:
        """What a node predicts, in words."""
        if self.class_attribute.kind is Kind.DATE:
            return date_text(format_date(self.tree.output[node, 0]))
        if not self.class_attribute.is_nominal:
            return rounded_numeral(self.tree.output[node, 0], 4)
        label = self.label(node)
        return Message("unclassified") if label is None else self.class_attribute.labels[label]

    def errors(self, node: int) -> float:
        """The training weight that a node gets wrong as a leaf."""
        label = self.label(node)
        return 0.0 if label is None else float(self.tree.weights[node] - self.tree.counts[node, label])

    def reach(self, node: int, data: Dataset) -> tuple[Ints, Floats]:
        """The positions and weights of the labelled rows that reach a node.

        A row that lacks a tested value arrives with only a part of its weight.
        """
        rows = np.flatnonzero(~data.missing(data.class_position))
        parts = np.ones(len(rows))
        for step in self.tree.path(node):
            condition, j = self.condition(step), int(self.tree.attribute[self.tree.parents[step]])
            values = data.cells(j, rows)
            taken = branch_of(condition.test, condition.value, values) == condition.branch
            parts = parts * np.where(data.attributes[j].missing(values), self.tree.share[step], taken)
            rows, parts = rows[parts > 0], parts[parts > 0]
        return rows, data.weights[rows] * parts

    def rows_at(self, node: int, data: Dataset) -> Dataset:
        """The rows that `reach` a node, as a table."""
        rows, weights = self.reach(node, data)
        return data.take(rows).with_weights(weights)

    def verdict(self, node: int, decimals: int) -> str:
        """A node's likeliest label, or its number, for Weka's text."""
        output, labels = self.tree.output[node], self.class_attribute.labels
        if self.class_attribute.kind is Kind.DATE:
            return format_date(output[0])
        return labels[output.argmax()] if labels else format_rounded(output[0], decimals)

    def outline(
        self,
        indent: str,
        leaf: Callable[[int], str],
        number: Callable[[float], str] = threshold_text,
        colon: str = ": ",
    ) -> str:
        """The tree as Weka prints it: a line for each branch, and `leaf` of the node where it ends."""
        return "".join(
            (f"\n{indent * (depth - 1)}{self.condition(node).text(number)}" if node else "")
            + ("" if self.tree.n_children[node] else colon + leaf(node))
            for node, depth in self.tree.walk()
        )


def normalize_rows(counts: Floats) -> Floats:
    """Divide each row of a matrix by its sum. A row of zeros stays so."""
    totals = counts.sum(axis=-1, keepdims=True)
    shares: Floats = counts / np.where(totals > 0, totals, 1)
    return shares


@kernel
def branch_of(test: int, value: float, known: Any) -> Any:
    """The branch that a known value takes, as a number of any type. It serves for an array of values too."""
    if test == CUT:
        return known > value
    if test == BELOW:
        return known >= value
    return known != value if test == ONE_LABEL else known


@inner_kernel
def majority(counts: Floats) -> int:
    """The index of the heaviest class; the first, where some tie."""
    best, max_weight = 0, 0.0
    for k in range(len(counts)):
        if counts[k] - max_weight > EPSILON:
            best, max_weight = k, counts[k]
    return best


@kernel
def _predict(nodes: Array, share: Floats, output: Floats, values: Floats, scores: Floats) -> None:
    forks, taken = np.empty(len(nodes), np.int64), np.empty(len(nodes), np.int64)
    parts, sums = np.empty(len(nodes)), np.empty(output.shape)
    reached, going = np.empty(BATCH_ROWS, np.uint32), np.empty(BATCH_ROWS, np.uint32)
    for start in range(0, len(scores), BATCH_ROWS):
        batch = scores[start : start + BATCH_ROWS]
        _descend_batch(nodes, values, start, reached[: len(batch)], going)
        for i in range(len(batch)):
            index = reached[i]
            if nodes[index]["n_children"]:
                forks[0], taken[0], parts[0] = index, 0, 1.0
                _split_row(nodes, share, output, values, start + i, forks, taken, parts, sums)
                for k in range(output.shape[1]):
                    batch[i, k] = sums[0, k]
            else:
                for k in range(output.shape[1]):
                    batch[i, k] = output[index, k]


@inner_kernel
def _descend_batch(nodes: Array, values: Floats, start: int, reached: Array, going: Array) -> None:
    """Follow some rows from the root to a leaf, or to a test of a value that they lack.

    They go down a level at a time. No step then waits for the one before, and the processor has no turn to guess.
    """
    # Rows that lie close together, as on a grid, pass most cuts all on one side.
    top, start = 0, max(start, 0)
    while nodes[top]["n_children"] and nodes[top]["test"] == CUT:
        feature, cut = values[nodes[top]["feature"], start : start + len(reached)], nodes[top]["value"]
        below, above = 0, 0
        for i in range(len(feature)):
            below, above = below + (feature[i] <= cut), above + (feature[i] > cut)
        if max(below, above) < len(feature):
            break
        top = nodes[top]["first_child"] + (above > 0)
    for i in range(len(reached)):
        reached[i], going[i] = top, i
    count = len(reached) if nodes[top]["n_children"] else 0
    while count:
        before, count = count, 0
        for slot in range(before):
            i = going[slot]
            node = nodes[reached[i]]
            x = values[node["feature"], start + i]
            if not math.isnan(x):
                child = np.uint32(node["first_child"] + _step(node, x))
                reached[i], going[count] = child, i
                count += nodes[child]["n_children"] > 0


@inner_kernel
def _step(node: Any, known: float) -> int:
    # A cut's branch is quicker to find alone, as it need not pass through a float.
    return int(known > node["value"]) if node["test"] == CUT else int(branch_of(node["test"], node["value"], known))


@inner_kernel
def _split_row(
    nodes: Array,
    share: Floats,
    output: Floats,
    values: Floats,
    row: int,
    forks: Ints,
    taken: Ints,
    parts: Floats,
    sums: Floats,
) -> None:
    """Send a row down all branches of `forks[0]`, and leave what they predict in `sums[0]`.

    The last four arrays are a stack, with a level for each fork. Each sums its own branches, to round as Weka does.
    """
    depth, classes = 0, output.shape[1]
    for k in range(classes):
        sums[0, k] = 0.0
    while depth or taken[0] < nodes[forks[0]]["n_children"]:
        if taken[depth] == nodes[forks[depth]]["n_children"]:
            depth -= 1
            for k in range(classes):
                sums[depth, k] += sums[depth + 1, k]
            continue
        child = nodes[forks[depth]]["first_child"] + taken[depth]
        taken[depth] += 1
        part, index = parts[depth] * share[child], child
        while nodes[index]["n_children"] and not math.isnan(values[nodes[index]["feature"], row]):
            index = nodes[index]["first_child"] + _step(nodes[index], values[nodes[index]["feature"], row])
        if nodes[index]["n_children"]:
            depth += 1
            forks[depth], taken[depth], parts[depth] = index, 0, part
            for k in range(classes):
                sums[depth, k] = 0.0
        else:
            for k in range(classes):
                sums[depth, k] += part * output[index, k]
