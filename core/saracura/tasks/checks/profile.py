"""The one pass over a whole table that the checks share, and the samples on which they judge the rest."""

from typing import NamedTuple

import numpy as np

from saracura.data import Dataset, Kind, SparseColumn
from saracura.data.blocks import Block, map_blocks
from saracura.runtime.arrays import Floats, Ints


class Profile(NamedTuple):
    """The range of the known values of each input and of the class. Sparse columns, which hold counts, have none."""

    positions: Ints
    low: Floats
    high: Floats
    missing: Floats
    """How many values are missing."""

    @classmethod
    def of(cls, data: Dataset) -> "Profile":
        target = () if data.class_index is None or data.class_attribute.is_string else (data.class_index,)
        positions = np.array(list_dense(data, sorted((*data.inputs, *target))), np.intp)
        figures, is_nominal = np.empty((len(positions), 3)), data.kinds[Kind.NOMINAL][positions]
        for chosen, measure in ((is_nominal, _measure_labels), (~is_nominal, _measure_numbers)):
            places = np.flatnonzero(chosen)
            for indices, part in map_blocks(measure, data, positions[places].tolist(), dense=True):
                figures[places[indices]] = part
        return cls(positions, *figures.T)


def list_dense(data: Dataset, positions: list[int] | tuple[int, ...]) -> list[int]:
    return [j for j in positions if not isinstance(data.stored[j], SparseColumn)]


def sample_rows(count: int, size: int) -> Ints:
    """At most `size` of `count` positions, shuffled, and the same ones every time."""
    if count <= size:
        # Multiples of the golden ratio scatter the rows too, and spare a short command loading numpy.random.
        return np.argsort(np.arange(count) * ((5**0.5 - 1) / 2) % 1)
    return np.random.default_rng(0).choice(count, size, replace=False)


def _measure_numbers(block: Block) -> Floats:
    values = block.stack()
    low, high = np.fmin.reduce(values, axis=1), np.fmax.reduce(values, axis=1)
    return np.column_stack([low, high, _count_marks(np.isnan(values))])


def _measure_labels(block: Block) -> Floats:
    codes = block.stack()
    # Without its sign, the code of a missing value is the largest.
    return np.column_stack([codes.view(np.uint32).min(axis=1), codes.max(axis=1), _count_marks(codes < 0)])


def _count_marks(marks: np.ndarray) -> Ints:
    # Counting along an axis is many times slower.
    return np.array([np.count_nonzero(marks)]) if len(marks) == 1 else marks.sum(axis=1)
