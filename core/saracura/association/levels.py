"""The working, level by level, as Apriori does it by hand: join, prune, count.

Agrawal and Srikant, "Fast algorithms for mining association rules", VLDB 1994, section 2.1.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, reduce
from itertools import combinations, groupby, islice, product

import numpy as np

from saracura.association.associator import RuleSet
from saracura.association.columns import METRICS, OUTCOME, ROWS, SET
from saracura.data import Dataset
from saracura.data.tabulate import tabulate
from saracura.runtime.arrays import Array, Bools, Floats, Ints
from saracura.runtime.messages import Message

MAX_CANDIDATES = 20_000
MAX_ROWS = 20_000


@dataclass(frozen=True, eq=False)
class Level:
    """Sets of one size. In the table, `Set` is an index into `members`."""

    members: Ints
    table: Dataset
    is_frequent: Bools
    has_candidates: bool
    """Whether the candidates that were dropped are there too."""


def level_count(rules: RuleSet) -> int:
    """How many levels there are to show. The one after the last shows why the search ended."""
    sizes = rules.sets.level_sizes
    return len(sizes) + (not sizes or bool(_candidates(rules, len(sizes) + 1)))


def set_text(rules: RuleSet, members: Ints | list[int] | tuple[int, ...]) -> str:
    return ", ".join(rules.items[item].text for item in members)


def level(rules: RuleSet, size: int, with_candidates: bool = True) -> Level:
    """The frequent sets of one size and, if asked and the data is small, the candidates that were dropped."""
    members, found = rules.sets.level(size)
    counts, more = found.astype(float), {}
    candidates = _candidates(rules, size) if with_candidates else None
    if candidates is not None:
        members = np.array(candidates, np.int32).reshape(-1, size)
        counts, more[OUTCOME] = _outcomes(rules, candidates, size)
    columns = {SET: np.arange(len(counts)), ROWS: counts, METRICS["support"]: counts / max(len(rules.data), 1), **more}
    return Level(members, tabulate(columns, f"sets of {size}"), counts >= rules.sets.min_count, candidates is not None)


def _candidates(rules: RuleSet, size: int) -> list[tuple[int, ...]] | None:
    if not _can_list(rules, size):
        return None
    found = list(islice(_join(rules, size), MAX_CANDIDATES + 1))
    return found if len(found) <= MAX_CANDIDATES else None


def _can_list(rules: RuleSet, size: int) -> bool:
    before = [len(rules.items), *rules.sets.level_sizes, 0][size - 1]
    # The levels of class rules hold only the sets with a class label, which do not come from this join.
    is_joined = size <= rules.search.max_items and rules.search.class_index is None
    return is_joined and len(rules.data) <= MAX_ROWS and before <= MAX_CANDIDATES


def _join(rules: RuleSet, size: int) -> Iterator[tuple[int, ...]]:
    """Every item; then each union of two frequent sets that differ only in their last items' attributes."""
    if size == 1:
        yield from ((item,) for item in range(len(rules.items)))
        return
    for _, group in groupby(_frequent(rules, size - 1), key=lambda members: members[:-1]):
        later = list(group)
        for _, run in groupby(later, key=lambda members: rules.items[members[-1]].attribute):
            same = list(run)
            later = later[len(same) :]
            yield from ((*one, other[-1]) for one, other in product(same, later))


def _frequent(rules: RuleSet, size: int) -> list[tuple[int, ...]]:
    return list(map(tuple, rules.sets.level(size)[0].tolist()))


def _outcomes(rules: RuleSet, candidates: list[tuple[int, ...]], size: int) -> tuple[Floats, Array]:
    """Each candidate's count, or NaN if it is pruned before counting, and what became of it."""
    smaller = set(_frequent(rules, size - 1)) if size > 1 else {()}
    holds = cache(lambda i: np.packbits(rules.items[i].matches(rules.data.column(rules.items[i].attribute))))
    counts, outcomes = np.full(len(candidates), np.nan), np.empty(len(candidates), object)
    for i, members in enumerate(candidates):
        if rare := next((part for part in combinations(members, size - 1) if part not in smaller), None):
            outcomes[i] = Message("Dropped uncounted: {items} is not frequent", items=set_text(rules, rare))
            continue
        counts[i] = count = int(np.bitwise_count(reduce(np.bitwise_and, map(holds, members))).sum())
        need = rules.sets.min_count
        outcomes[i] = (
            Message("Frequent")
            if count >= need
            else Message(
                "Dropped: in {count:,} row, and it needs {need:,}",
                "Dropped: in {count:,} rows, and it needs {need:,}",
                count=count,
                need=need,
            )
        )
    return counts, outcomes
