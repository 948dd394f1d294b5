"""Jobs: calls to ordinary core functions, which report their progress to whoever is listening."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from typing import Any, Generic, NamedTuple, ParamSpec, TypeVar

from saracura.compute.blas import one_blas_thread, one_blas_thread_if_cheap

P = ParamSpec("P")
T = TypeVar("T")
R = TypeVar("R")

# Fewer cells than this are not worth the threads.
MANY_CELLS = 1_000_000


class Progress(NamedTuple):
    """How far a job has come. A total of 0 means that the end is not known."""

    text: str
    done: float = 0
    total: float = 0


class Partial(NamedTuple):
    """A piece of a job's result, handed over early so that it outlives a Stop."""

    value: Any


Listener = Callable[[Progress | Partial], None]
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)
_in_parallel: ContextVar[bool] = ContextVar("in_parallel", default=False)


class Job(Generic[R]):
    """A function and its arguments, ready to run here or in a worker."""

    def __init__(self, function: Callable[P, R], /, *arguments: P.args, **keywords: P.kwargs) -> None:
        self.function: Callable[..., R] = function
        self.arguments = arguments
        self.keywords = keywords

    def run(self, listener: Listener | None = None) -> R:
        with set_within(_listener, listener):
            return self.function(*self.arguments, **self.keywords)


def run_with_report(job: Job[R], describe: Callable[[R], str]) -> tuple[R, str]:
    """Run a job and make its report in one call, so that a worker does both."""
    result = job.function(*job.arguments, **job.keywords)
    return result, describe(result)


def progress(text: str, done: float = 0, total: float = 0) -> None:
    """Report what the running job is doing, and how far it has come."""
    if listener := _listener.get():
        listener(Progress(text, done, total))


def report_partial(value: Any) -> None:
    """Pass on a partial result of the running job."""
    if listener := _listener.get():
        listener(Partial(value))


def count_cores() -> int:
    """How many threads the caller may keep busy: one, inside a parallel map."""
    if _in_parallel.get():
        return 1
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def parallel_map(
    function: Callable[[T], R], items: Iterable[T], text: str = "", total: int = 0, is_tiny: bool = False
) -> Iterator[R]:
    """Yield `function` of each item, in order, using every core. With a `text`, report progress out of `total`.

    Items are drawn only a little ahead of their turn, so they may be large and made on demand. Work that `is_tiny`
    is nearly all Python, so threads would only take turns at it. Each item sees the caller's context variables.
    """
    if text:
        progress(text, 0, total)
    for done, result in enumerate(_results(function, items, 1 if is_tiny else count_cores()), 1):
        if text:
            progress(text, done, total)
        yield result


def run_in_chunks(work: Callable[[int, int], None], count: int, cells: int) -> None:
    """Call `work(first, last)` on stretches that together cover 0 to `count`: on every core, if it has many `cells`."""
    if cells < MANY_CELLS:
        work(0, count)
    else:
        ends = [count * part // count_cores() for part in range(count_cores() + 1)]
        list(parallel_map(lambda part: work(ends[part], ends[part + 1]), range(len(ends) - 1)))


def _results(function: Callable[[T], R], items: Iterable[T], threads: int) -> Iterator[R]:
    def run(item: T) -> R:
        # The limit is set for each item, because an earlier one may have loaded another BLAS, such as scipy's.
        with set_within(_in_parallel, True), set_within(_listener, None), one_blas_thread_if_cheap():
            return function(item)

    if threads == 1:
        yield from map(run, items)
        return
    from concurrent.futures import ThreadPoolExecutor

    # BLAS's own threads inside ours would fight for the same cores.
    with one_blas_thread(), ThreadPoolExecutor(threads) as pool:
        running = []
        try:
            for item in items:
                running.append(pool.submit(copy_context().run, run, item))
                # Far enough ahead that one slow item leaves no thread idle.
                if len(running) > 6 * threads:
                    yield running.pop(0).result()
            while running:
                yield running.pop(0).result()
        finally:
            pool.shutdown(cancel_futures=True)


@contextmanager
def set_within(variable: ContextVar[T], value: T) -> Iterator[None]:
    """Give a context variable a value for the length of a `with` block."""
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)
