"""A fixed number of nearest rows, for the methods that have no use for ties."""

import numpy as np

from saracura.compute.jobs import parallel_map
from saracura.distance.metric import Distance
from saracura.distance.neighbours import NeighbourSearch
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.messages import Message

PIECE = 4096


def find_k_nearest(distance: Distance, values: Floats, queries: Floats, k: int) -> tuple[Ints, Floats]:
    """The indices of the `k` nearest rows to each query, and their distances, both as (n_queries, k).

    `values` is (n_attributes, n_rows), and `queries` is (n_attributes, n_queries).
    """
    # The search lists every row that ties, which for many copies of one row takes the square of their number.
    points = np.array(values.T, order="C")
    order, copies = _copies(points)
    kept = np.sort(order[copies < k])
    asked = points if queries is values else np.array(queries.T, order="C")
    order, copies = (order, copies) if queries is values else _copies(asked)
    rows, distances = _search(distance, points[kept], asked[order[copies == 0]], k)
    found = np.empty(len(order), np.int64)
    found[order] = np.cumsum(copies == 0) - 1
    return kept[rows[found]], distances[found]


def _copies(points: Floats) -> tuple[Ints, Ints]:
    """An order in which equal rows stand together, and how many copies of each come before it there."""
    whole = points.view(np.dtype((np.void, points.shape[1] * points.itemsize))).ravel()
    order, indices = np.argsort(whole, kind="stable"), np.arange(len(points))
    whole = whole[order]
    return order, indices - np.maximum.accumulate(indices * np.append(True, whole[1:] != whole[:-1])[: len(points)])


def _search(distance: Distance, points: Floats, queries: Floats, k: int) -> tuple[Ints, Floats]:
    # The search wants no point below its range. Only the range's width affects a distance.
    shift = np.minimum(points.min(axis=0) - distance.low, 0)
    search = NeighbourSearch(points, Distance(distance.nominal, distance.low + shift, distance.high + shift))
    rows, squares = np.empty((len(queries), k), np.int64), np.empty((len(queries), k))

    def fill(start: int) -> None:
        for found in search.nearest(queries[start : start + PIECE], k):
            indices = found.starts[:-1, None] + np.arange(k)
            part = slice(start + found.first, start + found.first + len(indices))
            rows[part], squares[part] = found.rows[indices], found.squared_distances[indices]

    starts = range(0, len(rows), PIECE)
    list(
        parallel_map(fill, starts, Message("Finding neighbours"), len(starts)) if len(starts) > 1 else map(fill, starts)
    )
    return rows, np.sqrt(squares)
