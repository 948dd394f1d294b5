"""A tree of one test: W. Iba and P. Langley, Induction of one-level decision trees, ICML 1992."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from saracura.classifiers.rules.zero_r import ZeroR
from saracura.classifiers.shared.c45.cuts import LN2, max_gain_increase
from saracura.classifiers.shared.reweighable import Reweighable
from saracura.compute.jit import fast, inner_kernel, kernel
from saracura.data import Dataset, Kind
from saracura.data.matrix import feature_matrix
from saracura.models.trees.learner import SplitCandidate, TreeLearner
from saracura.models.trees.tree import CUT, EPSILON, LEAF, ONE_LABEL, Tree, TreeModel, normalize_rows
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.numbers import format_like_java
from saracura.runtime.stored import stored
from saracura.schemes import Handles, Model, Trainer

BRANCHES = (1, 2, 3)
ROUNDING = 1e-7


@stored("model.decision_stump")
@dataclass(frozen=True, eq=False)
class StumpModel(TreeModel):
    def label(self, node: int) -> int | None:
        return int(self.tree.output[node].argmax()) if self.class_attribute.is_nominal else None

    def describe(self) -> str:
        labels, output = self.class_attribute.labels, self.tree.output
        cases = {node: self.condition(node).text(format_like_java) for node in BRANCHES}
        is_number = self.class_attribute.kind is Kind.NUMERIC
        text = "Decision Stump\n\nClassifications\n\n"
        for node, case in cases.items():
            text += f"{case} : {format_like_java(output[node, 0]) if is_number else self.prediction_text(node)}\n"
        if labels:
            text += "\nClass distributions\n\n"
            for node, case in cases.items():
                text += "\t\n".join(
                    (f"{case}\n" + "\t".join(labels), "\t".join(map(format_like_java, output[node])), "")
                )
        return text


@dataclass(frozen=True)
class DecisionStump(TreeLearner, Reweighable):
    """Make a tree of one test, with a third branch for missing values.

    The test is the one that leaves the least entropy or, for a numeric class, the least squared error. A stump is
    weak alone, and mostly serves inside AdaBoostM1.
    """

    group = "trees"
    handles = Handles.ANY_INPUT | Handles.ANY_CLASS

    def grow(self, data: Dataset, root: int | None = None, pruned: bool = True) -> TreeModel:
        known = data.drop_unlabelled()
        return _RankedInputs(known, data.inputs if root is None else [root]).stump(np.arange(len(known)), known.weights)

    def split_candidates(self, data: Dataset, rows: Ints, weights: Floats) -> list[SplitCandidate]:
        tests = _RankedInputs(data.take(rows), data.inputs).tests(np.arange(len(rows)), weights)
        best = min(tests)
        return [
            SplitCandidate(each.position, each.test, each.value, each is best, missing_branch=True) for each in tests
        ]

    def reweigher(self, data: Dataset) -> Callable[[Floats], Model]:
        if not data.inputs:
            return lambda weights: self.fit(data.with_weights(weights))
        return partial(_RankedInputs(data, data.inputs).stump, np.arange(len(data)))

    def _fit(self, data: Dataset) -> Model:
        return self._trainer(data)(np.arange(len(data)))

    def _trainer(self, data: Dataset) -> Trainer:
        if not data.inputs:
            return ZeroR().trainer(data)
        ranked = _RankedInputs(data, data.inputs)
        return lambda rows: ranked.stump(rows, data.weights)


class _Test(NamedTuple):
    loss: float
    position: int
    test: int
    value: float
    sums: Floats


class _RankedInputs:
    """Some of a table's inputs, ranked once for any number of stumps on other rows or with other weights."""

    def __init__(self, data: Dataset, inputs: Sequence[int]) -> None:
        self.header, self.inputs, self.target = data.header, inputs, data.target.astype(float)
        self.values = feature_matrix(data if inputs is data.inputs else data.select(inputs), finite=False).T
        self.labels = np.array([len(data.attributes[j].labels) for j in inputs], np.int64)
        self.ranks = np.empty(self.values.shape, np.int32)
        for index in np.flatnonzero(self.labels == 0):
            # numpy sorts far more slowly when there is a NaN.
            missing = np.isnan(self.values[index])
            self.ranks[index] = (
                np.unique(np.where(missing, np.inf, self.values[index]), return_inverse=True)[1] + missing
            )

    def stump(self, rows: Ints, weights: Floats) -> StumpModel:
        losses, values, sums = self._search(rows, weights)
        return _stump(self.header, self._test(int(losses.argmin()), losses, values, sums))

    def tests(self, rows: Ints, weights: Floats) -> list[_Test]:
        """The best test of each input."""
        found = self._search(rows, weights)
        return [self._test(index, *found) for index in range(len(self.inputs))]

    def _test(self, index: int, losses: Floats, values: Floats, sums: Floats) -> _Test:
        test = ONE_LABEL if self.labels[index] else CUT
        return _Test(float(losses[index]), self.inputs[index], test, float(values[index]), sums[index])

    def _search(self, rows: Ints, weights: Floats) -> tuple[Floats, Floats, Floats]:
        classes, count = len(self.header.class_attribute.labels), len(self.inputs)
        found = np.empty(count), np.empty(count), np.zeros((count, 4, classes or 3))
        table = self.values, self.ranks, self.labels, self.target, np.array(weights, np.float64)
        fast(_best_tests, len(rows) * np.where(self.labels, 3, 15).sum())(
            *table, np.array(rows, np.int64), classes > 0, *found
        )
        return found


