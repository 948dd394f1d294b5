"""Whether columns hold what their attributes say. Kernels take that on trust, and a file may be doctored."""

from collections.abc import Sequence

from saracura.data.attribute import MISSING, Attribute
from saracura.data.sparse import SparseColumn
from saracura.runtime.arrays import Array


def columns_fit(attributes: Sequence[Attribute], columns: Sequence[Array | SparseColumn]) -> bool:
    return len(attributes) == len(columns) and all(map(_fits, attributes, columns))


def is_within(values: Array, low: int, end: int) -> bool:
    return not values.size or bool(low <= values.min() and values.max() < end)


def _fits(attribute: Attribute, column: Array | SparseColumn) -> bool:
    values, default = (column.values, column.default) if isinstance(column, SparseColumn) else (column, MISSING)
    if values.ndim != 1 or values.dtype != attribute.dtype:
        return False
    labels = len(attribute.labels)
    return not attribute.is_nominal or (is_within(values, MISSING, labels) and MISSING <= default < labels)
