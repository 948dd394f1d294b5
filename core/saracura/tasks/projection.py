"""Rows placed on their first two principal components, for a picture."""

from dataclasses import dataclass

import numpy as np

from saracura.data import Dataset
from saracura.distance.space import FeatureSpace, sample_rows
from saracura.runtime.arrays import Floats
from saracura.stats.pca import fit_components

SAMPLE = 2000
PIECE_CELLS = 1 << 21


@dataclass(frozen=True, eq=False)
class Embedding:
    """Rows on the first two principal components of a feature space, which keeps its distances as far as can be."""

    coordinates: Floats
    """(2, n_rows)."""
    shares: Floats
    """How much of the variance each explains."""

    @classmethod
    def of(cls, space: FeatureSpace, data: Dataset) -> "Embedding":
        values = space.values(data)
        components = fit_components(space.points(values[:, sample_rows(len(data), SAMPLE)]))
        count, step = min(len(components.axes), 2), max(1, PIECE_CELLS // len(components.centre))
        coordinates = np.zeros((2, len(data)))
        for start in range(0, len(data), step):
            piece = slice(start, start + step)
            coordinates[:count, piece] = components.project(space.points(values[:, piece]), count).T
        return cls(coordinates, np.append(components.explained_variance_ratio, [0, 0])[:2])
