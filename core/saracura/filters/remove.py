"""Dropping attributes."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from saracura.data import Applied, Dataset, Transform
from saracura.filters.common import Attributes, Invert, picked
from saracura.runtime.arrays import Ints
from saracura.runtime.errors import SaracuraError
from saracura.runtime.stored import stored
from saracura.schemes import Filter


@stored("transform.select")
@dataclass(frozen=True, eq=False)
class Select(Transform):
    positions: Ints

    def apply(self, data: Dataset) -> Dataset:
        return data.select(self.positions.tolist())


def selected(data: Dataset, positions: Iterable[int]) -> Applied:
    """Keep these attributes, in this order."""
    kept = np.array(list(positions), np.int64)
    if not len(kept):
        raise SaracuraError("That would leave no attribute.")
    return Applied.of(Select(kept), data)


@dataclass(frozen=True)
class Remove(Filter):
    """Remove some attributes, or keep only those."""

    group = "unsupervised attribute"

    attributes: Attributes = ""
    invert: Invert = False

    def _fit(self, data: Dataset) -> Applied:
        return selected(data, picked(data, self.attributes, not self.invert, with_class=True))
