"""Numbers that are really codes."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from saracura.compute.jobs import progress
from saracura.data import MISSING, Attribute, Dataset, Kind
from saracura.data.columns import known_values
from saracura.filters.shared.common import Attributes, Invert, pick_attributes
from saracura.filters.shared.labelling import relabel
from saracura.filters.shared.recoding import Recoder
from saracura.history import Applied
from saracura.runtime.arrays import Array, Floats, Ints
from saracura.runtime.messages import Message
from saracura.runtime.numbers import format_rounded
from saracura.runtime.stored import stored
from saracura.schemes import Filter


@stored("recoder.number_labels")
@dataclass(frozen=True, eq=False)
class NumberLabels(Recoder):
    old: Attribute
    seen: Floats
    """The training values, ascending, and then NaN."""
    codes: Ints

    def convert(self, values: Array) -> Iterator[Array]:
        distinct, inverse = np.unique(values, return_inverse=True)
        indices = np.searchsorted(self.seen, distinct)
        codes = self.codes[indices]
        if (unseen := (self.seen[indices] != distinct) & ~np.isnan(distinct)).any():
            # A value that is not quite one of the training values may still round to its label.
            labels = {label: code for code, label in enumerate(self.attributes[0].labels)}
            codes[unseen] = [labels.get(_label(self.old, value), MISSING) for value in distinct[unseen].tolist()]
        yield codes[inverse]


@dataclass(frozen=True)
class NumericToNominal(Filter):
    """Turn numeric attributes into nominal ones, with a label for each value.

    Use it for numbers that are only codes, such as a class of 0 and 1; Discretize suits measurements. Labels have at
    most six decimals. In new rows, a value that the training data did not have counts as missing.
    """

    group = "unsupervised attribute"

    attributes: Attributes = "first-last"
    invert: Invert = False

    def _fit(self, data: Dataset) -> Applied:
        listed = pick_attributes(data, self.attributes, self.invert, with_class=True)
        return relabel(data, (_labels(data, j) for j in listed if data.attributes[j].is_numeric))


def _labels(data: Dataset, j: int) -> NumberLabels:
    progress(Message("Making labels"), j, len(data.attributes))
    old, seen = data.attributes[j], np.unique(known_values(data, j)[0])
    labels: dict[str, int] = {}
    codes = [labels.setdefault(_label(old, value), len(labels)) for value in seen.tolist()]
    new = Attribute.nominal(old.name, labels)
    return NumberLabels(j, (new,), old, np.append(seen, np.nan), np.array([*codes, MISSING], np.int32))


def _label(attribute: Attribute, value: float) -> str:
    if attribute.kind is Kind.DATE:
        return str(attribute.text(value))
    return str(int(value)) if value.is_integer() else format_rounded(value, 6)
