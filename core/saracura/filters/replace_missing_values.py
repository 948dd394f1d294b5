"""Mean and mode imputation."""

from dataclasses import dataclass, replace

import numpy as np

from saracura.data import Applied, Dataset, Transform
from saracura.data.columns import entries, known, label_weights, mean, with_entries
from saracura.filters.common import IncludeClass, picked
from saracura.runtime.arrays import Floats, Ints
from saracura.schemes import Filter


@dataclass(frozen=True, eq=False)
class Fill(Transform):
    positions: Ints
    values: Floats

    def apply(self, data: Dataset) -> Dataset:
        changes = {}
        for j, value in zip(self.positions.tolist(), self.values.tolist(), strict=True):
            attribute, old = data.attributes[j], entries(data.stored[j])
            if (missing := attribute.missing(old)).any():
                changes[j] = attribute, with_entries(data.stored[j], np.where(missing, old.dtype.type(value), old))
        return data.replaced(dict(changes)) if changes else data


@dataclass(frozen=True)
class ReplaceMissingValues(Filter):
    """Fill each missing value with its attribute's mean or, if nominal, its most common label.

    New rows are filled with the means and labels of the training data.
    """

    group = "unsupervised attribute"

    include_class: IncludeClass = False

    @property
    def leaks(self) -> bool:
        return self.include_class

    def _fit(self, data: Dataset) -> Applied:
        positions = [
            j
            for j in picked(data, with_class=self.include_class)
            if data.attributes[j].is_numeric or data.attributes[j].labels
        ]
        fill = Fill(np.array(positions, np.int64), np.array([_typical(data, j) for j in positions], np.float64))
        # A new row must never be scored against a class that was made up for it.
        inputs = fill.positions != data.class_index
        return Applied(fill.apply(data), replace(fill, positions=fill.positions[inputs], values=fill.values[inputs]))


def _typical(data: Dataset, j: int) -> float:
    if data.attributes[j].is_nominal:
        return int(label_weights(data, j).argmax())
    centre = mean(*known(data, j, finite=True))
    return 0.0 if centre != centre else centre
