"""An ordered list of rules, in which the first that matches decides. PART and Prism both make one."""

import math
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np

from saracura.data import Dataset
from saracura.runtime.arrays import Array, Floats, Ints
from saracura.runtime.kernels import fast, inner_kernel, kernel
from saracura.schemes import Model
from saracura.schemes.tree import TIE, Condition, branch_of
from saracura.schemes.tree_scores import scores_by

CONDITION = np.dtype([("attribute", "i8"), ("test", "i8"), ("value", "f8"), ("branch", "i8"), ("share", "f8")])
"""`share` is how far a row that lacks the value meets the condition."""
FIELDS = CONDITION.names or ()


@dataclass(frozen=True, eq=False)
class RuleList(Model):
    conditions: Floats
    """All rules' conditions, a line each, with the fields of CONDITION. Attributes are positions in the header."""
    edges: Ints
    """Where each rule's conditions start, and then where the last ends."""
    output: Floats
    """A line for each rule: the probability of each class."""

    def scores(self, data: Dataset) -> Floats:
        tested, lines = np.unique(self.conditions[:, 0].astype(np.int64), return_inverse=True)
        conditions = np.empty(len(lines), CONDITION)
        for name, column in zip(FIELDS, (lines, *self.conditions.T[1:]), strict=True):
            conditions[name] = column
        predict = fast(_predict, len(data) * len(self.edges) * 5)
        edges, output = np.array(self.edges, np.int64), np.array(self.output, np.float64)
        return scores_by(partial(predict, conditions, edges, output), data, tested, output.shape[1])

    def is_sound(self) -> bool:
        """Whether the positions in a model that came from a file are safe for the kernel."""
        shapes = self.conditions.shape[1:], self.edges.shape, self.output.shape[1:]
        wanted = (len(FIELDS),), (len(self.output) + 1,), (len(self.class_attribute.labels),)
        return shapes == wanted and bool(((self.edges >= 0) & (self.edges <= len(self.conditions))).all())

    def rules(self) -> list[list[Condition]]:
        attributes = self.header.attributes
        conditions = [
            Condition(attributes[int(j)], int(test), value, int(branch))
            for j, test, value, branch, _ in self.conditions.tolist()
        ]
        return [conditions[start:end] for start, end in pairwise(self.edges)]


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
            if covered > TIE:
                for k in range(output.shape[1]):
                    scores[row, k] += left * (output[rule, k] * covered)
                left *= 1 - covered
                if left < TIE:
                    break
