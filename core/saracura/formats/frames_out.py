"""A table as polars frames of a bounded size, which is how every text format is written."""

from collections.abc import Callable, Iterator
from functools import lru_cache

import numpy as np
import polars as pl

from saracura.data import Attribute, Dataset, Kind, SparseColumn
from saracura.data.frames import to_series
from saracura.runtime.arrays import Array
from saracura.runtime.jobs import progress

_CELLS_AT_ONCE = 4_000_000


def frames(
    data: Dataset, spell: Callable[[str], str], date: Callable[[int, pl.Series], pl.Series]
) -> Iterator[pl.DataFrame]:
    """The rows, a slice at a time, with texts as `spell` gives them and attribute j's dates as `date` does."""
    step = max(1, _CELLS_AT_ONCE // max(1, len(data.attributes)))
    spelled = lru_cache(1024)(lambda labels: pl.Series([*map(spell, labels), None], dtype=pl.String))
    for start in range(0, len(data), step):
        progress("Saving", start, len(data))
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
    series = to_series(Attribute(""), values)
    largest = np.fmax.reduce(np.abs(values), initial=0)
    if largest == np.inf:
        return series.cast(pl.String).str.replace("inf", "Infinity")
    if largest >= 1e15 or (np.trunc(values) != values)[values == values].any():
        return series
    return series.cast(pl.Int64)
