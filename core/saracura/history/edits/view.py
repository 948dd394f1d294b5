"""Looking at a table while it is edited: an order of rows that outlasts the edits, and finding cells."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from saracura.compute.jobs import progress
from saracura.data.attribute import Attribute, Kind
from saracura.data.columns import entries, mean
from saracura.data.dataset import Dataset
from saracura.data.ordering import sort_order
from saracura.runtime.arrays import Array, Bools, Ints
from saracura.runtime.errors import SaracuraError
from saracura.runtime.locales import current_locale
from saracura.runtime.messages import Message, translate
from saracura.runtime.numbers import parse_number

Block: TypeAlias = tuple[range, range]
"""A rectangle of cells: rows of a view, and columns."""


@dataclass(frozen=True, eq=False)
class SortedView:
    """A table, and the order in which its rows are shown. Sorting it leaves the table alone."""

    data: Dataset
    sorted_by: int | None = None
    descending: bool = False
    order: Ints | None = None
    numbers: Ints | None = None
    """The row numbers in the order of the last sort, unless some were repeated."""

    def sorted(self, j: int | None, descending: bool = False) -> "SortedView":
        if j is None:
            return SortedView(self.data)
        order = sort_order(self.data, j, descending)
        numbers = self.data.row_numbers[order]
        return SortedView(self.data, j, descending, order, numbers if np.bincount(numbers).max(initial=0) < 2 else None)

    def of(self, data: Dataset) -> "SortedView":
        """The view of another version of the table. As in a spreadsheet, no row jumps away when it is edited."""
        j = self._sorted_by_in(data)
        if j is None or data.row_numbers is self.data.row_numbers:
            return SortedView(data) if j is None else replace(self, data=data, sorted_by=j)
        if self.numbers is None:
            return SortedView(data).sorted(j, self.descending)
        indices = np.full(max(self.numbers.max(initial=0), data.row_numbers.max(initial=0)) + 1, -1, np.int32)
        indices[data.row_numbers] = np.arange(len(data), dtype=np.int32)
        order = indices[self.numbers]
        order = order[order >= 0]
        if len(order) < len(data):
            indices[self.numbers] = -1
            order = np.concatenate((order, indices[indices >= 0]))
        if len(order) != len(data):
            return SortedView(data).sorted(j, self.descending)
        return SortedView(data, j, self.descending, order, self.numbers)

    def positions(self, rows: Ints) -> Ints:
        """The positions in the table of these rows of the view. Rows past its end stay as they are."""
        if self.order is None or not len(self.order):
            return rows
        return np.where(rows < len(self.order), self.order.take(rows, mode="clip"), rows)

    def row_of(self, position: int) -> int:
        return position if self.order is None or position >= len(self.order) else int(np.argmax(self.order == position))

    def _sorted_by_in(self, data: Dataset) -> int | None:
        if self.sorted_by is None or data.attributes is self.data.attributes:
            return self.sorted_by
        was_renamed = len(data.attributes) == len(self.data.attributes)
        return data.positions.get(self.data.attributes[self.sorted_by].name, self.sorted_by if was_renamed else None)


def mean_of(view: SortedView, rows: range, j: int) -> float | None:
    """The weighted mean of a numeric attribute in these rows of the view, if it has one."""
    data = view.data
    if data.attributes[j].kind is not Kind.NUMERIC:
        return None
    is_whole = len(rows) >= len(data) and not rows.start
    picked = slice(None) if is_whole else view.positions(np.arange(rows.start, min(rows.stop, len(data))))
    values, weights = data.column(j)[picked], data.weights[picked]
    known = ~np.isnan(values)
    found = mean(values[known], weights[known])
    return None if np.isnan(found) else found


@dataclass(frozen=True)
class Match:
    count: int
    """How many cells match."""
    number: int = 0
    """The number of this match among them all, from 1."""
    row: int = 0
    column: int = 0


def find(view: SortedView, text: str, row: int, column: int, step: int = 1) -> Match:
    """The matching cell after this one of the view, row by row and round again. Step -1 goes back; 0 may stay."""
    data, width = view.data, len(view.data.attributes)
    here, count, before = row * width + column + (step > 0), 0, 0
    ends: list[int] = []
    for j, attribute in enumerate(data.attributes):
        progress(Message("Searching"), j, width)
        if not matches(attribute, entries(data.stored[j]), text).any():
            continue
        found = matches(attribute, data.column(j), text)
        cells = np.flatnonzero(found if view.order is None else found[view.order]) * width + j
        if len(cells):
            k = int(cells.searchsorted(here))
            count, before = count + len(cells), before + k
            ends += cells[[0, k - 1, k % len(cells), -1]].tolist()
    if not count:
        return Match(0)
    ends.sort()
    cell = ends[(int(np.searchsorted(ends, here)) - (step < 0)) % len(ends)]
    return Match(count, (before - (step < 0)) % count + 1, *divmod(cell, width))


def matches(attribute: Attribute, values: Array, text: str) -> Bools:
    """A mask of the values that match a search.

    Numbers match as a whole; labels, texts and dates in any part and any case. A question mark finds the missing
    values.
    """
    if text == "?":
        return attribute.missing(values)
    wanted = text.casefold()
    if attribute.is_nominal:
        return np.array([*(wanted in label.casefold() for label in attribute.labels), False])[values]
    if attribute.is_string:
        return np.array([each is not None and wanted in each.casefold() for each in values.tolist()], bool)
    if attribute.kind is Kind.DATE and not wanted.strip("0123456789-:./ "):
        distinct, inverse = np.unique(values, return_inverse=True)
        dates = (attribute.caption(each) or "" for each in distinct.tolist())
        return np.array([wanted in date or wanted in translate(date) for date in dates], bool)[inverse]
    with suppress(SaracuraError):
        if attribute.kind is Kind.NUMERIC:
            return np.asarray(values == parse_number(text, decimal=current_locale().decimal_mark))
    return np.zeros(len(values), bool)


def find_attribute(data: Dataset, text: str, column: int, step: int = 1) -> int | None:
    """The next attribute whose name holds the text. Step 0 prefers the one with this very name."""
    wanted, names = text.casefold(), [each.name.casefold() for each in data.attributes]
    if not step and wanted in names:
        return names.index(wanted)
    tried = ((column + step + k * (step or 1)) % len(names) for k in range(len(names)))
    return next((j for j in tried if wanted in names[j]), None)
