"""Going through a table a few attributes at a time, so that a wide or sparse one is never copied whole."""

from collections.abc import Callable, Sequence

import numpy as np

from saracura.data import Dataset
from saracura.runtime.arrays import Array
from saracura.runtime.errors import SaracuraError
from saracura.runtime.jobs import parallel_map

CELLS_A_BLOCK = 200_000
MOST_CELLS = 250_000_000


def by_blocks(measure: Callable[[Sequence[int]], Array], data: Dataset) -> Array:
    """What `measure` gives for each of the inputs, which it gets in blocks."""
    step = max(1, CELLS_A_BLOCK // len(data))
    blocks = [data.inputs[start : start + step] for start in range(0, len(data.inputs), step)]
    done = (
        parallel_map(measure, blocks, "Going through the attributes", len(blocks))
        if blocks[1:]
        else map(measure, blocks)
    )
    return np.concatenate(list(done))


def need_room(name: str, data: Dataset, columns: int) -> None:
    """For the evaluators that do need all the cells at once."""
    if len(data) * columns > MOST_CELLS:
        raise SaracuraError(
            f"{name} takes at most {MOST_CELLS:,} cells, and this is {len(data):,} rows by {columns:,} columns. "
            "Take a sample of the rows with Resample."
        )
