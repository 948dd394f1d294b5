"""The best threshold for a numeric attribute. This is where J48 and PART spend their time.

Gains are in weight times nats, which makes them sums of x·log(x). A gain is convex in the weight that crosses the cut,
and log(x) <= (x - 1)(x + 5) / (4x + 2); so moving rows across raises it by no more than `max_gain_increase`, which
needs no logarithm. The sorted rows are taken in chunks. The bound rules out most chunks whole, and most rows of the
others.
"""

import math

from saracura.compute.jit import inner_kernel
from saracura.models.trees.tree import EPSILON
from saracura.runtime.arrays import Array, Floats

LN2 = math.log(2)
CLOSE = 1e-5
"""No cut passes between values that are as close as this."""

# The scratch array `cells` has a column for each class, and these rows:
KNOWN = 0  # the weight of the rows whose value is known
BELOW = 1  # the weight below the cut
CACHED_BELOW = 2  # BELOW when TERM was last computed
TERM = 3  # the class's term of the entropy
CHUNKS = 4  # from here on, a row for each chunk: the weight before it
# Two more columns hold a row's total, and the gain of a cut there. For KNOWN, the second is the node's entropy.


@inner_kernel
def chunk_size(classes: int) -> int:
    return 24 + 8 * max(classes, 0)


@inner_kernel
def x_log_x(x: float, logs: Floats) -> float:
    if x < len(logs) and x == int(x) and x >= 0:
        return float(logs[int(x)])
    return x * math.log(x) if x >= EPSILON else 0.0


@inner_kernel
def cut_range(order: Array, column: Floats, weight: Floats, min_weight: float) -> tuple[int, int, float]:
    """The first and last rows after which a cut leaves enough weight on each side, and the cuts between them."""
    first, below = 0, weight[order[0]]
    while below <= min_weight and first < len(order) - 1:
        first += 1
        below += weight[order[first]]
    last, above = len(order) - 2, weight[order[-1]]
    while above <= min_weight and last >= first:
        above += weight[order[last]]
        last -= 1
    # Counted as a float, which keeps the compiler from fetching the values with slower vector instructions.
    cuts, value, following = 0.0, column[order[first]], order[first + 1 : last + 2]
    for i in range(len(following)):
        previous, value = value, column[following[i]]
        cuts += previous + CLOSE < value
    return first, last, cuts


@inner_kernel
def tally_chunks(order: Array, classes: Array, weight: Floats, cells: Floats, count: int, logs: Floats) -> None:
    """Fill in the row of `cells` for each chunk, and for the end. `count` is the number of classes."""
    span = chunk_size(count)
    chunks = (len(order) + span - 1) // span
    for slot in range(CHUNKS, CHUNKS + chunks + 1):
        for k in range(count):
            cells[slot, k] = 0.0
    # A row of each chunk in turn, so that no sum has to wait for the one before.
    for start in range(0, len(order), 8 * span):
        part, rows = order[start : start + 8 * span], cells[CHUNKS + 1 + start // span :]
        for offset in range(min(span, len(part))):
            i, slot = offset, 0
            while i < len(part):
                row = part[i]
                rows[slot, classes[row]] += weight[row]
                i, slot = i + span, slot + 1
    for slot in range(CHUNKS + 1, CHUNKS + chunks + 1):
        for k in range(count):
            cells[slot, k] += cells[slot - 1, k]
    known = 0.0
    for k in range(count):
        cells[KNOWN, k] = cells[CHUNKS + chunks, k]
        known += cells[KNOWN, k]
    cells[KNOWN, count], before = known, x_log_x(known, logs)
    for k in range(count):
        cells[CACHED_BELOW, k], cells[TERM, k] = 0.0, x_log_x(cells[KNOWN, k], logs)
        before -= cells[TERM, k]
    cells[KNOWN, count + 1] = before
    cells[CHUNKS, count], cells[CHUNKS, count + 1] = 0.0, 0.0
    for slot in range(CHUNKS + 1, CHUNKS + chunks):
        below, gain = 0.0, before
        for k in range(count):
            below += cells[slot, k]
            gain += x_log_x(cells[slot, k], logs) + x_log_x(cells[KNOWN, k] - cells[slot, k], logs)
        cells[slot, count] = below
        cells[slot, count + 1] = gain - x_log_x(below, logs) - x_log_x(known - below, logs)


@inner_kernel
def best_cut(
    order: Array,
    column: Floats,
    classes: Array,
    weight: Floats,
    cells: Floats,
    count: int,
    logs: Floats,
    cut_range_ends: tuple[int, int],
    floor: float,
    step: float,
) -> tuple[int, float, float]:
    """The row after which to cut, or -1; the weight up to there; and the gain.

    A cut must beat the best before it by `step`. One that gains less than `floor` is of no interest.
    """
    span, (first, last) = chunk_size(count), cut_range_ends
    totals, crossed, cached, terms = cells[KNOWN], cells[BELOW], cells[CACHED_BELOW], cells[TERM]
    known, before = totals[count], totals[count + 1]
    for chunk in range(first // span + 1, (last + 1) // span + 1):
        if column[order[chunk * span - 1]] + CLOSE < column[order[chunk * span]]:
            floor = max(floor, cells[CHUNKS + chunk, count + 1])
    # Which of several near ties wins depends on the cuts that led up to them, so start well short of the floor.
    to_beat = max(step, floor - 200 * step)
    best, best_below, best_gain = -1, 0.0, 0.0
    for chunk in range(first // span, last // span + 1):
        slot = CHUNKS + chunk
        below, ceiling = cells[slot, count], cells[slot, count + 1]
        highest = ceiling
        for k in range(count):
            moved = cells[slot + 1, k] - cells[slot, k]
            bound = max_gain_increase(moved, cells[slot + 1, k], totals[k], below + moved, known) if moved > 0 else 0.0
            highest += 0.0 if bound < 0 else bound
        if highest <= to_beat:
            continue
        for k in range(count):
            crossed[k] = cells[slot, k]
        start = chunk * span
        part = order[start : min(start + span, last + 1)]
        for i in range(len(part)):
            row = part[i]
            k, moved = classes[row], weight[row]
            same_below, below = crossed[k] + moved, below + moved
            crossed[k] = same_below
            ceiling += max_gain_increase(moved, same_below, totals[k], below, known)
            if not ceiling <= to_beat and start + i >= first and column[row] + CLOSE < column[order[start + i + 1]]:
                ceiling = before - x_log_x(below, logs) - x_log_x(known - below, logs)
                for each in range(count):
                    same = crossed[each]
                    if cached[each] != same:
                        cached[each], terms[each] = same, x_log_x(same, logs) + x_log_x(totals[each] - same, logs)
                    ceiling += terms[each]
                if ceiling > to_beat:
                    best, best_below, best_gain, to_beat = start + i, below, ceiling, ceiling + step
    return best, best_below, best_gain


@inner_kernel
def max_gain_increase(moved: float, same_below: float, same: float, below: float, known: float) -> float:
    """A bound on how much the gain rose when weight of one class crossed the cut. Infinite or NaN if there is none."""
    top, bottom = same_below * abs(known - below), below * abs(same - same_below)
    return moved * (top - bottom) * (top + 5 * bottom) / (bottom * (4 * top + 2 * bottom))
