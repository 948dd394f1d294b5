"""FPGrowth: Han, Pei and Yin, "Mining frequent patterns without candidate generation", SIGMOD 2000.

The sets come from the shared engine, which finds the same ones without a tree of rows. What is FPGrowth's own, as Weka
has it, is which values are items, how the support falls and is rounded, the order of the rules, and the text.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from saracura.association.associator import METRICS, Associator, RuleSet
from saracura.association.items import Item
from saracura.association.mining import text
from saracura.association.mining.baskets import Baskets, items_of
from saracura.association.mining.options import Best, Ranking, Step
from saracura.association.mining.rules import RuleQuery
from saracura.association.mining.search import Cycles, list_supports, search
from saracura.association.mining.sets import MAX_SET_SIZE
from saracura.data import Dataset
from saracura.data.baskets import find_present_values
from saracura.data.ranges import select_range
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.schemes import Option


@dataclass(frozen=True)
class FPGrowth(Associator):
    """Find rules among baskets, where each attribute is one item that is there or not.

    The item is an attribute's second label, or its only one. With "Ignore absent items" it is the label that says yes,
    wherever that stands. The support falls until there are enough rules, and the best of those are listed.
    """

    rules: Best = 10
    metric: Ranking = "confidence"
    min_metric: Annotated[
        float, Option("The lowest value of the metric that a rule may have.", flag="-C", label="Minimum metric")
    ] = 0.9
    lowest_support: Annotated[
        float,
        Option("The smallest share of the rows that a rule may cover; above 1, a number of rows.", flag="-M", low=0),
    ] = 0.1
    highest_support: Annotated[
        float,
        Option("The largest share of the rows that a rule may cover; above 1, a number of rows.", flag="-U", low=0),
    ] = 1.0
    step: Step = 0.05
    find_all: Annotated[
        bool, Option("List every rule at the lowest support, however many.", flag="-S", label="Find all rules")
    ] = False
    most_items: Annotated[int, Option("The most items in a rule; -1 for no limit.", flag="-I", low=-1)] = -1
    positive: Annotated[
        int,
        Option(
            "Which of two labels is the item: the first or the second.", flag="-P", low=1, high=2, label="Item's label"
        ),
    ] = 2
    rules_with: Annotated[
        str, Option("Keep only the rules that have these attributes.", flag="-rules", editor="attributes")
    ] = ""
    rows_with: Annotated[
        str, Option("Use only the rows that hold these attributes' items.", flag="-transactions", editor="attributes")
    ] = ""
    match_any: Annotated[
        bool, Option("In the two lists above, one item is enough.", flag="-use-or", label="Any of them will do")
    ] = False

    def check(self, data: Dataset) -> None:
        super().check(data)
        if self.metric == "confidence" and self.min_metric > 1:
            raise SaracuraError(Message("A confidence is at most 1. For 90%, make the minimum metric (-C) 0.9."))
        left_out = data.left_out
        for j, each in (pair for pair in enumerate(data.attributes) if pair[0] not in left_out):
            if len(each.labels) > 2 and not (self.ignore_absent and find_present_values(data, j) is not None):
                raise SaracuraError(
                    Message(
                        "FPGrowth needs attributes of one or two labels, and '{name}' has {labels:,}. Apriori takes "
                        "any number.",
                        name=each.name,
                        labels=len(each.labels),
                    )
                )
        _listed(self.rules_with, data)
        _listed(self.rows_with, data)

    def _fit(self, data: Dataset) -> RuleSet:
        items = items_of(self, data, lambda j: range(len(data.attributes[j].labels))[: self.positive][-1:])
        if self.rows_with.strip():
            # Weka 3.9.7 announces this choice of rows and then uses them all.
            data = self._chosen_rows(data, items)
        counts = Baskets(data, items).counts.tolist()
        by_falling_count = sorted(
            zip(counts, (data.attributes[item.attribute].name for item in items), items, strict=True)
        )
        items = [item for _, _, item in reversed(by_falling_count)]
        decimals = {item.attribute: i for i, item in enumerate(items)}
        wanted = RuleQuery(
            self.metric,
            self.min_metric,
            best=None if self.find_all else self.rules,
            max_count=math.ceil(min(self.highest_support, 2**53) * (1 if self.highest_support > 1 else len(data))),
            max_items=self.most_items if self.most_items > 0 else MAX_SET_SIZE + 1,
            containing=tuple(decimals.get(j, -1) for j in _listed(self.rules_with, data)),
            containing_any=self.match_any,
        )
        baskets = Baskets(data, items, counts=sorted(counts, reverse=True))
        return search(
            self, baskets, self._cycles(len(data)), wanted, lambda rules: (rules.sizes, rules.members, rules.in_premise)
        )

    def _chosen_rows(self, data: Dataset, items: list[Item]) -> Dataset:
        listed, held = set(_listed(self.rows_with, data)), np.zeros(len(data), np.int32)
        for item in items:
            if item.attribute in listed:
                held[item.rows(data)] += 1
        return data.take(held >= (1 if self.match_any else len(listed)))

    def _cycles(self, size: int) -> Cycles:
        lowest = min(self.lowest_support, 2**53) / (max(size, 1) if self.lowest_support > 1 else 1)
        supports = np.array([lowest]) if self.find_all else list_supports(1.0, self.step, lowest)
        return Cycles(supports, np.ceil(supports * size).astype(np.int64))

    def report_lines(self, rules: RuleSet, limit: int | None = None) -> Iterator[str]:
        if not len(rules):
            yield "No rules found!"
            return
        found = ("" if rules.search.is_counted else "more than ") + str(rules.search.found)
        shown = "" if self.find_all else f" (displaying top {len(rules)})"
        yield from (f"FPGrowth found {found} rules{shown}", "")
        limits = {"Using only transactions": self.rows_with, "Showing only rules": self.rules_with}
        if said := [f"{words} that contain: {names}" for words, names in limits.items() if names]:
            yield from (*said, "")
        parts = ["<{}>" if name == self.metric else "{}" for name in METRICS]
        pattern = f"[{{}}]: {{}} ==> [{{}}]: {{}}   {' '.join(parts)} "
        yield from text.format_rules(rules, min(len(rules), self.rules), pattern, ", ", text.metric_texts(rules, limit))
        yield ""


def _listed(names: str, data: Dataset) -> list[int]:
    return select_range(names, data.positions) if names else []
