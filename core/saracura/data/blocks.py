"""Work on many columns in blocks, so that a wide table costs few calls and a tall one uses every core.

A block is a matrix of the shape (n_columns, n_rows). Sparse columns bring only their entries, so those with equally
many go together.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from saracura.compute.jobs import parallel_map
from saracura.data.columns import entries, known_values, with_entries
from saracura.data.dataset import Column, Dataset
from saracura.data.sparse import SparseColumn
from saracura.runtime.arrays import Array, Floats, Ints, frozen

T = TypeVar("T")

BLOCK_CELLS = 1 << 17
# Threads would only wait for each other over blocks with fewer cells than this.
WORTH_THREADS = 50_000


class Block(NamedTuple):
    data: Dataset
    indices: Ints
    """The indices of the block's attributes within the list of positions that was asked for."""
    positions: list[int]
    is_sparse: bool

    @property
    def columns(self) -> list[Column]:
        stored = self.data.stored
        return [stored[j] for j in self.positions]

    def stack(self) -> Array:
        """The block as a matrix. Its columns must be of one type, and sparse ones give only their `entries`."""
        arrays: list[Any] = self.columns
        if SparseColumn in map(type, arrays):
            arrays = list(map(entries, arrays) if self.is_sparse else map(self.data.column, self.positions))
        return np.concatenate(arrays).reshape(len(arrays), -1) if arrays[1:] else arrays[0][None]


def map_blocks(
    work: Callable[[Block], T], data: Dataset, positions: Sequence[int], dense: bool = False, text: str = ""
) -> Iterator[tuple[Ints, T]]:
    """Apply `work` to each block of these attributes, and yield the block's `indices` with the result.

    With `dense`, sparse columns are made dense.
    """
    given, blocks, cells = np.array(positions, np.intp), [], 0
    is_plain = dense or SparseColumn not in map(type, data.stored)
    for stored, indices in ({None: np.arange(len(given))} if is_plain else _group_by_entries(data, positions)).items():
        length = len(data) if stored is None else stored
        size = 1 + BLOCK_CELLS // (length + 1)
        parts = (indices[start : start + size] for start in range(0, len(indices), size))
        blocks += [Block(data, part, given[part].tolist(), stored is not None) for part in parts]
        cells += length * len(indices)
    is_heavy = len(blocks) > 1 and cells >= WORTH_THREADS * len(blocks)
    done = parallel_map(work, blocks, text, len(blocks)) if is_heavy else map(work, blocks)
    return zip((block.indices for block in blocks), done, strict=True)


def gather_arrays(done: Iterable[tuple[Ints, Array]], count: int) -> Floats:
    """Put the arrays that `map_blocks` yields into one, with an entry for each of `count` attributes, in order."""
    found = np.empty(0)
    for indices, part in done:
        found = found if len(found) else np.empty((count, *part.shape[1:]))
        found[indices] = part
    return found


def gather_lists(done: Iterable[tuple[Ints, list[T]]]) -> list[T]:
    """Put the lists that `map_blocks` yields into one, with an entry for each attribute, in order."""
    indices: list[int] = []
    found: list[T] = []
    for own, part in done:
        indices += own.tolist()
        found += part
    return found if indices == sorted(indices) else [found[i] for i in np.argsort(indices).tolist()]


def measure_columns(data: Dataset, positions: Sequence[int], measure: Callable[[Floats, Floats], Floats]) -> Floats:
    """Apply `measure(block, weights)` to these numeric attributes, and give one result for each.

    In the block, NaN stands for all that is not finite, since one infinity would spoil a mean or a range.
    """

    def of_block(block: Block) -> Floats:
        values, weights = block.stack(), data.weights
        if block.is_sparse:
            # The default comes last, for all the other rows.
            stored = values.shape[1] - 1
            weights = np.append(weights[:stored], len(data) - stored)[: len(data)]
            values = np.ascontiguousarray(values[:, : len(data)])
        return measure(np.where(infinite, np.nan, values) if (infinite := np.isinf(values)).any() else values, weights)

    if not positions:
        return measure(np.empty((0, 0)), np.empty(0))
    if data.is_weighted:
        columns = (known_values(data, j, finite=True) for j in positions)
        return np.concatenate([measure(values[None], weights) for values, weights in columns])
    return gather_arrays(map_blocks(of_block, data, positions), len(positions))


def convert_columns(data: Dataset, positions: Sequence[int], convert: Callable[[Array, Ints], Array]) -> list[Column]:
    """The columns at these positions, which are of one type, after `convert(block, the block's indices)`."""

    def of_block(block: Block) -> list[Column]:
        changed = convert(values := block.stack(), block.indices)
        if changed is values:
            return block.columns
        return list(map(with_entries, block.columns, frozen(changed)) if block.is_sparse else frozen(changed))

    return gather_lists(map_blocks(of_block, data, positions))


def _group_by_entries(data: Dataset, positions: Sequence[int]) -> dict[int | None, Ints]:
    """Indices into `positions`, by how many entries their sparse columns store. Dense columns go under None."""
    alike = defaultdict(list)
    for index, j in enumerate(positions):
        alike[len(column.rows) if isinstance(column := data.stored[j], SparseColumn) else None].append(index)
    return {stored: np.array(indices) for stored, indices in alike.items()}
