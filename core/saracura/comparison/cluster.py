"""Runs on a Dask cluster. This is the only place where Saracura uses a network."""

import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from saracura.data.recipe import Recipe
from saracura.runtime.errors import SaracuraError
from saracura.runtime.jobs import progress

K = TypeVar("K")
R = TypeVar("R")

SECONDS_TO_ANSWER = 4
SECONDS_FOR_WORKERS = 15


def on_cluster(
    address: str, function: Callable[..., R], recipes: Sequence[Recipe], calls: Mapping[K, tuple[Any, ...]]
) -> Iterator[tuple[K, R]]:
    """Yield each call's key and result, as they finish. A call's first argument is its table's place in `recipes`."""
    with _connect(address) as client:
        from distributed import as_completed

        # A table is the result of a task, not scattered data, so the scheduler can give it out again if a worker dies.
        with warnings.catch_warnings(action="ignore"):
            tables = [client.submit(_Holder(recipe), pure=False) for recipe in recipes]
        futures = {
            client.submit(function, tables[table], *rest, pure=False): key for key, (table, *rest) in calls.items()
        }
        for future in as_completed(futures, loop=client.loop):
            try:
                result = future.result()
            except Exception as error:
                raise SaracuraError(f"The cluster at {address} could not finish the work: {error!r}") from None
            yield futures[future], result


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise SaracuraError(
            'Running on a cluster needs Dask. In Saracura\'s folder, run: pip install ".[cluster]"'
        ) from None
    progress(f"Connecting to {address}")
    try:
        client = Client(address, timeout=SECONDS_TO_ANSWER, set_as_default=False)
    except (OSError, ValueError):
        raise SaracuraError(f"No Dask scheduler answers at {address}. Is `dask scheduler` running there?") from None
    try:
        client.wait_for_workers(1, timeout=SECONDS_FOR_WORKERS)
    except TimeoutError:
        client.close()
        raise SaracuraError(f"The scheduler at {address} has no workers. Start some: dask worker {address}") from None
    return client


class _Holder:
    """A task that gives a table. Dask would search the table itself for other tasks, if it were an argument."""

    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe

    def __call__(self) -> Recipe:
        return self._recipe
