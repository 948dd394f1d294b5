"""Columns in which nearly every cell holds the same value, as in a table of baskets."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import methodcaller

import numpy as np

from saracura.compute.jobs import parallel_map
from saracura.runtime.arrays import Array, Ints, frozen
from saracura.runtime.stored import require, stored

WORTH_THREADS = 200_000


@stored("sparse_column")
@dataclass(frozen=True, eq=False)
class SparseColumn:
    """A column with `values` at the ascending positions `rows`, and `default` everywhere else."""

    length: int
    rows: Ints
    values: Array
    default: float = 0

    def __post_init__(self) -> None:
        frozen(self.rows)
        frozen(self.values)

    def validate(self) -> None:
        require(self.rows.shape == self.values.shape, (np.diff(self.rows, prepend=-1, append=self.length) > 0).all())

    def __len__(self) -> int:
        return self.length

    def dense(self) -> Array:
        column = np.full(self.length, self.default, self.values.dtype)
        column[self.rows] = self.values
        return frozen(column)

    def cells(self, rows: Ints) -> Array:
        """The values at a few positions."""
        cells = np.full(len(rows), self.default, self.values.dtype)
        if len(self.rows):
            indices = np.minimum(np.searchsorted(self.rows, rows), len(self.rows) - 1)
            found = self.rows[indices] == rows
            cells[found] = self.values[indices[found]]
        return cells


def take_rows(columns: Sequence[Array | SparseColumn], rows: Ints) -> list[Array | SparseColumn]:
    """The same rows, repeats allowed, of many columns. The sparse ones go together, and cost only their entries."""
    dense = [column for column in columns if not isinstance(column, SparseColumn)]
    taken = list((parallel_map if len(rows) >= WORTH_THREADS else map)(methodcaller("take", rows), dense))
    for column in taken:
        column.setflags(False)
    if len(dense) == len(columns):
        return taken
    sparse = _take_entries([column for column in columns if isinstance(column, SparseColumn)], rows)
    others = iter(taken)
    return [next(sparse if isinstance(column, SparseColumn) else others) for column in columns]


def _take_entries(columns: list[SparseColumn], rows: Ints) -> Iterator[SparseColumn]:
    # Old row r goes to the new positions order[starts[r]:starts[r + 1]].
    order, starts = np.argsort(rows, kind="stable"), np.append(0, np.bincount(rows, minlength=len(columns[0])).cumsum())
    old_rows, sizes = np.concatenate([each.rows for each in columns]), np.array([len(each.rows) for each in columns])
    copies, firsts = np.diff(starts)[old_rows], sizes.cumsum() - sizes
    entries = np.repeat(np.arange(len(old_rows)), copies)
    new_rows = order[(starts[old_rows] + copies - copies.cumsum())[entries] + np.arange(len(entries))]
    owners = np.repeat(np.arange(len(columns)), sizes)[entries]
    rising = np.argsort(owners * len(rows) + new_rows)
    new_rows, within = new_rows[rising].astype(np.int32), entries[rising] - firsts[owners]
    edges = owners.searchsorted(np.arange(len(columns) + 1)).tolist()
    for column, (start, end) in zip(columns, pairwise(edges), strict=True):
        yield SparseColumn(len(rows), new_rows[start:end], column.values.take(within[start:end]), column.default)
