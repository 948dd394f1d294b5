"""Keeping the matrix library to one thread."""

from contextlib import AbstractContextManager, nullcontext
from typing import Any

from saracura.runtime.jobs import cores, library_threads

FEW_CELLS = 20_000


def one_blas_thread(cells: int) -> AbstractContextManager[Any]:
    """For a long run of small products, with `cells` results in all.

    BLAS's threads meet after every product. On a busy machine, that waiting can take fifty times as long as the work.
    """
    return nullcontext() if cells < FEW_CELLS or cores() == 1 else library_threads().limit(limits=1, user_api="blas")
