"""Standard scores."""

import math
from dataclasses import dataclass

import numpy as np

from saracura.compute.jit import fast, kernel
from saracura.data import Dataset
from saracura.filters.shared.common import IncludeClass
from saracura.filters.shared.rescaling import Rescale, rescale
from saracura.history import Applied, Transform
from saracura.history.steps import ValueRanges
from saracura.runtime.arrays import Floats, frozen
from saracura.schemes import Filter


@dataclass(frozen=True)
class Standardize(Filter):
    """Rescale every numeric attribute to a mean of 0 and a standard deviation of 1.

    An attribute with a single value is only centred. New rows are scaled by the training data's mean and deviation.
    """

    group = "unsupervised attribute"

    include_class: IncludeClass = False

    def _fit(self, data: Dataset) -> Applied:
        fill = fast(_fill_moments, 6 * len(data) * len(data.attributes))

        def measure(block: Floats, weights: Floats) -> Floats:
            moments = np.empty((len(block), 2))
            fill(frozen(block.view()), frozen(weights.view()), moments)
            return moments

        return rescale(data, self.include_class, measure)

    def value_ranges(self, transform: Transform) -> ValueRanges:
        assert isinstance(transform, Rescale)
        return transform.value_ranges(-3, 3)


@kernel
def _fill_moments(block: Floats, weights: Floats, moments: Floats) -> None:
    """The mean and deviation of each column of a block.

    Welford's (1962) recurrence, in row order, gives Weka's last bit.
    """
    count = len(block)
    total, summed, running, squares = np.zeros(count), np.zeros(count), np.zeros(count), np.zeros(count)
    # The columns advance together, so that one need not wait for its own division.
    for i in range(len(weights)):
        weight = weights[i]
        for j in range(count):
            x = block[j, i]
            if x == x and weight > 0:
                before = running[j] if total[j] else x
                total[j] += weight
                summed[j] += x * weight
                step = weight * (x - before)
                running[j] = before + step / total[j]
                squares[j] += step * (x - running[j])
    for j in range(count):
        moments[j, 0] = summed[j] / total[j] if total[j] else 0.0
        moments[j, 1] = math.sqrt(squares[j] / (total[j] - 1)) if total[j] > 1 and squares[j] > 0 else 1.0