def _stump(header: Dataset, best: _Test) -> StumpModel:
    nominal, sums = header.class_attribute.is_nominal, np.roll(best.sums, 1, axis=0)
    counts = sums if nominal else sums[:, :1]
    output = normalize_rows(sums) if nominal else sums[:, 1:2] / np.where(counts > 0, counts, 1)
    # An empty branch for missing values answers as the root does, and any other empty branch as that one.
    for node, stand_in in ((3, 0), (1, 3), (2, 3)):
        if counts[node].sum() < EPSILON:
            output[node] = output[stand_in if nominal else 0]
    root = np.array([1, 0, 0, 0])
    attributes, share = np.where(root, best.position, LEAF), np.array([1.0, 0, 0, 1])
    tree = Tree(attributes, root * best.test, np.where(root, best.value, 0.0), root, root * 3, share, counts, output)
    return StumpModel(header, tree)


# A branch is summed up in a row of sums: the weight of each class or, for a numeric class y, of 1, y and y². A fourth
# row of `best` sums up all the table's rows.


@inner_kernel
def _add(sums: Floats, index: int, y: float, weight: float, nominal: bool) -> None:
    if nominal:
        sums[index, int(y)] += weight
    else:
        sums[index, 0] += weight
        sums[index, 1] += y * weight
        sums[index, 2] += y * y * weight


@inner_kernel
def _loss(sums: Floats, nominal: bool) -> float:
    """The entropy, or the squared error, that the three branches leave."""
    loss, total = 0.0, 0.0
    for index in range(3):
        if nominal:
            weight = 0.0
            for k in range(sums.shape[1]):
                loss += sums[index, k] * math.log(sums[index, k]) if sums[index, k] > 0 else 0.0
                weight += sums[index, k]
            loss -= weight * math.log(weight) if weight > 0 else 0.0
            total += weight
        elif sums[index, 0] > 0:
            loss += sums[index, 2] - sums[index, 1] * sums[index, 1] / sums[index, 0]
    return -loss / (total * math.log(2)) if total > 0 else loss


@kernel
def _best_tests(
    values: Floats,
    ranks: Ints,
    labels: Ints,
    target: Floats,
    weights: Floats,
    rows: Ints,
    nominal: bool,
    losses: Floats,
    thresholds: Floats,
    best: Floats,
) -> None:
    for j in range(len(labels)):
        if labels[j]:
            losses[j], thresholds[j] = _best_label(values[j], rows, labels[j], target, weights, nominal, best[j])
        else:
            ascending = _by_rank(rows, ranks[j])
            losses[j], thresholds[j] = _best_cut(values[j], rows, ascending, target, weights, nominal, best[j])
            # The rows stay sorted, as in Weka. The order of a sum shows in its last bit, which settles ties.
            rows = ascending


@kernel
def _by_rank(rows: Ints, ranks: Ints) -> Ints:
    """A counting sort, which leaves equal rows in their order."""
    starts, ascending = np.zeros(len(ranks) + 2, np.int32), np.empty(len(rows), np.int64)
    for row in rows:
        starts[ranks[row] + 1] += 1
    for rank in range(len(ranks)):
        starts[rank + 1] += starts[rank]
    for row in rows:
        ascending[starts[ranks[row]]] = row
        starts[ranks[row]] += 1
    return ascending


@kernel
def _best_label(
    values: Floats, rows: Ints, labels: int, target: Floats, weights: Floats, nominal: bool, best: Floats
) -> tuple[float, float]:
    width = best.shape[1]
    by_label, sums, known = np.zeros((labels + 1, width)), np.zeros((3, width)), np.zeros(width)
    for row in rows:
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
    values: Floats, rows: Ints, ascending: Ints, target: Floats, weights: Floats, nominal: bool, best: Floats
) -> tuple[float, float]:
    sums, total, known, below = np.zeros((3, best.shape[1])), 0.0, 0.0, 0.0
    for row in rows:
        _add(sums, 2 if math.isnan(values[row]) else 1, target[row], weights[row], nominal)
        _add(best, 3, target[row], weights[row], nominal)
        total, known = total + weights[row], known + (0.0 if math.isnan(values[row]) else weights[row])
    _copy(sums, best)
    # Entropy is dear, so it is worked out only once it may have fallen by the `lead` of the best cut so far.
    lowest, chosen, lead = math.inf, 0.0, 0.0
    for i in range(len(ascending) - 1):
        row, low, high = ascending[i], values[ascending[i]], values[ascending[i + 1]]
        if math.isnan(high):
            break
        _add(sums, 0, target[row], weights[row], nominal)
        _add(sums, 1, target[row], -weights[row], nominal)
        if nominal:
            k, below = int(target[row]), below + weights[row]
            lead -= max_gain_increase(weights[row], sums[0, k], sums[0, k] + sums[1, k], below, known)
        if low < high and not (nominal and lead > ROUNDING * total and lowest < math.inf):
            loss = _loss(sums, nominal)
            if loss < lowest:
                lowest, chosen = loss, (low + high) / 2 if (low + high) / 2 < high else low
                _copy(sums, best)
            lead = (loss - lowest) * total * LN2
    return lowest, chosen


@inner_kernel
def _copy(source: Floats, target: Floats) -> None:
    for index in range(3):
        for k in range(source.shape[1]):
            target[index, k] = source[index, k]
