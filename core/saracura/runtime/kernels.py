"""Hot loops: written once in plain Python, and compiled by numba when the work is worth the wait.

Mark a function with `@kernel`, and call it as `fast(function, steps)(arguments)`. A kernel calls other kernels
directly, by their bare names, and must not recurse. Loading numba takes a fifth of a second and compiling takes
several seconds, so small jobs run the very same function uncompiled.
"""

import math
import os
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any, TypeVar, cast

import numpy as np

F = TypeVar("F", bound=Callable[..., Any])

SECONDS_A_STEP = 3e-7
SECONDS_TO_LOAD = 0.2
# Compiling takes some seconds, but only once for each install, whereas a slow job is slow each time.
SECONDS_WORTH_COMPILING = 0.5
SECONDS_TO_COMPILE = 4.0

_kernels: set[Any] = set()
_borrowing: set[Any] = set()
_compiled: dict[Any, Any] = {}
_lock = threading.Lock()
_seconds_uncompiled: defaultdict[Any, float] = defaultdict(float)
_patience = SECONDS_WORTH_COMPILING
_forced: bool | None = None
_repeats = 1


def kernel(function: F) -> F:
    """Mark a function as one that numba can compile."""
    _kernels.add(function)
    return function


def inner_kernel(function: F) -> F:
    """Mark a kernel that makes and returns no array. numba then counts no references, which is dear in short calls."""
    _borrowing.add(function)
    return kernel(function)


def fast(function: F, steps: float) -> F:
    """The best way to run a kernel whose innermost lines will run about `steps` times."""
    if _forced is False or not (_forced or function in _compiled or _worth_compiling(function, steps)):
        return cast(F, lambda *arguments: _run_uncompiled(function, arguments))
    with _lock:
        if function not in _compiled:
            _compiled[function] = _cached_on_disk(function)
    return cast(F, _compiled[function])


@contextmanager
def compiling(always: bool) -> Iterator[None]:
    """Run every kernel compiled, or none, whatever the size of its job."""
    global _forced
    before, _forced = _forced, always
    try:
        yield
    finally:
        _forced = before


@contextmanager
def repeating(times: int) -> Iterator[None]:
    """Say that the work inside comes this many times over, as in folds, so that the first can tell what is coming."""
    global _repeats
    before, _repeats = _repeats, times
    try:
        yield
    finally:
        _repeats = before


def leave_compiling_to_others() -> None:
    """Say that another process is filling the cache, so that only a job that is longer than compiling should wait."""
    global _patience
    _patience = SECONDS_TO_COMPILE


def load_compiler() -> None:
    """Pay for loading numba now, while idle, unless nothing has been compiled yet for it to load."""
    if _forced or _is_on_disk(_nothing):
        fast(_nothing, math.inf)()


@kernel
def _nothing() -> None:
    pass


def cache_folder() -> Path:
    """Where compiled kernels are kept."""
    import platformdirs

    return Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("saracura"), "kernels")


def edition(files: Iterable[str | Path]) -> str:
    """A name that changes with Python and with any of these files."""
    import hashlib

    stamps = [(str(file), os.stat(file).st_mtime_ns) for file in sorted(files)]
    return hashlib.sha256(repr((sys.version, stamps)).encode()).hexdigest()[:16]


def _worth_compiling(function: Any, steps: float) -> bool:
    # Go on uncompiled until that has cost as much as the wait would: never more than twice the best choice.
    def cost(so_far: float) -> float:
        return max(so_far + steps * SECONDS_A_STEP, _repeats * steps * SECONDS_A_STEP)

    # Loading numba serves every kernel, and compiling only this one.
    if not _compiled and cost(sum(list(_seconds_uncompiled.values()))) < SECONDS_TO_LOAD:
        return False
    return _is_on_disk(function) or cost(_seconds_uncompiled[function]) >= _patience


def _run_uncompiled(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    start = time.thread_time()
    with np.errstate(all="ignore"):
        result = function(*arguments)
    _seconds_uncompiled[function] += time.thread_time() - start
    return result


def _is_on_disk(function: Any) -> bool:
    return os.path.isdir(_folder(function)) and any(_folder(function).glob("*/*.nbi"))


@cache
def _folder(function: Any) -> Path:
    # numba notices a change in the kernel's own file only, so the name covers every file that the kernel reaches.
    return cache_folder() / f"{function.__name__.strip('_')}-{edition(_files(function))}"


@cache
def _files(function: Any) -> frozenset[str]:
    return frozenset({function.__code__.co_filename}).union(*map(_files, _callees(function).values()))


def _callees(function: Any) -> dict[str, Any]:
    found = {name: function.__globals__.get(name) for name in _names(function.__code__)}
    return {name: value for name, value in found.items() if isinstance(value, FunctionType) and value in _kernels}


def _names(code: CodeType) -> set[str]:
    return set(code.co_names).union(*(_names(inner) for inner in code.co_consts if isinstance(inner, CodeType)))


def _cached_on_disk(function: Any) -> Any:
    import numba
    from numba.core.caching import FunctionCache
    from numba.core.runtime import rtsys

    class Cache(FunctionCache):  # type: ignore[misc]
        # numba's own method first loads all that compiling needs, which takes twice as long as importing numba.
        # Code that is compiled already needs only the runtime. This is why pyproject.toml pins numba.
        def load_overload(self, signature: Any, context: Any) -> Any:
            rtsys.initialize(context)
            with self._guard_against_spurious_io_errors():
                return self._load_overload(signature, context)

    dispatcher = _dispatcher(function)
    before, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(_folder(function))
    dispatcher._cache = Cache(dispatcher.py_func)
    numba.config.CACHE_DIR = before
    return dispatcher


@cache
def _callee(function: Any) -> Any:
    # Only other kernels call this copy, so it needs none of the wrappers that are slow to compile. Left to itself,
    # LLVM would keep a call that passes arrays as a call, which can double the time of an inner loop.
    return _dispatcher(function, no_cpython_wrapper=True, forceinline=True)


def _dispatcher(function: Any, **options: bool) -> Any:
    """Compile a copy of the function, in which the names of other kernels mean their compiled copies."""
    import numba

    names = function.__globals__ | {name: _callee(callee) for name, callee in _callees(function).items()}
    copy = FunctionType(function.__code__, names, function.__name__, function.__defaults__)
    options["_nrt"] = function not in _borrowing
    return numba.njit(copy, nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)
