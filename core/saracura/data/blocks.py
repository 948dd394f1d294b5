"""Work on many columns in blocks, so that a wide table costs few calls and a tall one uses every core.

A block is a matrix with a line for each of its columns. Sparse columns bring only their entries, so those with
equally many go together.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from saracura.compute.jobs import parallel_map
from saracura.data.columns import entries, known, with_entries
from saracura.data.dataset import Column, Dataset
from saracura.data.sparse import SparseColumn
from saracura.runtime.arrays import Array, Floats, Ints, frozen

T = TypeVar("T")

BLOCK_CELLS = 1 << 17
# Threads would only wait for each other over blocks with fewer cells than this.
WORTH_THREADS = 50_000


class Block(NamedTuple):
    data: Dataset
    places: Ints
    """Of its attributes, among the positions that were asked for."""
    positions: list[int]
    is_sparse: bool

    @property
    def columns(self) -> list[Column]:
        stored = self.data.stored
        return [stored[j] for j in self.positions]

    def stacked(self) -> Array:
        """The values, which must be of one type. Of a sparse block, only the `entries`."""
        lines: list[Any] = self.columns
        if SparseColumn in map(type, lines):
            lines = list(map(entries, lines) if self.is_sparse else map(self.data.column, self.positions))
        return np.concatenate(lines).reshape(len(lines), -1) if lines[1:] else lines[0][None]


def by_block(
    work: Callable[[Block], T], data: Dataset, positions: Sequence[int], dense: bool = False, text: str = ""
) -> Iterator[tuple[Ints, T]]:
    """Each block's places, and what `work` makes of it. With `dense`, sparse columns count as any others."""
    given, blocks, cells = np.array(positions, np.intp), [], 0
    is_plain = dense or SparseColumn not in map(type, data.stored)
    for stored, places in ({None: np.arange(len(given))} if is_plain else _by_entries(data, positions)).items():
        length = len(data) if stored is None else stored
        size = 1 + BLOCK_CELLS // (length + 1)
        parts = (places[start : start + size] for start in range(0, len(places), size))
        blocks += [Block(data, part, given[part].tolist(), stored is not None) for part in parts]
        cells += length * len(places)
    is_heavy = len(blocks) > 1 and cells >= WORTH_THREADS * len(blocks)
    done = parallel_map(work, blocks, text, len(blocks)) if is_heavy else map(work, blocks)
    return zip((block.places for block in blocks), done, strict=True)


def gathered(done: Iterable[tuple[Ints, Array]], count: int) -> Floats:
    """The figure, or the line, that blocks gave for each of `count` attributes, in the order of the positions."""
    found = np.empty(0)
    for places, part in done:
        found = found if len(found) else np.empty((count, *part.shape[1:]))
        found[places] = part
    return found


def listed(done: Iterable[tuple[Ints, list[T]]]) -> list[T]:
    """Likewise, for blocks that gave lists."""
    places: list[int] = []
    found: list[T] = []
    for own, part in done:
        places += own.tolist()
        found += part
    return found if places == sorted(places) else [found[i] for i in np.argsort(places).tolist()]


def measured(data: Dataset, positions: Sequence[int], measure: Callable[[Floats, Floats], Floats]) -> Floats:
    """What `measure(block, weights)` gives for each line, for these numeric attributes.

    In the block, NaN stands for all that is not finite, since one infinity would spoil a mean or a range.
    """

    def of_block(block: Block) -> Floats:
        values, weights = block.stacked(), data.weights
        if block.is_sparse:
            # The default comes last, for all the other rows.
            stored = values.shape[1] - 1
            weights = np.append(weights[:stored], len(data) - stored)[: len(data)]
            values = np.ascontiguousarray(values[:, : len(data)])
        return measure(np.where(infinite, np.nan, values) if (infinite := np.isinf(values)).any() else values, weights)

    if not positions:
        return measure(np.empty((0, 0)), np.empty(0))
    if data.is_weighted:
        columns = (known(data, j, finite=True) for j in positions)
        return np.concatenate([measure(values[None], weights) for values, weights in columns])
    return gathered(by_block(of_block, data, positions), len(positions))


def converted(data: Dataset, positions: Sequence[int], convert: Callable[[Array, Ints], Array]) -> list[Column]:
    """These columns, which are of one type, after `convert(block, its lines' places among the positions)`."""

    def of_block(block: Block) -> list[Column]:
        changed = convert(values := block.stacked(), block.places)
        if changed is values:
            return block.columns
        return list(map(with_entries, block.columns, frozen(changed)) if block.is_sparse else frozen(changed))

    return listed(by_block(of_block, data, positions))


def _by_entries(data: Dataset, positions: Sequence[int]) -> dict[int | None, Ints]:
    """The places of the attributes, by how many rows they store. Dense ones go under None."""
    alike = defaultdict(list)
    for place, j in enumerate(positions):
        alike[len(column.rows) if isinstance(column := data.stored[j], SparseColumn) else None].append(place)
    return {stored: np.array(places) for stored, places in alike.items()}
