"""Mining rules, and what is then asked of them: which to show, which rows they cover, and their tables."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from saracura.association.associator import Associator, RuleSet
from saracura.association.columns import CONSEQUENT, METRICS, PREMISE, ROWS, RULE
from saracura.association.items import NO_ITEM
from saracura.association.redundancy import find_redundant_rules
from saracura.compute.jit import fast, kernel
from saracura.compute.jobs import progress
from saracura.compute.sorting import in_batches, unique_rows
from saracura.data import Dataset
from saracura.data.baskets import basket_table, receipt_columns
from saracura.data.tabulate import tabulate
from saracura.history.arguments import Table
from saracura.history.recipe import FittedStep
from saracura.runtime.arrays import Bools, Ints
from saracura.runtime.errors import Fix
from saracura.runtime.messages import Message
from saracura.runtime.stored import stored

MAX_COLUMNS = 300
"""Of a wider table, the rows that a rule covers show only the rule's own attributes."""


def associate(scheme: Associator | str, data: Table) -> RuleSet:
    """The rules that a scheme, or an option string such as "Apriori -N 20", finds in a table."""
    return Associator.of(scheme).fit(data)


def receipts_fix(data: Dataset) -> Fix | None:
    """The filter that makes baskets of a list of receipts, if that is what the table seems to be."""
    if columns := receipt_columns(data):
        return Fix(Message("Make a row of each basket"), f"ReceiptsToBaskets -B {columns[0] + 1} -I {columns[1] + 1}")
    return None


@dataclass(frozen=True)
class RuleFilter:
    """Which rules to show. Each text lists, between commas, parts of the names of items that must all be there."""

    premise: str = ""
    consequent: str = ""
    either: str = ""
    min_metrics: Mapping[str, float] = field(default_factory=dict)
    """The lowest support, confidence and so on, by name."""
    hide_redundant: bool = False


