"""Keeping some of the attributes, in any order."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from saracura.data import Dataset
from saracura.history import Applied, Transform
from saracura.runtime.arrays import Ints
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.runtime.stored import stored


@stored("transform.select")
@dataclass(frozen=True, eq=False)
class Select(Transform):
    positions: Ints

    def apply(self, data: Dataset) -> Dataset:
        return data.select(self.positions.tolist())


def keep_attributes(data: Dataset, positions: Iterable[int]) -> Applied:
    """Keep these attributes, in this order."""
    kept = np.array(list(positions), np.int64)
    if not len(kept):
        raise SaracuraError(Message("That would leave no attribute."))
    return Applied.of(Select(kept), data)
