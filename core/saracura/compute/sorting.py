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


def taken(array: Array, order: Ints) -> Array:
    result = np.empty((len(order), *array.shape[1:]), array.dtype)
    in_batches(lambda part: array.take(order[part], 0, result[part], "clip"), len(order))
    return result


def ranks(values: Floats) -> Ints:
    """Each value's place among the distinct ones."""
    distinct, result = np.unique(values), np.empty(len(values), np.int32)
    in_batches(lambda part: np.copyto(result[part], distinct.searchsorted(values[part])), len(values))
    return result


@kernel
def first_from(table: Ints, column: int, value: int, low: int, high: int) -> int:
    """The first line from `low` that has at least this value in a rising column; `high` if none before it does."""
    while low < high:
        middle = (low + high) >> 1
        if table[middle, column] < value:
            low = middle + 1
        else:
            high = middle
    return low


def lexical_order(*keys: Ints) -> Ints:
    """The stable order by each key in turn. A key is a number, or a line of numbers, for each thing to be ordered.

    This is a radix sort whose digits fill a word, beside each thing's place: numpy sorts plain words many times faster
    than it finds the order of anything.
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


def distinct_lines(lines: Ints) -> tuple[Ints, Ints]:
    """The distinct lines in lexical order, and each line's place among them."""

    def compare(part: slice) -> None:
        rising = lines.take(order[part.start : part.stop + 1], axis=0)
        is_new[1:][part] = (rising[1:] != rising[:-1]).any(axis=1)

    order, is_new, places = lexical_order(lines), np.ones(len(lines), bool), np.empty(len(lines), np.int32)
    in_batches(compare, len(lines))
    places[order] = is_new.cumsum(dtype=np.int32) - 1
    return taken(lines, order[is_new]), places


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
