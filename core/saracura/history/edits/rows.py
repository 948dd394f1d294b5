"""Inserting, deleting and reordering rows. These concern the training rows only."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from saracura.data.dataset import Column, Dataset
from saracura.data.ordering import sort_order
from saracura.data.sparse import SparseColumn
from saracura.history.edits.base import Edit
from saracura.history.edits.diffs import Diff, row_arrays, with_row_arrays
from saracura.history.steps import Applied
from saracura.runtime.arrays import Array, Ints, frozen
from saracura.runtime.messages import Message
from saracura.runtime.stored import stored

# Short columns are copied together, so many cells at a time. A call for each would cost more than its cells.
BLOCK_CELLS = 25_000


@stored("edit.insert_rows")
@dataclass(frozen=True)
class InsertRows(Edit):
    """New rows with every value missing, before the row at `position`."""

    position: int
    count: int = 1

    def fit_transform(self, data: Dataset) -> Applied:
        return Applied(self._addition(data).apply(data))

    def make_diffs(self, before: Dataset, after: Dataset) -> tuple[Diff, Diff]:
        return RowDeletion(self._rows), Replay(self)

    def describe(self) -> str:
        return Message("Insert {count:,} row", "Insert {count:,} rows", count=self.count)

    @property
    def replayable(self) -> bool:
        return False

    @property
    def _rows(self) -> Ints:
        return np.arange(self.position, self.position + self.count)

    def _addition(self, data: Dataset) -> "RowInsertion":
        kinds = {each.kind: each for each in data.attributes}
        blanks = {kind: np.full(self.count, each.missing_value, each.dtype) for kind, each in kinds.items()}
        numbers = np.arange(1, self.count + 1) + data.row_numbers.max(initial=0)
        cells = tuple(blanks[each.kind] for each in data.attributes)
        return RowInsertion(self._rows, (*cells, np.ones(self.count), numbers))


@stored("edit.delete_rows")
@dataclass(frozen=True, eq=False)
class DeleteRows(Edit):
    rows: Ints

    def fit_transform(self, data: Dataset) -> Applied:
        return Applied(RowDeletion(_sort_unique(self.rows)).apply(data))

    def make_diffs(self, before: Dataset, after: Dataset) -> tuple[Diff, Diff]:
        rows = _sort_unique(self.rows)
        pick = _SparseRows(rows).part
        cells = tuple(pick(each) if isinstance(each, SparseColumn) else each[rows] for each in row_arrays(before))
        return RowInsertion(rows, cells), RowDeletion(rows)

    def describe(self) -> str:
        if len(self.rows) == 1:
            return Message("Delete row {row:,}", row=self.rows[0] + 1)
        return Message("Delete {count:,} row", "Delete {count:,} rows", count=len(self.rows))

    @property
    def replayable(self) -> bool:
        return False


@stored("edit.sort_rows")
@dataclass(frozen=True)
class SortRows(Edit):
    """Put the rows themselves in the order of an attribute."""

    name: str
    descending: bool = False

    def fit_transform(self, data: Dataset) -> Applied:
        return Applied(data.take(self._order(data)))

    def make_diffs(self, before: Dataset, after: Dataset) -> tuple[Diff, Diff]:
        order = self._order(before).astype(np.int32)
        return Permutation(order, inverse=True), Permutation(order)

    def describe(self) -> str:
        if self.descending:
            return Message("Reorder the rows by '{name}', descending", name=self.name)
        return Message("Reorder the rows by '{name}'", name=self.name)

    def _order(self, data: Dataset) -> Ints:
        return sort_order(data, data.index(self.name), self.descending)


@stored("diff.replay")
@dataclass(frozen=True, eq=False)
class Replay(Diff):
    """A diff that applies an edit again, where that costs less than keeping its outcome."""

    edit: Edit

    def apply(self, data: Dataset) -> Dataset:
        return self.edit.fit_transform(data).data


@stored("diff.permutation")
@dataclass(frozen=True, eq=False)
class Permutation(Diff):
    order: Ints
    inverse: bool = False

    def apply(self, data: Dataset) -> Dataset:
        if not self.inverse:
            return data.take(self.order)
        inverse = np.empty(len(data), np.intp)
        inverse[self.order] = np.arange(len(data))
        return data.take(inverse)


@stored("diff.delete_rows")
@dataclass(frozen=True, eq=False)
class RowDeletion(Diff):
    rows: Ints
    """The positions of the rows, ascending."""

    def apply(self, data: Dataset) -> Dataset:
        return with_row_arrays(
            data, _map_columns(self._cutter(len(data)), _SparseRows(self.rows).without, row_arrays(data))
        )

    def _cutter(self, length: int) -> Callable[[Array], Array]:
        if _is_run(self.rows):
            start, stop = int(self.rows[0]), int(self.rows[-1]) + 1
            return lambda old: np.concatenate((old[..., :start], old[..., stop:]), -1)
        kept = np.delete(np.arange(length), self.rows)
        return lambda old: old.take(kept, -1)


@stored("diff.insert_rows")
@dataclass(frozen=True, eq=False)
class RowInsertion(Diff):
    rows: Ints
    """The positions that the new rows will have, ascending."""
    cells: tuple[Column, ...]
    """The new rows' values in each column, then their weights and their row numbers."""

    def apply(self, data: Dataset) -> Dataset:
        join, sparse = self._joiner(len(data)), _SparseRows(self.rows)
        return with_row_arrays(data, _map_columns(join, sparse.joined, row_arrays(data), self.cells))

    def _joiner(self, length: int) -> Callable[[Array, Array], Array]:
        if _is_run(self.rows):
            start = int(self.rows[0])
            return lambda old, new: np.concatenate((old[..., :start], new, old[..., start:]), -1)
        order = np.insert(np.arange(length), self.rows - np.arange(len(self.rows)), length + np.arange(len(self.rows)))
        return lambda old, new: np.concatenate((old, new), -1).take(order, -1)


