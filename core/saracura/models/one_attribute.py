"""Rules on a single attribute, as OneR makes them."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from saracura.data import Attribute, Dataset, Kind
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.messages import Message, date_text
from saracura.runtime.stored import stored
from saracura.schemes.families.classifier import Classifier
from saracura.text.dates import format_date


@stored("one_r_rule")
@dataclass(frozen=True, eq=False)
class AttributeRule:
    """What one attribute alone predicts."""

    position: int
    attribute: Attribute
    cuts: Floats
    """The thresholds between the ranges of a numeric attribute. A value on a cut belongs above it."""
    counts: Ints
    """(n_cases, n_classes) counts of rows. A case is a label or a range, and the last is for missing values."""

    @property
    def verdicts(self) -> Ints:
        verdicts: Ints = self.counts.argmax(axis=1)
        return verdicts

    @cached_property
    def correct(self) -> int:
        return int(self.counts.max(axis=1).sum())

    @cached_property
    def errors(self) -> int:
        return int(self.counts.sum()) - self.correct

    def cases(self, number: Callable[[float], str]) -> list[str]:
        """A name for each case of the counts; none for the missing values if there were none."""
        is_date = self.attribute.kind is Kind.DATE
        cuts = [date_text(format_date(cut, 1)) if is_date else number(cut) for cut in self.cuts]
        ranges = (
            [*(Message("< {cut}", cut=cut) for cut in cuts), Message(">= {cut}", cut=cuts[-1])]
            if cuts
            else [Message("not ?")]
        )
        return [*(self.attribute.labels if self.attribute.is_nominal else ranges), *["?"] * bool(self.counts[-1].any())]


class OneAttributeLearner(Classifier):
    """A classifier that tries each attribute alone, and keeps the first with the fewest errors."""

    @abstractmethod
    def attribute_rules(self, data: Dataset) -> list[AttributeRule]:
        """The rule that each input would give."""
