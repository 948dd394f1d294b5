"""Rows placed on their first two principal components, for a picture."""

from dataclasses import dataclass

import numpy as np

from saracura.data import Dataset
from saracura.distance.space import Space, some_rows
from saracura.runtime.arrays import Floats
from saracura.stats.pca import components_of

SAMPLE = 2000
PIECE_CELLS = 1 << 21


@dataclass(frozen=True, eq=False)
class Projection:
    """The components are those of the space, so distances in the picture are as near as can be to those in it."""

    places: Floats
    """A line for each of the two components."""
    shares: Floats
    """How much of the variance each explains."""

    @classmethod
    def of(cls, space: Space, data: Dataset) -> "Projection":
        values = space.values(data)
        components = components_of(space.points(values[:, some_rows(len(data), SAMPLE)]))
        count, step = min(len(components.axes), 2), max(1, PIECE_CELLS // len(components.centre))
        places = np.zeros((2, len(data)))
        for start in range(0, len(data), step):
            piece = slice(start, start + step)
            places[:count, piece] = components.project(space.points(values[:, piece]), count).T
        return cls(places, np.append(components.shares, [0, 0])[:2])
