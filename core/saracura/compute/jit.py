"""Hot loops: written once in plain Python, and compiled by numba when the work is worth the wait.

Mark a function with `@kernel`, and call it as `fast(function, steps)(arguments)`. A kernel calls other kernels
directly, by their bare names, and must not recurse. Loading numba takes half a second and compiling takes
several seconds, so small jobs run the very same function uncompiled.
"""

import math
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import AbstractContextManager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any, TypeVar, cast

import numpy as np

from saracura.compute.jit_cache import cache_folder, discard, discard_if_damaged, fingerprint, is_filled, write_checksum
from saracura.compute.jobs import set_within

F = TypeVar("F", bound=Callable[..., Any])

SECONDS_PER_STEP = 3e-7
SECONDS_TO_LOAD = 0.4
# Compiling takes some seconds, but only once for each install, whereas a slow job is slow each time.
SECONDS_WORTH_COMPILING = 0.5
SECONDS_TO_COMPILE = 4.0
# NPY_ARRAY_C_CONTIGUOUS, NPY_ARRAY_F_CONTIGUOUS and NPY_ARRAY_WRITEABLE, as numpy's C API defines them.
_LAYOUT_FLAGS = 0x1 | 0x2 | 0x400


@dataclass
class _Registry:
    """The kernels of this process, which all its threads share."""

    kernels: set[Any] = field(default_factory=set)
    inner_kernels: set[Any] = field(default_factory=set)
    compiled: dict[Any, dict[object, Any]] = field(default_factory=dict)
    """Each compiled kernel's dispatchers, by the types of the arguments."""
    seconds_uncompiled: defaultdict[Any, float] = field(default_factory=lambda: defaultdict(float))
    seconds_worth_compiling: float = SECONDS_WORTH_COMPILING
    lock: threading.Lock = field(default_factory=threading.Lock)


_registry = _Registry()
_forced: ContextVar[bool | None] = ContextVar("forced", default=None)
_repeats: ContextVar[int] = ContextVar("repeats", default=1)


def kernel(function: F) -> F:
    """Mark a function as one that numba can compile."""
    _registry.kernels.add(function)
    return function


def inner_kernel(function: F) -> F:
    """Mark a kernel that makes and returns no array. numba then counts no references, which is dear in short calls."""
    _registry.inner_kernels.add(function)
    return kernel(function)


def fast(function: F, steps: float) -> F:
    """A kernel in its compiled or its plain form, whichever is quicker if its inner loop runs about `steps` times."""
    if (is_compiled := _forced.get()) is None:
        is_compiled = function in _registry.compiled or _worth_compiling(function, steps)
    return cast(F, partial(_run_compiled if is_compiled else _run_uncompiled, function))


def compiling(always: bool) -> AbstractContextManager[None]:
    """Run every kernel compiled, or none, whatever the size of its job, in this thread and its parallel maps."""
    return set_within(_forced, always)


def repeating(times: int) -> AbstractContextManager[None]:
    """Declare that the work in the `with` block will be repeated, as in folds, so that compiling may pay at once."""
    return set_within(_repeats, times)


def leave_compiling_to_others() -> None:
    """Declare that another process is filling the cache.

    This one then compiles only for jobs that outlast compiling.
    """
    _registry.seconds_worth_compiling = SECONDS_TO_COMPILE


def load_compiler() -> None:
    """Pay for loading numba now, while idle, unless nothing has been compiled yet for it to load."""
    if _forced.get() or is_filled(_folder(_nothing)):
        fast(_nothing, math.inf)()


def is_all_cached() -> bool:
    """Whether the cache holds every kernel that this process has compiled."""
    return all(is_filled(_folder(function)) for function in list(_registry.compiled))


@kernel
def _nothing() -> None:
    pass


def _worth_compiling(function: Any, steps: float) -> bool:
    # Go on uncompiled until that has cost as much as the wait would: never more than twice the best choice.
    def cost(so_far: float) -> float:
        return max(so_far + steps * SECONDS_PER_STEP, _repeats.get() * steps * SECONDS_PER_STEP)

    seconds = _registry.seconds_uncompiled
    # Loading numba serves every kernel, and compiling only this one.
    if not _registry.compiled and cost(sum(list(seconds.values()))) < SECONDS_TO_LOAD:
        return False
    return is_filled(_folder(function)) or cost(seconds[function]) >= _registry.seconds_worth_compiling


