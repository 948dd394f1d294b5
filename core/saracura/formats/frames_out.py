"""A table as polars frames of a bounded size, which is how every text format is written."""

from collections.abc import Callable, Iterator
from functools import lru_cache

import numpy as np
import polars as pl

from saracura.compute.jobs import progress
from saracura.data import Dataset, Kind, SparseColumn
from saracura.data.frames import to_series
from saracura.runtime.arrays import Array
from saracura.runtime.messages import Message

_CELLS_AT_ONCE = 4_000_000


def iter_frames(
    data: Dataset, spell: Callable[[str], str], date: Callable[[int, pl.Series], pl.Series]
) -> Iterator[pl.DataFrame]:
    """The rows, a slice at a time, with texts as `spell` gives them and attribute j's dates as `date` does."""
    # Each column costs time in each slice, so a wide table gets larger ones.
    width = max(1, len(data.attributes))
    step = max(1, _CELLS_AT_ONCE * min(8, 1 + width // 2000) // width)
    spelled = lru_cache(1024)(lambda labels: pl.Series([*map(spell, labels), None], dtype=pl.String))
    for start in range(0, len(data), step):
        progress(Message("Saving"), start, len(data))
        rows = np.arange(start, min(start + step, len(data)))
        columns = {}
        for j, (attribute, stored) in enumerate(zip(data.attributes, data.stored, strict=True)):
            values = stored.cells(rows) if isinstance(stored, SparseColumn) else stored[start : start + step]
            if attribute.is_nominal:
                columns[str(j)] = spelled(attribute.labels).gather(values)
            elif attribute.is_string:
                columns[str(j)] = pl.Series([None if text is None else spell(text) for text in values], dtype=pl.String)
            else:
                columns[str(j)] = (
                    date(j, to_series(attribute, values)) if attribute.kind is Kind.DATE else numbers(values)
                )
        yield pl.DataFrame(columns)


def numbers(values: Array) -> pl.Series:
    """Numbers that print as Java reads them, and with no decimals if all are whole."""
    if np.isinf(values).any():
        return pl.Series(values, nan_to_null=True).cast(pl.String).str.replace("inf", "Infinity")
    series = pl.Series("", values, nan_to_null=True)
    # The first value mostly settles it.
    if values[0] % 1 > 0 or (np.trunc(values) != values)[values == values].any() or (np.abs(values) >= 1e15).any():
        return series
    return series.cast(pl.Int64)
