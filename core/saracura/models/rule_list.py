"""An ordered list of rules, in which the first that matches decides. PART and Prism both make one."""

import math
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from saracura.compute.jit import fast, inner_kernel, kernel
from saracura.data import Dataset
from saracura.data.validation import is_within
from saracura.models.trees.scoring import score_in_blocks
from saracura.models.trees.tree import EPSILON, Condition, branch_of
from saracura.runtime.arrays import Array, Floats, Ints
from saracura.runtime.stored import require, stored
from saracura.schemes import Model

CONDITION = np.dtype([("attribute", "i8"), ("test", "i8"), ("value", "f8"), ("branch", "i8"), ("share", "f8")])
"""One condition, as kernels read it. `share` is how far a row that lacks the value meets it."""


@stored("rule_conditions")
class Conditions(NamedTuple):
    """Conditions end to end: an array for each field of CONDITION, with attributes as indices in the header."""

    attributes: Ints
    tests: Ints
    values: Floats
    branches: Ints
    shares: Floats


@dataclass(frozen=True, eq=False)
class RuleList(Model):
    conditions: Conditions
    offsets: Ints
    """Where each rule's conditions start, and then where the last ends."""
    output: Floats
    """Each rule's class probabilities, as (n_rules, n_classes)."""

    def validate(self) -> None:
        count = len(self.conditions.attributes)
        require(
            *(each.shape == (count,) for each in self.conditions),
            np.isin(self.conditions.attributes, self.header.inputs).all(),
            self.output.shape == (len(self.offsets) - 1, len(self.class_attribute.labels)),
            self.offsets.ndim == 1,
            is_within(self.offsets, 0, count + 1),
        )

    def scores(self, data: Dataset) -> Floats:
        tested, renumbered = np.unique(self.conditions.attributes, return_inverse=True)
        conditions = np.empty(len(renumbered), CONDITION)
        for name, column in zip(CONDITION.names or (), self.conditions._replace(attributes=renumbered), strict=True):
            conditions[name] = column
        predict = fast(_predict, len(data) * len(self.offsets) * 5)
        edges, output = np.array(self.offsets, np.int64), np.array(self.output, np.float64)
        return score_in_blocks(partial(predict, conditions, edges, output), data, tested, output.shape[1])

    def rules(self) -> list[list[Condition]]:
        conditions = [
            Condition(self.header.attributes[j], test, value, branch)
            for j, test, value, branch, _ in zip(*(each.tolist() for each in self.conditions), strict=True)
        ]
        return [conditions[start:end] for start, end in pairwise(self.offsets)]


@inner_kernel
def coverage(conditions: Array, start: int, end: int, values: Floats, row: int) -> float:
    """How much of a row meets the conditions from `start` to `end`."""
    covered = 1.0
    for i in range(end - 1, start - 1, -1):
        condition = conditions[i]
        x = values[condition["attribute"], row]
        if math.isnan(x):
            covered *= condition["share"]
        elif branch_of(condition["test"], condition["value"], x) != condition["branch"]:
            return 0.0
    return covered


@kernel
def _predict(conditions: Array, edges: Ints, output: Floats, values: Floats, scores: Floats) -> None:
    for row in range(len(scores)):
        left = 1.0
        for k in range(output.shape[1]):
            scores[row, k] = 0.0
        for rule in range(len(output)):
            covered = coverage(conditions, edges[rule], edges[rule + 1], values, row)
            if covered > EPSILON:
                for k in range(output.shape[1]):
                    scores[row, k] += left * (output[rule, k] * covered)
                left *= 1 - covered
                if left < EPSILON:
                    break