def _run_uncompiled(function: Callable[..., Any], *arguments: Any) -> Any:
    start = time.thread_time()
    with np.errstate(all="ignore"):
        result = function(*arguments)
    _registry.seconds_uncompiled[function] += time.thread_time() - start
    return result


def _run_compiled(function: Any, *arguments: Any) -> Any:
    # Compiling is a step of its own, so that a fault of the cache is never mistaken for one of the kernel.
    dispatchers, types = _registry.compiled.setdefault(function, {}), _describe_types(arguments)
    if types not in dispatchers:
        import numba

        with _registry.lock:
            if types not in dispatchers:
                dispatchers[types] = _compile(function, tuple(map(numba.typeof, arguments)))
    return dispatchers[types](*arguments)


def _describe_types(values: tuple[Any, ...]) -> tuple[object, ...]:
    """What decides numba's types for these values. `numba.typeof` is too slow to ask at every call."""
    found: list[object] = [type(values)]
    for value in values:
        if isinstance(value, np.ndarray):
            found += value.dtype, value.ndim, value.flags.num & _LAYOUT_FLAGS
        else:
            found.append(_describe_types(value) if isinstance(value, tuple) else type(value))
    return tuple(found)


@cache
def _compile(function: Any, signature: tuple[Any, ...]) -> Any:
    """A dispatcher that is ready for this signature: from the cache if possible, and else compiled now."""
    folder, dispatcher = _folder(function), None
    try:
        discard_if_damaged(folder)
        dispatcher = _make_cached_dispatcher(function, folder)
        dispatcher.compile(signature)
        write_checksum(folder)
    except Exception:  # a cache fails in many ways, and a fault of the kernel itself is raised again below
        discard(folder)
    # If only the saving failed, the code is in memory and need not be compiled again.
    if dispatcher is None or signature not in dispatcher.signatures:
        dispatcher = _make_dispatcher(function)
        dispatcher.compile(signature)
    return dispatcher


@cache
def _folder(function: Any) -> Path:
    # numba notices a change in the kernel's own file only, so the name covers every file that the kernel reaches.
    return cache_folder() / f"{function.__name__.strip('_')}-{fingerprint({__file__, *_files(function)})}"


@cache
def _files(function: Any) -> frozenset[str]:
    return frozenset({function.__code__.co_filename}).union(*map(_files, _callees(function).values()))


def _callees(function: Any) -> dict[str, Any]:
    found = {name: function.__globals__.get(name) for name in _names(function.__code__)}
    kernels = _registry.kernels
    return {name: value for name, value in found.items() if isinstance(value, FunctionType) and value in kernels}


def _names(code: CodeType) -> set[str]:
    return set(code.co_names).union(*(_names(inner) for inner in code.co_consts if isinstance(inner, CodeType)))


def _make_cached_dispatcher(function: Any, folder: Path) -> Any:
    from numba import config

    # numba reads these settings as it makes a dispatcher, and the user's own code must find them unchanged. Its other
    # locators would fall back on __pycache__, where a kernel would outlive a change in the kernels that it calls.
    before = config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES
    config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES = str(folder), "UserProvidedCacheLocator"
    try:
        return _make_dispatcher(function, cache=True)
    finally:
        config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES = before


@cache
def _callee(function: Any) -> Any:
    # Only other kernels call this copy, so it needs none of the wrappers that are slow to compile. Left to itself,
    # LLVM would keep a call that passes arrays as a call, which can double the time of an inner loop.
    return _make_dispatcher(function, no_cpython_wrapper=True, forceinline=True)


def _make_dispatcher(function: Any, **options: bool) -> Any:
    """Compile a copy of the function, in which the names of other kernels mean their compiled copies."""
    import numba

    names = function.__globals__ | {name: _callee(callee) for name, callee in _callees(function).items()}
    copy = FunctionType(function.__code__, names, function.__name__, function.__defaults__)
    # numba has no public switch for reference counting, which costs J48 up to a fifth more on nominal attributes.
    options["_nrt"] = function not in _registry.inner_kernels
    return numba.njit(copy, nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)
