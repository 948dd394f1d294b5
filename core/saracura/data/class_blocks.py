"""Blocks of columns beside a nominal class, for work that only counts how values and classes go together."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar, cast

import numpy as np

from saracura.data.blocks import Block, map_blocks
from saracura.data.dataset import Dataset
from saracura.data.sparse import SparseColumn
from saracura.runtime.arrays import Array, Floats, Ints, frozen

T = TypeVar("T")


class ClassBlock(NamedTuple):
    """`values` is (n_columns, n_rows). `classes` and `weights` have that shape too, or (1, n_rows) if shared."""

    indices: Ints
    values: Array
    classes: Ints
    weights: Floats


def map_class_blocks(
    work: Callable[[ClassBlock], T], data: Dataset, positions: Sequence[int], text: str
) -> Iterator[tuple[Ints, T]]:
    """Apply `work` to each block of attributes, which are of one type, in a table whose rows all have a class.

    A sparse column's default comes once for each class, and weighs as much as the rows that it stands for. With row
    weights that would change the rounding of sums, so such a column is then made dense.
    """

    def of_block(block: Block) -> T:
        values, classes, weights = block.stack(), target[None], data.weights[None]
        if block.is_sparse:
            count, size = len(values), len(totals)
            classes = target[np.array([cast(SparseColumn, column).rows for column in block.columns])]
            stored = np.bincount((classes + size * np.arange(count)[:, None]).ravel(), minlength=count * size)
            rest = totals - stored.reshape(count, size)
            # A default that no row has is not a value at all.
            missing_value = data.attributes[block.positions[0]].missing_value
            values = np.hstack((values[:, :-1], np.where(rest > 0, values[:, -1:], missing_value)))
            weights = np.hstack((np.ones(classes.shape), rest))
            classes = np.hstack((classes, np.tile(np.arange(size, dtype=np.int32), (count, 1))))
        return work(ClassBlock(block.indices, frozen(values), frozen(classes), frozen(weights)))

    target = data.target
    totals = np.bincount(target, minlength=len(data.class_attribute.labels))
    return map_blocks(of_block, data, positions, data.is_weighted, text)
