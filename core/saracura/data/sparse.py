"""Columns in which nearly every cell holds the same value, as in a table of baskets."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import methodcaller

import numpy as np

from saracura.runtime.arrays import Array, Ints, frozen
from saracura.runtime.stored import require, stored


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


@dataclass(frozen=True, eq=False)
class RowPicker:
    """Takes the same rows, repeats allowed, from many columns; a sparse one costs only its entries."""

    rows: Ints
    length: int

    def pick_all(self, columns: Sequence[Array | SparseColumn]) -> list[Array | SparseColumn]:
        if SparseColumn in map(type, columns):
            return list(map(self.pick, columns))
        # With few rows, a call of `pick` would cost as much as its work.
        taken = list(map(methodcaller("take", self.rows), columns))
        for column in taken:
            column.setflags(False)
        return taken

    def pick(self, column: Array | SparseColumn) -> Array | SparseColumn:
        if not isinstance(column, SparseColumn):
            return frozen(column.take(self.rows))
        order, starts = self._destinations
        copies = starts[column.rows + 1] - starts[column.rows]
        within = np.arange(copies.sum()) - np.repeat(np.cumsum(copies) - copies, copies)
        rows = order[np.repeat(starts[column.rows], copies) + within]
        rising = np.argsort(rows)
        values = np.repeat(column.values, copies)[rising]
        return SparseColumn(len(self.rows), rows[rising].astype(np.int32), values, column.default)

    @cached_property
    def _destinations(self) -> tuple[Ints, Ints]:
        """Old row r goes to the new positions order[starts[r]:starts[r + 1]]."""
        counts = np.bincount(self.rows, minlength=self.length)
        return np.argsort(self.rows, kind="stable"), np.concatenate(([0], np.cumsum(counts)))
