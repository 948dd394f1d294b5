"""Edits of values and weights. They concern the training rows only."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np

from saracura.data.attribute import Attribute
from saracura.data.columns import entries, with_entries
from saracura.data.dataset import Column, Dataset
from saracura.data.sparse import SparseColumn
from saracura.history.edits.attributes import label_code
from saracura.history.edits.base import Edit, combine_edits, describe_attributes, names_of, replace_unchecked
from saracura.history.edits.view import Block, SortedView
from saracura.history.steps import Applied, Step
from saracura.runtime.arrays import Array, Bools, Ints, frozen
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.runtime.stored import stored

Value: TypeAlias = float | str | None
"""A number, a date's milliseconds, a label or a text. None is missing."""


@stored("edit.set_cells")
@dataclass(frozen=True, eq=False)
class SetCells(Edit):
    """A block of cells: these rows, no two the same, of these attributes."""

    rows: Ints
    names: tuple[str, ...]
    values: tuple[Array, ...]
    """For each attribute, stored values: one for each row, or one for them all."""

    def fit_transform(self, data: Dataset) -> Applied:
        blocks = zip(map(data.index, self.names), self.values, strict=True)
        return Applied(
            replace_unchecked(data, ((j, _write(data.stored[j], self.rows, values)) for j, values in blocks))
        )

    def describe(self) -> str:
        attributes = describe_attributes(self.names)
        if len(self.rows) == 1:
            return Message("Edit {attributes} in row {row:,}", attributes=attributes, row=self.rows[0] + 1)
        return Message(
            "Edit {attributes} in {count:,} row",
            "Edit {attributes} in {count:,} rows",
            count=len(self.rows),
            attributes=attributes,
        )

    @property
    def replayable(self) -> bool:
        return False


@stored("edit.set_weights")
@dataclass(frozen=True, eq=False)
class SetWeights(Edit):
    rows: Ints
    weight: float

    def fit_transform(self, data: Dataset) -> Applied:
        if not 0 <= self.weight < np.inf:
            raise SaracuraError(Message("A weight is a number, 0 or more."))
        weights = data.weights.copy()
        weights[self.rows] = self.weight
        return Applied(replace(data, weights=frozen(weights)))

    def describe(self) -> str:
        return Message(
            "Give {count:,} row the weight {weight}",
            "Give {count:,} rows the weight {weight}",
            count=len(self.rows),
            weight=self.weight,
        )

    @property
    def replayable(self) -> bool:
        return False


@stored("edit.fill")
@dataclass(frozen=True)
class Fill(Edit):
    """One value in every row of some attributes."""

    names: tuple[str, ...]
    values: tuple[Value, ...]

    def fit_transform(self, data: Dataset) -> Applied:
        def filled(j: int, value: Value) -> tuple[int, Column]:
            attribute, column = data.attributes[j], data.stored[j]
            if isinstance(column, SparseColumn):
                return j, SparseColumn(len(data), column.rows[:0], column.values[:0], encode_value(attribute, value))
            return j, np.full(len(data), encode_value(attribute, value), attribute.dtype)

        return Applied(replace_unchecked(data, map(filled, map(data.index, self.names), self.values)))

    def describe(self) -> str:
        attributes = describe_attributes(self.names)
        if all(value is None for value in self.values):
            return Message("Clear {attributes}", attributes=attributes)
        return Message("Fill {attributes}", attributes=attributes)


@stored("edit.replace")
@dataclass(frozen=True)
class Replace(Edit):
    """Replace one value with another in some attributes. An `old` value of None stands for the missing values."""

    names: tuple[str, ...]
    old: tuple[Value, ...]
    new: tuple[Value, ...]

    def fit_transform(self, data: Dataset) -> Applied:
        def replaced(j: int, old: Value, new: Value) -> tuple[int, Column]:
            attribute, column = data.attributes[j], data.stored[j]
            values = entries(column).copy()
            found = equals_value(attribute, values, old)
            values[found] = encode_value(attribute, new)
            return j, with_entries(column, values) if found.any() else column

        return Applied(replace_unchecked(data, map(replaced, map(data.index, self.names), self.old, self.new)))

    def describe(self) -> str:
        attributes = describe_attributes(self.names)
        return (
            Message("Fill the gaps in {attributes}", attributes=attributes)
            if self.old[0] is None
            else Message("Replace a value in {attributes}", attributes=attributes)
        )


def fill_down(view: SortedView, blocks: Sequence[Block]) -> Step:
    """Copy the top row of each block into the rest of it. A block of one row takes the row above."""
    data, edits = view.data, []
    for rows, columns in blocks:
        top = rows.start - (len(rows) == 1)
        if top < 0 or top + 1 >= len(data):
            raise SaracuraError(Message("Select the cells to fill, from the one that holds the value downwards."))
        positions = view.positions(np.arange(top, min(rows.stop, len(data))))
        values = tuple(data.cells(j, positions[:1]) for j in columns)
        edits.append(SetCells(positions[1:], names_of(data, columns), values))
    return combine_edits(Message("Fill down"), edits)


def encode_value(attribute: Attribute, value: Value) -> Any:
    """A value as its attribute stores it."""
    if value is None:
        return attribute.missing_value
    return label_code(attribute, value) if attribute.is_nominal else value


def equals_value(attribute: Attribute, values: Array, value: Value) -> Bools:
    """A mask of the stored values that equal `value`."""
    return attribute.missing(values) if value is None else np.asarray(values == encode_value(attribute, value))


def _write(column: Column, rows: Ints, values: Array) -> Column:
    if isinstance(column, SparseColumn):
        indices = np.union1d(column.rows, rows).astype(column.rows.dtype)
        cells = column.cells(indices)
        cells[np.searchsorted(indices, rows)] = values
        kept = ~np.isnan(cells) if np.isnan(column.default) else cells != column.default
        return SparseColumn(len(column), indices[kept], cells[kept], column.default)
    changed = column.copy()
    changed[rows] = values
    return changed
