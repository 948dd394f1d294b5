"""Names for the kinds of array that the core passes around."""

from typing import Any, TypeAlias

import numpy as np

# Spelled out because archives read these at run time, and what numpy.typing.NDArray is there changes with numpy.
Array: TypeAlias = np.ndarray[tuple[Any, ...], np.dtype[Any]]
Floats: TypeAlias = np.ndarray[tuple[Any, ...], np.dtype[np.float64]]
Ints: TypeAlias = np.ndarray[tuple[Any, ...], np.dtype[np.signedinteger[Any]]]
Bools: TypeAlias = np.ndarray[tuple[Any, ...], np.dtype[np.bool_]]


def frozen(array: Array) -> Array:
    """Mark an array read-only, which makes it safe to share between versions of a table."""
    array.setflags(write=False)
    return array
