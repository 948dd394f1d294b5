"""The distance between rows of Aha, Kibler and Albert (1991), "Instance-based learning algorithms".

Numbers are scaled by their range, labels differ by 0 or 1, and a missing value is as far away as it could be. Rows are
given as `Dataset.numbers`: a label is its index, and NaN is missing.
"""

from dataclasses import dataclass, replace

import numpy as np

from saracura.compute.jit import kernel
from saracura.data import Dataset, Kind
from saracura.data.matrix import finite_features, inputs_of_kind
from saracura.runtime.arrays import Bools, Floats

# A probe is one query, made ready to be compared with many rows: a matrix of the shape (PROBE_FIELDS, n_attributes).
PROBE_FIELDS = 4
VALUE, LOW, WIDTH, NOMINAL = range(PROBE_FIELDS)


@dataclass(frozen=True, eq=False)
class Ranges:
    """The range by which each attribute is scaled. With no known value, `low` is infinity and `high` minus infinity."""

    nominal: Bools
    low: Floats
    high: Floats

    @classmethod
    def of(cls, header: Dataset, points: Floats) -> "Ranges":
        """The ranges of `points`, (n_rows, n_features), whose features are the header's inputs."""
        nominal = inputs_of_kind(header, Kind.NOMINAL)
        return cls(nominal, np.full(len(nominal), np.inf), np.full(len(nominal), -np.inf)).including(points)

    def including(self, points: Floats) -> "Ranges":
        """The ranges, widened to take in these rows."""
        # numpy is slow to reduce a matrix with short rows along its first axis.
        points = np.asfortranarray(points) if points.shape[1] < 8 else points
        low, high = np.fmin.reduce(points, initial=np.inf), np.fmax.reduce(points, initial=-np.inf)
        return replace(self, low=np.minimum(self.low, low), high=np.maximum(self.high, high))


def points_of(data: Dataset) -> Floats:
    """A table's inputs as (n_rows, n_features). As in Weka, a date adds nothing to a distance, even if missing."""
    columns = finite_features(data)
    columns[inputs_of_kind(data, Kind.DATE)] = 0
    return columns.T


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
    for j in range(points.shape[1]):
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
