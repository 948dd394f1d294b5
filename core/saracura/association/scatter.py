"""Rules as points of support and confidence. Many share a point, since both come from small counts."""

from dataclasses import dataclass

import numpy as np

from saracura.association.associator import RuleSet
from saracura.compute.sorting import lexical_order
from saracura.runtime.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class RuleScatter:
    """The distinct points by ascending lift, so that the most telling are drawn on top."""

    support: Floats
    confidence: Floats
    lift: Floats
    """The highest lift at each point."""
    rules: Ints
    """The rules. Those at one point lie together, by falling lift."""
    starts: Ints
    ends: Ints

    @classmethod
    def of(cls, rules: RuleSet, shown: Ints) -> "RuleScatter":
        order = shown[lexical_order(rules.count[shown], rules.premise_count[shown], rules.consequent_count[shown])]
        starts = np.flatnonzero(np.diff(rules.count[order], prepend=0) | np.diff(rules.premise_count[order], prepend=0))
        support, confidence, lift = (rules.metrics[name][order[starts]] for name in ("support", "confidence", "lift"))
        up = np.argsort(lift, kind="stable")
        return cls(support[up], confidence[up], lift[up], order, starts[up], np.append(starts[1:], len(order))[up])

    def rules_at(self, point: int) -> Ints:
        return self.rules[self.starts[point] : self.ends[point]]
