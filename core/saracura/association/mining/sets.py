"""Frequent sets, depth first, by intersecting bit sets of rows.

Zaki, "Scalable algorithms for association mining", IEEE TKDE 12(3), 2000 (Eclat). Items are numbered by falling count,
and a set grows only by items of a lower number, so every subtree starts from its rarest item. Where it pays, a subtree
works on just the rows that hold that item, as in the conditional bases of Han, Pei and Yin, SIGMOD 2000.
"""

import math
from typing import NamedTuple

import numpy as np

from saracura.association.associator import TooManyResults
from saracura.association.items import CHILDREN, COUNT, DOWN, ITEM, UP, FrequentItemsets
from saracura.association.mining.baskets import Baskets
from saracura.compute.jit import fast, kernel
from saracura.compute.jobs import parallel_map
from saracura.runtime.arrays import Array, Ints
from saracura.runtime.messages import Message

MAX_SETS = 20_000_000
# The subsets of any longer set would pass the limit by themselves.
MAX_SET_SIZE = MAX_SETS.bit_length() - 1
# A job of so few steps is first tried in one piece, with a small buffer: it may be done before threads could start.
FEW_STEPS, FEW_SETS = 3_000_000, 4096
PIECES = 100
FULL = -1

_ONE, _ODD, _PAIRS, _NIBBLES, _BYTES = (
    np.uint64(each) for each in (1, 0x5555555555555555, 0x3333333333333333, 0x0F0F0F0F0F0F0F0F, 0x0101010101010101)
)


class Index(NamedTuple):
    """Either a bit set for each item, or the rows of each item and the items of each row."""

    starts: Ints
    rows: Ints
    bits: Array
    row_starts: Ints
    row_items: Ints


