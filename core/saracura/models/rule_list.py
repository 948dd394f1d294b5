"""An ordered list of rules, in which the first that matches decides. PART and Prism both make one."""

import math
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike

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


R = TypeVar("R", bound=RuleList)


class RuleListBuilder:
    """Gathers a learner's rules in order. Their conditions name attributes by their index among the inputs."""

    def __init__(self, header: Dataset) -> None:
        self._header, self._n_classes = header, len(header.class_attribute.labels)
        self._parts = [(np.empty(0, CONDITION), np.empty(0, np.int64), np.empty((0, self._n_classes)))]

    def add(self, conditions: Array, output: ArrayLike, lengths: ArrayLike | None = None) -> None:
        """Add a rule that predicts these class probabilities or, with `lengths`, several rules end to end.

        The conditions come from `make_conditions`. `output` may be one row for all the rules.
        """
        sizes = np.array([len(conditions)] if lengths is None else lengths, np.int64)
        self._parts.append((conditions, sizes, np.broadcast_to(output, (len(sizes), self._n_classes))))

    def build(self, model: type[R], *more: Any) -> R:
        """The model, with `more` for any fields of its own."""
        paths, lengths, outputs = zip(*self._parts, strict=True)
        found = np.concatenate(paths, dtype=CONDITION)
        found["attribute"] = np.array(self._header.inputs, np.int64)[found["attribute"]]
        conditions = Conditions(*(found[name].copy() for name in CONDITION.names or ()))
        offsets = np.append(0, np.concatenate(lengths).cumsum())
        return model(self._header, conditions, offsets, np.concatenate(outputs), *more)


def make_conditions(inputs: Ints, test: ArrayLike, branch: ArrayLike, value: ArrayLike = 0.0) -> Array:
    """A CONDITION on each of these inputs: that a row takes this branch of this test. A missing value fails it."""
    conditions = np.zeros(len(inputs), CONDITION)
    conditions["attribute"], conditions["test"], conditions["branch"], conditions["value"] = inputs, test, branch, value
    return conditions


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
