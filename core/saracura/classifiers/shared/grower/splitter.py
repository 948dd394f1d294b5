"""The best split of a node's rows by one attribute."""

from typing import NamedTuple

import numpy as np

from saracura.classifiers.shared.grower.criteria import (
    ENTROPY,
    Criterion,
    add_part,
    add_row,
    branch_weight,
    impurity,
    move_row,
)
from saracura.compute.jit import inner_kernel
from saracura.runtime.arrays import Array, Floats


class Split(NamedTuple):
    """Room for one split. The row of `sums` after the last branch is for all the branches together."""

    sums: Floats
    shares: Floats
    """Each branch's part of the weight whose value is known."""

    @classmethod
    def empty(cls, criterion: Criterion, max_branches: int) -> "Split":
        return cls(np.empty((max_branches + 3, criterion.width)), np.empty(max_branches))


@inner_kernel
def split_by_label(
    criterion: Criterion, split: Split, rows: Array, column: Floats, y: Floats, weights: Floats, n_labels: int
) -> None:
    """Sum up the rows whose label is known, with a branch for each label."""
    _clear(split.sums, n_labels + 1)
    for row in rows:
        if column[row] == column[row]:
            add_row(criterion, split.sums, int(column[row]), y[row], weights[row])
    _add_branches(split.sums, n_labels)


@inner_kernel
def split_by_cut(
    criterion: Criterion, split: Split, ascending: Array, column: Floats, y: Floats, weights: Floats
) -> float:
    """Sum up the rows whose value is known, below the best cut and from it on. Returns that cut, or else NaN."""
    # Rows 0 and 1 hold the best cut so far, and row 2 all the known rows. Rows cross from ABOVE to BELOW one by one.
    sums, below, above, n_known = split.sums, 3, 4, 0
    _clear(sums, above + 1)
    while n_known < len(ascending) and column[ascending[n_known]] == column[ascending[n_known]]:
        add_row(criterion, sums, 2, y[ascending[n_known]], weights[ascending[n_known]])
        n_known += 1
    _copy(sums, 2, 1)
    _copy(sums, 2, above)
    before, best_gain, cut = impurity(criterion, sums, 2, 3), -np.inf, np.nan
    for i in range(n_known - 1):
        row, low, high = ascending[i], column[ascending[i]], column[ascending[i + 1]]
        move_row(criterion, sums, above, below, y[row], weights[row])
        gain = before - impurity(criterion, sums, below, above + 1) if low < high else -np.inf
        if gain > best_gain:
            best_gain, middle = gain, low / 2 + high / 2
            cut = middle if middle > low else high
            _copy(sums, below, 0)
            _copy(sums, above, 1)
    return cut


@inner_kernel
def share_missing(
    criterion: Criterion,
    split: Split,
    n_branches: int,
    rows: Array,
    column: Floats,
    y: Floats,
    weights: Floats,
    recount: bool,
) -> None:
    """Share each row that lacks the value among the branches, by their known weights.

    With `recount`, every row after the first such one is shared too, and so counts twice.
    """
    known, is_shared = 0.0, False
    for branch in range(n_branches):
        split.shares[branch] = branch_weight(criterion, split.sums, branch)
        known += split.shares[branch]
    for branch in range(n_branches):
        split.shares[branch] = split.shares[branch] / known if known > 0 else 1 / n_branches
    for row in rows:
        is_shared = column[row] != column[row] or (is_shared and recount)
        if is_shared:
            for branch in range(n_branches):
                add_part(criterion, split.sums, branch, y[row], weights[row], split.shares[branch])
            add_row(criterion, split.sums, n_branches, y[row], weights[row])


@inner_kernel
def compute_gain(criterion: Criterion, split: Split, n_branches: int) -> float:
    if criterion.kind == ENTROPY:
        _add_branches(split.sums, n_branches)
    return impurity(criterion, split.sums, n_branches, n_branches + 1) - impurity(criterion, split.sums, 0, n_branches)


@inner_kernel
def _add_branches(sums: Floats, n_branches: int) -> None:
    for k in range(sums.shape[1]):
        sums[n_branches, k] = 0.0
        for branch in range(n_branches):
            sums[n_branches, k] += sums[branch, k]


@inner_kernel
def _clear(sums: Floats, count: int) -> None:
    for branch in range(count):
        for k in range(sums.shape[1]):
            sums[branch, k] = 0.0


@inner_kernel
def _copy(sums: Floats, source: int, target: int) -> None:
    for k in range(sums.shape[1]):
        sums[target, k] = sums[source, k]


@inner_kernel
def copy_split(source: Split, target: Split, n_branches: int) -> None:
    for branch in range(n_branches):
        target.shares[branch] = source.shares[branch]
        for k in range(source.sums.shape[1]):
            target.sums[branch, k] = source.sums[branch, k]
