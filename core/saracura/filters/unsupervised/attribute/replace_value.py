"""Mending one value wherever it occurs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from saracura.data import MISSING, Attribute, Dataset, Kind
from saracura.filters.shared.common import Attributes, pick_attributes
from saracura.filters.shared.recoding import Recoder, recode
from saracura.history import Applied
from saracura.runtime.arrays import Array
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.runtime.stored import stored
from saracura.schemes import Filter, Option


@stored("recoder.replace_value")
@dataclass(frozen=True, eq=False)
class Replacement(Recoder):
    old: float
    """A number, or the index of a label."""
    new: float
    """A number, or an index among the new labels. It may be the missing value."""
    drops_label: bool = False

    def convert(self, values: Array) -> Iterator[Array]:
        others = values - (values > self.old) if self.drops_label else values
        yield np.where(values == self.old, self.new, others).astype(values.dtype)


@dataclass(frozen=True)
class ReplaceValue(Filter):
    """Replace one number or label with another, or make it missing.

    Use it for a code such as -999 that stands for a missing value, or to merge a misspelt label into the right one.
    New rows are mended in the same way. Dates and strings are left alone.
    """

    group = "unsupervised attribute"

    attributes: Attributes = "first-last"
    old: Annotated[str, Option("The number or label to replace.", flag="-F", label="Find")] = "-999"
    new: Annotated[str, Option("What takes its place. ? is a missing value.", flag="-T", label="Replace with")] = "?"

    def _fit(self, data: Dataset) -> Applied:
        listed = sorted(pick_attributes(data, self.attributes, with_class=True))
        return recode(data, filter(None, (self._plan(j, data.attributes[j]) for j in listed)))

    def _plan(self, j: int, attribute: Attribute) -> Replacement | None:
        if self.old == self.new:
            return None
        if self.old in attribute.labels:
            return self._plan_labels(j, attribute)
        if attribute.kind is not Kind.NUMERIC or (old := _read_number(self.old)) is None:
            return None
        if (new := np.nan if self.new == "?" else _read_number(self.new)) is None:
            raise SaracuraError(
                Message("'{name}' holds numbers, and '{text}' is not one.", name=attribute.name, text=self.new)
            )
        return Replacement(j, (attribute,), old, new)

    def _plan_labels(self, j: int, attribute: Attribute) -> Replacement:
        old = attribute.labels.index(self.old)
        if self.new != "?" and self.new not in attribute.labels:
            renamed = tuple(self.new if label == self.old else label for label in attribute.labels)
            return Replacement(j, (replace(attribute, labels=renamed),), float(old), float(old))
        others = tuple(label for label in attribute.labels if label != self.old)
        new = MISSING if self.new == "?" else others.index(self.new)
        return Replacement(j, (replace(attribute, labels=others),), float(old), float(new), drops_label=True)


def _read_number(text: str) -> float | None:
    try:
        return float(text)
    except ValueError:
        return None
