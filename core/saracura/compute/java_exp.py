"""The exponential by the method of Tang (1989), "Table-driven implementation of the exponential function".

numpy's last bit depends on the processor. This one's does not, and it is nearly always Java's.
"""

from decimal import Decimal
from functools import cache

import numpy as np

from saracura.runtime.arrays import Floats

STEPS = 64
STEP = Decimal(2).ln() / STEPS
# The first part is short, so that its multiples are exact.
STEP_HEAD = float(np.float32(STEP))
STEP_TAIL = float(STEP - Decimal(STEP_HEAD))


def java_exp(x: Floats) -> Floats:
    """Raise e to each power in `x`, all of which lie between −700 and 700."""
    steps = np.rint(x / float(STEP))
    r = x - steps * STEP_HEAD - steps * STEP_TAIL
    whole = steps.astype(np.int32)
    powers, shortfalls = _table().take(whole & (STEPS - 1), axis=1)
    square = r * r
    cube = square * r
    series = shortfalls + r + cube * (1 / 6 + r / 24) + square / 2 + cube * square * (1 / 120 + r / 720)
    result: Floats = np.ldexp(powers + powers * series, whole // STEPS)
    return result


@cache
def _table() -> Floats:
    """2^(j/64), and the share of it that rounding lost."""
    exact = [(STEP * j).exp() for j in range(STEPS)]
    return np.array([[float(each) for each in exact], [float(each / Decimal(float(each)) - 1) for each in exact]])
