"""Redundant rules: those for which a part of the premise gives the same consequent with no less confidence.

These are the rules with no improvement, in Bayardo, Agrawal and Gunopulos, "Constraint-based rule mining in large,
dense databases", ICDE 1999.
"""

import numpy as np

from saracura.association.items import NO_ITEM
from saracura.compute.jit import fast, kernel
from saracura.compute.sorting import in_batches, lexical_order, lower_bound
from saracura.runtime.arrays import Bools, Floats, Ints

# Each consequent is the root of a prefix tree of its premises. Nodes lie level by level, so a node's children end
# where those of the next one begin.
ITEM, FIRST_CHILD = range(2)


def find_redundant_rules(sides: Ints, premises: Ints, consequents: Ints, confidences: Floats) -> Bools:
    """A mask of the redundant rules. Premises and consequents are rows of `sides`, which is in lexical order."""
    order = lexical_order(consequents, premises)
    premises, consequents, confidences = premises[order], consequents[order], confidences[order]
    size, longest = len(order), sides.shape[1]
    lengths = np.count_nonzero(sides != NO_ITEM, axis=1).astype(np.int8)[premises]
    shared, roots, widths = np.empty(size, np.int8), np.empty(size, np.int32), np.zeros(longest + 2, np.int64)
    fast(_measure_tree, 10 * size)(sides, premises, consequents, lengths, shared, widths)
    nodes, values = np.empty((widths.sum() + 1, 2), np.int32), np.full(widths.sum(), -np.inf)
    fast(_fill_tree, 10 * size)(sides, premises, lengths, shared, confidences, widths, nodes, values, roots)

    def mark(part: slice) -> None:
        best = np.empty(len(order[part]))
        walk(sides, premises[part], lengths[part], shared[part], roots[part], nodes, values, best)
        result[order[part]] = best >= confidences[part]

    walk, result = fast(_best_shorter, 100 * size), np.empty(size, bool)
    in_batches(mark, size)
    return result


@kernel
def _measure_tree(sides: Ints, premises: Ints, consequents: Ints, lengths: Ints, shared: Ints, widths: Ints) -> None:
    """Count the nodes at each depth, and those that each rule's path, root included, shares with the one before."""
    for rule in range(len(premises)):
        depth = 0
        if rule and consequents[rule] == consequents[rule - 1]:
            depth = 1
            while depth <= lengths[rule] and sides[premises[rule], depth - 1] == sides[premises[rule - 1], depth - 1]:
                depth += 1
        shared[rule] = depth
        for new in range(depth, lengths[rule] + 1):
            widths[new] += 1


@kernel
def _fill_tree(
    sides: Ints, premises: Ints, lengths: Ints, shared: Ints, confidences: Floats, widths: Ints,
    nodes: Ints, values: Floats, roots: Ints,
) -> None:  # fmt: skip
    """Write the nodes, and the confidence of those that are rules."""
    free = np.zeros(len(widths), np.int64)
    for depth in range(1, len(widths)):
        free[depth] = free[depth - 1] + widths[depth - 1]
    for rule in range(len(premises)):
        for depth in range(shared[rule], lengths[rule] + 1):
            nodes[free[depth], ITEM] = sides[premises[rule], depth - 1] if depth else NO_ITEM
            nodes[free[depth], FIRST_CHILD] = free[depth + 1]
            free[depth] += 1
        values[free[lengths[rule]] - 1], roots[rule] = confidences[rule], free[0] - 1
    nodes[-1, FIRST_CHILD] = len(values)


@kernel
def _best_shorter(
    sides: Ints, premises: Ints, lengths: Ints, shared: Ints, roots: Ints, nodes: Ints, values: Floats, best: Floats
) -> None:
    """The highest confidence that a part of each premise gives.

    The first `ends[depth]` of `parts` are the nodes that can be made of the premise's first `depth` items, and
    `highest[depth]` is their best confidence. The next rule starts from the items that it has in common with this one.
    """
    parts = np.empty(min(len(values), 1 << sides.shape[1]), np.int32)
    ends, highest = np.ones(sides.shape[1] + 1, np.int64), np.full(sides.shape[1] + 1, -np.inf)
    for rule in range(len(premises)):
        parts[0] = roots[rule]
        for depth in range(max(shared[rule] - 1, 0) if rule else 0, lengths[rule]):
            item, end = sides[premises[rule], depth], ends[depth]
            others, last = highest[depth], -np.inf
            for part in range(end):
                low, high = nodes[parts[part], FIRST_CHILD], nodes[parts[part] + 1, FIRST_CHILD]
                child = lower_bound(nodes, ITEM, item, low, high)
                if child < high and nodes[child, ITEM] == item:
                    # The last one found is made of all the items so far.
                    others, last = max(others, last), values[child]
                    if nodes[child, FIRST_CHILD] < nodes[child + 1, FIRST_CHILD]:
                        parts[end] = child
                        end += 1
            best[rule], highest[depth + 1], ends[depth + 1] = others, max(others, last), end
