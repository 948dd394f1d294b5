"""The criteria by which splits are scored. Each works on `sums`, which has a row for each branch.

| Criterion     | A row of sums                   | Impurity                   |
|---------------|---------------------------------|----------------------------|
| ENTROPY       | The weight of each class        | The entropy, in bits       |
| SQUARED_ERROR | The sums of w, w·y and w·y²     | Σw·y² − (Σw·y)² / Σw       |

Gains are compared exactly, so the order of the operations settles ties. It is the order that gives Weka's trees.
"""

import math
from typing import NamedTuple

import numpy as np

from saracura.compute.jit import fast, inner_kernel, kernel
from saracura.runtime.arrays import Floats

ENTROPY, SQUARED_ERROR = range(2)
WEIGHT, SUM, SQUARES = range(3)
LN2 = math.log(2)


class Criterion(NamedTuple):
    kind: int
    width: int
    """The length of a row of sums."""
    x_log_x: Floats
    """x·ln x for small whole numbers."""

    @classmethod
    def entropy(cls, n_classes: int, n_rows: int) -> "Criterion":
        table = np.zeros(n_rows + 1)
        fast(_fill_x_log_x, n_rows)(table)
        return cls(ENTROPY, n_classes, table)

    @classmethod
    def squared_error(cls) -> "Criterion":
        return cls(SQUARED_ERROR, 3, np.zeros(0))


@inner_kernel
def add_row(criterion: Criterion, sums: Floats, branch: int, y: float, weight: float) -> None:
    add_part(criterion, sums, branch, y, weight, 1.0)


@inner_kernel
def add_part(criterion: Criterion, sums: Floats, branch: int, y: float, weight: float, share: float) -> None:
    if criterion.kind == ENTROPY:
        sums[branch, np.uint32(y)] += share * weight
    else:
        sums[branch, WEIGHT] += share * weight
        sums[branch, SUM] += share * y * weight
        sums[branch, SQUARES] += share * y * y * weight


@inner_kernel
def move_row(criterion: Criterion, sums: Floats, source: int, target: int, y: float, weight: float) -> None:
    if criterion.kind == ENTROPY:
        sums[source, np.uint32(y)] -= weight
        sums[target, np.uint32(y)] += weight
    else:
        for k, amount in ((WEIGHT, weight), (SUM, y * weight), (SQUARES, y * (y * weight))):
            sums[source, k] -= amount
            sums[target, k] += amount


@inner_kernel
def branch_weight(criterion: Criterion, sums: Floats, branch: int) -> float:
    weight = 0.0
    for k in range(criterion.width if criterion.kind == ENTROPY else 1):
        weight += sums[branch, k]
    return weight


@inner_kernel
def impurity(criterion: Criterion, sums: Floats, first: int, last: int) -> float:
    """The impurity that is left within the branches from `first` up to `last`."""
    found, total = 0.0, 0.0
    for branch in range(first, last):
        weight = branch_weight(criterion, sums, branch)
        total += weight
        if criterion.kind == ENTROPY:
            for k in range(criterion.width):
                found += _x_log_x(criterion, sums[branch, k])
            found -= _x_log_x(criterion, weight)
        elif weight > 0:
            found += sums[branch, SQUARES] - sums[branch, SUM] * sums[branch, SUM] / weight
    return -found / (total * LN2) if criterion.kind == ENTROPY and total > 0 else found


@inner_kernel
def _x_log_x(criterion: Criterion, x: float) -> float:
    if 0 <= x < len(criterion.x_log_x) and x == int(x):
        return float(criterion.x_log_x[np.uint32(x)])
    return x * math.log(x) if x > 0 else 0.0


@kernel
def _fill_x_log_x(table: Floats) -> None:
    # numpy's logarithm can differ from this one in the last bit.
    for x in range(1, len(table)):
        table[x] = x * math.log(x)
