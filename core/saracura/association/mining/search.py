"""Lowering the support, cycle by cycle, until there are enough rules."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from saracura.association.associator import Associator, RuleSet, SearchSummary, TooManyResults, TooManyRules
from saracura.association.items import FrequentItemsets
from saracura.association.mining.baskets import Baskets
from saracura.association.mining.rules import FoundRules, RuleQuery, expand_rules, find_rules
from saracura.association.mining.sets import mine
from saracura.compute.jobs import progress
from saracura.compute.sorting import lexical_order, ranks, take_rows
from saracura.data.baskets import marks_absence
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.messages import Message, join_messages
from saracura.runtime.phrases import count_rows, list_either

# Of cycles whose supports lie closer than this ratio, only the last is mined, unless it proves to have enough.
CYCLE_STRIDE = 0.93
# The same goes for all the cycles that have no more frequent items than this.
FEW_ITEMS = 8


@dataclass(frozen=True)
class Cycles:
    supports: Floats
    min_counts: Ints
    """The number of rows that a set needs in each cycle, which never rises."""


class Mined(NamedTuple):
    sets: FrequentItemsets
    found: FoundRules


def list_supports(start: float, step: float, lowest: float) -> Floats:
    """Supports from `start` down to a last one at `lowest`, with the rounding errors of repeated subtraction."""
    steps = np.full(int(max(start - lowest, 0) / step) + 3, step)
    steps[0] = start
    supports = np.subtract.accumulate(steps)
    return np.append(supports[supports > lowest], lowest)


def search(
    scheme: Associator, baskets: Baskets, cycles: Cycles, wanted: RuleQuery, ties: Callable[[RuleSet], Iterable[Ints]]
) -> RuleSet:
    """The best rules of the first cycle that has enough, by falling metric and then by the keys that `ties` gives."""
    cycle, mined = _first_with_enough(baskets, cycles, wanted)
    if isinstance(mined, TooManyResults):
        raise TooManyResults(_advice(scheme, baskets, cycles, cycle, mined))
    support, rules = float(cycles.supports[cycle]), mined.found.rules
    is_lowest = bool(cycles.min_counts[cycle] == cycles.min_counts[-1])
    ended = SearchSummary(
        wanted.metric,
        wanted.min_metric,
        support,
        cycle + 1,
        is_lowest,
        mined.found.total,
        mined.found.is_counted,
        wanted.max_count,
        wanted.max_items,
        wanted.class_index,
    )
    progress(Message("Sorting {count:,} rule", "Sorting {count:,} rules", count=len(rules)))
    columns = expand_rules(mined.sets, rules, len(baskets.items))
    described = partial(RuleSet, scheme, baskets.data, tuple(baskets.items), mined.sets, ended)
    order = lexical_order(-ranks(mined.found.values), *ties(described(**columns)))[: wanted.best]
    return described(**{name: take_rows(column, order) for name, column in columns.items()})


def _first_with_enough(baskets: Baskets, cycles: Cycles, wanted: RuleQuery) -> tuple[int, Mined | TooManyResults]:
    """Find the first cycle with enough rules. They only grow in number as the support falls, so it can be bisected."""
    needs, last = cycles.min_counts, len(cycles.min_counts) - 1
    too_few, expected = -1, 0
    harmless = 1 + np.sort(baskets.counts)[:-FEW_ITEMS].max(initial=-1)
    enough: tuple[int, Mined | TooManyResults] | None = None
    while True:
        if enough is None:
            reach = min(harmless, needs[too_few] * CYCLE_STRIDE if too_few >= 0 else needs[0])
            cycle = max(int(np.searchsorted(-needs, -reach, "right")) - 1, too_few + 1)
        elif needs[too_few + 1] == needs[enough[0]]:
            return too_few + 1, enough[1]
        else:
            cycle = (too_few + enough[0]) // 2
        try:
            sets = mine(baskets, max(int(needs[cycle]), 1), wanted.max_items, wanted.class_index, expected)
            mined = Mined(sets, find_rules(sets, len(baskets.data), wanted))
        except TooManyResults as error:
            # Its traceback would keep all those sets alive.
            enough = cycle, error.with_traceback(None)
            continue
        if wanted.best is not None and mined.found.total >= wanted.best:
            enough = cycle, mined
        elif needs[cycle] == needs[last]:
            return last, mined
        else:
            too_few, expected = int(np.searchsorted(-needs, -needs[cycle], "right")) - 1, len(sets.nodes)


def _advice(scheme: Associator, baskets: Baskets, cycles: Cycles, cycle: int, error: TooManyResults) -> str:
    rows, support = count_rows(max(int(cycles.min_counts[cycle]), 1)), cycles.supports[cycle]
    text = Message(
        "At a support of {support:.4g} ({rows}) there are {too_many}, which is the limit.",
        support=support,
        rows=rows,
        too_many=error,
    )
    cures = (
        [Message("raise the lowest support (-M) towards {support:.4g}", support=cycles.supports[cycle - 1])]
        if cycle
        else []
    )
    if not scheme.ignore_absent and marks_absence(baskets.data):
        cures.insert(0, Message("tick 'Ignore absent items' (-ignore-absent)"))
    if len(cycles.min_counts) == 1:
        cures.append(Message("raise the lowest support (-M)"))
    if isinstance(error, TooManyRules):
        cures.append(Message("raise the minimum metric (-C)"))
    cures.append(Message("remove attributes that nearly all rows share"))
    return join_messages([text, Message("To get fewer, {cures}.", cures=list_either(cures))])
