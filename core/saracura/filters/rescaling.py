"""The linear change of scale that Normalize and Standardize both end in."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from saracura.data import Applied, Attribute, Dataset, Kind, Transform
from saracura.data.columns import entries, known, with_entries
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
        changes = {}
        for j, origin, unit in zip(self.positions.tolist(), self.origins.tolist(), self.units.tolist(), strict=True):
            old, column = data.attributes[j], data.stored[j]
            values = self._converted(entries(column), origin, unit)
            changes[j] = Attribute(old.name) if old.kind is Kind.DATE else old, with_entries(column, values)
        return data.replaced(dict(changes))

    def _converted(self, old: Floats, origin: float, unit: float) -> Floats:
        if not unit:
            return np.where(np.isnan(old), np.nan, 0.0)
        new = old - origin
        new /= unit
        if self.scale != 1 or self.shift:
            new *= self.scale
            new += self.shift
        return new


def rescaled(
    data: Dataset,
    with_class: bool,
    measure: Callable[[Floats, Floats], tuple[float, float]],
    scale: float = 1.0,
    shift: float = 0.0,
) -> Applied:
    """Rescale every numeric attribute by the origin and unit that `measure` finds in its values and weights."""
    positions = [j for j in picked(data, with_class=with_class) if data.attributes[j].is_numeric]
    origins, units = (
        np.array([measure(*known(data, j, finite=True)) for j in positions], np.float64).reshape(-1, 2).T.copy()
    )
    return Applied.of(Rescale(np.array(positions, np.int64), origins, units, scale, shift), data)
