"""The linear change of scale that Normalize and Standardize both end in."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from saracura.data import Attribute, Dataset, Kind
from saracura.data.blocks import convert_columns, measure_columns
from saracura.filters.shared.common import pick_attributes
from saracura.history import Applied, Transform
from saracura.history.steps import ValueRanges
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.stored import require, stored


@stored("transform.rescale")
@dataclass(frozen=True, eq=False)
class Rescale(Transform):
    """x becomes (x − origin) / unit × scale + shift or, where the unit is 0, just 0. Dates become plain numbers."""

    positions: Ints
    origins: Floats
    units: Floats
    scale: float = 1.0
    shift: float = 0.0

    def validate(self) -> None:
        require(self.positions.shape == self.origins.shape == self.units.shape == (len(self.positions),))

    def apply(self, data: Dataset) -> Dataset:
        positions = self.positions.tolist()
        data = data.with_stored(positions, convert_columns(data, positions, self._convert))
        dates = self.positions[data.kinds[Kind.DATE][self.positions]].tolist()
        return (
            data.replace_columns({j: (Attribute(data.attributes[j].name), data.stored[j]) for j in dates})
            if dates
            else data
        )

    def value_ranges(self, low: float, high: float) -> ValueRanges:
        """The ranges of the attributes, given that nearly all training values come out between `low` and `high`."""
        varies = (self.units != 0) & (self.scale != 0)
        after = np.tile([low, high], (varies.sum(), 1))
        before = (after - self.shift) / (self.scale or 1) * self.units[varies, None] + self.origins[varies, None]
        return ValueRanges(self.positions[varies], np.sort(before), np.sort(after))

    def _convert(self, old: Floats, indices: Ints) -> Floats:
        units = self.units[indices]
        new = old - self.origins[indices, None]
        new /= np.where(units, units, 1)[:, None]
        if self.scale != 1 or self.shift:
            new *= self.scale
            new += self.shift
        new[units == 0] = np.where(np.isnan(old[units == 0]), np.nan, 0.0)
        return new


def rescale(
    data: Dataset,
    with_class: bool,
    measure: Callable[[Floats, Floats], Floats],
    scale: float = 1.0,
    shift: float = 0.0,
) -> Applied:
    """Rescale every numeric attribute by the origin and unit that `measure` finds for each column of a block."""
    positions = data.numeric_among(pick_attributes(data, with_class=with_class))
    origins, units = measure_columns(data, positions, measure).T.copy()
    return Applied.of(Rescale(np.array(positions, np.int64), origins, units, scale, shift), data)
