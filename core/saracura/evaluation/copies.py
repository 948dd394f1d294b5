"""Test rows that have exact copies in training, which flatter any estimate."""

import numpy as np

from saracura.data import Dataset, SparseColumn
from saracura.evaluation.splits import Split
from saracura.runtime.arrays import Array
from saracura.runtime.messages import Message


class CopyFinder:
    """Counts the copies across each split of one table."""

    def __init__(self, data: Dataset) -> None:
        self._kinds = None
        if not differ_in_first(data, 4) and not _all_differ(keys := fingerprints(data)):
            self._kinds = np.unique(keys, return_inverse=True)[1]

    def count(self, split: Split) -> int:
        if self._kinds is None:
            return 0
        trained = np.zeros(len(self._kinds), bool)
        trained[self._kinds[split.train]] = True
        return int(trained[self._kinds[split.test]].sum())


def differ_in_first(data: Dataset, attributes: int) -> bool:
    """Whether all rows differ in their first few attributes, as measurements nearly always do."""
    return _all_differ(fingerprints(data.select(range(min(attributes, len(data.attributes))))))


def _all_differ(keys: Array) -> bool:
    return bool(np.diff(np.sort(keys)).all())


def count_copies(training: Dataset, test: Dataset) -> int:
    return int(np.isin(fingerprints(test), fingerprints(training)).sum())


def copies_note(count: int) -> tuple[str, ...]:
    note = Message(
        "{count:,} test row has an exact copy among the training rows, which may flatter the figures.",
        "{count:,} test rows have exact copies among the training rows, which may flatter the figures.",
        count=count,
    )
    return (note,) if count else ()


def fingerprints(data: Dataset) -> Array:
    """A 64-bit number for each row, equal for rows that differ in nothing but their names."""
    keys, defaults = np.zeros(len(data), np.uint64), np.zeros(1, np.uint64)
    for j, (attribute, column) in enumerate(zip(data.attributes, data.stored, strict=True)):
        if isinstance(column, SparseColumn):
            default = _hash(np.array([column.default], column.values.dtype), j)
            keys[column.rows] += _hash(column.values, j) - default
            defaults += default
        elif not attribute.is_string:
            keys += _hash(column, j)
    return keys + defaults


def _hash(values: Array, salt: int) -> Array:
    # Adding zero makes a float of every value, and 0 of -0. The odd constant is 2^64 over the golden ratio.
    bits: Array = (values + 0.0).view(np.uint64)
    bits += np.uint64(salt + 1)
    for _ in range(2):
        bits ^= bits >> np.uint64(32)
        bits *= np.uint64(0x9E3779B97F4A7C15)
    return bits
