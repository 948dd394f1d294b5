"""The tree of a hierarchical clustering, which can be cut anywhere without clustering again."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.stored import require, stored
from saracura.schemes.families.clusterer import MAX_CLUSTERS, ClusterModel, renumber_by_first_row


@stored("dendrogram")
@dataclass(frozen=True, eq=False)
class Dendrogram:
    """Nodes 0 to n - 1 are the rows, and node n + i is what merge i made. Each node covers a stretch of `order`."""

    merges: Ints
    """The two nodes of each merge, earliest first."""
    heights: Floats
    """How far apart they were. A merge is never drawn below an earlier one."""
    order: Ints
    """The rows from left to right."""
    starts: Ints
    sizes: Ints

    @classmethod
    def of(cls, merges: Ints, heights: Floats) -> "Dendrogram":
        rows, pairs = len(merges) + 1, merges.tolist()
        sizes, starts = [1] * rows, [0] * (2 * rows - 1)
        for left, right in pairs:
            sizes.append(sizes[left] + sizes[right])
        for node, (left, right) in reversed(list(enumerate(pairs, rows))):
            starts[left], starts[right] = starts[node], starts[node] + sizes[left]
        return cls(merges, np.maximum.accumulate(heights), np.argsort(starts[:rows]), np.array(starts), np.array(sizes))

    def to_state(self) -> dict[str, Any]:
        return vars(self)

    @classmethod
    def from_state(cls, merges: Ints, heights: Floats) -> "Dendrogram":
        require(merges.shape == (len(heights), 2), np.array_equal(np.sort(merges, axis=None), np.arange(merges.size)))
        return cls.of(merges, heights)

    @property
    def max_clusters(self) -> int:
        """How many clusters the tree can be cut into. Rows that are the same are never parted."""
        return min(int(np.count_nonzero(self.heights)) + 1, MAX_CLUSTERS)

    def cut(self, count: int) -> Ints:
        """Each row's cluster, when the last `count` - 1 merges are undone."""
        undone = self.merges[len(self.order) - min(count, self.max_clusters) :]
        return renumber_by_first_row(
            np.searchsorted(np.sort(self.starts[undone[:, 1]]), self.starts[: len(self.order)], "right")
        )

    def count_at(self, height: float) -> int:
        return min(int((self.heights > height).sum()) + 1, self.max_clusters)

    def height_for(self, count: int) -> float:
        """The height at which a cut gives `count` clusters: midway between two merges."""
        levels = np.concatenate([[0], self.heights, [self.heights.max(initial=0) * 1.08 or 1]])
        return float(levels[len(levels) - count - 1 :][:2].mean())

    def branches(self, limit: int) -> tuple[Floats, Floats, Ints]:
        """The last `limit` merges, to draw: the x and y of the three corners of each branch, and the node under it."""
        rows, first = len(self.order), max(len(self.merges) - limit, 0)
        x, y = self.starts + (self.sizes - 1) / 2, np.zeros(len(self.starts))
        y[rows + first :] = self.heights[first:]
        for node, pair in enumerate(self.merges[first:], rows + first):
            x[node] = x[pair].mean()
        below = self.merges[first:].ravel()
        above = np.repeat(np.arange(rows + first, len(x)), 2)
        return np.column_stack([x[below], x[below], x[above]]), np.column_stack([y[below], y[above], y[above]]), below


@dataclass(frozen=True, eq=False)
class HierarchyModel(ClusterModel):
    """A model that is one cut through a tree."""

    tree: Dendrogram

    def cut(self, count: int) -> Self:
        return replace(self, n_clusters=min(count, self.tree.max_clusters), assignments=self.tree.cut(count))
