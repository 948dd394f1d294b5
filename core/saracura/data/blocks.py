"""Work on many columns in blocks, so that a wide table costs few calls and a tall one uses every core.

A block is a matrix with a line for each of its columns. Sparse columns bring only their entries, so those with
equally many go together.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import numpy as np

from saracura.data.columns import entries, known, with_entries
from saracura.data.dataset import Column, Dataset
from saracura.data.sparse import SparseColumn
from saracura.runtime.arrays import Array, Floats, Ints, frozen
from saracura.runtime.errors import SaracuraError
from saracura.runtime.jobs import parallel_map

T = TypeVar("T")

BLOCK_CELLS = 1 << 15
LONG_COLUMN = 100_000
MOST_CELLS = 500_000_000


def need_matrix_room(data: Dataset) -> None:
    """Refuse to spell out every cell of a table that may have fitted in memory only by being sparse."""
    if len(data) * len(data.inputs) > MOST_CELLS:
        raise SaracuraError(
            f"{len(data):,} rows of {len(data.inputs):,} attributes are over the limit of {MOST_CELLS:,} cells to "
            "learn from. Take a sample, or remove attributes."
        )


def measured(data: Dataset, positions: Sequence[int], measure: Callable[[Floats, Floats], Floats]) -> Floats:
    """What `measure(block, weights)` gives for each line, for these numeric attributes.

    In the block, NaN stands for all that is not finite, since one infinity would spoil a mean or a range.
    """
    if data.is_weighted and positions:
        columns = (known(data, j, finite=True) for j in positions)
        return np.concatenate([measure(values[None], weights) for values, weights in columns])

    def of_block(columns: list[Column], _: Ints) -> Floats:
        block, weights = _stacked(columns), data.weights
        if isinstance(columns[0], SparseColumn):
            # The default comes last, for all the other rows.
            stored = len(columns[0].rows)
            weights = np.append(weights[:stored], len(data) - stored)[: len(data)]
            block = np.ascontiguousarray(block[:, : len(data)])
        return measure(np.where(infinite, np.nan, block) if (infinite := np.isinf(block)).any() else block, weights)

    # A block of no lines shows the shape of a line's result.
    found = np.empty((len(positions), *measure(np.empty((0, 0)), np.empty(0)).shape[1:]))
    for places, lines in _by_block(of_block, data, positions):
        found[places] = lines
    return found


def converted(data: Dataset, positions: Sequence[int], convert: Callable[[Array, Ints], Array]) -> list[Column]:
    """These columns, which are of one type, after `convert(block, its lines' places among the positions)`."""

    def of_block(columns: list[Column], places: Ints) -> list[Column]:
        block = _stacked(columns)
        changed = convert(block, places)
        return columns if changed is block else list(map(with_entries, columns, frozen(changed)))

    found: dict[int, Column] = {}
    for places, columns in _by_block(of_block, data, positions):
        found.update(zip(places.tolist(), columns, strict=True))
    return [found[place] for place in range(len(positions))]


def _stacked(columns: list[Column]) -> Array:
    return entries(columns[0])[None] if len(columns) == 1 else np.array([entries(column) for column in columns])


def _by_block(
    work: Callable[[list[Column], Ints], T], data: Dataset, positions: Sequence[int]
) -> Iterator[tuple[Ints, T]]:
    """The places of each block's columns among the positions, and what `work` makes of the block."""

    def done(places: Ints) -> tuple[Ints, T]:
        return places, work([columns[place] for place in places.tolist()], places)

    columns, alike = [data.stored[j] for j in positions], defaultdict(list)
    for place, column in enumerate(columns):
        alike[(len(column.rows), True) if isinstance(column, SparseColumn) else (len(column), False)].append(place)
    parts = []
    for (length, _), places in alike.items():
        size = 1 + BLOCK_CELLS // (length + 1)
        parts += [np.array(places[start : start + size]) for start in range(0, len(places), size)]
    return (parallel_map if any(length >= LONG_COLUMN for length, _ in alike) else map)(done, parts)
