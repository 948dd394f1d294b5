"""A table as the grower reads it."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from saracura.classifiers.shared.grower.criteria import Criterion
from saracura.compute.jobs import parallel_map
from saracura.data import Dataset
from saracura.data.matrix import FeatureColumns, count_labels
from saracura.runtime.arrays import Array, Floats, Ints

# With fewer cells than this, sorting is quicker than starting threads.
WORTH_THREADS = 200_000


class TrainingArrays(NamedTuple):
    columns: FeatureColumns
    n_labels: Ints
    """For each feature; 0 if it is numeric."""
    y: Floats
    is_complete: bool
    """Whether no value is missing."""


class TrainingSet:
    """A table, converted once for any number of trees on some of its rows."""

    def __init__(self, data: Dataset) -> None:
        self.data = data
        self.target = y = data.numbers(data.class_position)
        n_classes = len(data.class_attribute.labels)
        self.criterion = Criterion.entropy(n_classes, len(data)) if n_classes else Criterion.squared_error()
        self.origin, self.unit = (0.0, 1.0) if n_classes else _choose_scale(y)
        columns = FeatureColumns.of(data)
        is_complete = not (np.isnan(columns.dense).any() or np.isnan(columns.values).any())
        self.arrays = TrainingArrays(columns, count_labels(data), (y - self.origin) / self.unit, is_complete)
        self.numeric = np.flatnonzero(self.arrays.n_labels == 0)
        self.max_branches = int(self.arrays.n_labels.max(initial=2))

    @cached_property
    def argsorts(self) -> Array:
        """The rows in ascending order of each numeric feature of a dense table, as (n_numeric, n_rows)."""
        orders = np.empty((len(self.numeric), len(self.data)), np.uint32)
        columns = (self.arrays.columns.dense[j] for j in self.numeric)
        for i, order in enumerate((parallel_map if orders.size > WORTH_THREADS else map)(np.argsort, columns)):
            orders[i] = order
        return orders


def _choose_scale(y: Floats) -> tuple[float, float]:
    """The origin and the unit of a numeric class. They are 0 and 1, unless its squared errors would be lost."""
    low, high = np.fmin.reduce(y, initial=np.inf), np.fmax.reduce(y, initial=-np.inf)
    radius = high / 2 - low / 2
    is_safe = not radius > 0 or (1e-4 < radius < 1e100 and abs(low) < 1e6 * radius)
    return (0.0, 1.0) if is_safe else (float(low / 2 + high / 2), float(radius))
