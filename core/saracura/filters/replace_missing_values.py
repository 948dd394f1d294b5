"""Mean and mode imputation."""

from dataclasses import dataclass, replace

import numpy as np

from saracura.data import Applied, Attribute, Dataset, Transform
from saracura.data.blocks import converted, measured
from saracura.data.columns import label_weights, means
from saracura.data.dataset import Column
from saracura.filters.common import IncludeClass, picked
from saracura.runtime.arrays import Array, Bools, Floats, Ints
from saracura.schemes import Filter


@dataclass(frozen=True, eq=False)
class Fill(Transform):
    positions: Ints
    values: Floats

    def apply(self, data: Dataset) -> Dataset:
        nominal = _are_nominal(data, self.positions)
        changes = self._changes(data, nominal) | self._changes(data, ~nominal)
        return data.replaced(changes) if changes else data

    def _changes(self, data: Dataset, chosen: Bools) -> dict[int, tuple[Attribute, Column]]:
        """The chosen attributes, which are of one kind, with their gaps filled."""
        positions, values = self.positions[chosen].tolist(), self.values[chosen, None]

        def filled(block: Array, places: Ints) -> Array:
            missing = data.attributes[positions[0]].missing(block)
            return np.where(missing, values[places].astype(block.dtype), block) if missing.any() else block

        columns = zip(positions, converted(data, positions, filled), strict=True)
        return {j: (data.attributes[j], column) for j, column in columns if column is not data.stored[j]}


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
        listed = picked(data, with_class=self.include_class)
        positions = np.array(
            [j for j in listed if data.attributes[j].labels or data.attributes[j].is_numeric], np.int64
        )
        fill = Fill(positions, _typical(data, positions))
        # A new row must never be scored against a class that was made up for it.
        inputs = fill.positions != data.class_index
        return Applied(fill.apply(data), replace(fill, positions=fill.positions[inputs], values=fill.values[inputs]))


def _typical(data: Dataset, positions: Ints) -> Floats:
    nominal, values = _are_nominal(data, positions), np.empty(len(positions))
    values[nominal] = [label_weights(data, j).argmax() for j in positions[nominal].tolist()]
    values[~nominal] = measured(data, positions[~nominal].tolist(), means)
    return np.where(np.isnan(values), 0.0, values)


def _are_nominal(data: Dataset, positions: Ints) -> Bools:
    return np.array([data.attributes[j].is_nominal for j in positions.tolist()], np.bool_)
