"""Prism: J. Cendrowska, PRISM: an algorithm for inducing modular rules, Int. J. Man-Machine Studies 27, 1987."""

from dataclasses import dataclass

import numpy as np

from saracura.compute.jit import fast, kernel
from saracura.compute.jobs import progress
from saracura.data import Dataset
from saracura.data.matrix import feature_matrix
from saracura.models.rule_list import RuleList, RuleListBuilder, make_conditions
from saracura.models.trees.tree import EACH_LABEL
from saracura.runtime.arrays import Bools, Ints
from saracura.runtime.messages import Message
from saracura.runtime.stored import stored
from saracura.schemes import Classifier, Handles


@stored("model.prism")
@dataclass(frozen=True, eq=False)
class PrismModel(RuleList):
    def describe(self) -> str:
        lines = ["Prism rules\n----------\n"]
        for conditions, output in zip(self.rules(), self.output, strict=True):
            premise = "\n   and ".join(condition.text() for condition in conditions)
            verdict = self.class_attribute.labels[output.argmax()]
            lines.append(f"If {premise} then {verdict}\n" if premise else f"{verdict}\n")
        return "".join(lines)


@dataclass(frozen=True)
class Prism(Classifier):
    """Cover each class in turn with rules that make no error on the training rows.

    A rule grows by the condition that leaves it most accurate. Prism takes nominal attributes only, and a new row
    that matches no rule is left unclassified.
    """

    group = "rules"
    handles = Handles.NOMINAL | Handles.NOMINAL_CLASS

    def _fit(self, data: Dataset) -> PrismModel:
        # Each label of each input is an item with a number of its own.
        offsets = np.cumsum([0, *(len(data.attributes[j].labels) for j in data.inputs)])
        items = np.ascontiguousarray(feature_matrix(data, finite=False) + offsets[:-1], np.int32)
        builder, n_classes = RuleListBuilder(data.header), len(data.class_attribute.labels)
        for k in range(n_classes):
            progress(Message("Covering the classes"), k, n_classes)
            if rules := _cover(items, offsets, data.target == k):
                found = np.concatenate(rules)
                inputs = np.searchsorted(offsets, found, side="right") - 1
                conditions = make_conditions(inputs, EACH_LABEL, found - offsets[inputs])
                builder.add(conditions, np.arange(n_classes) == k, list(map(len, rules)))
        return builder.build(PrismModel)


def _cover(items: Ints, offsets: Ints, wanted: Bools) -> list[Ints]:
    """Rules, each as its items, that together cover the wanted rows."""
    rules, rule, left = [], np.empty(items.shape[1], np.int64), np.ones(len(items), bool)
    tally = np.array([np.bincount(items[rows].ravel(), minlength=offsets[-1]) for rows in (~wanted, wanted)], np.int64)
    while (wanted & left).any():
        length = fast(_next_rule, 2 * items.size)(items, offsets, wanted, left, tally, rule)
        rules.append(rule[:length].copy())
    return rules


@kernel
def _next_rule(items: Ints, offsets: Ints, wanted: Bools, left: Bools, tally: Ints, rule: Ints) -> int:
    """Write a rule's items into `rule` and return their number. The rows that it covers leave `left` and `tally`.

    `tally` counts each item among the rows left: those of other classes, then those of the wanted one.
    """
    rows, size = np.empty(len(left), np.int64), 0
    for row in range(len(left)):
        rows[size] = row
        size += left[row]
    inputs, counts, used = items.shape[1], tally.copy(), np.zeros(items.shape[1], np.bool_)
    length, right, covered = 0, 0, size
    for i in range(size):
        right += wanted[rows[i]]
    while length < inputs and right < covered:
        best, best_input, right, covered = -1, -1, 0, 1
        for j in range(inputs):
            for item in range(offsets[j], offsets[j] if used[j] else offsets[j + 1]):
                hits, total = counts[1, item], counts[0, item] + counts[1, item]
                if hits * covered > right * total or (hits * covered == right * total and hits > right):
                    best, best_input, right, covered = item, j, hits, total
        rule[length], used[best_input] = best, True
        length += 1
        # Count the rows that stay afresh, or take away those that go: whichever are fewer.
        afresh = 2 * covered < size
        for item in range(offsets[inputs] if afresh else 0):
            counts[0, item], counts[1, item] = 0, 0
        before, size = size, 0
        for i in range(before):
            row = rows[i]
            stays = items[row, best_input] == best
            rows[size] = row
            size += stays
            if stays == afresh:
                for j in range(inputs):
                    counts[int(wanted[row]), items[row, j]] += 1 if afresh else -1
    for i in range(size):
        left[rows[i]] = False
        for j in range(inputs):
            tally[int(wanted[rows[i]]), items[rows[i], j]] -= 1
    return length
