"""Work on many columns in blocks, so that a wide table costs few calls and a tall one uses every core.

A block is a matrix with a line for each of its columns. A sparse column is a block by itself, of its entries only.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import numpy as np

from saracura.data.columns import entries, known, with_entries
from saracura.data.dataset import Column, Dataset
from saracura.data.sparse import SparseColumn
from saracura.runtime.arrays import Array, Floats, frozen
from saracura.runtime.jobs import parallel_map

T = TypeVar("T")

BLOCK_CELLS = 1 << 15
LONG_COLUMN = 100_000


def measured(data: Dataset, positions: Sequence[int], measure: Callable[[Floats, Floats], Floats]) -> Floats:
    """What `measure(block, weights)` gives for each line, for these numeric attributes.

    In the block, NaN stands for all that is not finite, since one infinity would spoil a mean or a range.
    """

    def of_part(part: slice) -> Floats:
        own = positions[part]
        if own and (data.is_weighted or isinstance(data.stored[own[0]], SparseColumn)):
            return np.concatenate([of_known(*known(data, j, finite=True)) for j in own])
        block = _stacked(data, own)
        return measure(
            np.where(infinite, np.nan, block) if (infinite := np.isinf(block)).any() else block, data.weights
        )

    def of_known(values: Floats, weights: Floats) -> Floats:
        return measure(values[None], weights)

    return np.concatenate(list(_by_part(of_part, data, positions)) or [of_part(slice(0))])


def converted(data: Dataset, positions: Sequence[int], convert: Callable[[Array, slice], Array]) -> list[Column]:
    """These columns, which are of one type, after `convert(block, its part of the positions)`."""

    def of_part(part: slice) -> list[Column]:
        columns = [data.stored[j] for j in positions[part]]
        block = _stacked(data, positions[part])
        if (changed := convert(block, part)) is block:
            return columns
        return list(map(with_entries, columns, frozen(changed)))

    return [column for columns in _by_part(of_part, data, positions) for column in columns]


def _stacked(data: Dataset, positions: Sequence[int]) -> Array:
    if len(positions) == 1:
        return entries(data.stored[positions[0]])[None]
    return np.array([data.stored[j] for j in positions]).reshape(len(positions), len(data))


def _by_part(work: Callable[[slice], T], data: Dataset, positions: Sequence[int]) -> Iterator[T]:
    is_sparse = any(isinstance(data.stored[j], SparseColumn) for j in positions)
    size = 1 if is_sparse else max(1, BLOCK_CELLS // max(1, len(data)))
    parts = (slice(start, start + size) for start in range(0, len(positions), size))
    return (parallel_map if len(data) >= LONG_COLUMN and not is_sparse else map)(work, parts)
