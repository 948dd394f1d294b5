"""Work on one column that costs a sparse column only its entries."""

import numpy as np

from saracura.data.dataset import Column, Dataset
from saracura.data.sparse import SparseColumn
from saracura.runtime.arrays import Array, Floats


def entries(column: Column) -> Array:
    """The values that the column stores. Those of a sparse column end with its default."""
    if isinstance(column, SparseColumn):
        return np.append(column.values, np.array(column.default, column.values.dtype))
    return column


def with_entries(column: Column, values: Array) -> Column:
    """The column with other values in the place of its `entries`."""
    if not isinstance(column, SparseColumn):
        return values
    changed = SparseColumn(len(column), column.rows, values[:-1], values[-1])
    return changed.dense() if values.dtype == object else changed


def known_values(data: Dataset, j: int, finite: bool = False) -> tuple[Array, Floats]:
    """An attribute's known values, and their weights. A sparse column's default comes once, for all its rows.

    `finite` also leaves out infinities, one of which would spoil a mean or a range for all the other rows.
    """
    column = data.stored[j]
    values, weights = entries(column), data.weights
    if isinstance(column, SparseColumn):
        stored = weights[column.rows]
        rest = (weights.sum() if data.is_weighted else len(data)) - stored.sum()
        values, weights = (values, np.append(stored, rest)) if len(stored) < len(data) else (column.values, stored)
    kept = np.isfinite(values) if finite else ~data.attributes[j].missing(values)
    count = np.count_nonzero(kept)
    if count == len(values):
        return values, weights
    return values[kept], weights[kept] if weights is not data.weights or data.is_weighted else weights[:count]


def label_weights(data: Dataset, j: int) -> Floats:
    """The weight of the rows that have each label."""
    codes, weights = known_values(data, j)
    return np.bincount(codes, weights, len(data.attributes[j].labels)).astype(np.float64, copy=False)


def mean(values: Floats, weights: Floats) -> float:
    """The weighted mean of known values; NaN if there is no weight."""
    return float(means(values[None], weights)[0])


def means(block: Floats, weights: Floats) -> Floats:
    """The weighted mean of the known values of each column of a block, (n_columns, n_rows); NaN with no weight."""
    products, totals = block * weights, np.full(len(block), weights.sum())
    if len(missing := np.flatnonzero(np.isnan(block))):
        columns, rows = np.divmod(missing, len(weights))
        products[columns, rows] = 0
        totals -= np.bincount(columns, weights[rows], len(block))
    # Summed in row order, as in Weka: the last bit of a mean that replaces missing values can decide a tie later.
    sums = products.cumsum(axis=1, out=products)[:, -1] if len(weights) else totals
    centres: Floats = sums / np.where(totals > 0, totals, np.nan)
    return centres


def min_and_max(block: Floats, _: Floats) -> Floats:
    """The minimum and maximum of each column's known values, as (n_columns, 2); zeros if there are none."""
    found = np.column_stack([outer.reduce(block, axis=1, initial=np.nan) for outer in (np.fmin, np.fmax)])
    return np.where(np.isnan(found), 0.0, found)


def standard_deviation(values: Floats, weights: Floats, centre: float) -> float:
    """The standard deviation about the mean `centre`, with one less than the weight as divisor; else NaN."""
    total = float(weights.sum())
    if total <= 1:
        return np.nan
    if values.min() == values.max():
        return 0.0
    return float(np.sqrt((np.square(values - centre) * weights).sum() / (total - 1)))
