"""Keeping the matrix library to one thread."""

import math
import sys
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from functools import lru_cache
from typing import Any

FEW_CELLS = 20_000


class _Limit:
    """BLAS has one setting for the whole process, so the last thread to leave restores it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._restore = ExitStack()
        self._holders = 0
        self._limited: Any = None

    @contextmanager
    def hold(self) -> Iterator[None]:
        with self._lock:
            if (libraries := _find_libraries(len(sys.modules))) is not self._limited:
                self._restore.enter_context(libraries.limit(limits=1))
                self._limited = libraries
            self._holders += 1
        try:
            yield
        finally:
            with self._lock:
                self._holders -= 1
                if not self._holders:
                    self._restore.close()
                    self._limited = None


_limit = _Limit()


def one_blas_thread(cells: float = math.inf) -> AbstractContextManager[None]:
    """Limit BLAS to one thread for a long run of small products, unless they have few `cells` of results in all.

    BLAS's threads meet after every product. On a busy machine, that waiting can take fifty times as long as the work.
    """
    return nullcontext() if cells < FEW_CELLS else _limit.hold()


def one_blas_thread_if_cheap() -> AbstractContextManager[None]:
    """Limit BLAS to one thread if threadpoolctl is loaded, as scikit-learn loads it. A quick command would feel it."""
    return _limit.hold() if "threadpoolctl" in sys.modules else nullcontext()


@lru_cache(1)
def _find_libraries(modules: int) -> Any:
    # Finding the libraries takes milliseconds, so it is done again only after an import may have loaded another.
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
