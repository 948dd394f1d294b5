"""Lower bounds on the distances from many queries to many rows, as one matrix product.

Queries and rows are each turned into features whose products add up to no more than the squared distance: for two
numbers, q² − 2qp + p². The bounds hold for any ranges between the rows' own and the widest that the queries make them.
"""

from collections.abc import Iterator

import numpy as np

from saracura.compute.blas import one_blas_thread
from saracura.compute.jobs import parallel_map
from saracura.data.matrix import Matrix
from saracura.distance.metric import Distance
from saracura.runtime.arrays import Array, Floats

RUNS = 1024
BLOCK_CELLS = 1 << 17
LABEL_FEATURES = 32
# Making the rows' features costs as much as measuring a few queries in full.
FEW_QUERIES = 4
WIDE = 128
WORTH_THREADS = 1_000_000_000


class DenseBounds:
    """For each query, a bound on each of `runs` runs of `run` consecutive rows, in single precision."""

    def __init__(self, points: Floats, distance: Distance, queries: Floats, widest: Distance, k: int) -> None:
        if len(queries) <= FEW_QUERIES and points.size > 10_000:
            self.run, self.runs = len(points), 1
            self._queries, self._tiles = np.zeros((len(queries), 1), np.float32), np.zeros((1, 1, 1), np.float32)
            self._margins = np.zeros(len(queries))
            return
        self.run = -(-len(points) // max(RUNS, 256 * k, points.shape[1] * 8))
        self.runs = -(-len(points) // self.run)
        # Tile t has the t-th row of every run. The last run is made up with copies of the last row.
        indices = np.minimum(np.arange(self.runs * self.run).reshape(self.runs, self.run).T.ravel(), len(points) - 1)
        with np.errstate(all="ignore"):
            self._queries, features, own = _features(queries, points, distance, widest)
            largest = np.maximum(features.max(axis=0), -features.min(axis=0))
            rounding = (features.shape[1] + 16) * 2.0**-23 * (np.abs(self._queries) @ largest + own)
            self._margins = np.where(np.isfinite(rounding), rounding - own, np.inf)
        self._queries[np.isinf(self._margins)] = 0
        features[:, ~np.isfinite(largest)] = 0
        self._tiles = (features.take(indices, axis=0) if self.run > 1 else features).reshape(self.run, self.runs, -1)

    def blocks(self) -> Iterator[tuple[int, Array, Floats]]:
        """The first query of a block, its bounds, and its margins: distance² + margin ≥ bound."""
        size = max(BLOCK_CELLS // self.runs, min(self._queries.shape[1], 512), 32)
        # For one wide tile, the matrix library brings threads of its own.
        is_one_product = self.run == 1 and self._tiles.shape[2] >= WIDE

        def bound(first: int) -> tuple[int, Array, Floats]:
            block = self._queries[first : first + size]
            with one_blas_thread(len(block) * self.runs * (not is_one_product)):
                lowest = block @ self._tiles[0].T
                product = np.empty_like(lowest)
                for tile in self._tiles[1:]:
                    np.minimum(lowest, np.matmul(block, tile.T, out=product), out=lowest)
            return first, lowest, self._margins[first : first + size]

        threaded = not is_one_product and len(self._queries) * self._tiles.size > WORTH_THREADS
        return (parallel_map if threaded else map)(bound, range(0, len(self._queries), size))


class SparseBounds:
    """The same for a CSR matrix, with a bound on each row.

    Labels are taken for numbers and a missing value for one within the range, which can only lower a distance.
    """

    run = 1

    @np.errstate(all="ignore")
    def __init__(self, points: Matrix, distance: Distance, queries: Floats, widest: Distance, k: int) -> None:
        from scipy.sparse import csr_array

        factors = 1 / np.where(distance.nominal, np.fmax(widest.high, 1), widest.widths)
        factors[~(distance.high >= distance.low)] = 0
        stand_ins = np.nan_to_num(np.clip(0, distance.low, distance.high), posinf=0, neginf=0)

        def scale(matrix: Matrix) -> tuple[Matrix, Floats]:
            values = np.where(np.isnan(matrix.data), stand_ins[matrix.indices], matrix.data) * factors[matrix.indices]
            scaled = csr_array((values, matrix.indices, matrix.indptr), matrix.shape)
            return scaled, scaled.power(2).sum(axis=1)

        (self._queries, own), (rows, self._squares) = scale(csr_array(queries)), scale(points)
        self.runs, self._columns = points.shape[0], rows.T.tocsr()
        rounding = 1e-9 * (own + self._squares.max(initial=0))
        self._margins = np.where(np.isfinite(rounding), rounding - own, np.inf)

    def blocks(self) -> Iterator[tuple[int, Array, Floats]]:
        size = max(BLOCK_CELLS // self.runs, 32)
        for first in range(0, len(self._margins), size):
            with np.errstate(all="ignore"):
                lowest = self._squares - 2 * (self._queries[first : first + size] @ self._columns).toarray()
            yield first, np.nan_to_num(lowest, copy=False), self._margins[first : first + size]


def _features(queries: Floats, points: Floats, distance: Distance, widest: Distance) -> tuple[Array, Array, Floats]:
    """The queries' features, the rows' features, and the part of the bound that depends on the query alone."""
    # Two labels differ just as the numbers 0 and 1 do.
    labelled = distance.nominal & (widest.high > 1)
    low, high = np.where(distance.nominal, 0, distance.low), np.where(distance.nominal, 1, distance.high)
    width = np.where(distance.nominal, 1, widest.high - widest.low)
    used = np.flatnonzero(~labelled & (width > 1e-30) & (width < 1e30) & (high >= low))
    centre, width = (low / 2 + high / 2)[used], width[used]
    reach = ((high - low)[used] / width / 2).astype(np.float32)
    # The rows' features are made in place, since on a wide table each copy costs as much as the product itself.
    q, numbers = np.empty((len(queries), len(used)), np.float32), np.empty((len(points), len(used) + 1), np.float32)
    p, squares, pairs = numbers[:, :-1], numbers[:, -1], []
    for values, scaled in (queries, q), (points, p):
        np.subtract(values if len(used) == values.shape[1] else values.take(used, axis=1), centre, out=scaled)
        scaled /= width.astype(np.float32)
    squares[:] = np.einsum("ij,ij->i", p, p)
    if np.isnan(squares).any() or np.isnan(q).any():
        pairs = _missing_features(q, p, reach)
        squares[:] = np.einsum("ij,ij->i", p, p)
    # Each attribute with more labels adds 1, less 1 where they match. Labels that share a feature only lower the bound.
    for column in np.flatnonzero(labelled):
        size = min(int(widest.high[column]) + 1, LABEL_FEATURES)
        pairs.append((-_indicators(queries[:, column], size), _indicators(points[:, column], size)))
    own = np.einsum("ij,ij->i", q, q, dtype=np.float64) + labelled.sum()
    left = np.hstack([-2 * q, np.ones((len(q), 1)), *(each for each, _ in pairs)], dtype=np.float32)
    return left, np.hstack([numbers, *(each for _, each in pairs)], dtype=np.float32) if pairs else numbers, own


def _missing_features(q: Array, p: Array, reach: Array) -> list[tuple[Array, Array]]:
    """Put 0 for missing values, and make up for it: one is as far from a value as the farther end of the range is."""
    q_missing, p_missing, pairs = np.isnan(q), np.isnan(p), []
    np.copyto(q, 0, where=q_missing)
    np.copyto(p, 0, where=p_missing)
    if len(j := np.flatnonzero(p_missing.any(axis=0))):
        pairs.append((np.where(q_missing[:, j], 1, (np.abs(q[:, j]) + reach[j]) ** 2 - q[:, j] ** 2), p_missing[:, j]))
    if len(j := np.flatnonzero(q_missing.any(axis=0))):
        pairs.append((q_missing[:, j], np.where(p_missing[:, j], 0, (np.abs(p[:, j]) + reach[j]) ** 2 - p[:, j] ** 2)))
    return pairs


def _indicators(codes: Floats, size: int) -> Array:
    matrix = np.where(np.isnan(codes), size, codes.astype(np.int64) % size)
    return np.eye(size + 1, size, dtype=np.float32).take(matrix, axis=0)
