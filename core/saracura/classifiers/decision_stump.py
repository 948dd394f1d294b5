"""A tree of one test: W. Iba and P. Langley, Induction of one-level decision trees, ICML 1992."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from saracura.classifiers.zero_r import ZeroR
from saracura.data import Dataset
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.kernels import fast, inner_kernel, kernel
from saracura.runtime.numbers import java_text
from saracura.schemes import Handles, Model
from saracura.schemes.tree import CUT, LEAF, ONE_LABEL, TIE, Tree, TreeModel, frequencies
from saracura.schemes.tree_working import Offer, TreeLearner

BRANCHES = (1, 2, 3)


@dataclass(frozen=True, eq=False)
class StumpModel(TreeModel):
    def label(self, node: int) -> int | None:
        return int(self.tree.output[node].argmax()) if self.class_attribute.is_nominal else None

    def describe(self) -> str:
        labels, output = self.class_attribute.labels, self.tree.output
        cases = {node: self.condition(node).text(java_text) for node in BRANCHES}
        text = "Decision Stump\n\nClassifications\n\n"
        for node, case in cases.items():
            text += f"{case} : {self.verdict(node) if labels else java_text(output[node, 0])}\n"
        if labels:
            text += "\nClass distributions\n\n"
            for node, case in cases.items():
                text += "\t\n".join((f"{case}\n" + "\t".join(labels), "\t".join(map(java_text, output[node])), ""))
        return text


@dataclass(frozen=True)
class DecisionStump(TreeLearner):
    """Make a tree of one test, with a third branch for missing values.

    The test is the one that leaves the least entropy or, for a numeric class, the least squared error. A stump is
    weak alone, and mostly serves inside AdaBoostM1.
    """

    group = "trees"
    handles = Handles.ANY_INPUT | Handles.ANY_CLASS

    def grown(self, data: Dataset, root: int | None = None, pruned: bool = True) -> TreeModel:
        return _stump(data.header, min(_tests(data.labelled(), data.inputs if root is None else [root])))

    def offers(self, data: Dataset, rows: Ints, weights: Floats) -> list[Offer]:
        tests = _tests(data.take(rows).with_weights(weights), data.inputs)
        best = min(tests)
        return [Offer(each.position, each.test, each.value, each is best, missing_branch=True) for each in tests]

    def _fit(self, data: Dataset) -> Model:
        return self.grown(data) if data.inputs else ZeroR().fit(data)


class _Test(NamedTuple):
    loss: float
    position: int
    test: int
    value: float
    sums: Floats


def _tests(data: Dataset, inputs: Sequence[int]) -> list[_Test]:
    """The best test of each of these attributes."""
    classes, target, weights = len(data.class_attribute.labels), data.target.astype(float), np.array(data.weights)
    tests, order, steps = [], np.arange(len(data)), 4 * len(data) * len(inputs)
    for j in inputs:
        values, labels, sums = data.numbers(j)[order], len(data.attributes[j].labels), np.zeros((4, classes or 3))
        if labels:
            loss, value = fast(_best_label, steps)(values, labels, target, weights, classes > 0, sums)
        else:
            rising = np.argsort(values, kind="stable")
            loss, value = fast(_best_cut, steps * sums.size)(values, rising, target, weights, classes > 0, sums)
            # The rows stay sorted, as in Weka. The order of a sum shows in its last bit, which settles ties.
            order, target, weights = order[rising], target[rising], weights[rising]
        tests.append(_Test(loss, j, ONE_LABEL if labels else CUT, value, sums))
    return tests


def _stump(header: Dataset, best: _Test) -> StumpModel:
    nominal, sums = header.class_attribute.is_nominal, np.roll(best.sums, 1, axis=0)
    counts = sums if nominal else sums[:, :1]
    output = frequencies(sums) if nominal else sums[:, 1:2] / np.where(counts > 0, counts, 1)
    # An empty branch for missing values answers as the root does, and any other empty branch as that one.
    for node, stand_in in ((3, 0), (1, 3), (2, 3)):
        if counts[node].sum() < TIE:
            output[node] = output[stand_in if nominal else 0]
    root = np.array([1, 0, 0, 0])
    attributes, share = np.where(root, best.position, LEAF), np.array([1.0, 0, 0, 1])
    tree = Tree(attributes, root * best.test, np.where(root, best.value, 0.0), root, root * 3, share, counts, output)
    return StumpModel(header, tree)


# A branch is summed up in a line of sums: the weight of each class or, for a numeric class y, of 1, y and y².
# A fourth line of `best` sums up all rows.


@inner_kernel
def _add(sums: Floats, line: int, y: float, weight: float, nominal: bool) -> None:
    if nominal:
        sums[line, int(y)] += weight
    else:
        sums[line, 0] += weight
        sums[line, 1] += y * weight
        sums[line, 2] += y * y * weight


@inner_kernel
def _loss(sums: Floats, nominal: bool) -> float:
    """The entropy, or the squared error, that the three branches leave."""
    loss, total = 0.0, 0.0
    for line in range(3):
        if nominal:
            weight = 0.0
            for k in range(sums.shape[1]):
                loss += sums[line, k] * math.log(sums[line, k]) if sums[line, k] > 0 else 0.0
                weight += sums[line, k]
            loss -= weight * math.log(weight) if weight > 0 else 0.0
            total += weight
        elif sums[line, 0] > 0:
            loss += sums[line, 2] - sums[line, 1] * sums[line, 1] / sums[line, 0]
    return -loss / (total * math.log(2)) if total > 0 else loss


@kernel
def _best_label(
    values: Floats, labels: int, target: Floats, weights: Floats, nominal: bool, best: Floats
) -> tuple[float, float]:
    width = best.shape[1]
    by_label, sums, known = np.zeros((labels + 1, width)), np.zeros((3, width)), np.zeros(width)
    for row in range(len(values)):
        _add(by_label, labels if math.isnan(values[row]) else int(values[row]), target[row], weights[row], nominal)
    for label in range(labels):
        for k in range(width):
            known[k] += by_label[label, k]
    for k in range(width):
        best[3, k] = known[k] + by_label[labels, k]
    lowest, chosen = math.inf, 0.0
    for label in range(labels):
        for k in range(width):
            sums[0, k], sums[1, k], sums[2, k] = by_label[label, k], known[k] - by_label[label, k], by_label[labels, k]
        loss = _loss(sums, nominal)
        if loss < lowest:
            lowest, chosen = loss, float(label)
            _copy(sums, best)
    return lowest, chosen


@kernel
def _best_cut(
    values: Floats, order: Ints, target: Floats, weights: Floats, nominal: bool, best: Floats
) -> tuple[float, float]:
    sums = np.zeros((3, best.shape[1]))
    for row in range(len(values)):
        _add(sums, 2 if math.isnan(values[row]) else 1, target[row], weights[row], nominal)
        _add(best, 3, target[row], weights[row], nominal)
    _copy(sums, best)
    lowest, chosen = math.inf, 0.0
    for i in range(len(order) - 1):
        row, low, high = order[i], values[order[i]], values[order[i + 1]]
        if math.isnan(high):
            break
        _add(sums, 0, target[row], weights[row], nominal)
        _add(sums, 1, target[row], -weights[row], nominal)
        if low < high:
            loss = _loss(sums, nominal)
            if loss < lowest:
                lowest, chosen = loss, (low + high) / 2 if (low + high) / 2 < high else low
                _copy(sums, best)
    return lowest, chosen


@inner_kernel
def _copy(source: Floats, target: Floats) -> None:
    for line in range(3):
        for k in range(source.shape[1]):
            target[line, k] = source[line, k]
