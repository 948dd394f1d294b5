"""Diffs between versions of a table, so that a history need not keep the tables."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, replace
from operator import is_not

import numpy as np

from saracura.data.attribute import Attribute
from saracura.data.dataset import Column, Dataset
from saracura.data.roles import Roles
from saracura.data.sparse import SparseColumn
from saracura.runtime.arrays import Array, Ints, frozen
from saracura.runtime.stored import stored

# A column in which more than this share of the cells changed is kept whole.
MAX_PATCHED = 0.25


class Diff(ABC):
    """Makes one particular table out of another. Subclasses are frozen dataclasses."""

    @abstractmethod
    def apply(self, data: Dataset) -> Dataset: ...


@stored("diff.snapshot")
@dataclass(frozen=True, eq=False)
class Snapshot(Diff):
    """A diff that holds the whole table."""

    table: Dataset

    def apply(self, data: Dataset) -> Dataset:
        return self.table


@stored("diff.patch")
@dataclass(frozen=True, eq=False)
class Patch:
    """Other values in some rows of a column, which may also grow or shrink at its end."""

    length: int
    rows: Ints | None
    """The rows to change. None stands for every row."""
    values: Array
    """One value for each of `rows`, or one for them all."""

    def apply(self, old: Column | None) -> Array:
        new = np.empty(self.length, self.values.dtype)
        if isinstance(old, np.ndarray) and self.rows is not None:
            new[: len(old)] = old[: self.length]
        new[slice(None) if self.rows is None else self.rows] = self.values
        return frozen(new)


@stored("diff.columns", version=2)
@dataclass(frozen=True, eq=False)
class ColumnDiff(Diff):
    """Replaces the attributes from `start` to `stop`, and patches any column."""

    start: int
    stop: int
    attributes: tuple[Attribute, ...]
    origins: Ints
    """For each of `attributes`, the position of its column in the old table, or -1."""
    changed: tuple[tuple[int, Patch | Column], ...]
    """By position in the new table. The weights and the row numbers count as two more columns, at the end."""
    class_index: int | None
    name: str
    comment: str
    roles: Roles | None
    """None if they stay as they are."""

    def apply(self, data: Dataset) -> Dataset:
        old, attributes = row_arrays(data), data.attributes
        parts = [*old[: self.start], *(old[j] for j in self.origins.tolist()), *old[self.stop :]]
        for j, change in self.changed:
            parts[j] = change.apply(parts[j]) if isinstance(change, Patch) else change
        if self.attributes or self.stop > self.start:
            attributes = (*attributes[: self.start], *self.attributes, *attributes[self.stop :])
        data = replace(data, attributes=attributes, class_index=self.class_index, name=self.name, comment=self.comment)
        return with_row_arrays(replace(data, roles=self.roles or data.roles), parts)


def make_diffs(before: Dataset, after: Dataset) -> tuple[Diff, Diff]:
    """The diffs that undo and redo a change in which the rows keep their positions."""
    return _make_diff(after, before), _make_diff(before, after)


def _make_diff(old: Dataset, new: Dataset) -> ColumnDiff:
    start, tail = _common_ends(old.attributes, new.attributes)
    stop, attributes = len(old.attributes) - tail, new.attributes[start : len(new.attributes) - tail]
    by_name = {old.attributes[j].name: j for j in range(start, stop)}
    by_column = {id(old.stored[j]): j for j in range(start, stop)}
    origins = [by_column.get(id(new.stored[j]), by_name.get(each.name, -1)) for j, each in enumerate(attributes, start)]
    parts, wanted = row_arrays(old), row_arrays(new)
    parts = [*parts[:start], *(parts[j] for j in origins), *parts[stop:]]
    unlike = np.flatnonzero(np.fromiter(map(is_not, parts, wanted), bool)).tolist()
    changed = tuple((j, _change(parts[j], wanted[j])) for j in unlike)
    roles = None if new.roles is old.roles else new.roles
    return ColumnDiff(
        start, stop, attributes, np.array(origins, np.int32), changed, new.class_index, new.name, new.comment, roles
    )


def _common_ends(one: tuple[Attribute, ...], other: tuple[Attribute, ...]) -> tuple[int, int]:
    """How many attributes two headers share at their start, and how many more at their end."""
    if one is other:
        return len(one), 0
    head = int(np.argmax([*map(is_not, one, other), True]))
    return head, int(np.argmax([*map(is_not, reversed(one[head:]), reversed(other[head:])), True]))


def _change(old: Column, new: Column) -> Patch | Column:
    if isinstance(new, SparseColumn):
        return new
    if isinstance(old, np.ndarray) and old.dtype == new.dtype:
        shared = min(len(old), len(new))
        unlike = _bits(old[:shared]) != _bits(new[:shared])
        if np.count_nonzero(unlike) <= MAX_PATCHED * len(new):
            rows = np.concatenate((np.flatnonzero(unlike), np.arange(shared, len(new)))).astype(np.int32)
            return Patch(len(new), rows, _once_if_constant(new[rows]))
    values = _once_if_constant(new)
    return new if values is new else Patch(len(new), None, values)


def _once_if_constant(values: Array) -> Array:
    return values[:1].copy() if len(values) > 1 and (_bits(values) == _bits(values[:1])).all() else values


def _bits(values: Array) -> Array:
    """Values in a form in which a missing number equals itself, and -0 is not 0."""
    return values.view(np.int64) if values.dtype == np.float64 else values


def row_arrays(data: Dataset) -> list[Column]:
    """All that has an entry for each row: the columns, the weights and the row numbers."""
    return [*data.stored, data.weights, data.row_numbers]


def with_row_arrays(data: Dataset, parts: Iterable[Column]) -> Dataset:
    *stored, weights, row_numbers = parts
    assert isinstance(weights, np.ndarray) and isinstance(row_numbers, np.ndarray)
    return replace(data, stored=tuple(stored), weights=weights, row_numbers=row_numbers, groups=None, times=None)
