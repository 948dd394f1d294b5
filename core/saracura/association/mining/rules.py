"""Rules from frequent sets.

Agrawal and Srikant, "Fast algorithms for mining association rules", VLDB 1994, section 3.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from saracura.association.associator import CONFIDENCE, METRICS, Metric, TooManyRules, compute_metric
from saracura.association.items import CHILDREN, COUNT, DOWN, ITEM, NO_ITEM, UP, FrequentItemsets
from saracura.association.mining.sets import FEW_SETS, FEW_STEPS, MAX_SET_SIZE, PIECES, is_over, split
from saracura.compute.jit import fast, kernel
from saracura.compute.jobs import parallel_map
from saracura.compute.sorting import in_batches, lower_bound
from saracura.runtime.arrays import Bools, Floats, Ints
from saracura.runtime.messages import Message

MAX_RULES = 15_000_000
MAX_TRIED = 5_000_000_000
EMPTY = -1
"""The node of the set with no items."""

# The columns of a rule. Bit k of PREMISE stands for the k-th item on the way from the root to the node.
NODE, PREMISE, PREMISE_COUNT, CONSEQUENT_COUNT = range(4)


@dataclass(frozen=True)
class RuleQuery:
    """Which rules to look for."""

    metric: Metric
    min_metric: float
    best: int | None
    """How many to list; None for all."""
    max_count: int
    """The maximum number of rows that a rule may cover."""
    class_index: int | None = None
    max_items: int = MAX_SET_SIZE + 1
    containing: tuple[int, ...] = ()
    containing_any: bool = False


class FoundRules(NamedTuple):
    """The best rules, in no order and with all that tie for the last place."""

    rules: Ints
    values: Floats
    """Each rule's metric."""
    total: int
    """How many rules there are, the best and the rest."""
    is_counted: bool = True
    """Whether all the rules were counted. If not, there are more than `total`."""


def find_rules(sets: FrequentItemsets, rows: int, wanted: RuleQuery) -> FoundRules:
    sizes = sets.level_sizes
    splits = sum(count * (1 if wanted.class_index is not None else 2**size) for size, count in enumerate(sizes, 1))
    if len(sizes) < 2:
        return FoundRules(np.empty((0, 4), np.int32), np.empty(0), 0)
    if wanted.metric != "confidence" and splits > MAX_TRIED:
        raise TooManyRules(Message("more than {limit:,} rules to try", limit=MAX_TRIED))
    min_metric = wanted.min_metric
    while True:
        rules, values, is_whole = _collect(sets, rows, replace(wanted, min_metric=min_metric), splits)
        total, floor = len(rules), min_metric
        if wanted.best is not None and total > wanted.best:
            floor = float(np.partition(values, -wanted.best)[-wanted.best])
            rules, values = rules[values >= floor], values[values >= floor]
        if is_whole:
            return (
                FoundRules(rules, values, total)
                if min_metric == wanted.min_metric
                else FoundRules(rules, values, MAX_RULES, False)
            )
        if floor == min_metric:
            raise TooManyRules(Message("more than {limit:,} rules", limit=MAX_RULES))
        # The buffer did not hold them all. Look again, for only those that can still be among the best.
        min_metric = floor


def expand_rules(sets: FrequentItemsets, rules: Ints, items: int) -> dict[str, Ints]:
    """The arrays of a `RuleSet` that has this many items, by name."""
    members = np.empty((len(rules), max(len(sets.level_sizes), 1)), np.int16 if items < 1 << 15 else np.int32)
    columns: dict[str, Ints] = {"members": members, "sizes": np.empty(len(rules), np.int8)}
    columns |= {
        name: np.empty(len(rules), np.int32) for name in ("in_premise", "premise_count", "consequent_count", "count")
    }
    fill = fast(_expand_rules, 8 * members.size)
    in_batches(
        lambda part: fill(sets.nodes, sets.items, rules[part], *(each[part] for each in columns.values())), len(rules)
    )
    return columns


