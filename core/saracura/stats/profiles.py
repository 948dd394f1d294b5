"""Each class's values in brief, for box plots and for line plots of series."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from saracura.data.dataset import Dataset
from saracura.runtime.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Box:
    """Tukey's box: quartiles, and whiskers to the last values within one and a half box lengths of it."""

    count: int
    low: float
    first: float
    median: float
    third: float
    high: float
    outliers: Floats


def boxes(values: Floats, groups: Ints) -> dict[int, Box]:
    """A box for each group that has values. Every row counts once, whatever its weight."""
    known = np.isfinite(values) & (groups >= 0)
    values, groups = values[known], groups[known]
    sizes = np.bincount(groups)
    parts = np.split(values[np.argsort(groups, kind="stable")], np.cumsum(sizes)[:-1])
    return {group: _box(part) for group, part in enumerate(parts) if len(part)}


def _box(values: Floats) -> Box:
    first, median, third = np.quantile(values, [0.25, 0.5, 0.75]).tolist()
    within = (values >= first - 1.5 * (third - first)) & (values <= third + 1.5 * (third - first))
    inner = values[within] if within.any() else values
    return Box(len(values), float(inner.min()), first, median, third, float(inner.max()), np.unique(values[~within]))


@dataclass(frozen=True, eq=False)
class Profiles:
    rows: Ints
    """The rows that are drawn, evenly spread over the table."""
    lines: Floats
    """The values of the drawn rows, as (n_rows, n_attributes)."""
    means: Floats
    """The means of all the rows, as (n_groups, n_attributes)."""


def profiles(
    data: Dataset, attributes: Sequence[int], groups: Ints, count: int, max_rows: int, scaled: bool
) -> Profiles:
    """Rows as series across these attributes. With `scaled`, each attribute runs from 0 to 1."""
    rows = np.unique(np.linspace(0, len(data) - 1, min(len(data), max_rows)).astype(np.int64))
    lines, means = np.empty((len(rows), len(attributes))), np.empty((count, len(attributes)))
    for i, j in enumerate(attributes):
        values = data.column(j)
        known = np.isfinite(values)
        if scaled and known.any():
            values = (values - values[known].min()) / (np.ptp(values[known]) or 1)
        known &= groups >= 0
        lines[:, i], weights = values[rows], data.weights[known]
        with np.errstate(invalid="ignore"):
            sums = np.bincount(groups[known], values[known] * weights, count)
            means[:, i] = sums / np.bincount(groups[known], weights, count)
    return Profiles(rows, lines, means)
