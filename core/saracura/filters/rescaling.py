"""The linear change of scale that Normalize and Standardize both end in."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from saracura.data import Applied, Attribute, Dataset, Kind, Transform
from saracura.data.blocks import converted, measured
from saracura.filters.common import picked
from saracura.runtime.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Rescale(Transform):
    """x becomes (x − origin) / unit × scale + shift or, where the unit is 0, just 0. Dates become plain numbers."""

    positions: Ints
    origins: Floats
    units: Floats
    scale: float = 1.0
    shift: float = 0.0

    def apply(self, data: Dataset) -> Dataset:
        positions = self.positions.tolist()
        olds = (data.attributes[j] for j in positions)
        attributes = (Attribute(old.name) if old.kind is Kind.DATE else old for old in olds)
        columns = converted(data, positions, self._converted)
        return data.replaced(dict(zip(positions, zip(attributes, columns, strict=True), strict=True)))

    def _converted(self, old: Floats, places: Ints) -> Floats:
        units = self.units[places]
        new = old - self.origins[places, None]
        new /= np.where(units, units, 1)[:, None]
        if self.scale != 1 or self.shift:
            new *= self.scale
            new += self.shift
        new[units == 0] = np.where(np.isnan(old[units == 0]), np.nan, 0.0)
        return new


def rescaled(
    data: Dataset,
    with_class: bool,
    measure: Callable[[Floats, Floats], Floats],
    scale: float = 1.0,
    shift: float = 0.0,
) -> Applied:
    """Rescale every numeric attribute by the origin and unit that `measure` finds in each line of a block."""
    positions = [j for j in picked(data, with_class=with_class) if data.attributes[j].is_numeric]
    origins, units = measured(data, positions, measure).T.copy()
    return Applied.of(Rescale(np.array(positions, np.int64), origins, units, scale, shift), data)