def _collect(sets: FrequentItemsets, rows: int, wanted: RuleQuery, splits: int) -> tuple[Ints, Floats, bool]:
    """The wanted rules, their metric, and whether the buffer held them all."""

    def collect(task: tuple[int, int, int]) -> tuple[Ints, Floats, bool]:
        rules, values = np.empty((room, 4), np.int32), np.empty(room)
        is_whole = fast(_collect_rules, 4 * splits)(
            *task, sets.nodes, sets.roots, longest, marked, min_marked, wanted.max_count,
            wanted.class_index is not None, METRICS.index(wanted.metric), float(wanted.min_metric),
            float(rows), rules, values, held, MAX_RULES,
        )  # fmt: skip
        rules.resize((held[task[0]], 4), refcheck=False)
        values.resize(len(rules), refcheck=False)
        return rules, values, is_whole

    room = min(splits, MAX_RULES)
    held, longest = np.zeros(PIECES, np.int64), len(sets.level_sizes)
    marked = np.isin(sets.items, wanted.containing) if wanted.containing else np.zeros(len(sets.items), bool)
    min_marked = min(len(wanted.containing), 1) if wanted.containing_any else len(wanted.containing)
    if splits < 2 * FEW_STEPS:
        parts = [collect((0, sets.first_root, len(sets.roots)))]
    else:
        pieces = split(sets.first_root, len(sets.roots))
        parts = list(
            parallel_map(collect, pieces, Message("Making rules from {sets:,} sets", sets=len(sets.nodes)), len(pieces))
        )
    rules, values, wholes = zip(*parts, strict=True)
    is_whole = all(wholes) and bool(held.sum() <= MAX_RULES)
    return np.concatenate(rules), np.concatenate(values), is_whole


@kernel
def _collect_rules(
    piece: int, first: int, last: int, nodes: Ints, roots: Ints, longest: int, marked: Bools, min_marked: int,
    max_count: int, is_for_class: bool, metric: int, min_metric: float,
    rows: float, rules: Ints, values: Floats, held: Ints, limit: int,
) -> bool:  # fmt: skip
    """Visit the sets under these roots. `path` has a set's items, and `without[depth, k]` is the set less its k-th."""
    path, marks = np.zeros(longest, np.int64), np.zeros(longest + 1, np.int64)
    at, end, without = np.zeros(longest, np.int64), np.zeros(longest, np.int64), np.zeros((longest, longest), np.int64)
    # The other metrics must try every split, so they keep the node and the count of every subset, by its mask.
    subsets = np.zeros(1 if metric == CONFIDENCE else 1 << longest, np.int32)
    counts = np.zeros(len(subsets), np.int32)
    subsets[0] = without[0, 0] = EMPTY
    size = 0
    for root in range(first, last):
        depth, at[0], end[0] = 0, roots[root], roots[root] + 1
        while depth >= 0:
            node = at[depth]
            if node == end[depth]:
                depth -= 1
                continue
            at[depth] += 1
            item, both = nodes[node, ITEM], nodes[node, COUNT]
            path[depth], marks[depth + 1] = item, marks[depth] + marked[item]
            whole = free = (2 << depth) - 1
            if metric == CONFIDENCE:
                # A consequent can only be made of items that are good consequents alone.
                free = 0
                if depth == 1:
                    without[1, 0] = roots[item]
                for k in range(depth if depth > 1 else 0):
                    # Siblings come in rising order, so the search goes on from where it stopped.
                    other = without[depth, k]
                    other += nodes[other, ITEM] < item
                    while nodes[other, ITEM] < item:
                        other += 1
                    without[depth, k] = other
                for k in range(0 if depth == 0 else 1 if is_for_class else depth + 1):
                    free |= int(both / nodes[without[depth, k], COUNT] >= min_metric) << k
            else:
                for mask in range(1 << depth):
                    subsets[mask | 1 << depth] = _child(nodes, roots, subsets[mask], item)
                for mask in range(1 << depth, 2 << depth):
                    counts[mask] = nodes[subsets[mask], COUNT]
            consequent = free & -free if both <= max_count and marks[depth + 1] >= min_marked else 0
            while consequent != 0 and consequent != whole:
                if metric == CONFIDENCE and consequent & (consequent - 1) == 0:
                    k = 0
                    while consequent >> k != 1:
                        k += 1
                    left, right = nodes[without[depth, k], COUNT], nodes[roots[path[k]], COUNT]
                elif metric == CONFIDENCE:
                    left = _count(nodes, roots, path, whole ^ consequent)
                    right = _count(nodes, roots, path, consequent)
                else:
                    left, right = counts[whole ^ consequent], counts[consequent]
                value, step = compute_metric(metric, float(left), float(right), float(both), rows), 1
                if value >= min_metric:
                    if size == len(rules) or (size % FEW_SETS == 0 and is_over(held, piece, size, limit)):
                        held[piece] = size
                        return False
                    rules[size, NODE], rules[size, PREMISE], values[size] = node, whole ^ consequent, value
                    rules[size, PREMISE_COUNT], rules[size, CONSEQUENT_COUNT] = left, right
                    size += 1
                elif metric == CONFIDENCE:
                    # The consequents that come next are this one with more items, and cannot do better.
                    step = consequent & -consequent
                consequent = ((consequent | ~free) + step) & free
            if nodes[node, CHILDREN]:
                for k in range(depth + 1 if depth and metric == CONFIDENCE else 0):
                    without[depth + 1, k] = without[depth, k] + nodes[without[depth, k], DOWN]
                depth += 1
                at[depth], without[depth, depth] = node + nodes[node, DOWN], node
                end[depth] = at[depth] + nodes[node, CHILDREN]
    held[piece] = size
    return True


