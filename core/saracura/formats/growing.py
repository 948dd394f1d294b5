"""Columns that are filled a block of rows at a time, so that a table is never in memory twice."""

from typing import Any

import numpy as np

from saracura.runtime.arrays import Array


class GrowingColumns:
    """Columns of one type, kept as one matrix, (n_columns, capacity), so that thousands cost no more steps than one."""

    def __init__(self, columns: int, dtype: Any) -> None:
        self._values: Array = np.empty((columns, 0), dtype)
        self._length = 0

    def add(self, values: Array, expected: int) -> None:
        """Append rows. `expected` is a guess at the final length; capacity that is never written to costs no memory."""
        end = self._length + values.shape[1]
        dtype = np.promote_types(self._values.dtype, values.dtype)
        if end > self._values.shape[1] or dtype != self._values.dtype:
            larger = np.empty((len(values), max(end + self._length // 2, expected)), dtype)
            larger[:, : self._length] = self._values[:, : self._length]
            self._values = larger
        self._values[:, self._length : end] = values
        self._length = end

    def finish(self) -> list[Array]:
        return list(self._values[:, : self._length])
