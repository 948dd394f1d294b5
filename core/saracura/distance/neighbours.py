"""The nearest rows to each of many others, exactly, with all that tie for the last place.

A k-d tree serves few attributes, and lower bounds from a matrix product serve many. Both only rule rows out: each
distance that counts is worked out in full.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from saracura.compute.jit import fast, kernel
from saracura.compute.jobs import progress
from saracura.data.matrix import FeatureColumns, Matrix, is_sparse, load_column, to_dense
from saracura.distance import kd_tree
from saracura.distance.bounds import DenseBounds, SparseBounds
from saracura.distance.kd_tree import END, FIRST_CHILD, START, box_distance
from saracura.distance.metric import PROBE_FIELDS, Distance, set_probe, squared_distance
from saracura.runtime.arrays import Array, Bools, Floats, Ints
from saracura.runtime.messages import Message

Widening: TypeAlias = Literal["never", "alone", "in order"]
"""Whether a query outside the ranges widens them: not at all, for itself alone, or for the later queries too."""
Queries: TypeAlias = tuple[Floats, Floats, Floats, Bools]
"""The queries and the two ends of their ranges, each as (n_attributes, n_queries); and which attributes are nominal."""
NeighbourArrays: TypeAlias = tuple[Ints, Ints, Floats]
"""The arrays of `Neighbours`."""
Blocks: TypeAlias = Iterator[tuple[int, int, Callable[..., int], tuple[Any, ...]]]
"""Where some queries start and end, the kernel that searches for them, and what it needs."""

MAX_TREE_ATTRIBUTES = 6
MIN_TREE_QUERIES = 200
BATCH_CELLS = 1 << 21
SPARE_CAPACITY = 1 << 16


class Neighbours(NamedTuple):
    """Query `first + i` has the rows from starts[i] to starts[i + 1], nearest first."""

    first: int
    starts: Ints
    rows: Ints
    squared_distances: Floats


@dataclass(frozen=True, eq=False)
class NeighbourSearch:
    points: Matrix
    """The rows to search, (n_rows, n_features), from `points_of`."""
    distance: Distance

    def nearest(self, queries: Matrix, k: int, widening: Widening = "never") -> Iterator[Neighbours]:
        """Yield the neighbours of the queries, (n_queries, n_features), in pieces that reuse the same arrays."""
        distance, (count, attributes), n_queries = self.distance, self.points.shape, queries.shape[0]
        points = self.points if is_sparse(self.points) else np.require(self.points, requirements=["C", "W"])
        k = min(k, count)
        worth_a_tree = "_tree" in vars(self) or n_queries >= MIN_TREE_QUERIES
        by_tree = 0 < attributes <= MAX_TREE_ATTRIBUTES and worth_a_tree
        capacity = count + min(2 * k * n_queries, SPARE_CAPACITY)
        found = np.empty(capacity, np.int64), np.empty(capacity)
        batch = max(1, BATCH_CELLS // max(1, attributes))
        for offset in range(0, n_queries, batch):
            columns = np.array(to_dense(queries[offset : offset + batch]).T, order="C")
            lows = _widen(np.fmin, distance.low, columns, widening)
            highs = _widen(np.fmax, distance.high, columns, widening)
            asked = columns, lows, highs, distance.nominal.copy()
            widest = distance if widening == "never" else distance.including(columns.T)
            blocks = self._by_tree(columns, k) if by_tree else self._by_bounds(points, columns, k, widest)
            for first, last, search, index in blocks:
                progress(Message("Finding neighbours"), offset + first, n_queries)
                while first < last:
                    starts = np.zeros(last - first + 1, np.int64)
                    done = search(asked, first, k, *index, (starts, *found))
                    yield Neighbours(offset + first, starts[: done + 1], *found)
                    first += done
            distance = widest if widening == "in order" else distance

    def _by_tree(self, columns: Floats, k: int) -> Blocks:
        yield 0, columns.shape[1], fast(_search_tree, 60 * (k + 8) * columns.size), self._tree

    def _by_bounds(self, points: Matrix, columns: Floats, k: int, widest: Distance) -> Blocks:
        bounds = (SparseBounds if is_sparse(points) else DenseBounds)(points, self.distance, columns.T, widest, k)
        # The rows of a matrix are the columns of its transpose.
        source = FeatureColumns.of_matrix(points.T)
        view = source.make_view()
        search = fast(_search_bounded, columns.shape[1] * (bounds.runs + 2 * (k + 1) * bounds.run * len(columns)))
        for first, lowest, margins in bounds.blocks():
            kth = min(k, bounds.runs) - 1
            promising = np.partition(lowest, kth)[:, kth].copy() if kth else lowest.min(axis=1)
            yield (
                first,
                first + len(lowest),
                search,
                (source, view, points.shape[0], bounds.run, lowest, promising, margins),
            )

    @cached_property
    def _tree(self) -> kd_tree.KDTree:
        return kd_tree.build(to_dense(self.points), self.distance)


def _widen(outer: np.ufunc, ends: Floats, columns: Floats, widening: Widening) -> Floats:
    """One end of each attribute's range, for each query."""
    if widening == "never":
        return np.repeat(ends[:, None], columns.shape[1], axis=1)
    widened: Floats = outer(ends[:, None], columns)
    return outer.accumulate(widened, axis=1, out=widened) if widening == "in order" else widened


