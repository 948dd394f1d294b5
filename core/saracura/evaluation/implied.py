"""Rules that a shorter one implies: part of the premise gives the same consequent with no less confidence.

These are the rules with no improvement, in Bayardo, Agrawal and Gunopulos, "Constraint-based rule mining in large,
dense databases", ICDE 1999.
"""

import numpy as np

from saracura.runtime.arrays import Bools, Floats, Ints
from saracura.runtime.kernels import fast, kernel
from saracura.runtime.sorting import first_from, lexical_order
from saracura.schemes.items import NO_ITEM


def implied(sides: Ints, premises: Ints, consequents: Ints, confidences: Floats) -> Bools:
    """Which rules another of them implies. Premises and consequents are lines of `sides`, which is in lexical order."""
    order = lexical_order(consequents, premises)
    starts = np.append(np.flatnonzero(np.diff(consequents[order], prepend=-1)), len(order))
    # A last column of padding ends even the longest premise.
    lines = np.full((len(order), sides.shape[1] + 1), NO_ITEM, np.int32)
    lines[:, :-1] = sides[premises[order]]
    found, result = np.zeros(len(order), bool), np.empty(len(order), bool)
    fast(_mark, 20 * lines.size)(lines, starts, confidences[order], found)
    result[order] = found
    return result


@kernel
def _mark(lines: Ints, starts: Ints, confidences: Floats, found: Bools) -> None:
    """Sorted premises form a prefix tree, whose nodes are ranges. Walk the branches that a rule's items name."""
    width = lines.shape[1]
    low, high, at = np.zeros(width, np.int64), np.zeros(width, np.int64), np.zeros(width, np.int64)
    for group in range(len(starts) - 1):
        for rule in range(starts[group], starts[group + 1]):
            depth, low[0], high[0], at[0] = 0, starts[group], starts[group + 1], 0
            while depth >= 0:
                item = lines[rule, at[depth]]
                if item == NO_ITEM:
                    depth -= 1
                    continue
                at[depth] += 1
                first = first_from(lines, depth, item, low[depth], high[depth])
                if first == high[depth] or lines[first, depth] != item:
                    low[depth] = first
                    continue
                if first != rule and lines[first, depth + 1] == NO_ITEM and confidences[first] >= confidences[rule]:
                    found[rule] = True
                    break
                low[depth] = first_from(lines, depth, item + 1, first, high[depth])
                depth += 1
                low[depth], high[depth], at[depth] = first, low[depth - 1], at[depth - 1]
