"""Inserting, deleting and reordering rows. These concern the training rows only."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from saracura.data.dataset import Column, Dataset
from saracura.data.edit import Edit
from saracura.data.edit_differences import Difference, parts_of, with_parts
from saracura.data.ordering import sort_order
from saracura.data.sparse import SparseColumn
from saracura.data.steps import Applied
from saracura.runtime.arrays import Array, Ints, frozen
from saracura.runtime.numbers import counted

# From this many rows on, copying a column in slices beats picking its cells.
LONG = 2000


@dataclass(frozen=True)
class InsertRows(Edit):
    """New rows with every value missing, before the row at `position`."""

    position: int
    count: int = 1

    def fit(self, data: Dataset) -> Applied:
        return Applied(self._addition(data).apply(data))

    def differences(self, before: Dataset, after: Dataset) -> tuple[Difference, Difference]:
        return WithoutRows(self._rows), Again(self)

    def describe(self) -> str:
        return f"Insert {counted(self.count, 'row')}"

    @property
    def replayable(self) -> bool:
        return False

    @property
    def _rows(self) -> Ints:
        return np.arange(self.position, self.position + self.count)

    def _addition(self, data: Dataset) -> "WithRows":
        kinds = {each.kind: each for each in data.attributes}
        blanks = {kind: np.full(self.count, each.blank, each.dtype) for kind, each in kinds.items()}
        numbers = np.arange(1, self.count + 1) + data.row_numbers.max(initial=0)
        cells = tuple(blanks[each.kind] for each in data.attributes)
        return WithRows(self._rows, (*cells, np.ones(self.count), numbers))


@dataclass(frozen=True, eq=False)
class DeleteRows(Edit):
    rows: Ints

    def fit(self, data: Dataset) -> Applied:
        return Applied(WithoutRows(_rising(self.rows)).apply(data))

    def differences(self, before: Dataset, after: Dataset) -> tuple[Difference, Difference]:
        rows = _rising(self.rows)
        pick = _Sparse(rows).part
        cells = tuple(pick(each) if isinstance(each, SparseColumn) else each[rows] for each in parts_of(before))
        return WithRows(rows, cells), WithoutRows(rows)

    def describe(self) -> str:
        return f"Delete row {self.rows[0] + 1:,}" if len(self.rows) == 1 else f"Delete {len(self.rows):,} rows"

    @property
    def replayable(self) -> bool:
        return False


@dataclass(frozen=True)
class SortRows(Edit):
    """Put the rows themselves in the order of an attribute."""

    name: str
    descending: bool = False

    def fit(self, data: Dataset) -> Applied:
        return Applied(data.take(self._order(data)))

    def differences(self, before: Dataset, after: Dataset) -> tuple[Difference, Difference]:
        order = self._order(before).astype(np.int32)
        return Shuffled(order, back=True), Shuffled(order)

    def describe(self) -> str:
        return f"Reorder the rows by '{self.name}'" + ", descending" * self.descending

    def _order(self, data: Dataset) -> Ints:
        return sort_order(data, data.index(self.name), self.descending)


@dataclass(frozen=True, eq=False)
class Again(Difference):
    """An edit that costs less to do again than to keep."""

    edit: Edit

    def apply(self, data: Dataset) -> Dataset:
        return self.edit.fit(data).data


@dataclass(frozen=True, eq=False)
class Shuffled(Difference):
    order: Ints
    back: bool = False

    def apply(self, data: Dataset) -> Dataset:
        if not self.back:
            return data.take(self.order)
        inverse = np.empty(len(data), np.intp)
        inverse[self.order] = np.arange(len(data))
        return data.take(inverse)


@dataclass(frozen=True, eq=False)
class WithoutRows(Difference):
    rows: Ints
    """Rising."""

    def apply(self, data: Dataset) -> Dataset:
        without, sparse = self._cutter(len(data)), _Sparse(self.rows)
        columns = (sparse.without(each) if isinstance(each, SparseColumn) else without(each) for each in parts_of(data))
        return with_parts(data, columns)

    def _cutter(self, length: int) -> Callable[[Array], Array]:
        if length >= LONG and _is_run(self.rows):
            start, stop = int(self.rows[0]), int(self.rows[-1]) + 1
            return lambda column: frozen(np.concatenate((column[:start], column[stop:])))
        kept = np.delete(np.arange(length), self.rows)
        return lambda column: frozen(column[kept])


@dataclass(frozen=True, eq=False)
class WithRows(Difference):
    rows: Ints
    """Where the new rows will stand, rising."""
    cells: tuple[Column, ...]
    """Their values in each column, then their weights and their row numbers."""

    def apply(self, data: Dataset) -> Dataset:
        join, sparse = self._joiner(len(data)), _Sparse(self.rows)
        columns = (
            sparse.joined(old, new) if isinstance(old, SparseColumn) else frozen(join(old, np.asarray(new)))
            for old, new in zip(parts_of(data), self.cells, strict=True)
        )
        return with_parts(data, columns)

    def _joiner(self, length: int) -> Callable[[Array, Array], Array]:
        if _is_run(self.rows):
            start = int(self.rows[0])
            return lambda old, new: np.concatenate((old[:start], new, old[start:]))
        order = np.insert(np.arange(length), self.rows - np.arange(len(self.rows)), length + np.arange(len(self.rows)))
        return lambda old, new: np.concatenate((old, new))[order]


@dataclass(frozen=True, eq=False)
class _Sparse:
    """Takes these rising rows out of sparse columns, or puts them in, at the cost of the entries alone."""

    rows: Ints

    def part(self, column: SparseColumn) -> SparseColumn:
        places, found = self._find(column)
        return SparseColumn(len(self.rows), places[found], column.values[found], column.default)

    def without(self, column: SparseColumn) -> SparseColumn:
        places, found = self._find(column)
        rows = (column.rows - places)[~found].astype(np.int32)
        return SparseColumn(len(column) - len(self.rows), rows, column.values[~found], column.default)

    def joined(self, old: SparseColumn, new: Column) -> SparseColumn:
        moved = old.rows + self._gaps.searchsorted(old.rows, "right")
        added, values = (self.rows[new.rows], new.values) if isinstance(new, SparseColumn) else (self.rows, new)
        rows = np.concatenate((moved, added), dtype=np.int32)
        order = rows.argsort(kind="stable")
        return SparseColumn(len(old) + len(new), rows[order], np.concatenate((old.values, values))[order], old.default)

    @cached_property
    def _gaps(self) -> Ints:
        return self.rows - np.arange(len(self.rows))

    def _find(self, column: SparseColumn) -> tuple[Ints, Array]:
        places = self.rows.searchsorted(column.rows)
        return places, self.rows.searchsorted(column.rows, "right") > places


def _rising(rows: Ints) -> Ints:
    return rows if (np.diff(rows) > 0).all() else np.unique(rows)


def _is_run(rows: Ints) -> bool:
    return len(rows) > 0 and rows[-1] - rows[0] == len(rows) - 1
