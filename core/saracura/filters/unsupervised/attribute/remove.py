"""Dropping attributes."""

from dataclasses import dataclass

from saracura.data import Dataset
from saracura.filters.shared.common import Attributes, Invert, pick_attributes
from saracura.filters.shared.selecting import keep_attributes
from saracura.history import Applied
from saracura.schemes import Filter


@dataclass(frozen=True)
class Remove(Filter):
    """Remove some attributes, or keep only those."""

    group = "unsupervised attribute"

    attributes: Attributes = ""
    invert: Invert = False

    def _fit(self, data: Dataset) -> Applied:
        return keep_attributes(data, pick_attributes(data, self.attributes, not self.invert, with_class=True))
