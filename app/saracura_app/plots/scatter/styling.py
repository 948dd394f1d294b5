"""How a table's rows look as points: their colour, size and jitter."""

from dataclasses import dataclass

import numpy as np

from saracura.data import Dataset
from saracura.runtime.arrays import Floats, Ints
from saracura_app import theme
from saracura_app.plots.legend import Key, class_keys, missing_key
from saracura_app.plots.scatter.points import colour_scale, noise, to_coordinates


@dataclass(frozen=True, eq=False)
class Styling:
    data: Dataset
    colour: int | None
    """The attribute that gives each row its colour."""
    keys: list[Key]
    kinds: Ints
    legend: list[Key]
    size: float = 6
    jitter: float = 0
    """The jitter, as a share of each axis."""

    @classmethod
    def of(cls, data: Dataset, colour: int | None) -> "Styling":
        if colour is None:
            return cls(data, None, [Key("", theme.series_colour(0), "o")], np.zeros(len(data), np.int32), [])
        if data.attributes[colour].is_nominal:
            keys = legend = class_keys(data.attributes[colour])
            kinds = data.column(colour)
        else:
            keys, kinds, legend = colour_scale(data.column(colour))
        return cls(data, colour, keys, kinds, [*legend, missing_key()] if (kinds < 0).any() else legend)

    @property
    def round_legend(self) -> list[Key]:
        """For pictures too small to show the markers' shapes."""
        return [key._replace(symbol="o") for key in self.legend]

    def coordinates(self, j: int, seed: int) -> tuple[Floats, tuple[float, float]]:
        """Each row's coordinate on an attribute's axis, and a range that holds them all."""
        attribute, column = self.data.attributes[j], self.data.column(j)
        if attribute.is_nominal:
            return to_coordinates(attribute, column, seed, min(0.4 + 4 * self.jitter, 1)), (
                -0.6,
                len(attribute.labels) - 0.4,
            )
        finite = np.isfinite(column)
        known = column if finite.all() else column[finite]
        low, high = (float(known.min()), float(known.max())) if len(known) else (0.0, 1.0)
        width = (high - low) or max(abs(high), 1.0)
        margin = width * (0.06 + self.jitter / 2)
        coordinates = column + noise(len(column), seed) * (width * self.jitter) if self.jitter else column
        return coordinates, (low - margin, high + margin)