def frequent_sets(baskets: Baskets, items: Ints, min_count: int, longest: int, expected: int) -> tuple[Ints, Ints]:
    """The nodes and `sizes` of the `FrequentSets` of these frequent items. At least `expected` sets are foreseen."""
    index, steps = _index(baskets, items, expected)
    longest = min(longest, MAX_SET_SIZE + 1)
    sizes = np.zeros((len(items), MAX_SET_SIZE + 2), np.int64)

    def grow(piece: int, first: int, last: int, room: int, steps: float) -> Ints | None:
        # Only the part that is written to takes up memory.
        nodes = np.empty((room, 5), np.int32)
        size = fast(_grow, steps)(first, last, *index, min_count, longest, nodes, sizes, made, piece, MAX_SETS)
        if size == FULL:
            # The other pieces see this, and give up too.
            made[piece] = room + 1
            return None
        nodes.resize((size, 5), refcheck=False)
        return nodes

    made = np.zeros(PIECES, np.int64)
    for room in (FEW_SETS // 16, FEW_SETS, 64 * FEW_SETS):
        if steps < FEW_STEPS and 4 * expected < room:
            nodes = grow(0, 0, len(items), room, 10 * steps + 10 * baskets.words * min(2 ** len(items), room))
            if nodes is not None:
                return nodes, sizes
            sizes[:], made[:] = 0, 0
    pieces = split(0, len(items))
    parts = []
    text = Message("Finding the sets that {min_count:,} rows share", min_count=min_count)
    for part in parallel_map(lambda each: grow(*each, MAX_SETS, math.inf), pieces, text, len(pieces)):
        if part is None or made.sum() > MAX_SETS:
            raise TooManyResults(Message("more than {limit:,} frequent sets", limit=MAX_SETS))
        parts.append(part)
    return np.concatenate(parts), sizes


def split(first: int, last: int) -> list[tuple[int, int, int]]:
    """Runs of roots for threads to share: the number, the start and the end of each."""
    edges = np.linspace(first, last, min(last - first, PIECES) + 1).round().astype(int).tolist()
    return [(piece, edges[piece], edges[piece + 1]) for piece in range(len(edges) - 1)]


def mine(baskets: Baskets, min_count: int, longest: int, class_index: int | None, expected: int) -> FrequentItemsets:
    """Find every set of at most `longest` items that `min_count` rows hold."""
    items = np.flatnonzero(baskets.counts >= min_count)
    # A class label comes last, which puts all the sets that hold it under its own root.
    is_class = baskets.attributes[items] == (-1 if class_index is None else class_index)
    items = items[np.lexsort([-baskets.counts[items], is_class])].astype(np.int32)
    if len(items):
        nodes, sizes = frequent_sets(baskets, items, min_count, longest, expected)
    else:
        nodes, sizes = np.empty((0, 5), np.int32), np.empty((0, MAX_SET_SIZE + 2), np.int64)
    totals = sizes.sum(axis=1)
    first_root = 0 if class_index is None else len(items) - int(is_class.sum())
    return FrequentItemsets(nodes, totals.cumsum() - totals, items, sizes, min_count, first_root)


def _index(baskets: Baskets, items: Ints, expected: int) -> tuple[Index, float]:
    """The cheaper index, and about how many steps it takes to count all pairs with it."""
    size, words, starts = len(baskets.data), baskets.words, np.zeros(len(items) + 1, np.int64)
    entries = int(baskets.counts[items].cumsum(out=starts[1:])[-1])
    by_bits, by_rows = len(items) ** 2 * words / 2, entries * (2 + entries / size)
    # Bit sets of all rows are quicker to make, and those of a root's own rows are quicker to intersect.
    if by_bits + 4 * expected * words < 2 * by_rows:
        bits = np.array([baskets.bits(i) for i in items.tolist()])
        return Index(starts, items[:0], bits, starts[:0], items[:0]), by_bits
    rows = np.concatenate([baskets.rows(i) for i in items.tolist()], dtype=np.int32)
    row_starts, row_items = np.zeros(size + 2, np.int64), np.empty_like(rows)
    fast(_transpose, 3 * entries)(starts, rows, row_starts, row_items)
    return Index(starts, rows, np.zeros((0, 0), np.uint64), row_starts, row_items), by_rows


@kernel
def _transpose(starts: Ints, rows: Ints, row_starts: Ints, row_items: Ints) -> None:
    # Each start is kept one index up, and filling its row moves it to where the next row starts.
    for row in rows:
        row_starts[row + 2] += 1
    for row in range(2, len(row_starts)):
        row_starts[row] += row_starts[row - 1]
    for item in range(len(starts) - 1):
        for row in rows[starts[item] : starts[item + 1]]:
            row_items[row_starts[row + 1]] = item
            row_starts[row + 1] += 1


@kernel
def _grow(
    first: int, last: int, starts: Ints, rows: Ints, bits: Array, row_starts: Ints, row_items: Ints,
    min_count: int, longest: int, nodes: Ints, sizes: Ints, made: Ints, piece: int, limit: int,
) -> int:  # fmt: skip
    """Fill `nodes` with the subtrees of these roots, and give how many there are. `made` has each piece's count."""
    size = 0
    for root in range(first, last):
        if len(bits):
            items, stack = _all_rows(root, bits, longest)
        else:
            items, stack = _own_rows(
                root, rows[starts[root] : starts[root + 1]], row_starts, row_items, min_count, longest
            )
        if size == len(nodes):
            return FULL
        _set_node(nodes, size, root, starts[root + 1] - starts[root], 0)
        sizes[root, 1] = 1
        size = _descend(items, stack, min_count, longest, nodes, size + 1, sizes[root], made, piece, limit)
        if size == FULL:
            return FULL
    made[piece] = size
    return size


@kernel
def _all_rows(root: int, bits: Array, longest: int) -> tuple[Ints, Array]:
    """The items that may join the root, and a stack that starts with their bit sets and then the root's."""
    items, stack = np.empty(root, np.int32), np.empty(((root + 1) * min(longest, root + 1), bits.shape[1]), np.uint64)
    for item in range(root + 1):
        if item < root:
            items[item] = item
        for word in range(bits.shape[1]):
            stack[item, word] = bits[item, word]
    return items, stack


@kernel
def _own_rows(
    root: int, own: Ints, row_starts: Ints, row_items: Ints, min_count: int, longest: int
) -> tuple[Ints, Array]:
    """The same, with a bit only for each row that holds the root."""
    slots, firsts, heads = np.zeros(root, np.int32), np.empty(len(own), np.int64), np.empty(len(own), np.int32)
    # A loop with no branches lets the processor fetch many rows at once.
    for place in range(len(own)):
        firsts[place] = row_starts[own[place]]
        heads[place] = row_items[firsts[place]]
    for place in range(len(own)):
        entry, item = firsts[place], heads[place]
        while item != root:
            slots[item] += 1
            entry += 1
            item = row_items[entry]
    items, kept = np.empty(root, np.int32), 0
    for item in range(root):
        if slots[item] >= min_count:
            items[kept], slots[item] = item, kept
            kept += 1
        else:
            slots[item] = -1
    stack = np.empty(((kept + 1) * min(longest, kept + 1), len(own) // 64 + 1), np.uint64)
    for slot in range(kept + 1):
        for word in range(stack.shape[1]):
            stack[slot, word] = 0
    for place in range(len(own) if kept else 0):
        entry, word, bit = firsts[place], place >> 6, _ONE << np.uint64(place & 63)
        stack[kept, word] |= bit
        while row_items[entry] <= items[kept - 1]:
            if slots[row_items[entry]] >= 0:
                stack[slots[row_items[entry]], word] |= bit
            entry += 1
    return items[:kept], stack


@kernel
def _descend(
    items: Ints, stack: Array, min_count: int, longest: int, nodes: Ints, size: int, sizes: Ints,
    made: Ints, piece: int, limit: int,
) -> int:  # fmt: skip
    """Add the subtree of the last node. At each depth the siblings have the slots from `base` up to `end`."""
    base, at, end = np.zeros(longest + 1, np.int64), np.zeros(longest + 1, np.int64), np.zeros(longest + 1, np.int64)
    to_node = np.zeros(longest + 1, np.int64)
    at[0], end[0], to_node[0] = len(items), len(items) + 1, size - 1 - len(items)
    depth, words = 0, stack.shape[1]
    while depth >= 0:
        slot, top = at[depth], end[depth]
        if slot == top or depth + 1 == longest:
            depth -= 1
            continue
        at[depth] += 1
        node, children = slot + to_node[depth], 0
        for sibling in range(base[depth], slot):
            count = 0
            for word in range(words):
                count += _bits_set(stack[slot, word] & stack[sibling, word])
            if count >= min_count:
                if size + children == len(nodes) or depth + 2 > MAX_SET_SIZE:
                    return FULL
                for word in range(words):
                    stack[top + children, word] = stack[slot, word] & stack[sibling, word]
                item = nodes[sibling + to_node[depth], ITEM] if depth else items[sibling]
                _set_node(nodes, size + children, item, count, size + children - node)
                children += 1
        if children:
            nodes[node, DOWN], nodes[node, CHILDREN] = size - node, children
            sizes[depth + 2] += children
            depth += 1
            base[depth], at[depth], end[depth], to_node[depth] = top, top + 1, top + children, size - top
            size += children
            if size > made[piece] + FEW_SETS and is_over(made, piece, size, limit):
                return FULL
    return size


@kernel
def is_over(made: Ints, piece: int, size: int, limit: int) -> bool:
    """Note one piece's count, and say whether all the pieces together have passed the limit."""
    made[piece], total = size, 0
    for count in made:
        total += count
    return total > limit


@kernel
def _set_node(nodes: Ints, node: int, item: int, count: int, up: int) -> None:
    nodes[node, ITEM], nodes[node, COUNT], nodes[node, UP] = item, count, up
    nodes[node, DOWN] = nodes[node, CHILDREN] = 0


@kernel
def _bits_set(word: np.uint64) -> int:
    # The compiler knows this idiom, and makes it one instruction.
    word -= (word >> _ONE) & _ODD
    word = (word & _PAIRS) + ((word >> np.uint64(2)) & _PAIRS)
    return np.int64((((word + (word >> np.uint64(4))) & _NIBBLES) * _BYTES) >> np.uint64(56))  # type: ignore[return-value]
