"""OneR: R. C. Holte, Very simple classification rules perform well on most commonly used datasets, 1993."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from saracura.classifiers.rules.zero_r import ZeroR
from saracura.classifiers.shared.c45.training import PresortedData
from saracura.compute.jit import fast, inner_kernel, kernel
from saracura.data import Dataset
from saracura.models.one_attribute import AttributeRule, OneAttributeLearner
from saracura.runtime.arrays import Array, Bools, Floats, Ints
from saracura.runtime.numbers import format_like_java
from saracura.runtime.stored import stored
from saracura.schemes import Handles, Model, Option, Trainer


@stored("model.one_r")
@dataclass(frozen=True, eq=False)
class OneRModel(Model):
    rule: AttributeRule

    def scores(self, data: Dataset) -> Floats:
        values, rule = data.numbers(self.rule.position), self.rule
        buckets = values if rule.attribute.is_nominal else np.searchsorted(rule.cuts, values, side="right")
        buckets = np.where(np.isnan(values), -1, buckets).astype(np.int64)
        scores = np.zeros((len(data), len(self.class_attribute.labels)))
        scores[np.arange(len(data)), rule.verdicts[buckets]] = 1
        return scores

    def describe(self) -> str:
        rule, labels = self.rule, self.class_attribute.labels
        lines = [
            f"\t{case}\t-> {labels[k]}\n" for case, k in zip(rule.cases(format_like_java), rule.verdicts, strict=False)
        ]
        return f"{rule.attribute.name}:\n{''.join(lines)}({rule.correct}/{rule.counts.sum()} instances correct)\n"


@dataclass(frozen=True)
class OneR(OneAttributeLearner):
    """Predict from the one attribute that makes the fewest errors alone.

    Each of the attribute's values gets the class that is commonest with it. Numbers are first gathered into ranges.
    """

    group = "rules"
    handles = Handles.NUMERIC | Handles.NOMINAL | Handles.MISSING | Handles.NOMINAL_CLASS

    bucket_size: Annotated[int, Option("A range of numbers needs this many rows of its commonest class.", "-B", 1)] = 6

    def attribute_rules(self, data: Dataset) -> list[AttributeRule]:
        known = data.drop_unlabelled()
        return self._rules(PresortedData(known), np.arange(len(known)))

    def _fit(self, data: Dataset) -> Model:
        return self._trainer(data)(np.arange(len(data)))

    def _trainer(self, data: Dataset) -> Trainer:
        if not data.inputs:
            return ZeroR().trainer(data)
        training = PresortedData(data)
        return lambda rows: OneRModel(data.header, max(self._rules(training, rows), key=lambda rule: rule.correct))

    def _rules(self, training: PresortedData, rows: Ints) -> list[AttributeRule]:
        table, classes, rules = training.arrays, training.n_classes, []
        min_bucket = min(self.bucket_size, len(rows) + 1)
        trained, orders, target = training.mask(rows), iter(table.order), table.classes[rows]
        for position, labels, column in zip(training.inputs.tolist(), table.n_labels, table.values, strict=True):
            if labels:
                cuts, buckets = np.empty(0), np.nan_to_num(column[rows], nan=labels).astype(np.int64)
                counts = np.bincount(buckets * classes + target, minlength=(labels + 1) * classes).reshape(-1, classes)
            else:
                cuts, counts = np.empty(len(rows)), np.zeros((len(rows) // min_bucket + 3, classes), np.int64)
                fill = fast(_fill_buckets, 4 * len(rows) * len(table.order))
                ranges = fill(next(orders), trained, column, table.classes, min_bucket, cuts, counts)
                cuts, counts = cuts[: ranges - 1].copy(), counts[[*range(ranges), -1]]
            rules.append(AttributeRule(position, training.header.attributes[position], cuts, counts))
        return rules


@kernel
def _fill_buckets(
    order: Array, trained: Bools, column: Floats, classes: Array, min_bucket: int, cuts: Floats, counts: Ints
) -> int:
    """Gather ascending values into ranges, and return how many. The last row of `counts` is for missing values."""
    bucket, run = np.zeros(counts.shape[1], np.int64), np.zeros(counts.shape[1], np.int64)
    ranges, previous, i = 0, 0.0, 0
    while i < len(order):
        value, size = column[order[i]], 0
        if value != value:
            counts[-1, classes[order[i]]] += trained[order[i]]
            i += 1
            continue
        while i < len(order) and column[order[i]] == value:
            run[classes[order[i]]] += trained[order[i]]
            size += trained[order[i]]
            i += 1
        if size:
            leader = _commonest(bucket)
            if bucket[leader] >= min_bucket and leader != _commonest(run):
                ranges = _close(bucket, counts, ranges)
                cuts[ranges - 1] = (previous + value) / 2 if (previous + value) / 2 > previous else value
            for k in range(len(run)):
                bucket[k], run[k] = bucket[k] + run[k], 0
            previous = value
    return _close(bucket, counts, ranges)


@inner_kernel
def _close(bucket: Ints, counts: Ints, ranges: int) -> int:
    """Empty a bucket into a new range, or into the last one if that has the same class."""
    if not ranges or _commonest(bucket) != _commonest(counts[ranges - 1]):
        ranges += 1
    for k in range(len(bucket)):
        counts[ranges - 1, k] += bucket[k]
        bucket[k] = 0
    return ranges


@inner_kernel
def _commonest(counts: Ints) -> int:
    best = 0
    for k in range(1, len(counts)):
        if counts[k] > counts[best]:
            best = k
    return best