# Both searches take the queries from `first` on, until they are done or the next might not fit in `rows`.


@kernel
def _search_tree(
    asked: Queries, first: int, k: int, points: Floats, order: Ints, nodes: Ints, boxes: Floats, found: NeighbourArrays
) -> int:
    starts, rows, squares = found
    probe = np.empty((PROBE_FIELDS, points.shape[1]))
    waiting, bounds = np.empty(len(nodes), np.int64), np.empty(len(nodes))
    for i in range(len(starts) - 1):
        start = end = starts[i]
        if start + len(points) > len(rows):
            return i
        _load_probe(probe, asked, first + i)
        limit = np.inf
        waiting[0], bounds[0], top = 0, 0.0, 1
        while top:
            top -= 1
            node = waiting[top]
            if bounds[top] > limit:
                continue
            child = nodes[node, FIRST_CHILD]
            if child:
                left, right = box_distance(probe, boxes, child), box_distance(probe, boxes, child + 1)
                waiting[top], bounds[top] = child + (left <= right), max(left, right)
                waiting[top + 1], bounds[top + 1] = child + (left > right), min(left, right)
                top += 2
                continue
            for slot in range(nodes[node, START], nodes[node, END]):
                square = squared_distance(probe, points, slot, np.inf)
                if square <= limit:
                    end, limit = _insert_neighbour(rows, squares, start, end, k, order[slot], square)
        starts[i + 1] = end
    return len(starts) - 1


@kernel
def _search_bounded(
    asked: Queries,
    first: int,
    k: int,
    source: FeatureColumns,
    view: Floats,
    count: int,
    run: int,
    lowest: Array,
    promising: Array,
    margins: Floats,
    found: NeighbourArrays,
) -> int:
    starts, rows, squares = found
    probe = np.empty((PROBE_FIELDS, len(asked[0])))
    skipped = len(lowest) + 1 - len(starts)
    for i in range(len(starts) - 1):
        start = end = starts[i]
        if start + count > len(rows):
            return i
        _load_probe(probe, asked, first + i)
        limit, bounds_row = np.inf, skipped + i
        # The k most promising runs go first. They bring the limit so low that few of the others need a look.
        floor, ceiling = -np.inf, np.float64(promising[bounds_row])
        for sweep in range(2):
            for r in range(lowest.shape[1]):
                if lowest[bounds_row, r] <= ceiling and lowest[bounds_row, r] > floor:
                    for row in range(r * run, min(r * run + run, count)):
                        square = squared_distance(probe, view, load_column(source, row, view), limit)
                        if square <= limit:
                            end, limit = _insert_neighbour(rows, squares, start, end, k, row, square)
                    if sweep:
                        ceiling = limit + margins[bounds_row]
            floor, ceiling = ceiling, limit + margins[bounds_row]
        starts[i + 1] = end
    return len(starts) - 1


@kernel
def _load_probe(probe: Floats, asked: Queries, query: int) -> None:
    columns, lows, highs, nominal = asked
    for j in range(len(columns)):
        set_probe(probe, j, columns[j, query], lows[j, query], highs[j, query], nominal[j])


@kernel
def _insert_neighbour(
    rows: Ints, squares: Floats, start: int, end: int, k: int, row: int, square: float
) -> tuple[int, float]:
    """Insert a row among a query's sorted neighbours. Return their new end, and the distance to beat or equal."""
    slot = end
    while slot > start and squares[slot - 1] > square:
        rows[slot], squares[slot] = rows[slot - 1], squares[slot - 1]
        slot -= 1
    rows[slot], squares[slot] = row, square
    end += 1
    if end - start < k:
        return end, np.inf
    limit = squares[start + k - 1]
    return end if squares[end - 1] == limit else start + k, limit
