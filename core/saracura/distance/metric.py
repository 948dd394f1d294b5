"""The distance between rows of Aha, Kibler and Albert (1991), "Instance-based learning algorithms".

Numbers are scaled by their range, labels differ by 0 or 1, and a missing value is as far away as it could be. Rows are
given as `Dataset.numbers`: a label is its index, and NaN is missing.
"""

from dataclasses import dataclass, replace

import numpy as np

from saracura.compute.jit import kernel
from saracura.data import Dataset, Kind
from saracura.data.matrix import Matrix, feature_matrix, inputs_of_kind, is_sparse
from saracura.runtime.arrays import Array, Bools, Floats

# A probe is one query, made ready to be compared with many rows: a matrix of the shape (PROBE_FIELDS, n_attributes).
PROBE_FIELDS = 4
VALUE, LOW, WIDTH, NOMINAL = range(PROBE_FIELDS)


@dataclass(frozen=True, eq=False)
class Distance:
    """Which attributes are nominal, and the range by which each of the others is scaled.

    With no known value, `low` is infinity and `high` minus infinity. A nominal attribute's `high` is its last label.
    """

    nominal: Bools
    low: Floats
    high: Floats

    @classmethod
    def of(cls, header: Dataset, points: Matrix) -> "Distance":
        """The distance with the ranges of `points`, (n_rows, n_features), whose features are the header's inputs."""
        nominal = inputs_of_kind(header, Kind.NOMINAL)
        return cls(nominal, np.full(len(nominal), np.inf), np.full(len(nominal), -np.inf)).including(points)

    def including(self, points: Matrix) -> "Distance":
        """The distance with its ranges widened to take in these rows."""
        if is_sparse(points):
            columns = points.tocsc()
            low, high = (_reduce_columns(outer, columns) for outer in (np.fmin, np.fmax))
        else:
            # numpy is slow to reduce a matrix with short rows along its first axis.
            points = np.asfortranarray(points) if points.shape[1] < 8 else points
            low, high = np.fmin.reduce(points, initial=np.inf), np.fmax.reduce(points, initial=-np.inf)
        return replace(self, low=np.fmin(self.low, low), high=np.fmax(self.high, high))

    @property
    def widths(self) -> Floats:
        """What each attribute is divided by. That of a constant one scales every value to 0."""
        return np.where(self.nominal, 1, np.where(self.high > self.low, self.high - self.low, np.inf))

    def scale(self, values: Floats, out: Floats | None = None) -> Floats:
        """`values`, (n_features, n_rows), with numbers scaled from 0 to 1. Labels stay as they are."""
        if self.nominal.all():
            return values
        scaled: Floats = np.subtract(values, np.where(self.nominal, 0, self.low)[:, None], out=out)
        scaled /= self.widths[:, None]
        return scaled

    def pairwise(self, values: Floats, others: Floats) -> Floats:
        """The Euclidean distances from each of some rows to each of the others, to about seven decimals.

        Both are (n_features, n_rows), with no missing value.
        """
        one, other = self.scale(values), self.scale(others)
        a, b = one[~self.nominal], other[~self.nominal]
        squares: Floats = (-2 * a.T) @ b
        squares += np.square(a).sum(axis=0)[:, None]
        squares += np.square(b).sum(axis=0)
        squares[squares < 1e-14 * len(a)] = 0
        if self.nominal.any():
            squares += self._count_mismatches(one, other)
        return np.sqrt(squares, out=squares)

    def _count_mismatches(self, one: Floats, other: Floats) -> Array:
        """In how many labels each row differs from each of the others."""
        is_binary = self.nominal & (self.high <= 1)
        a, b = (each[is_binary].astype(np.float32) for each in (one, other))
        counts = (np.vstack((a, 1 - a)).T @ np.vstack((1 - b, b))).astype(np.min_scalar_type(len(one)))
        for j in np.flatnonzero(self.nominal & ~is_binary):
            counts += one[j, :, None].astype(np.int32) != other[j].astype(np.int32)
        return counts


def points_of(data: Dataset) -> Matrix:
    """A table's inputs as (n_rows, n_features). As in Weka, a date adds nothing to a distance, even if missing."""
    points, is_date = feature_matrix(data, accept_sparse="csr"), inputs_of_kind(data, Kind.DATE)
    if is_sparse(points):
        points.data[is_date[points.indices]] = 0
    else:
        points[:, is_date] = 0
    return points


def _reduce_columns(outer: np.ufunc, columns: Matrix) -> Floats:
    """Reduce each column of a CSC matrix, its zeros included."""
    sizes = np.diff(columns.indptr)
    found = np.where(sizes < columns.shape[0], 0.0, np.nan)
    filled = np.flatnonzero(sizes)
    found[filled] = outer(found[filled], outer.reduceat(columns.data, columns.indptr[filled]))
    return found


@kernel
def set_probe(probe: Floats, j: int, value: float, low: float, high: float, nominal: bool) -> None:
    """Put one attribute of a row into a probe."""
    if nominal:
        low, high = 0.0, 1.0
    elif not high > low:
        # Dividing by this scales every value to 0.
        low, high = 0.0, np.inf
    probe[VALUE, j] = (value - low) / (high - low)
    probe[LOW, j], probe[WIDTH, j], probe[NOMINAL, j] = low, high - low, nominal


@kernel
def squared_distance(probe: Floats, points: Floats, row: int, limit: float) -> float:
    """The squared distance from a probe to a row, or any value past `limit`.

    The sum runs in attribute order, so that ties are Weka's.
    """
    total = 0.0
    for j in range(probe.shape[1]):
        distance = difference(
            probe[VALUE, j], (points[row, j] - probe[LOW, j]) / probe[WIDTH, j], probe[NOMINAL, j] > 0
        )
        total += distance * distance
        if total > limit:
            break
    return total


@kernel
def difference(one: float, other: float, nominal: bool) -> float:
    """How far apart two labels are, or two scaled numbers."""
    if nominal:
        return 0.0 if one == other else 1.0
    distance = abs(one - other)
    if distance == distance:
        return distance
    known = one if one == one else other
    return max(known, 1 - known) if known == known else 1.0
