"""A table seen as baskets: its items, and the rows that hold each."""

from collections.abc import Callable, Iterable

import numpy as np

from saracura.association.associator import Associator
from saracura.association.items import Item
from saracura.data import Dataset, SparseColumn
from saracura.data.baskets import find_present_values
from saracura.runtime.arrays import Array, Ints

# With more labels than this, one pass over a column beats a pass for each label.
FEW_LABELS = 8


def items_of(
    scheme: Associator, data: Dataset, labels: Callable[[int], Iterable[int]], keep: int | None = None
) -> list[Item]:
    """The items, by attribute and label. `labels` gives those that count, where absent items do not decide it.

    The attribute `keep` is a class, whose no is an answer like any other.
    """
    items, left_out = [], data.left_out
    for j, attribute in enumerate(data.attributes):
        if j in left_out and j != keep:
            continue
        yes = find_present_values(data, j) if scheme.ignore_absent and j != keep else None
        if yes:
            items.append(Item(j, yes, f"{attribute.name}={attribute.text(yes[0])}"))
        elif yes is None and attribute.is_numeric:
            raise scheme.make_numeric_error(data, [j])
        elif yes is None and attribute.is_nominal:
            items += [Item(j, (k,), f"{attribute.name}={attribute.labels[k]}") for k in labels(j)]
    return items


class Baskets:
    """Counts every item at once, and looks up an item's rows only when it turns out to be frequent."""

    def __init__(self, data: Dataset, items: list[Item], counts: list[int] | None = None) -> None:
        self.data, self.items = data, items
        self.words = len(data) // 64 + 1
        self.attributes = np.array([item.attribute for item in items], np.int64)
        self._bits: dict[int, Array] = {}
        self._rows: dict[int, Ints] = {}
        self._groups: dict[int, tuple[Ints, Ints]] = {}
        self.counts = np.array(counts or [self._count(i, item) for i, item in enumerate(items)], np.int64)

    def bits(self, i: int) -> Array:
        """A bit set of the rows that hold an item."""
        if i not in self._bits:
            item, holds = self.items[i], np.zeros(64 * self.words, bool)
            if isinstance(column := self.data.stored[item.attribute], SparseColumn):
                holds[self.rows(i)] = True
            else:
                holds[: len(column)] = item.matches(column)
            self._bits[i] = np.packbits(holds).view(np.uint64)
        return self._bits[i]

    def rows(self, i: int) -> Ints:
        if i not in self._rows:
            item = self.items[i]
            if len(item.values) == 1 and len(self.data.attributes[item.attribute].labels) > FEW_LABELS:
                order, ends = self._grouped(item.attribute)
                self._rows[i] = order[ends[item.values[0]] : ends[item.values[0] + 1]]
            else:
                self._rows[i] = item.rows(self.data).astype(np.int32, copy=False)
        return self._rows[i]

    def _count(self, i: int, item: Item) -> int:
        column = self.data.stored[item.attribute]
        if isinstance(column, SparseColumn):
            stored = int(np.count_nonzero(item.matches(column.values)))
            return stored + (len(column) - len(column.rows)) * (column.default in item.values)
        if len(self.data.attributes[item.attribute].labels) > FEW_LABELS:
            return len(self.rows(i))
        return int(np.count_nonzero(item.matches(column)))

    def _grouped(self, j: int) -> tuple[Ints, Ints]:
        """The rows in the order of their labels, after those that have none, and where each group ends."""
        if j not in self._groups:
            column, size = self.data.column(j), len(self.data.attributes[j].labels)
            ends = np.bincount(column + 1, minlength=size + 1).cumsum()
            self._groups[j] = np.argsort(column, kind="stable").astype(np.int32), ends
        return self._groups[j]
