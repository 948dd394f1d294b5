"""The limit on the size of a tree."""

from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message


def count_max_nodes(n_rows: int, max_branches: int) -> int:
    """Whole rows cannot come near this. The parts of rows that lack values can go on splitting almost for ever."""
    return 100_000 + 2 * n_rows * max(max_branches, 16)


def too_many_nodes(limit: int, n_rows: int) -> SaracuraError:
    return SaracuraError(
        Message(
            "The tree has passed {limit:,} nodes for {count:,} row, because rows with missing values "
            "are split into ever smaller parts. Raise the minimum rows (-M).",
            "The tree has passed {limit:,} nodes for {count:,} rows, because rows with missing values "
            "are split into ever smaller parts. Raise the minimum rows (-M).",
            count=n_rows,
            limit=limit,
        )
    )
