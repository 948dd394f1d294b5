"""Rows that were duplicated, which flatter any estimate, as opposed to different rows that happen to agree."""

import math
import zlib
from collections.abc import Iterator, Sequence

import numpy as np

from saracura.data import Dataset, Kind, Role, SparseColumn
from saracura.evaluation.splits import Split
from saracura.runtime.arrays import Array, Ints
from saracura.runtime.messages import Message

# Fewer copies than this, or than this share of the rows, change no figure.
MIN_COPIES, MIN_SHARE = 2, 0.002
# A row is improbable if independent attributes would give it a twin less often than this.
TINY_CHANCE = 0.05
# Chance makes far more rows that nearly agree than rows that agree, so copies must pass this share of those.
SHARE_OF_NEAR_COPIES = 0.25
# Rows that differ in one block nearly agree, unless it is so fine that fewer than this share of pairs agree in it.
FINE_BLOCK = 0.002
MAX_BLOCKS = 12
SAMPLE_ROWS = 10_000
PIECE = 1 << 15


class CopyFinder:
    """Counts the copies across each split of one table. Rows that agree by chance are none."""

    def __init__(self, data: Dataset) -> None:
        keys = find_duplicated([data])
        self._kinds = None if keys is None else np.unique(keys, return_inverse=True)[1]

    def count(self, split: Split) -> int:
        if self._kinds is None:
            return 0
        trained = np.zeros(len(self._kinds), bool)
        trained[self._kinds[split.train]] = True
        return int(trained[self._kinds[split.test]].sum())


def count_copies(training: Dataset, test: Dataset) -> int:
    """How many test rows are copies of training rows. The tables have the same attributes."""
    if (keys := find_duplicated([training, test])) is not None:
        return int(np.isin(keys[len(training) :], keys[: len(training)]).sum())
    positions = _list_values(training)
    distinct, counts = np.unique(fingerprints(training, positions), return_counts=True)
    copies = int(np.isin(fingerprints(test, positions), distinct).sum())
    # By chance, a new row has a twin among the training rows about as often as one of those has.
    expected = len(test) * (counts[counts > 1].sum() + 1) / (len(training) + 1)
    return copies if copies > expected + 3 * math.sqrt(expected) + 1 else 0


def copies_note(count: int) -> tuple[str, ...]:
    note = Message(
        "{count:,} test row has an exact copy among the training rows, which may flatter the figures.",
        "{count:,} test rows have exact copies among the training rows, which may flatter the figures.",
        count=count,
    )
    return (note,) if count else ()


def find_duplicated(tables: Sequence[Dataset]) -> Array | None:
    """A key for each row of these tables, equal for copies. None if rows agree no more than chance explains.

    IDs are left out first, since a copy may have got a new one. Rows that agree in them too need less other evidence.
    """
    data = tables[0]
    every, values = list(range(len(data.attributes))), _list_values(data)
    # Measurements nearly always differ in their first few attributes.
    sizes = (4, 64) if data.numeric_among(values[:4]) else (64,)
    if any(len(values) > 2 * first and _all_differ(_join_keys(tables, values[:first])) for first in sizes):
        return None
    for positions in filter(None, (values, every) if values != every else (values,)):
        keys = _join_keys(tables, positions)
        ordered = np.sort(keys)
        starts = np.flatnonzero(np.append(True, ordered[1:] != ordered[:-1]))
        if len(keys) - len(starts) < max(MIN_COPIES, MIN_SHARE * len(keys)):
            return None
        counts = np.diff(starts, append=len(keys))
        if _has_favoured_count(counts) or _has_improbable_copies(tables, positions, keys, ordered[starts], counts):
            return keys
    return None


def list_row_names(data: Dataset) -> list[int]:
    """The positions of the attributes in which a copy may differ from its original: IDs, and what is ignored."""
    special = {*map(data.index, data.roles.assigned), *np.flatnonzero(data.kinds[Kind.STRING]).tolist()}
    return sorted(j for j in special if data.role(j) in (Role.ID, Role.IGNORED))


def differ_in_first(data: Dataset, attributes: int) -> bool:
    """Whether all rows differ in their first few attributes, as measurements nearly always do."""
    return _all_differ(fingerprints(data.select(range(min(attributes, len(data.attributes))))))


def fingerprints(data: Dataset, positions: Sequence[int] | None = None) -> Array:
    """A 64-bit number for each row, equal for rows that agree at `positions`: by default, in all but the strings."""
    if positions is None:
        positions = [j for j, attribute in enumerate(data.attributes) if not attribute.is_string]
    keys, defaults = np.zeros(len(data), np.uint64), np.zeros(1, np.uint64)
    for j in positions:
        if isinstance(column := data.stored[j], SparseColumn):
            default = _hash(np.array([column.default], column.values.dtype), j)
            keys[column.rows] += _hash(column.values, j) - default
            defaults += default
            continue
        # A piece at a time, to stay in the processor's cache.
        for start in range(0, len(keys), PIECE):
            keys[start : start + PIECE] += _hash(column[start : start + PIECE], j)
    return keys + defaults


