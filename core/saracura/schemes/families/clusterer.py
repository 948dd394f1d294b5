"""The family of clusterers, and the models that they fit."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np

from saracura.data import Dataset
from saracura.data.validation import is_within
from saracura.distance.space import FeatureSpace, check_points
from saracura.history.arguments import Table, as_dataset
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.messages import Message
from saracura.runtime.stored import require
from saracura.schemes.fitted import FittedScheme
from saracura.schemes.scheme import Scheme

NOISE = -1
"""The cluster of a row that belongs to none."""
MAX_CLUSTERS = 1000


@dataclass(frozen=True, eq=False)
class ClusterModel(FittedScheme):
    """What a clusterer learned. Clusters are numbered from 0."""

    space: FeatureSpace
    n_clusters: int
    assignments: Ints
    """The cluster of each training row."""

    def validate(self) -> None:
        require(0 <= self.n_clusters <= len(self.assignments), is_within(self.assignments, NOISE, self.n_clusters))

    def assign(self, data: Table) -> Ints:
        """The cluster of each new row. Rows are matched to the training table by attribute name and label text."""
        data = as_dataset(data)
        return self._assign(data) if len(data) else np.empty(0, np.int64)

    @abstractmethod
    def _assign(self, data: Dataset) -> Ints: ...

    def notes(self) -> list[str]:
        """What the user should know about how the model was fitted."""
        return []


@dataclass(frozen=True)
class Clusterer(Scheme):
    """A scheme that groups similar rows. It never looks at the class."""

    family = "clusterer"
    noun = Message("a clusterer")
    group = "clusterers"
    leaves_noise: ClassVar[bool] = False

    def check(self, data: Dataset) -> None:
        super().check(data)
        check_points(self.name, data)

    def fit(self, data: Table) -> ClusterModel:
        self.check(data := as_dataset(data))
        return self._fit(data, FeatureSpace.of(data))

    @abstractmethod
    def _fit(self, data: Dataset, space: FeatureSpace) -> ClusterModel: ...

    @property
    def takes_count(self) -> bool:
        """Whether the clusterer can be told how many clusters to find, by an option named `clusters`."""
        return hasattr(self, "clusters")

    def with_count(self, count: int) -> Self:
        changes: dict[str, Any] = {"clusters": count}
        return replace(self, **changes)


def renumber_by_first_row(groups: Ints) -> Ints:
    """The same groups, numbered in the order in which their first rows come."""
    _, first, numbers = np.unique(groups, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[numbers]


def compute_centres(space: FeatureSpace, values: Floats, weights: Floats, assignments: Ints, count: int) -> Floats:
    """The clusters' means and modes, as (n_attributes, n_clusters). No row may be noise; no weight gives NaN."""
    totals = np.bincount(assignments, weights, count)
    centres = np.empty((len(values), count))
    for centre, column, attribute in zip(centres, values, space.header.attributes, strict=True):
        if attribute.is_nominal:
            centre[:] = compute_modes(column, weights, assignments, count, len(attribute.labels) or 1)
        else:
            centre[:] = np.bincount(assignments, column * weights, count) / np.where(totals > 0, totals, 1)
    centres[:, totals == 0] = np.nan
    return centres


def compute_modes(labels: Floats, weights: Floats, assignments: Ints, count: int, size: int) -> Ints:
    """Each cluster's heaviest label among `size` labels; the first, where some tie."""
    cells = np.bincount(assignments * size + labels.astype(np.int64), weights, count * size)
    heaviest: Ints = cells.reshape(count, size).argmax(axis=1)
    return heaviest
