"""Min-max scaling."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from saracura.data import Dataset
from saracura.data.columns import min_and_max
from saracura.filters.shared.common import IncludeClass
from saracura.filters.shared.rescaling import Rescale, rescale
from saracura.history import Applied, Transform
from saracura.history.steps import ValueRanges
from saracura.runtime.arrays import Floats
from saracura.schemes import Filter, Option


@dataclass(frozen=True)
class Normalize(Filter):
    """Rescale every numeric attribute to run from 0 to 1.

    An attribute with a single value becomes 0. New rows are scaled by the training data's range, so they can fall
    outside it.
    """

    group = "unsupervised attribute"

    scale: Annotated[float, Option("The length of the new range.", flag="-S")] = 1.0
    translation: Annotated[float, Option("Where the new range starts.", flag="-T")] = 0.0
    include_class: IncludeClass = False

    def _fit(self, data: Dataset) -> Applied:
        return rescale(data, self.include_class, _lowest_and_range, self.scale, self.translation)

    def value_ranges(self, transform: Transform) -> ValueRanges:
        assert isinstance(transform, Rescale)
        return transform.value_ranges(self.translation, self.translation + self.scale)


def _lowest_and_range(block: Floats, weights: Floats) -> Floats:
    lowest, highest = min_and_max(block, weights).T
    return np.column_stack((lowest, highest - lowest))