def _list_values(data: Dataset) -> list[int]:
    names = set(list_row_names(data))
    return [j for j in range(len(data.attributes)) if j not in names]


def _has_favoured_count(counts: Ints) -> bool:
    """Whether too many rows occur exactly twice, or three times and so on, as when a table is pasted below itself.

    If f(k) rows occur k times in a sample from any distribution, k! f(k) is log-convex, but for noise.
    """
    f = np.bincount(np.minimum(counts, 13), minlength=14)
    for k in range(2, 12):
        fewer, more = (each + 2 * math.sqrt(each) + 1 for each in (f[k - 1], f[k + 1]))
        if f[k] - 3 * math.sqrt(f[k]) > math.sqrt(fewer * more * (k + 1) / k):
            return True
    return False


def _has_improbable_copies(
    tables: Sequence[Dataset], positions: list[int], keys: Array, distinct: Array, counts: Ints
) -> bool:
    """Whether rows repeat whose values are too unusual for that. `distinct` has the keys, ascending, with `counts`.

    Attributes that depend on each other make such rows too, but then many more differ in one block of attributes only.
    """
    # Keys are as good as random, so the lowest are a fair sample.
    sampled, is_repeated = distinct[:SAMPLE_ROWS], counts[:SAMPLE_ROWS] > 1
    rows = np.empty(len(sampled), np.intp)
    among = np.flatnonzero(keys <= sampled[-1])
    rows[np.searchsorted(sampled, keys[among])] = among
    blocks = [each.tolist() for each in np.array_split(positions, min(MAX_BLOCKS, len(positions)))]
    parts = list(_take_keys(tables, blocks, rows))
    shares = np.array([_count_equal(part, part) for part in parts]) / len(rows)
    twins = len(keys) * shares.prod(axis=0)
    if tables[0].names_with_role(Role.TEXT):
        # No sample shows how improbable a sentence is.
        twins[:] = 0
    is_improbable = twins < TINY_CHANCE
    least = max(MIN_COPIES, MIN_SHARE * len(rows), 3 * twins[is_improbable].sum())
    if np.count_nonzero(is_improbable & is_repeated) < least:
        return False
    is_near = np.zeros(len(rows), bool)
    for block, part, share in zip(blocks, parts, shares - 1 / len(rows), strict=True):
        if share.mean() >= FINE_BLOCK:
            is_near |= _count_equal(keys - _join_keys(tables, block), sampled - part) > counts[:SAMPLE_ROWS]
    lone_copies = np.count_nonzero(is_improbable & is_repeated & ~is_near)
    return bool(lone_copies >= max(least, SHARE_OF_NEAR_COPIES * np.count_nonzero(is_improbable & is_near)))


def _count_equal(keys: Array, wanted: Array) -> Ints:
    """How often each of the `wanted` keys occurs."""
    keys = np.sort(keys)
    return np.searchsorted(keys, wanted, "right") - np.searchsorted(keys, wanted)


def _take_keys(tables: Sequence[Dataset], blocks: list[list[int]], rows: Ints) -> Iterator[Array]:
    """For each block of attributes, the keys of some rows, which are counted through all the tables."""
    if len(tables) == 1:
        sample = tables[0].take(rows)
        return (fingerprints(sample, block) for block in blocks)
    return (_join_keys(tables, block)[rows] for block in blocks)


def _join_keys(tables: Sequence[Dataset], positions: Sequence[int]) -> Array:
    return np.concatenate([fingerprints(table, positions) for table in tables])


def _all_differ(keys: Array) -> bool:
    return bool(np.diff(np.sort(keys)).all())


def _hash(values: Array, salt: int) -> Array:
    if values.dtype == object:
        # Python's own hash of a text differs from run to run, and with it would the sample.
        texts = [(text or "").encode(errors="replace") for text in values.tolist()]
        values = np.array([zlib.crc32(text) + (zlib.adler32(text) % 2**20 << 32) for text in texts], np.float64)
    # Adding zero makes a float of every value, and 0 of -0. The odd constant is 2^64 over the golden ratio.
    bits: Array = (values + 0.0).view(np.uint64)
    bits += np.uint64(salt + 1)
    for _ in range(2):
        bits ^= bits >> np.uint64(32)
        bits *= np.uint64(0x9E3779B97F4A7C15)
    return bits
