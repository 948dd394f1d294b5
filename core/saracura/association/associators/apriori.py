"""Apriori: Agrawal and Srikant, VLDB 1994. Class rules: Liu, Hsu and Ma, KDD 1998.

The sets come from the shared engine, which finds the same ones depth first. What is Apriori's own, as Weka has it, is
which values are items, how the support falls and is rounded, the order of the rules, and the text.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, ClassVar

import numpy as np

from saracura.association.associator import LEVERAGE, METRICS, Associator, RuleSet
from saracura.association.mining import text
from saracura.association.mining.baskets import Baskets, items_of
from saracura.association.mining.options import Best, Ranking, Step
from saracura.association.mining.rules import RuleQuery
from saracura.association.mining.search import Cycles, list_supports, search
from saracura.compute.sorting import lexical_order
from saracura.data import Dataset
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.errors import Fix, SaracuraError
from saracura.runtime.messages import Message, declared
from saracura.runtime.numbers import format_rounded
from saracura.schemes import Option

DEFAULT_MIN_METRIC = {"confidence": 0.9, "lift": 1.1, "leverage": 0.1, "conviction": 1.1}


@dataclass(frozen=True)
class Apriori(Associator):
    """Find rules such as "who buys bread and butter also buys milk" among nominal attributes.

    Every label of every attribute is an item, and a missing value is none. The support, which is the share of rows
    that a rule must cover, starts high and falls until there are enough rules. The best of those are listed.
    """

    weka_fixed: ClassVar = {"-S": "-1"}
    weka_ignored: ClassVar = {"-R": False, "-V": False}

    rules: Best = 10
    metric: Ranking = "confidence"
    min_metric: Annotated[
        float | None,
        Option(
            "The lowest value of the metric that a rule may have. Automatic is 0.9 for confidence, 0.1 for leverage, "
            "and otherwise 1.1.",
            flag="-C",
            label="Minimum metric",
        ),
    ] = None
    lowest_support: Annotated[
        float, Option("The smallest share of the rows that a rule may cover.", flag="-M", low=0, high=1)
    ] = 0.1
    highest_support: Annotated[
        float, Option("The largest share of the rows that a rule may cover.", flag="-U", low=0, high=1)
    ] = 1.0
    step: Step = 0.05
    class_rules: Annotated[
        bool, Option("Find only rules whose consequent is the class.", flag="-A", label="Class rules only")
    ] = False
    class_number: Annotated[
        int,
        Option(
            "For class rules: the number of the attribute to predict, from 1. With -1 it is the class or, if there "
            "is none, the last attribute.",
            flag="-c",
            low=-1,
            label="Class attribute",
        ),
    ] = -1
    skip_first: Annotated[
        bool,
        Option(
            "Leave out each attribute's first label, whatever it says. As in Weka, class rules take no notice.",
            flag="-Z",
            label="Treat the first label as missing",
        ),
    ] = False
    list_sets: Annotated[
        bool, Option("List the frequent sets in the text report too.", flag="-I", label="Report the frequent sets")
    ] = False

    def check(self, data: Dataset) -> None:
        super().check(data)
        if self.metric == "confidence" and (self.min_metric or 0) > 1:
            raise SaracuraError(Message("A confidence is at most 1. For 90%, make the minimum metric (-C) 0.9."))
        if self.class_rules and self.metric != "confidence":
            raise SaracuraError(
                Message("Class rules (-A) are ranked by confidence, not by {metric}.", metric=declared(self.metric))
            )
        if (j := self._class_index(data)) is not None and not (target := data.attributes[j]).is_nominal:
            cure = f"{'String' if target.is_string else 'Numeric'}ToNominal -R {j + 1}"
            fix = Fix(Message("Convert '{target}' to nominal", target=target.name), cure)
            raise SaracuraError(
                Message(
                    "Class rules need a nominal class, and '{target}' is {kind}.",
                    target=target.name,
                    kind=target.kind.caption,
                ),
                fix,
            )

    def _fit(self, data: Dataset) -> RuleSet:
        class_index, first = self._class_index(data), int(self.skip_first and not self.class_rules)
        items = items_of(self, data, lambda j: range(first, len(data.attributes[j].labels)), keep=class_index)
        supports = list_supports(1 - self.step, self.step, self._lowest(data))
        min_metric = DEFAULT_MIN_METRIC[self.metric] if self.min_metric is None else self.min_metric
        max_count = int(self.highest_support * len(data) + 0.5)
        wanted = RuleQuery(self.metric, min_metric, self.rules, max_count, class_index)
        cycles = Cycles(supports, self._rows(supports, len(data)))
        return search(self, Baskets(data, items), cycles, wanted, self._ties)

    def _class_index(self, data: Dataset) -> int | None:
        if not self.class_rules:
            return None
        width = len(data.attributes)
        usual = width - 1 if data.class_index is None else data.class_index
        j = usual if self.class_number == -1 else self.class_number - 1
        if not 0 <= j < width:
            raise SaracuraError(
                Message(
                    "There is no attribute {number} (-c) among the {count:,} attribute.",
                    "There is no attribute {number} (-c) among the {count:,} attributes.",
                    count=width,
                    number=j + 1,
                )
            )
        return j

    def _lowest(self, data: Dataset) -> float:
        return max(self.lowest_support, 1 / max(len(data), 1))

    def _rows(self, supports: Floats, size: int) -> Ints:
        """Supports as numbers of rows. Weka rounds to the nearest, but for class rules upwards, in single precision."""
        rows = supports * size
        if self.class_rules:
            rows = np.where(rows == np.rint(rows), rows, (rows + 0.5).astype(np.float32))
        return np.floor(rows + 0.5).astype(np.int64)

    def _ties(self, rules: RuleSet) -> list[Ints]:
        keys = [-rules.count, rules.sizes]
        if self.class_rules:
            return [*keys, *_class_keys(rules, rules.members)]
        if self.metric != "confidence":
            return [*keys, rules.members, rules.in_premise]
        return [*keys, rules.members, _consequent_ranks(rules.members.shape[1])[rules.in_premise]]

    def report_lines(self, rules: RuleSet, limit: int | None = None) -> Iterator[str]:
        sizes = rules.sets.level_sizes[self.class_rules :]
        # Weka says this even when it has class rules, if none has two items in its premise.
        if len(sizes) < 2 and not len(rules):
            yield from ("", "No large itemsets and rules found!", "")
            return
        ended, support = rules.search, self._printed_support(rules)
        yield from ("", "Apriori", "=======", "")
        yield f"Minimum support: {format_rounded(support, 2)} ({int(support * len(rules.data) + 0.5)} instances)"
        yield f"Minimum metric <{ended.metric}>: {format_rounded(ended.min_metric, 2)}"
        yield from (f"Number of cycles performed: {ended.cycles}", "", "Generated sets of large itemsets:")
        for size, count in enumerate(sizes, 1):
            yield from ("", f"Size of set of large itemsets L({size}): {count}")
            if self.list_sets:
                yield from ("", f"Large Itemsets L({size}):")
                yield from self._set_lines(rules, size, limit)
        yield from ("", "Best rules found:", "")
        yield from self._rule_lines(rules, limit)
        yield ""

    def _printed_support(self, rules: RuleSet) -> float:
        """Weka prints the next cycle's support plus a step, which is too much when that next cycle is the last."""
        support, lowest = rules.search.support, self._lowest(rules.data)
        following = support - self.step
        return (following if support == lowest or following > lowest else lowest) + self.step

    def _set_lines(self, rules: RuleSet, size: int, limit: int | None) -> Iterator[str]:
        members, counts = rules.sets.level(size + self.class_rules)
        order = lexical_order(*_class_keys(rules, members)) if self.class_rules else np.arange(len(counts))
        for line, count in zip(members[order[:limit]].tolist(), counts[order[:limit]].tolist(), strict=True):
            items = [rules.items[i] for i in line]
            if not self.class_rules:
                yield f"{' '.join(item.text for item in items)} {count}"
                continue
            label = next(item for item in items if item.attribute == rules.search.class_index)
            premise = [i for i in line if rules.items[i] is not label]
            yield f"{' '.join(rules.items[i].text for i in premise)} {rules.sets.count(premise)}"
            yield f"{label.values[0]}  {count}"
        yield from text.left_out(len(counts), len(counts[:limit]))

    def _rule_lines(self, rules: RuleSet, limit: int | None) -> Iterator[str]:
        parts, ranking = ["{}", "{}", "{} [{}]", "{}"], METRICS.index(self.metric)
        parts[ranking] = f"< {parts[ranking]}>" if ranking else "<{}>"
        pattern = "{} {} ==> {} {}    " + ("{}" if self.class_rules else " ".join(parts))
        metrics: list[list[str]] = text.metric_texts(rules, limit)
        metrics.insert(LEVERAGE + 1, (rules.metrics["leverage"][:limit] * len(rules.data)).astype(int).tolist())
        return text.format_rules(rules, self.rules, pattern, " ", metrics)


def _class_keys(rules: RuleSet, members: Ints) -> list[Ints]:
    """Sets with a class label go by their first item, then that label, and then their other items."""
    is_label = np.array([*(item.attribute == rules.search.class_index for item in rules.items), False])[members]
    labels = members[is_label]
    others = members[~is_label].reshape(len(members), members.shape[1] - 1)
    return [others[:, :1], labels, others[:, 1:]]


def _consequent_ranks(width: int) -> Ints:
    """For each premise of a set, its rank when smaller consequents come first, and then those with earlier items."""
    mirrored = np.zeros(1, np.int32)
    for _ in range(width):
        mirrored = np.concatenate([2 * mirrored, 2 * mirrored + 1])
    return np.argsort(np.lexsort([mirrored, width - np.bitwise_count(mirrored)])).astype(np.int32)
