"""Standard scores."""

from dataclasses import dataclass

from saracura.data import Applied, Dataset
from saracura.data.columns import deviation, mean
from saracura.filters.common import IncludeClass
from saracura.filters.rescaling import rescaled
from saracura.runtime.arrays import Floats
from saracura.schemes import Filter


@dataclass(frozen=True)
class Standardize(Filter):
    """Rescale every numeric attribute to a mean of 0 and a standard deviation of 1.

    An attribute with a single value is only centred. New rows are scaled by the training data's figures.
    """

    group = "unsupervised attribute"

    include_class: IncludeClass = False

    def _fit(self, data: Dataset) -> Applied:
        return rescaled(data, self.include_class, _mean_and_deviation)


def _mean_and_deviation(values: Floats, weights: Floats) -> tuple[float, float]:
    centre = mean(values, weights)
    if centre != centre:
        return 0, 1
    spread = deviation(values, weights, centre)
    return centre, spread if spread > 0 else 1
