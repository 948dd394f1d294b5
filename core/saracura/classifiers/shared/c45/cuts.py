"""The best threshold for a numeric attribute. This is where J48 and PART spend their time.

Gains are in weight times nats, which makes them sums of x·log(x). A gain is convex in the weight that crosses the cut,
and log(x) <= (x - 1)(x + 5) / (4x + 2); so moving rows across raises it by no more than `max_gain_increase`, which
needs no logarithm. That rules out most blocks of rows at a glance, and most rows of the other blocks.
"""

import math

from saracura.compute.jit import inner_kernel
from saracura.models.trees.tree import TIE
from saracura.runtime.arrays import Array, Floats

LN2 = math.log(2)
CLOSE = 1e-5
"""No cut passes between values that are as close as this."""

# The rows of the scratch array, which has a column for each class: the known weight; the weight below the cut; that
# weight when its term of the entropy was last worked out; the term; and from there on, the weight before each block.
# Two more columns hold a block's whole weight before it, and the gain of a cut there.
KNOWN, BELOW, STALE, TERM, BLOCKS = range(5)


@inner_kernel
def block_size(classes: int) -> int:
    return 24 + 8 * max(classes, 0)


@inner_kernel
def x_log_x(x: float, logs: Floats) -> float:
    if x < len(logs) and x == int(x) and x >= 0:
        return float(logs[int(x)])
    return x * math.log(x) if x >= TIE else 0.0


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
def tally_blocks(order: Array, classes: Array, weight: Floats, cells: Floats, count: int, logs: Floats) -> None:
    """Fill in the row of `cells` for each block, and for the end. `count` is the number of classes."""
    span = block_size(count)
    blocks = (len(order) + span - 1) // span
    for slot in range(BLOCKS, BLOCKS + blocks + 1):
        for k in range(count):
            cells[slot, k] = 0.0
    # A row of each block in turn, so that no sum has to wait for the one before.
    for start in range(0, len(order), 8 * span):
        part, rows = order[start : start + 8 * span], cells[BLOCKS + 1 + start // span :]
        for offset in range(min(span, len(part))):
            i, slot = offset, 0
            while i < len(part):
                row = part[i]
                rows[slot, classes[row]] += weight[row]
                i, slot = i + span, slot + 1
    for slot in range(BLOCKS + 1, BLOCKS + blocks + 1):
        for k in range(count):
            cells[slot, k] += cells[slot - 1, k]
    known = 0.0
    for k in range(count):
        cells[KNOWN, k] = cells[BLOCKS + blocks, k]
        known += cells[KNOWN, k]
    cells[KNOWN, count], before = known, x_log_x(known, logs)
    for k in range(count):
        cells[STALE, k], cells[TERM, k] = 0.0, x_log_x(cells[KNOWN, k], logs)
        before -= cells[TERM, k]
    cells[KNOWN, count + 1] = before
    cells[BLOCKS, count], cells[BLOCKS, count + 1] = 0.0, 0.0
    for slot in range(BLOCKS + 1, BLOCKS + blocks):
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
    span, (first, last) = block_size(count), cut_range_ends
    totals, crossed, stale, terms = cells[KNOWN], cells[BELOW], cells[STALE], cells[TERM]
    known, before = totals[count], totals[count + 1]
    for block in range(first // span + 1, (last + 1) // span + 1):
        if column[order[block * span - 1]] + CLOSE < column[order[block * span]]:
            floor = max(floor, cells[BLOCKS + block, count + 1])
    # Which of several near ties wins depends on the cuts that led up to them, so start well short of the floor.
    to_beat = max(step, floor - 200 * step)
    best, best_below, best_gain = -1, 0.0, 0.0
    for block in range(first // span, last // span + 1):
        slot = BLOCKS + block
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
        start = block * span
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
                    if stale[each] != same:
                        stale[each], terms[each] = same, x_log_x(same, logs) + x_log_x(totals[each] - same, logs)
                    ceiling += terms[each]
                if ceiling > to_beat:
                    best, best_below, best_gain, to_beat = start + i, below, ceiling, ceiling + step
    return best, best_below, best_gain


@inner_kernel
def max_gain_increase(moved: float, same_below: float, same: float, below: float, known: float) -> float:
    """A bound on how much the gain rose when weight of one class crossed the cut. Infinite or NaN if there is none."""
    top, bottom = same_below * abs(known - below), below * abs(same - same_below)
    return moved * (top - bottom) * (top + 5 * bottom) / (bottom * (4 * top + 2 * bottom))
