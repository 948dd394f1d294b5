"""Items, and the frequent sets that are made of them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from saracura.compute.sorting import lexical_order
from saracura.data import Dataset, SparseColumn
from saracura.runtime.arrays import Array, Bools, Ints
from saracura.runtime.stored import stored

NO_ITEM = -1
"""Pads the row of a set that is shorter than the longest."""

# The columns of a node. UP and DOWN are the distances to its parent and its first child, so subtrees can be moved.
ITEM, COUNT, UP, DOWN, CHILDREN = range(5)


@stored("association.item")
class Item(NamedTuple):
    """An attribute having a value. Several `values` are spellings of one answer, such as Yes and yes."""

    attribute: int
    values: tuple[int, ...]
    text: str

    def matches(self, cells: Array) -> Bools:
        found: Bools = cells == self.values[0] if len(self.values) == 1 else np.isin(cells, self.values)
        return found

    def rows(self, data: Dataset) -> Ints:
        """The ascending positions of the rows that hold the item."""
        column = data.stored[self.attribute]
        if isinstance(column, SparseColumn) and column.default not in self.values:
            found = self.matches(column.values)
            return column.rows if found.all() else column.rows[found]
        return self.matches(data.column(self.attribute)).nonzero()[0]


@stored("association.itemsets")
@dataclass(frozen=True, eq=False)
class FrequentItemsets:
    """A prefix tree. A node is a set: its parent's items and one more, of a lower number. Siblings lie together."""

    nodes: Ints
    roots: Ints
    """The node of each frequent item, by its number in the tree."""
    items: Ints
    """What each of those numbers stands for: a position in the list of all items."""
    sizes: Ints
    """How many sets of each size, from 0, lie under each root."""
    min_count: int
    """The number of rows that a set needs to be frequent."""
    first_root: int = 0
    """For class rules, the first class label. The sets before it only serve to count premises."""

    @property
    def level_sizes(self) -> list[int]:
        """How many sets there are of size 1, 2 and so on."""
        return [size for size in self.sizes[self.first_root :].sum(axis=0).tolist() if size]

    def level(self, size: int) -> tuple[Ints, Ints]:
        """The sets of one size in lexical order, as (n_sets, size) ascending items, and how many rows hold each."""
        nodes = self.roots[self.first_root :]
        for _ in range(size - 1):
            children = self.nodes[nodes, CHILDREN]
            firsts = nodes + self.nodes[nodes, DOWN] - (np.cumsum(children) - children)
            nodes = np.repeat(firsts, children) + np.arange(children.sum())
        counts, members = self.nodes[nodes, COUNT], np.empty((len(nodes), size), np.int32)
        for index in range(size):
            members[:, index] = self.items[self.nodes[nodes, ITEM]]
            nodes = nodes - self.nodes[nodes, UP]
        members.sort(axis=1)
        order = lexical_order(members)
        return members[order], counts[order]

    def count(self, members: Iterable[int]) -> int:
        """How many rows hold a frequent set."""
        first, *others = sorted((self._numbers[item] for item in members), reverse=True)
        node = self.roots[first]
        for number in others:
            start = node + self.nodes[node, DOWN]
            node = start + self.nodes[start : start + self.nodes[node, CHILDREN], ITEM].searchsorted(number)
        return int(self.nodes[node, COUNT])

    @cached_property
    def _numbers(self) -> dict[int, int]:
        return {item: number for number, item in enumerate(self.items.tolist())}
