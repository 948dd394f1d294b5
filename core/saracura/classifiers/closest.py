"""A fixed number of nearest rows in a `Space`, for clusterers and detectors."""

import numpy as np

from saracura.classifiers.distance import Ranges
from saracura.classifiers.neighbours import NeighbourSearch
from saracura.data.space import Space
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.jobs import parallel_map

PIECE = 4096


def closest(space: Space, values: Floats, queries: Floats, k: int) -> tuple[Ints, Floats]:
    """For each column of `queries`, a line with its `k` nearest columns of `values`, and a line of their distances."""
    points = np.array(values.T, order="C")
    # The search wants no point below its range. Only the range's width affects a distance.
    shift = np.minimum(values.min(axis=1) - space.low, 0)
    search = NeighbourSearch(points, Ranges(space.nominal, space.low + shift, space.high + shift))
    rows, squares = np.empty((queries.shape[1], k), np.int64), np.empty((queries.shape[1], k))

    def fill(start: int) -> None:
        for found in search.nearest(queries[:, start : start + PIECE].T, k):
            places = found.starts[:-1, None] + np.arange(k)
            lines = slice(start + found.first, start + found.first + len(places))
            rows[lines], squares[lines] = found.rows[places], found.squared_distances[places]

    starts = range(0, len(rows), PIECE)
    list(parallel_map(fill, starts, "Finding neighbours", len(starts)) if len(starts) > 1 else map(fill, starts))
    return rows, np.sqrt(squares)
