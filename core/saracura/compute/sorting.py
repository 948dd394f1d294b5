"""Ordering millions of things by many small keys, on every core."""

from collections.abc import Callable, Iterable

import numpy as np

from saracura.compute.jit import kernel
from saracura.compute.jobs import parallel_map
from saracura.runtime.arrays import Array, Floats, Ints

BATCH = 65_536


def in_batches(work: Callable[[slice], object], length: int) -> None:
    """Do some work on slices that fit the processor's cache, with threads if there are enough of them."""
    parts = [slice(start, start + BATCH) for start in range(0, length, BATCH)]
    list(parallel_map(work, parts) if len(parts) > 4 else map(work, parts))


def take_rows(array: Array, order: Ints) -> Array:
    result = np.empty((len(order), *array.shape[1:]), array.dtype)
    in_batches(lambda part: array.take(order[part], 0, result[part], "clip"), len(order))
    return result


def ranks(values: Floats) -> Ints:
    """Each value's dense rank: its index among the sorted distinct values."""
    distinct, result = np.unique(values), np.empty(len(values), np.int32)
    in_batches(lambda part: np.copyto(result[part], distinct.searchsorted(values[part])), len(values))
    return result


@kernel
def lower_bound(table: Ints, column: int, value: int, low: int, high: int) -> int:
    """The first row in [low, high) whose value in a sorted column is at least `value`; `high` if there is none."""
    while low < high:
        middle = (low + high) >> 1
        if table[middle, column] < value:
            low = middle + 1
        else:
            high = middle
    return low


def lexical_order(*keys: Ints) -> Ints:
    """The stable order by each key in turn. A key has the shape (n_items,) or (n_items, n_columns).

    This is a radix sort that packs digits and the item's index into one word, because numpy sorts plain words many
    times faster than it does an argsort.
    """

    def pack(part: slice) -> None:
        packed = words[part]
        packed[:] = 0
        for column, bits in digit:
            packed <<= bits
            packed += column[part]

    def arrange(part: slice) -> None:
        spare[part] = words.take(order[part]) << shift | np.arange(*part.indices(length))

    def follow(part: slice) -> None:
        spare[part] = order.take(spare[part] & (1 << shift) - 1)

    length = len(keys[0])
    order, shift = np.arange(length), length.bit_length()
    words, spare = np.empty_like(order), np.empty_like(order)
    for digit in reversed(_digits(keys, 63 - shift)):  # noqa: B007
        in_batches(pack, length)
        in_batches(arrange, length)
        spare.sort()
        in_batches(follow, length)
        order, spare = spare, order
    return order


def unique_rows(matrix: Ints) -> tuple[Ints, Ints]:
    """The distinct rows of a matrix in lexical order, and each row's index among them."""

    def compare(part: slice) -> None:
        rising = matrix.take(order[part.start : part.stop + 1], axis=0)
        is_new[1:][part] = (rising[1:] != rising[:-1]).any(axis=1)

    order, is_new, indices = lexical_order(matrix), np.ones(len(matrix), bool), np.empty(len(matrix), np.int32)
    in_batches(compare, len(matrix))
    indices[order] = is_new.cumsum(dtype=np.int32) - 1
    return take_rows(matrix, order[is_new]), indices


def _digits(keys: Iterable[Ints], width: int) -> list[list[tuple[Ints, int]]]:
    """The keys' columns with the bits that each takes, in groups of at most `width` bits and a sign."""
    digits: list[list[tuple[Ints, int]]] = []
    free = 0
    for key in keys:
        bits = (int(key.max(initial=0)) - int(key.min(initial=0))).bit_length()
        for column in ([key] if key.ndim == 1 else key.T) if bits else []:
            if bits > free:
                digits.append([])
                free = width
            digits[-1].append((column, bits))
            free -= bits
    return digits
