"""Scoring rows a block at a time, for trees and rules.

A block stays in the processor's cache, threads share the blocks, and a sparse table is never made dense whole.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from saracura.compute.jobs import parallel_map
from saracura.data import Dataset, SparseColumn
from saracura.data.dataset import Column
from saracura.data.matrix import feature_matrix, is_worth_keeping_sparse
from saracura.runtime.arrays import Floats, Ints

Scorer: TypeAlias = Callable[[Floats, Floats], None]
"""A function that reads values, (n_tested_attributes, n_rows), and writes scores, (n_rows, n_outputs)."""

BLOCK_CELLS = 500_000
MIN_ROWS = 4000


def score_in_blocks(scorer: Scorer, data: Dataset, tested: Ints, width: int, models: int = 1) -> Floats:
    """The scores of all rows, `width` for each. The more `models` a scorer asks, the sooner threads pay."""

    def score(start: int) -> None:
        part = slice(start, start + step)
        scorer(read_block(part), scores[part])

    def read_block(part: slice) -> Floats:
        if matrix is not None:
            return np.ascontiguousarray(matrix[part].T.toarray())
        block = replace(columns, stored=tuple(_cut(each, part) for each in columns.stored), weights=data.weights[part])
        return block.by_attribute(range(len(tested)))

    scores, step = np.empty((len(data), width)), BLOCK_CELLS // (len(tested) + width * models) + 1
    if len(data) <= step:
        scorer(data.by_attribute(tested.tolist()), scores)
        return scores
    columns = data.select(tested.tolist())
    matrix = feature_matrix(columns, "csr", finite=False) if is_worth_keeping_sparse(columns) else None
    # Cutting a table's columns one by one pays only for many rows.
    step = max(step, MIN_ROWS) if matrix is None else step
    list(parallel_map(score, range(0, len(data), step), is_tiny=len(data) <= step))
    return scores


def _cut(column: Column, part: slice) -> Column:
    if not isinstance(column, SparseColumn):
        return column[part]
    low, high = column.rows.searchsorted([part.start, part.stop])
    length = min(part.stop, len(column)) - part.start
    return SparseColumn(length, column.rows[low:high] - part.start, column.values[low:high], column.default)