@stored("result.association")
@dataclass(frozen=True, eq=False)
class RuleTable:
    """Rules indexed for a window, so that every sort and filter takes one pass over an array."""

    rules: RuleSet
    premises: Ints
    """Each rule's premise, as an index into `sides`."""
    consequents: Ints
    sides: Ints
    """The distinct sides in lexical order, as padded rows of items."""
    is_redundant: Bools
    fitted_steps: tuple[FittedStep, ...] | None = None
    """The steps that led from the file to these rows, if they are known."""

    @classmethod
    def of(cls, rules: RuleSet, fitted_steps: tuple[FittedStep, ...] | None = None) -> "RuleTable":
        progress(Message("Indexing the rules"))
        # Each side is made distinct by itself first, which takes half the memory.
        (ifs, premises), (thens, consequents) = (unique_rows(_side(rules, each)) for each in (True, False))
        sides, indices = unique_rows(np.concatenate([ifs, thens]))
        premises, consequents = indices[premises], indices[len(ifs) :][consequents]
        is_redundant = find_redundant_rules(sides, premises, consequents, rules.metrics["confidence"])
        return cls(rules, premises, consequents, sides, is_redundant, fitted_steps)

    def to_state(self) -> dict[str, Any]:
        return vars(self)

    @classmethod
    def from_state(cls, rules: RuleSet, fitted_steps: tuple[FittedStep, ...] | None) -> "RuleTable":
        return cls.of(rules, fitted_steps)

    def side_text(self, side: int) -> str:
        return ", ".join(self.rules.items[item].text for item in self.sides[side].tolist() if item != NO_ITEM)

    def rule_text(self, rule: int) -> str:
        return f"{self.side_text(self.premises[rule])} ⇒ {self.side_text(self.consequents[rule])}"

    def filter(self, rule_filter: RuleFilter) -> Ints:
        """The positions of the rules that pass a filter."""
        passes = ~self.is_redundant if rule_filter.hide_redundant else np.ones(len(self.rules), bool)
        for name, minimum in rule_filter.min_metrics.items():
            # A threshold that was typed as 0.3 lets 3 in 10 through, whatever the last bit says.
            passes &= self.rules.metrics[name] >= minimum - 1e-12
        indices = ([self.premises], [self.consequents], [self.premises, self.consequents])
        for text, sides in zip((rule_filter.premise, rule_filter.consequent, rule_filter.either), indices, strict=True):
            for items in self._find_items(text):
                holds = np.zeros(len(self.sides), bool)
                for column in self.sides.T:
                    holds |= items[column]
                passes &= np.logical_or.reduce([holds[side] for side in sides])
        return np.flatnonzero(passes)

    def table(self, shown: Ints) -> Dataset:
        """These rules as a table. The two sides are given as indices into `sides`, which sort as their texts do."""
        columns = {RULE: shown + 1, PREMISE: self.premises[shown], CONSEQUENT: self.consequents[shown]}
        metrics = {METRICS[name]: values[shown] for name, values in self.rules.metrics.items()}
        return tabulate(columns | {ROWS: self.rules.count[shown]} | metrics, "rules")

    def covered(self, rule: int) -> tuple[Dataset, Bools]:
        """The rows that match a rule's premise, with its attributes first, and which match its consequent too."""
        data, sides = self.rules.data, (self.premises[rule], self.consequents[rule])
        rows, followers = map(self._rows_holding, sides)
        own = [self.rules.items[i].attribute for side in sides for i in self.sides[side].tolist() if i != NO_ITEM]
        others = (j for j, each in enumerate(data.attributes) if each.is_string or len(data.attributes) <= MAX_COLUMNS)
        return data.select(dict.fromkeys([*own, *others])).take(rows), np.isin(rows, followers, kind="table")

    def _rows_holding(self, side: int) -> Ints:
        data, items = self.rules.data, [self.rules.items[i] for i in self.sides[side].tolist() if i != NO_ITEM]
        rows: Ints = items[0].rows(data)
        for item in items[1:]:
            rows = rows[item.matches(data.cells(item.attribute, rows))]
        return rows

    def _find_items(self, text: str) -> list[Bools]:
        """For each word, the items that it names: by their whole text or attribute if it can, else by any part."""
        if not text.strip():
            return []
        attributes = self.rules.data.attributes
        names = [(item.text.casefold(), attributes[item.attribute].name.casefold()) for item in self.rules.items]
        whole = text.strip().casefold()
        words = [whole] if any(whole in pair for pair in names) else [word.strip() for word in whole.split(",")]
        found = []
        for word in filter(None, words):
            exact = [word in pair for pair in names]
            # The extra entry is that of NO_ITEM.
            found.append(np.array([*(exact if any(exact) else (word in name for name, _ in names)), False]))
        return found


def mine_table(scheme: Associator, data: Dataset, fitted_steps: tuple[FittedStep, ...] | None = None) -> RuleTable:
    return RuleTable.of(scheme.fit(data), fitted_steps)


def exercises() -> Iterator[Callable[[], object]]:
    """Small jobs that between them run every kernel: a dense table, and sparse baskets."""
    random = np.random.default_rng(0)
    for baskets, items in ((40, 5), (4000, 400)):
        entries = random.integers(baskets, size=2 * baskets), random.integers(items, size=2 * baskets)
        data = basket_table(baskets, *entries, [str(item) for item in range(items)])
        yield partial(mine_table, Associator.parse("Apriori -C 0 -M 0"), data)


def _side(rules: RuleSet, is_premise: bool) -> Ints:
    """The members on one side of each rule, at the front of their rows."""
    side, pick = np.empty_like(rules.members), fast(_pick, 2 * rules.members.size)
    in_batches(lambda part: pick(rules.members[part], rules.in_premise[part], is_premise, side[part]), len(side))
    return side


@kernel
def _pick(members: Ints, in_premise: Ints, is_premise: bool, side: Ints) -> None:
    for rule in range(len(side)):
        filled, mask = 0, in_premise[rule] if is_premise else ~in_premise[rule]
        for k in range(side.shape[1]):
            side[rule, filled] = members[rule, k]
            filled += mask >> k & 1
        for k in range(filled, side.shape[1]):
            side[rule, k] = NO_ITEM
