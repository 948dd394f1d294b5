"""Breunig, Kriegel, Ng and Sander (2000), "LOF: identifying density-based local outliers"."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from saracura.data import Dataset
from saracura.distance.k_nearest import find_k_nearest
from saracura.distance.space import FeatureSpace
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.stored import require, stored
from saracura.schemes import Option
from saracura.schemes.families.detector import Detector, DetectorModel, OutlierScores
from saracura.text.layout import english_count

PIECE_CELLS = 1 << 20


@stored("model.lof")
@dataclass(frozen=True, eq=False)
class LocalDensityModel(DetectorModel):
    values: Floats
    neighbours: int
    k_distances: Floats
    densities: Floats

    def validate(self) -> None:
        require(self.space.fits(self.values), 0 < self.neighbours <= self.values.shape[1])
        require(self.k_distances.shape == self.densities.shape == self.values.shape[1:])

    def _score_samples(self, data: Dataset) -> OutlierScores:
        queries = self.space.values(data)
        return self.compare_densities(queries, *_neighbours(self.space, self.values, queries, self.neighbours))

    def compare_densities(self, queries: Floats, rows: Ints, distances: Floats) -> OutlierScores:
        factors = self.densities[rows].mean(axis=1) / _densities(self.k_distances, rows, distances)
        return OutlierScores.of(factors, self._contributions(queries, rows))

    def _contributions(self, queries: Floats, rows: Ints) -> Floats:
        """Each attribute's part in the squared distances to the neighbours."""
        contributions = np.empty((len(rows), len(queries)))
        scaled = np.ascontiguousarray(self.space.distance.scale(self.values).T)
        # Two labels differ just as the numbers 0 and 1 do.
        nominal = np.flatnonzero([len(each.labels) > 2 for each in self.space.header.attributes])
        asked, step = self.space.distance.scale(queries).T, max(1, PIECE_CELLS // (len(queries) * rows.shape[1]))
        for start in range(0, len(rows), step):
            differences = scaled[rows[start : start + step]]
            differences -= asked[start : start + step, None]
            differences[..., nominal] = differences[..., nominal] != 0
            contributions[start : start + step] = np.einsum("ijk,ijk->ik", differences, differences)
        return contributions

    def describe(self) -> str:
        neighbours = english_count(self.neighbours, "neighbour")
        return f"Local outlier factor, from {neighbours} among {len(self.densities):,} rows\n"


@dataclass(frozen=True)
class LOF(Detector):
    """Find rows that lie in a much emptier place than their neighbours do.

    The local outlier factor is about 1 inside a cluster, however dense, and 2 for a row whose neighbours are twice as
    crowded as it is. It finds rows that are odd only for their surroundings. Numbers are scaled by the range of
    their middle 90%, and missing values are filled first. Past 100,000 rows it is slow, and IsolationForest is not.
    """

    neighbours: Annotated[
        int,
        Option("How many rows each is compared with. A group no larger can still be odd.", flag="-K", low=1, high=500),
    ] = 20

    @property
    def threshold(self) -> float:
        return 2.0

    def _fit(self, data: Dataset, space: FeatureSpace) -> tuple[LocalDensityModel, OutlierScores]:
        # Among all the rows of a small table, the odd one would be everyone's neighbour and would look like them.
        values, k = space.values(data), max(1, min(self.neighbours, len(data) // 2))
        rows, distances = _neighbours(space, values, values, k)
        # A row with k copies would be infinitely dense, so it is made twice as dense as the usual row.
        reach = distances[:, -1]
        k_distances = np.where(reach > 0, reach, np.median(reach[reach > 0]) / 2 if reach.any() else 1.0)
        model = LocalDensityModel(space, values, k, k_distances, _densities(k_distances, rows, distances))
        return model, model.compare_densities(values, rows, distances)


def _neighbours(space: FeatureSpace, values: Floats, queries: Floats, k: int) -> tuple[Ints, Floats]:
    """The k nearest rows. A training row just like the query is taken for the query itself, and left out."""
    rows, distances = find_k_nearest(space.distance, values, queries, min(k + 1, values.shape[1]))
    if rows.shape[1] == k:
        return rows, distances
    is_known = distances[:, :1] == 0
    return np.where(is_known, rows[:, 1:], rows[:, :-1]), np.where(is_known, distances[:, 1:], distances[:, :-1])


def _densities(k_distances: Floats, rows: Ints, distances: Floats) -> Floats:
    """The local reachability density."""
    densities: Floats = 1 / np.maximum(k_distances[rows], distances).mean(axis=1)
    return densities
