"""The family of associators, and the rules that they find."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Literal, get_args

import numpy as np

from saracura.association.items import NO_ITEM, FrequentItemsets, Item
from saracura.compute.jit import kernel
from saracura.data import Dataset
from saracura.data.baskets import CORNER, HEAD, find_present_values
from saracura.data.columns import entries
from saracura.data.ranges import write_range
from saracura.data.validation import is_within
from saracura.history.arguments import Table, as_dataset
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.errors import Fix, SaracuraError
from saracura.runtime.messages import Message
from saracura.runtime.stored import require, stored
from saracura.schemes.capabilities import FEW_VALUES, Handles
from saracura.schemes.fitted import FittedScheme
from saracura.schemes.options import Option
from saracura.schemes.scheme import Scheme

Metric = Literal["confidence", "lift", "leverage", "conviction"]
METRICS: tuple[Metric, ...] = get_args(Metric)
CONFIDENCE, LIFT, LEVERAGE, CONVICTION = range(4)


class TooManyResults(SaracuraError):
    """The thresholds let through more than can be held."""


class TooManyRules(TooManyResults):
    """The frequent sets can be held, but not their rules."""


@kernel
def compute_metric(metric: int, premise: Any, consequent: Any, both: Any, rows: float) -> Any:
    """A metric from counts, which are floats or arrays of them. The forms are Weka's, so that ties fall as there."""
    if metric == CONFIDENCE:
        return both / premise
    if metric == LIFT:
        return (both / premise) / (consequent / rows)
    if metric == LEVERAGE:
        return both / rows - (premise / rows) * (consequent / rows)
    # Weka adds 1, which keeps a rule with no exceptions finite.
    return (premise * (rows - consequent) / rows) / (premise - both + 1)


@dataclass(frozen=True)
class Associator(Scheme):
    """Finds rules of the form: rows that hold these items also hold those."""

    family = "associator"
    noun = Message("an associator")
    group = "associations"
    handles = Handles.NOMINAL | Handles.MISSING

    ignore_absent: Annotated[
        bool,
        Option(
            "In columns of y/n, sim/não, true/false or 0/1, count only the yes, so that no rule is about what was "
            "not bought.",
            flag="-ignore-absent",
            label="Ignore absent items",
        ),
    ] = False

    def check(self, data: Dataset) -> None:
        if data.is_weighted:
            raise SaracuraError(Message("{name} cannot take rows with weights other than 1.", name=self.name))
        numeric = sorted({j for j, each in enumerate(data.attributes) if each.is_numeric} - data.left_out)
        # Windows ask too, so a large table is judged by a corner. Mining meets the rest.
        if numeric and not (self.ignore_absent and all(find_present_values(data, j, HEAD) for j in numeric[:CORNER])):
            raise self.make_numeric_error(data, numeric)

    def make_numeric_error(self, data: Dataset, numeric: list[int]) -> SaracuraError:
        """The error for these numeric attributes, with their cure."""
        few = min(FEW_VALUES, 2 + len(data) // 3)
        measured = [j for j in numeric[:CORNER] if len(np.unique(entries(data.stored[j])[:HEAD])) > few]
        measured += numeric[CORNER:] if measured else []
        first = data.attributes[(measured or numeric)[0]]
        if measured:
            fix = Fix(
                Message("Discretize the measurements"),
                f"Discretize -R {write_range(measured)} -unset-class-temporarily",
            )
        else:
            fix = Fix(Message("Convert the numbers to labels"), f"NumericToNominal -R {write_range(numeric)}")
        return SaracuraError(
            Message(
                "{name} needs nominal attributes, and '{attribute}' is {kind}.",
                name=self.name,
                attribute=first.name,
                kind=first.kind.caption,
            ),
            fix,
        )

    def fit(self, data: Table) -> "RuleSet":
        self.check(data := as_dataset(data))
        return self._fit(data)

    @abstractmethod
    def _fit(self, data: Dataset) -> "RuleSet": ...

    @abstractmethod
    def report_lines(self, rules: "RuleSet", limit: int | None = None) -> Iterator[str]:
        """Yield Weka's text for rules that this scheme found. Each list stops after `limit` lines."""


@stored("association.search")
@dataclass(frozen=True)
class SearchSummary:
    """What was asked for, and where the lowering of the support ended."""

    metric: Metric
    min_metric: float
    """The lowest value of the metric that a rule may have."""
    support: float
    cycles: int
    is_lowest: bool
    """Whether the support came down to its lower bound."""
    found: int
    """The rules at that support, of which the best are listed."""
    is_counted: bool
    """Whether all the rules were counted. If not, there are more than `found`."""
    max_count: int
    """The maximum number of rows that a rule was allowed to cover."""
    max_items: int
    """The maximum number of items that a set was allowed."""
    class_index: int | None
    """For class rules, the attribute of their consequents."""


@stored("association.rules")
@dataclass(frozen=True, eq=False, repr=False)
class RuleSet(FittedScheme):
    """Rules in their scheme's order, in arrays that have a row for each."""

    scheme: Associator
    data: Dataset
    items: tuple[Item, ...]
    sets: FrequentItemsets
    search: SearchSummary
    members: Ints
    """The items of both sides, as ascending positions in `items`."""
    sizes: Ints
    """How many members there are."""
    in_premise: Ints
    """Bit k says whether the k-th member is in the premise."""
    premise_count: Ints
    consequent_count: Ints
    count: Ints
    """The rows that match both sides."""

    def validate(self) -> None:
        by_rule = self.sizes, self.in_premise, self.premise_count, self.consequent_count, self.count
        require(self.members.ndim == 2, *(each.shape == self.members.shape[:1] for each in by_rule))
        require(is_within(self.members, NO_ITEM, len(self.items)), is_within(self.sizes, 2, self.members.shape[1] + 1))
        require(((self.in_premise > 0) & (self.in_premise < (1 << self.sizes.astype(np.int64)) - 1)).all())
        require(*(0 <= item.attribute < len(self.data.attributes) and item.values for item in self.items))

    def __len__(self) -> int:
        return len(self.count)

    def __repr__(self) -> str:
        return f"<RuleSet of {self.scheme.name}: {len(self)} rules>"

    def __getitem__(self, rule: int) -> dict[str, Any]:
        """One rule: its sides, its counts and its metrics."""
        premise, consequent = self.sides(rule)
        counts = {name: int(getattr(self, name)[rule]) for name in ("count", "premise_count", "consequent_count")}
        metrics_by_name = {name: float(values[rule]) for name, values in self.metrics.items()}
        return {"premise": premise, "consequent": consequent, **counts, **metrics_by_name}

    def describe(self) -> str:
        return "\n".join(self.scheme.report_lines(self))

    @cached_property
    def metrics(self) -> dict[str, Floats]:
        """The support and the four metrics of every rule."""
        counts = [each.astype(float) for each in (self.premise_count, self.consequent_count, self.count)]
        metrics: dict[str, Floats] = {
            name: compute_metric(k, counts[0], counts[1], counts[2], len(self.data)) for k, name in enumerate(METRICS)
        }
        return {"support": counts[2] / len(self.data), **metrics}

    def sides(self, rule: int) -> tuple[list[str], list[str]]:
        """The texts of a rule's premise and consequent."""
        sides: tuple[list[str], list[str]] = [], []
        mask = int(self.in_premise[rule])
        for item in self.members[rule].tolist():
            if item == NO_ITEM:
                break
            sides[~mask & 1].append(self.items[item].text)
            mask >>= 1
        return sides
