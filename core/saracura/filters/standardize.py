"""Standard scores."""

import math
from dataclasses import dataclass

import numpy as np

from saracura.data import Applied, Dataset
from saracura.filters.common import IncludeClass
from saracura.filters.rescaling import rescaled
from saracura.runtime.arrays import Floats, frozen
from saracura.runtime.kernels import fast, kernel
from saracura.schemes import Filter


@dataclass(frozen=True)
class Standardize(Filter):
    """Rescale every numeric attribute to a mean of 0 and a standard deviation of 1.

    An attribute with a single value is only centred. New rows are scaled by the training data's figures.
    """

    group = "unsupervised attribute"

    include_class: IncludeClass = False

    def _fit(self, data: Dataset) -> Applied:
        fill = fast(_fill_moments, 3 * len(data) * len(data.attributes))

        def measure(block: Floats, weights: Floats) -> Floats:
            moments = np.empty((len(block), 2))
            fill(frozen(block.view()), frozen(weights.view()), moments)
            return moments

        return rescaled(data, self.include_class, measure)


@kernel
def _fill_moments(block: Floats, weights: Floats, moments: Floats) -> None:
    """Each line's mean and deviation. Welford's (1962) recurrence, in row order, gives Weka's last bit."""
    for line in range(len(block)):
        total = summed = running = squares = 0.0
        for i in range(len(weights)):
            x, weight = block[line, i], weights[i]
            if x == x and weight > 0:
                running = running if total else x
                total, summed = total + weight, summed + x * weight
                step = weight * (x - running)
                running += step / total
                squares += step * (x - running)
        moments[line, 0] = summed / total if total else 0.0
        moments[line, 1] = math.sqrt(squares / (total - 1)) if total > 1 and squares > 0 else 1.0
