"""The distance between rows of Aha, Kibler and Albert (1991), "Instance-based learning algorithms".

Numbers are scaled by their range, labels differ by 0 or 1, and a missing value is as far away as it could be. Rows are
given as `Dataset.numbers`: a label is its position, and NaN is missing.
"""

from dataclasses import dataclass, replace

import numpy as np

from saracura.compute.jit import kernel
from saracura.data import Dataset, Kind
from saracura.data.matrix import finite_inputs, inputs_of_kind
from saracura.runtime.arrays import Bools, Floats

# A probe is one row, made ready to be compared with many. It has these lines, and a column for each attribute.
PROBE_LINES = 4
VALUE, LOW, WIDTH, NOMINAL = range(PROBE_LINES)


@dataclass(frozen=True, eq=False)
class Ranges:
    """What each attribute is scaled by. One with no known value runs from infinity down to minus infinity."""

    nominal: Bools
    low: Floats
    high: Floats

    @classmethod
    def of(cls, header: Dataset, points: Floats) -> "Ranges":
        """The ranges of `points`, which has a line for each row and a column for each of the header's inputs."""
        nominal = inputs_of_kind(header, Kind.NOMINAL)
        return cls(nominal, np.full(len(nominal), np.inf), np.full(len(nominal), -np.inf)).including(points)

    def including(self, points: Floats) -> "Ranges":
        """The ranges, widened to take in these rows."""
        # numpy is slow to go down a matrix with short lines.
        points = np.asfortranarray(points) if points.shape[1] < 8 else points
        low, high = np.fmin.reduce(points, initial=np.inf), np.fmax.reduce(points, initial=-np.inf)
        return replace(self, low=np.minimum(self.low, low), high=np.maximum(self.high, high))


def points_of(data: Dataset) -> Floats:
    """A table's inputs, with a line for each row. As in Weka, a date adds nothing to a distance, even if missing."""
    columns = finite_inputs(data)
    columns[inputs_of_kind(data, Kind.DATE)] = 0
    return columns.T


@kernel
def aim(probe: Floats, j: int, value: float, low: float, high: float, nominal: bool) -> None:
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
    """From a probe to a row, summed in attribute order so that ties are Weka's. It gives up once past the limit."""
    total = 0.0
    for j in range(points.shape[1]):
        gap = difference(probe[VALUE, j], (points[row, j] - probe[LOW, j]) / probe[WIDTH, j], probe[NOMINAL, j] > 0)
        total += gap * gap
        if total > limit:
            break
    return total


@kernel
def difference(one: float, other: float, nominal: bool) -> float:
    """How far apart two labels are, or two scaled numbers."""
    if nominal:
        return 0.0 if one == other else 1.0
    gap = abs(one - other)
    if gap == gap:
        return gap
    known = one if one == one else other
    return max(known, 1 - known) if known == known else 1.0