@kernel
def _child(nodes: Ints, roots: Ints, node: int, item: int) -> int:
    """The node of a set with one more item, which is known to be frequent."""
    if node == EMPTY:
        return int(roots[item])
    low = node + int(nodes[node, DOWN])
    return lower_bound(nodes, ITEM, item, low, low + int(nodes[node, CHILDREN]) - 1)


@kernel
def _count(nodes: Ints, roots: Ints, path: Ints, mask: int) -> int:
    """How many rows hold the items of the path that the mask picks."""
    node = EMPTY
    for k in range(len(path)):
        if mask >> k & 1:
            node = _child(nodes, roots, node, path[k])
    return nodes[node, COUNT]  # type: ignore[no-any-return]


@kernel
def _expand_rules(
    nodes: Ints, items: Ints, rules: Ints,
    members: Ints, sizes: Ints, in_premise: Ints, premise_count: Ints, consequent_count: Ints, count: Ints,
) -> None:  # fmt: skip
    path, indices, size = np.zeros(members.shape[1], np.int32), np.zeros(members.shape[1], np.int32), 0
    for rule in range(len(rules)):
        node = rules[rule, NODE]
        if rule == 0 or node != rules[rule - 1, NODE]:
            path[0], size = items[nodes[node, ITEM]], 1
            while nodes[node, UP]:
                node -= nodes[node, UP]
                path[size] = items[nodes[node, ITEM]]
                size += 1
            for k in range(size):
                index = 0
                for other in range(size):
                    index += path[other] < path[k]
                indices[k] = index
        mask = 0
        for k in range(size):
            members[rule, indices[k]] = path[k]
            mask |= (rules[rule, PREMISE] >> (size - 1 - k) & 1) << indices[k]
        for k in range(size, len(path)):
            members[rule, k] = NO_ITEM
        sizes[rule], in_premise[rule], count[rule] = size, mask, nodes[rules[rule, NODE], COUNT]
        premise_count[rule], consequent_count[rule] = rules[rule, PREMISE_COUNT], rules[rule, CONSEQUENT_COUNT]
