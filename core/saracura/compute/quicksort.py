"""Hoare's quicksort with Sedgewick's median of three, which leaves equal values in the order that Weka's sort does.

That order shows in the last bit of a sum, and the last bit settles ties.
"""

from typing import NamedTuple

import numpy as np

from saracura.compute.jit import inner_kernel
from saracura.runtime.arrays import Array, Floats


class SortBuffers(NamedTuple):
    keys: Floats
    low_stops: Array
    high_stops: Array
    waiting: Array

    @classmethod
    def of_size(cls, size: int) -> "SortBuffers":
        return cls(np.empty(size), np.empty(size, np.uint32), np.empty(size, np.uint32), np.empty((64, 2), np.int64))


@inner_kernel
def sort_rows(rows: Array, column: Floats, buffers: SortBuffers) -> None:
    """Sort `rows` by their values in `column`, with missing values last."""
    keys = buffers.keys
    for i in range(len(rows)):
        keys[i] = column[rows[i]] if column[rows[i]] == column[rows[i]] else np.inf
    # Taking the shorter part first keeps few parts waiting.
    waiting, n_waiting, first, last = buffers.waiting, 0, 0, len(rows) - 1
    while True:
        if last > first:
            _order_three(keys, rows, first, last)
        if last - first > 2:
            pivot = _partition(buffers, rows, first, last)
            if pivot - first < last - pivot:
                waiting[n_waiting, 0], waiting[n_waiting, 1], last = pivot + 1, last, pivot - 1
            else:
                waiting[n_waiting, 0], waiting[n_waiting, 1], first = first, pivot - 1, pivot + 1
            n_waiting += 1
        elif n_waiting:
            n_waiting -= 1
            first, last = waiting[n_waiting, 0], waiting[n_waiting, 1]
        else:
            return


@inner_kernel
def _partition(buffers: SortBuffers, rows: Array, first: int, last: int) -> int:
    """Hoare's partition about the middle key. Returns where that ends up.

    The places where the two scans would stop are listed first, so that the processor has no turn to guess, as in
    Edelkamp and Weiß (2016), "BlockQuicksort".
    """
    keys, lows, highs, _ = buffers
    _exchange(keys, rows, (first + last) // 2, last - 1)
    pivot, n_lows, n_highs = keys[last - 1], np.uint32(0), np.uint32(0)
    for step in range(last - first - 1):
        low, high = np.uint32(first + 1 + step), np.uint32(last - 2 - step)
        lows[n_lows], highs[n_highs] = low, high
        n_lows, n_highs = np.uint32(n_lows + (keys[low] >= pivot)), np.uint32(n_highs + (keys[high] <= pivot))
    k = 0
    while lows[k] < highs[k]:
        _exchange(keys, rows, lows[k], highs[k])
        k += 1
    stop = min(lows[k], highs[k - 1]) if k else lows[0]
    _exchange(keys, rows, stop, last - 1)
    return int(stop)


@inner_kernel
def _order_three(keys: Floats, rows: Array, first: int, last: int) -> None:
    middle = (first + last) // 2
    _exchange(keys, rows, first, middle if keys[first] > keys[middle] else first)
    _exchange(keys, rows, first, last if keys[first] > keys[last] else first)
    _exchange(keys, rows, middle, last if keys[middle] > keys[last] else middle)


@inner_kernel
def _exchange(keys: Floats, rows: Array, one: int, other: int) -> None:
    i, j = np.uint32(one), np.uint32(other)
    keys[i], keys[j], rows[i], rows[j] = keys[j], keys[i], rows[j], rows[i]
