"""A fixed number of nearest rows in a `Space`, for clusterers and detectors."""

import numpy as np

from saracura.compute.jobs import parallel_map
from saracura.distance.metric import Ranges
from saracura.distance.neighbours import NeighbourSearch
from saracura.distance.space import Space
from saracura.runtime.arrays import Floats, Ints

PIECE = 4096


def closest(space: Space, values: Floats, queries: Floats, k: int) -> tuple[Ints, Floats]:
    """For each column of `queries`, a line with its `k` nearest columns of `values`, and a line of their distances."""
    # The search lists every row that ties, which for many copies of one row takes the square of their number.
    points = np.array(values.T, order="C")
    order, copies = _copies(points)
    kept = np.sort(order[copies < k])
    asked = points if queries is values else np.array(queries.T, order="C")
    order, copies = (order, copies) if queries is values else _copies(asked)
    rows, distances = _search(space, points[kept], asked[order[copies == 0]], k)
    lines = np.empty(len(order), np.int64)
    lines[order] = np.cumsum(copies == 0) - 1
    return kept[rows[lines]], distances[lines]


def _copies(points: Floats) -> tuple[Ints, Ints]:
    """An order in which equal rows stand together, and how many copies of each come before it there."""
    whole = points.view(np.dtype((np.void, points.shape[1] * points.itemsize))).ravel()
    order, places = np.argsort(whole, kind="stable"), np.arange(len(points))
    whole = whole[order]
    return order, places - np.maximum.accumulate(places * np.append(True, whole[1:] != whole[:-1])[: len(points)])


def _search(space: Space, points: Floats, queries: Floats, k: int) -> tuple[Ints, Floats]:
    # The search wants no point below its range. Only the range's width affects a distance.
    shift = np.minimum(points.min(axis=0) - space.low, 0)
    last_labels = [max(len(each.labels) - 1, 1) for each in space.header.attributes]
    high = np.where(space.nominal, last_labels, space.high + shift)
    search = NeighbourSearch(points, Ranges(space.nominal, space.low + shift, high))
    rows, squares = np.empty((len(queries), k), np.int64), np.empty((len(queries), k))

    def fill(start: int) -> None:
        for found in search.nearest(queries[start : start + PIECE], k):
            places = found.starts[:-1, None] + np.arange(k)
            lines = slice(start + found.first, start + found.first + len(places))
            rows[lines], squares[lines] = found.rows[places], found.squared_distances[places]

    starts = range(0, len(rows), PIECE)
    list(parallel_map(fill, starts, "Finding neighbours", len(starts)) if len(starts) > 1 else map(fill, starts))
    return rows, np.sqrt(squares)
