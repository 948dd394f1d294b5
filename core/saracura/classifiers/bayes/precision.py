"""The precision of a numeric attribute: the mean step between its distinct values."""

import math
from functools import partial

import numpy as np

from saracura.compute.jit import fast, kernel
from saracura.compute.jobs import parallel_map
from saracura.data.matrix import FeatureColumns
from saracura.runtime.arrays import Bools, Floats, Ints

DEFAULT_PRECISION = 0.01
BLOCK_CELLS = 500_000


class DistinctValues:
    """Some features' distinct values, sorted once. A fold then sorts only the few rows that it leaves out."""

    def __init__(self, columns: FeatureColumns, features: Ints) -> None:
        self._columns, self._features = columns, features
        # Of a sparse feature's zeros, one stands for all.
        values, starts = self._sort(None, np.ones(len(features), np.bool_))
        is_first = np.concatenate(([True], values[1:] != values[:-1], [True]))
        is_first[starts] = True
        firsts = np.flatnonzero(is_first[: len(values) + 1])
        self._distinct = values[firsts[:-1]], np.diff(firsts).astype(np.int32), firsts.searchsorted(starts)

    @classmethod
    def in_blocks(cls, columns: FeatureColumns, features: Ints) -> list["DistinctValues"]:
        """The same for a few features at a time, which threads share."""
        count = max(1, min(len(features), columns.dense.size // BLOCK_CELLS))
        return list(parallel_map(partial(cls, columns), np.array_split(features, count), is_tiny=count == 1))

    def find_precisions(self, left_out: Ints) -> Floats:
        """Each feature's precision without these rows, and an origin for its sums of squares: (n_features, 2)."""
        columns, found, lacks_zeros = self._columns, np.empty((len(self._features), 2)), np.empty(0, np.bool_)
        if columns.is_sparse:
            kept_before = np.append(0, np.isin(columns.rows, left_out, invert=True).cumsum())[columns.starts]
            lacks_zeros = np.diff(kept_before)[self._features] == columns.dense.shape[1] - len(left_out)
        fast(_find_steps, 3 * len(self._distinct[0]))(*self._distinct, *self._sort(left_out, lacks_zeros), found)
        return found

    def _sort(self, rows: Ints | None, adds_zero: Bools) -> tuple[Floats, Ints]:
        """Some or all rows' values, feature after feature and ascending within each, and where each starts."""
        columns, features, n_rows = self._columns, self._features, self._columns.dense.shape[1]
        if columns.is_sparse:
            owners = np.repeat(np.arange(len(columns.starts) - 1), np.diff(columns.starts))
            kept = np.isin(owners, features) & (rows is None or np.isin(columns.rows, rows))
            owners = np.append(owners[kept], features[adds_zero])
            values = np.append(columns.values[kept], np.zeros(adds_zero.sum()))
            order = np.lexsort((values, owners))
            return values[order], np.append(owners[order].searchsorted(features), len(values))
        block = columns.dense[features] if rows is None else columns.dense.take(features[:, None] * n_rows + rows)
        block.sort()
        return block.ravel(), block.shape[1] * np.arange(len(features) + 1)


@kernel
def _find_steps(values: Floats, counts: Ints, starts: Ints, left_out: Floats, out_starts: Ints, found: Floats) -> None:
    for j in range(len(found)):
        # The steps are added one by one: the range differs in its last bit, which decides how halves round.
        last, span, n_steps, skipped, end = math.nan, 0.0, 0, out_starts[j], out_starts[j + 1]
        next_out = left_out[skipped] if skipped < end else math.nan
        distinct, copies = values[starts[j] : starts[j + 1]], counts[starts[j] : starts[j + 1]]
        for i in range(len(distinct)):
            value, remaining = distinct[i], copies[i]
            while value == next_out:
                skipped, remaining = skipped + 1, remaining - 1
                next_out = left_out[skipped] if skipped < end else math.nan
            if remaining and value > last:
                span, n_steps, last = span + (value - last), n_steps + 1, value
            elif remaining and last != last:
                last = value
        found[j, 0] = span / n_steps if n_steps else DEFAULT_PRECISION
        found[j, 1] = last if abs(last) > 1e4 * span else 0.0