def _map_columns(
    dense: Callable[..., Array], sparse: Callable[..., Column], parts: list[Column], *more: Sequence[Column]
) -> list[Column]:
    """Apply `dense` or `sparse` to each column and its counterparts in `more`. `dense` may get several, stacked."""
    done, alike = list(parts), defaultdict(list)
    for j, part in enumerate(parts):
        if isinstance(part, SparseColumn):
            done[j] = sparse(part, *(each[j] for each in more))
        else:
            alike[part.dtype].append(j)
    size = 1 + BLOCK_CELLS // (len(parts[-1]) + sum(len(each[-1]) for each in more) + 1)
    for some in (indices[i : i + size] for indices in alike.values() for i in range(0, len(indices), size)):
        block = dense(*(_stack([each[j] for j in some]) for each in (parts, *more)))
        for j, column in zip(some, frozen(block), strict=True):
            done[j] = column
    return done


def _stack(columns: list[Any]) -> Array:
    joined = np.concatenate(columns) if len(columns) > 1 else np.asarray(columns[0])
    return joined.reshape(len(columns), len(columns[0]))


@dataclass(frozen=True, eq=False)
class _SparseRows:
    """Deletes or inserts `rows`, which are ascending, in sparse columns, at the cost of the entries alone."""

    rows: Ints

    def part(self, column: SparseColumn) -> SparseColumn:
        indices, found = self._find(column)
        return SparseColumn(len(self.rows), indices[found], column.values[found], column.default)

    def without(self, column: SparseColumn) -> SparseColumn:
        indices, found = self._find(column)
        rows = (column.rows - indices)[~found].astype(np.int32)
        return SparseColumn(len(column) - len(self.rows), rows, column.values[~found], column.default)

    def joined(self, old: SparseColumn, new: Column) -> SparseColumn:
        moved = old.rows + self._offsets.searchsorted(old.rows, "right")
        added, values = (self.rows[new.rows], new.values) if isinstance(new, SparseColumn) else (self.rows, new)
        rows = np.concatenate((moved, added), dtype=np.int32)
        order = rows.argsort(kind="stable")
        return SparseColumn(len(old) + len(new), rows[order], np.concatenate((old.values, values))[order], old.default)

    @cached_property
    def _offsets(self) -> Ints:
        return self.rows - np.arange(len(self.rows))

    def _find(self, column: SparseColumn) -> tuple[Ints, Array]:
        indices = self.rows.searchsorted(column.rows)
        return indices, self.rows.searchsorted(column.rows, "right") > indices


def _sort_unique(rows: Ints) -> Ints:
    return rows if (np.diff(rows) > 0).all() else np.unique(rows)


def _is_run(rows: Ints) -> bool:
    return len(rows) > 0 and rows[-1] - rows[0] == len(rows) - 1
