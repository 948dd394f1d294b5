"""A column that is filled a block at a time, so that a table is never in memory twice."""

from typing import Any

import numpy as np

from saracura.runtime.arrays import Array


class Growing:
    def __init__(self, dtype: Any) -> None:
        self._values: Array = np.empty(0, dtype)
        self._length = 0

    def add(self, values: Array, expected: int) -> None:
        """`expected` is a guess at the final length. Room that is never written to costs no memory."""
        end = self._length + len(values)
        if end > len(self._values):
            larger = np.empty(max(end + self._length // 2, expected), self._values.dtype)
            larger[: self._length] = self._values[: self._length]
            self._values = larger
        self._values[self._length : end] = values
        self._length = end

    def finished(self) -> Array:
        self._values.resize(self._length, refcheck=False)
        return self._values
