"""Names for the kinds of array that the core passes around."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.signedinteger[Any]]
Bools: TypeAlias = NDArray[np.bool_]


def frozen(array: Array) -> Array:
    """Mark an array read-only, which makes it safe to share between versions of a table."""
    array.flags.writeable = False
    return array
