"""Mean and mode imputation."""

from dataclasses import dataclass, replace

import numpy as np

from saracura.data import Dataset, Kind, Role
from saracura.data.blocks import convert_columns, measure_columns
from saracura.data.columns import label_weights, means
from saracura.filters.shared.common import IncludeClass, pick_attributes
from saracura.history import Applied, Transform
from saracura.runtime.arrays import Array, Bools, Floats, Ints
from saracura.runtime.stored import stored
from saracura.schemes import Filter


@stored("transform.impute")
@dataclass(frozen=True, eq=False)
class Impute(Transform):
    positions: Ints
    values: Floats

    def apply(self, data: Dataset) -> Dataset:
        nominal = data.kinds[Kind.NOMINAL][self.positions]
        return self._impute(self._impute(data, nominal), ~nominal)

    def _impute(self, data: Dataset, chosen: Bools) -> Dataset:
        """The table with missing values replaced in the chosen attributes, which are of one kind."""
        positions, values = self.positions[chosen].tolist(), self.values[chosen]

        def filled(block: Array, indices: Ints) -> Array:
            if not len(missing := np.flatnonzero(data.attributes[positions[0]].missing(block))):
                return block
            block = block.copy()
            block.reshape(-1)[missing] = values[indices][missing // block.shape[1]]
            return block

        return data.with_stored(positions, convert_columns(data, positions, filled)) if positions else data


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
        # A made-up identifier would join rows that have nothing to do with each other.
        identifiers = {data.index(name) for role in (Role.ID, Role.GROUP) for name in data.names_with_role(role)}
        picked = pick_attributes(data, with_class=self.include_class)
        listed = np.array([j for j in picked if j not in identifiers], np.int64)
        fillable = ~data.kinds[Kind.STRING]
        nominal = np.flatnonzero(data.kinds[Kind.NOMINAL])
        fillable[nominal] = [bool(data.attributes[j].labels) for j in nominal.tolist()]
        positions = listed[fillable[listed]]
        fill = Impute(positions, _means_and_modes(data, positions))
        # A new row must never be scored against a class that was made up for it.
        inputs = fill.positions != data.class_index
        return Applied(fill.apply(data), replace(fill, positions=fill.positions[inputs], values=fill.values[inputs]))


def _means_and_modes(data: Dataset, positions: Ints) -> Floats:
    nominal, values = data.kinds[Kind.NOMINAL][positions], np.empty(len(positions))
    values[nominal] = [label_weights(data, j).argmax() for j in positions[nominal].tolist()]
    values[~nominal] = measure_columns(data, positions[~nominal].tolist(), means)
    return np.where(np.isnan(values), 0.0, values)
