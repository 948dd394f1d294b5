"""The generator of java.util.Random, as its specification defines it. Weka's shuffles and samples all draw from it."""

import numpy as np

from saracura.compute.jit import fast, kernel
from saracura.runtime.arrays import Bools, Floats, Ints

MULTIPLIER = 0x5DEECE66D
MASK = (1 << 48) - 1


class JavaRandom:
    """A stream of draws that carries on from call to call."""

    def __init__(self, seed: int) -> None:
        self.state = (seed ^ MULTIPLIER) & MASK

    def next_int(self) -> int:
        """Draw one signed 32-bit integer."""
        self.state = _step(self.state)
        return ((self.state >> 16) ^ 1 << 31) - (1 << 31)

    def draw_below(self, bound: int, count: int) -> Ints:
        """Draw `count` integers from 0 to `bound` - 1."""
        draws = np.empty(count, np.int64)
        self.state = fast(_fill_below, 6 * count)(self.state, bound, draws)
        return draws

    def draw_distinct(self, bound: int, count: int) -> Ints:
        """Draw `count` different integers below `bound`. A repeat is discarded."""
        draws = np.empty(count, np.int64)
        self.state = fast(_fill_distinct, 20 * count)(self.state, np.zeros(bound, np.bool_), draws)
        return draws

    def draw_uniform(self, count: int) -> Floats:
        """Draw `count` floats in [0, 1)."""
        draws = np.empty(count)
        self.state = fast(_fill_reals, 6 * count)(self.state, draws)
        return draws

    def shuffle(self, rows: Ints, exchanges: int | None = None) -> Ints:
        """Shuffle a copy of `rows` by Fisher-Yates from the end, stopping after `exchanges` if that is given."""
        rows = np.array(rows, np.int64)
        last = 0 if exchanges is None else len(rows) - 1 - exchanges
        self.state = fast(_shuffle, 3 * len(rows))(self.state, rows, last)
        return rows


@kernel
def _step(state: int) -> int:
    return (state * MULTIPLIER + 11) & MASK


@kernel
def draw_int(state: int, bound: int) -> tuple[int, int]:
    """Draw an integer below `bound`, in a kernel. Returns the generator's next state and the draw."""
    while True:
        state = _step(state)
        bits = state >> 17
        if bound & (bound - 1) == 0:
            return state, (bound * bits) >> 31
        value = bits % bound
        if bits - value + bound - 1 < 1 << 31:
            return state, value


@kernel
def _fill_below(state: int, bound: int, draws: Ints) -> int:
    for i in range(len(draws)):
        state, draws[i] = draw_int(state, bound)
    return state


@kernel
def _fill_distinct(state: int, seen: Bools, draws: Ints) -> int:
    for i in range(len(draws)):
        state, draw = draw_int(state, len(seen))
        while seen[draw]:
            state, draw = draw_int(state, len(seen))
        seen[draw], draws[i] = True, draw
    return state


@kernel
def _fill_reals(state: int, draws: Floats) -> int:
    for i in range(len(draws)):
        high = _step(state)
        state = _step(high)
        draws[i] = ((high >> 22 << 27) + (state >> 21)) / (1 << 53)
    return state


@kernel
def _shuffle(state: int, rows: Ints, last: int) -> int:
    for j in range(len(rows) - 1, last, -1):
        state, other = draw_int(state, j + 1)
        rows[j], rows[other] = rows[other], rows[j]
    return state
