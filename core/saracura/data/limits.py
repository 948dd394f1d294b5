"""The limit on what may be spelled out cell by cell. A table may have fitted in memory only by being sparse."""

import os

from saracura.data.dataset import Dataset
from saracura.runtime.errors import Fix, SaracuraError

_MEMORY = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") if hasattr(os, "sysconf") else 16 * 2**30
MOST_CELLS = min(1_000_000_000, _MEMORY // 16)


def need_room(
    rows: int, columns: int, cure: str = "Take a sample, or remove attributes.", fix: Fix | None = None
) -> None:
    """Refuse, before any is made, too many cells."""
    if rows * columns > MOST_CELLS:
        raise SaracuraError(
            f"{rows:,} rows of {columns:,} columns are over the limit of {MOST_CELLS:,} cells. {cure}", fix
        )


def need_matrix_room(data: Dataset) -> None:
    """For a scheme that holds all the inputs at once."""
    need_room(len(data), len(data.inputs))
