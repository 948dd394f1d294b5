"""The limit on dense matrices. A table may have fitted in memory only by being sparse."""

import os

from saracura.data.dataset import Dataset
from saracura.runtime.errors import Fix, SaracuraError

_MEMORY = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") if hasattr(os, "sysconf") else 16 * 2**30
MAX_CELLS = min(1_000_000_000, _MEMORY // 16)


def check_dense_size(
    rows: int, columns: int, cure: str = "Take a sample, or remove attributes.", fix: Fix | None = None
) -> None:
    """Refuse to make a dense matrix of this shape if it would not fit in memory."""
    if rows * columns > MAX_CELLS:
        raise SaracuraError(
            f"{rows:,} rows of {columns:,} columns are over the limit of {MAX_CELLS:,} cells. {cure}", fix
        )


def check_feature_matrix_size(data: Dataset) -> None:
    """Refuse to make a table's inputs into a dense matrix if that would not fit in memory."""
    check_dense_size(len(data), len(data.inputs))
