"""The limit on dense matrices. A table may have fitted in memory only by being sparse."""

import os

from saracura.data.dataset import Dataset
from saracura.runtime.errors import Fix, SaracuraError
from saracura.runtime.messages import Message

_MEMORY = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") if hasattr(os, "sysconf") else 16 * 2**30
_SAMPLE = Message("Take a sample, or remove attributes.")
MAX_CELLS = min(1_000_000_000, _MEMORY // 16)


def check_dense_size(rows: int, columns: int, cure: str = _SAMPLE, fix: Fix | None = None) -> None:
    """Refuse to make a dense matrix of this shape if it would not fit in memory."""
    if rows * columns > MAX_CELLS:
        raise SaracuraError(
            Message(
                "{rows:,} rows of {columns:,} columns are over the limit of {limit:,} cells. {cure}",
                rows=rows,
                columns=columns,
                limit=MAX_CELLS,
                cure=cure,
            ),
            fix,
        )


def check_feature_matrix_size(data: Dataset) -> None:
    """Refuse to make a table's inputs into a dense matrix if that would not fit in memory."""
    check_dense_size(len(data), len(data.inputs))
