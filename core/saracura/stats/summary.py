"""Summary statistics of a table's attributes."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from saracura.compute.jobs import progress
from saracura.data.attribute import Attribute
from saracura.data.columns import entries, known_values, label_weights, mean, standard_deviation
from saracura.data.dataset import Dataset
from saracura.data.sparse import SparseColumn
from saracura.runtime.arrays import Array, Floats, Ints
from saracura.runtime.messages import Message


@dataclass(frozen=True, eq=False)
class Summary:
    """One attribute's statistics. Counts are of rows; the mean and the deviation go by weight. NaN means none."""

    attribute: Attribute
    rows: int
    missing: int
    distinct: int
    unique: int
    """How many values occur in just one row."""
    labels: tuple[str, ...] = ()
    """A nominal attribute's labels, or a string attribute's most common texts."""
    counts: Ints | None = None
    weights: Floats | None = None
    minimum: float = np.nan
    maximum: float = np.nan
    mean: float = np.nan
    deviation: float = np.nan


def summarize(data: Dataset, j: int, max_texts: int = 100) -> Summary:
    attribute = data.attributes[j]
    values, counts = count_values(data, j)
    common = (attribute, len(data), len(data) - int(counts.sum()), len(counts), int((counts == 1).sum()))
    if attribute.is_string:
        top = np.argsort(-counts, kind="stable")[:max_texts]
        return Summary(*common, tuple(values[top].tolist()), counts[top])
    if attribute.is_nominal:
        by_label = np.zeros(len(attribute.labels), np.int64)
        by_label[values] = counts
        return Summary(*common, attribute.labels, by_label, label_weights(data, j))
    if not len(values):
        return Summary(*common)
    weighted = known_values(data, j) if data.is_weighted else (values, counts.astype(np.float64))
    with np.errstate(all="ignore"):
        centre = mean(*weighted)
        spread = standard_deviation(*weighted, centre)
    return Summary(*common, minimum=float(values[0]), maximum=float(values[-1]), mean=centre, deviation=spread)


def summarize_all(data: Dataset) -> list[Summary]:
    summaries = []
    for j in range(len(data.attributes)):
        progress(Message("Counting"), j, len(data.attributes))
        summaries.append(summarize(data, j))
    return summaries


def count_values(data: Dataset, j: int) -> tuple[Array, Ints]:
    """An attribute's distinct known values, sorted unless they are strings, and how many rows have each."""
    attribute, column = data.attributes[j], data.stored[j]
    if attribute.is_string:
        texts: Counter[str | None] = Counter()
        # In pieces, because counting holds Python's lock, and a window may be waiting for it.
        for piece in np.array_split(data.column(j), len(data) // 20_000 + 1):
            texts.update(piece.tolist())
        texts.pop(None, None)
        return np.array(list(texts), object), np.array(list(texts.values()), np.int64)
    values, counts = np.unique(entries(column), return_counts=True)
    if isinstance(column, SparseColumn):
        counts[values == column.default] += len(column) - len(column.rows) - 1
    present = (counts > 0) & ~attribute.missing(values)
    return values[present], counts[present]
