"""Runs on a Dask cluster. This is the only place where Saracura uses a network."""

import logging
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Any, TypeVar

from saracura import __version__
from saracura.compute.jobs import progress
from saracura.history.recipe import Recipe
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message

if TYPE_CHECKING:
    from saracura.comparison.experiment import Experiment

K = TypeVar("K")
R = TypeVar("R")

SECONDS_TO_ANSWER = 4
SECONDS_FOR_WORKERS = 15
SECONDS_BETWEEN_CHECKS = 0.5
# A scheduler that is passing on a large table may be silent for a while.
SECONDS_OF_SILENCE = 60


class ClusterError(SaracuraError):
    """The cluster could not finish the work."""

    experiment: "Experiment | None" = None
    """The runs that had finished by then."""


def on_cluster(
    address: str, function: Callable[..., R], recipes: Sequence[Recipe], calls: Mapping[K, tuple[Any, ...]]
) -> Iterator[tuple[K, R]]:
    """Yield each call's key and result, as they finish. A call's first argument is its table's index in `recipes`."""
    with _hide_client_log(), _connect(address) as client:
        from cloudpickle import dumps

        run_checked = _make_task()
        _wait_for_workers(client, address)
        for release, _ in client.run(run_checked, on_error="ignore").values():
            _check_release(address, release)
        # A table is the result of a task, not scattered data, so the scheduler can give it out again if a worker dies.
        with warnings.catch_warnings(action="ignore"):
            tables = [client.submit(bytes, dumps(recipe), pure=False) for recipe in recipes]
        futures = {
            client.submit(run_checked, tables[table], dumps((function, rest)), pure=False): key
            for key, (table, *rest) in calls.items()
        }
        for future, (release, result) in _gather(client, address, list(futures)):
            # A worker may have joined since the first check.
            _check_release(address, release)
            yield futures[future], result


def _make_task() -> Callable[..., tuple[str | None, Any]]:
    """A task that any worker can load, even one with no Saracura: Dask sends a nested function's code, not its name.

    It gives the worker's release and the result. It unpickles nothing unless that release is ours.
    """
    wanted = __version__

    def run_checked(table: bytes = b"", call: bytes = b"") -> tuple[str | None, Any]:
        import pickle

        try:
            from saracura import __version__ as release
        except ImportError:
            return None, None
        if release != wanted or not call:
            return release, None
        function, rest = pickle.loads(call)
        return release, function(pickle.loads(table), *rest)

    return run_checked


def _check_release(address: str, release: str | None) -> None:
    if release != __version__:
        raise ClusterError(
            Message(
                "A worker of the cluster at {address} has Saracura {release}. Install Saracura {version} on every "
                "worker, and start the workers again.",
                address=address,
                release=release,
                version=__version__,
            )
            if release
            else Message(
                "A worker of the cluster at {address} has no Saracura. Install Saracura {version} on every worker, "
                "and start the workers again.",
                address=address,
                version=__version__,
            )
        )


def _gather(client: Any, address: str, futures: Sequence[Any]) -> Iterator[tuple[Any, Any]]:
    """Yield each future with its result, and meanwhile check that the cluster still has a scheduler and a worker."""
    from distributed import as_completed

    # Dask waits for ever if there is no worker, even for a finished result, so the waiting has a thread of its own.
    def fetch() -> None:
        try:
            for future in as_completed(futures, loop=client.loop):
                if future.status == "error":
                    raise ClusterError(
                        Message(
                            "The cluster at {address} could not finish the work: {error}",
                            address=address,
                            error=repr(future.exception()),
                        )
                    )
                arrivals.put((future, future.result()))
        except Exception as error:
            arrivals.put(error)

    arrivals: SimpleQueue[tuple[Any, Any] | Exception] = SimpleQueue()
    threading.Thread(target=fetch, daemon=True).start()
    remaining = len(futures)
    while remaining:
        try:
            arrival = arrivals.get(timeout=SECONDS_BETWEEN_CHECKS)
        except Empty:
            _wait_for_workers(client, address)
            continue
        if isinstance(arrival, Exception):
            raise arrival
        remaining -= 1
        yield arrival


def _wait_for_workers(client: Any, address: str) -> None:
    deadline = time.monotonic() + SECONDS_FOR_WORKERS
    while not client.nthreads(callback_timeout=SECONDS_OF_SILENCE):
        if time.monotonic() > deadline:
            raise ClusterError(
                Message("The scheduler at {address} has no workers. Start some: dask worker {address}", address=address)
            )
        progress(Message("Waiting for a worker at {address}", address=address))
        time.sleep(SECONDS_BETWEEN_CHECKS)


@contextmanager
def _connect(address: str) -> Iterator[Any]:
    """A client whose loss of the scheduler, at any step, is a `ClusterError`."""
    from concurrent.futures import CancelledError

    try:
        from distributed import Client
    except ImportError:
        raise SaracuraError(
            Message('Running on a cluster needs Dask. In Saracura\'s folder, run: pip install ".[cluster]"')
        ) from None
    progress(Message("Connecting to {address}", address=address))
    try:
        client = Client(address, timeout=SECONDS_TO_ANSWER, set_as_default=False)
    except (OSError, ValueError):
        raise SaracuraError(
            Message("No Dask scheduler answers at {address}. Is `dask scheduler` running there?", address=address)
        ) from None
    try:
        yield client
    except SaracuraError:
        raise
    except Exception as error:
        # Once a client has lost its scheduler, its methods raise errors of many types.
        if client.status == "running" and not isinstance(error, OSError | CancelledError):
            raise
        raise ClusterError(
            Message(
                "The connection to the scheduler at {address} was lost. Is `dask scheduler` still running there?",
                address=address,
            )
        ) from None
    finally:
        with suppress(OSError):
            client.close()


@contextmanager
def _hide_client_log() -> Iterator[None]:
    """Dask's client logs a lost connection with a traceback, where a `ClusterError` says it in a sentence."""

    def reject(_: logging.LogRecord) -> bool:
        return False

    logger = logging.getLogger("distributed.client")
    logger.addFilter(reject)
    try:
        yield
    finally:
        logger.removeFilter(reject)
