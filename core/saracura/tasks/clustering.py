"""Clustering a table, and the figures by which the clusters are judged."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations

import numpy as np

from saracura.compute.jobs import progress
from saracura.data import Attribute, Dataset
from saracura.distance.space import Space, some_rows, without
from saracura.history import Document
from saracura.history.arguments import table_of
from saracura.models.dendrogram import HierarchyModel
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.stored import stored
from saracura.schemes.families.clusterer import NOISE, Clusterer, ClusterModel, centres_of

# The silhouette needs the distance between every two rows, so past this many it comes from a sample.
SILHOUETTE_ROWS = 2500
SILHOUETTE_CELLS = 4_000_000
MOST_TRIED = 5040


@stored("classes_to_clusters")
@dataclass(frozen=True, eq=False)
class ClassTable:
    """The rows of each class (a line) in each cluster (a column), and the best pairing of clusters with classes."""

    counts: Ints
    noise: Ints
    """Each class's rows that are in no cluster."""
    classes: Ints
    """The class of each cluster, or -1. No two clusters have the same."""

    @classmethod
    def of(cls, data: Dataset, assignments: Ints, count: int) -> "ClassTable | None":
        if data.class_index is None or not data.class_attribute.is_nominal or (data.target < 0).all():
            return None
        size = len(data.class_attribute.labels) + 1, count + 1
        cells = np.bincount((data.target + 1) * size[1] + assignments + 1, minlength=size[0] * size[1]).reshape(size)
        return cls(cells[1:, 1:].copy(), cells[1:, 0].copy(), _paired(cells[1:, 1:]))

    @property
    def total(self) -> int:
        return int(self.counts.sum() + self.noise.sum())

    @property
    def incorrect(self) -> int:
        """The rows outside the cluster of their class, noise included."""
        paired = np.flatnonzero(self.classes >= 0)
        return self.total - int(self.counts[self.classes[paired], paired].sum())


@stored("result.clustering")
@dataclass(frozen=True, eq=False)
class Clustering:
    scheme: Clusterer
    data: Dataset
    model: ClusterModel
    centres: Floats
    """Each cluster's means and commonest labels, in a column."""
    squared_error: float
    """The sum of each row's squared distance from its centre."""
    silhouettes: Floats
    """The mean of each cluster's rows."""
    silhouette: float
    silhouette_rows: int
    by_class: ClassTable | None

    @property
    def assignments(self) -> Ints:
        return self.model.assignments

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.assignments + 1, minlength=self.model.count + 1)[1:]

    @property
    def noise(self) -> int:
        return len(self.data) - int(self.sizes.sum())

    @property
    def attribute(self) -> Attribute:
        """Labels for the assignments."""
        return Attribute.nominal("Cluster", (f"Cluster {k}" for k in range(self.model.count)))


@dataclass(frozen=True, eq=False)
class Elbow:
    counts: Ints
    squared_errors: Floats
    silhouettes: Floats


def cluster(scheme: Clusterer | str, data: Dataset | Document, ignore: str = "") -> Clustering:
    """Cluster the rows by every attribute but the class and those in `ignore`, such as "1-3,age"."""
    scheme, data = Clusterer.of(scheme), table_of(data)
    return _judged(scheme, data, scheme.fit(without(data, ignore)))


def with_count(result: Clustering, count: int) -> Clustering:
    """The same rows in another number of clusters."""
    return _judged(result.scheme.with_count(count), result.data, _refitted(result, count))


def elbow(result: Clustering, most: int | None = None) -> Elbow:
    """The squared error and the silhouette of 1 cluster, 2 clusters and so on, as far as the rows can be parted."""
    most = most or min(max(10, result.model.count + 3), 30)
    space, weights = result.model.space, result.data.weights
    values = space.values(result.data)
    rows = _silhouette_rows(values)
    distances = space.distances(values[:, rows], values[:, rows])
    figures = {}
    for count in range(1, min(most, len(weights)) + 1):
        progress(f"Trying {count}", count - 1, most)
        model = _refitted(result, count)
        widths = _widths(distances, model.assignments[rows], weights[rows], model.count)
        if model.count == count or model.count not in figures:
            figures[model.count] = _spread(space, values, weights, model)[1], _mean(widths, weights[rows])
    errors, silhouettes = np.array([figures[count] for count in sorted(figures)]).T
    return Elbow(np.array(sorted(figures)), errors, silhouettes)


def _refitted(result: Clustering, count: int) -> ClusterModel:
    if isinstance(result.model, HierarchyModel):
        return result.model.cut(count)
    used = result.data.select(map(result.data.index, result.model.space.names))
    return result.scheme.with_count(count).fit(used)


def _judged(scheme: Clusterer, data: Dataset, model: ClusterModel) -> Clustering:
    progress("Measuring the clusters")
    space, values = model.space, model.space.values(data)
    rows = _silhouette_rows(values)
    assignments, weights, sample = model.assignments[rows], data.weights[rows], values[:, rows]
    widths = _widths(space.distances(sample, sample), assignments, weights, model.count)
    means = np.array([_mean(widths[assignments == k], weights[assignments == k]) for k in range(model.count)])
    centres, error = _spread(space, values, data.weights, model)
    by_class = ClassTable.of(data, model.assignments, model.count)
    return Clustering(scheme, data, model, centres, error, means, _mean(widths, weights), len(rows), by_class)


def _spread(space: Space, values: Floats, weights: Floats, model: ClusterModel) -> tuple[Floats, float]:
    """The centres, and the squared error about them."""
    if not model.count:
        return np.empty((len(values), 0)), math.nan
    assignments, weights = model.assignments.clip(0), np.where(model.assignments == NOISE, 0, weights)
    centres, error = centres_of(space, values, weights, assignments, model.count), 0.0
    for line, centre, width, nominal in zip(values, np.nan_to_num(centres), space.widths, space.nominal, strict=True):
        error += weights @ (line != centre[assignments] if nominal else np.square((line - centre[assignments]) / width))
    return centres, float(error)


def _silhouette_rows(values: Floats) -> Ints:
    return some_rows(values.shape[1], min(SILHOUETTE_ROWS, max(500, SILHOUETTE_CELLS // len(values))))


def _widths(distances: Floats, assignments: Ints, weights: Floats, count: int) -> Floats:
    """Each row's silhouette, after Rousseeuw (1987). It is NaN for noise, and where there is no second cluster."""
    members = (assignments[:, None] == np.arange(count)) * weights[:, None]
    totals, rows = members.sum(axis=0), np.arange(len(assignments))
    if np.count_nonzero(totals) < 2:
        return np.full(len(rows), np.nan)
    sums, fellows = distances @ members, totals[assignments] - weights
    with np.errstate(all="ignore"):
        within, means = sums[rows, assignments] / fellows, np.where(totals > 0, sums / totals, np.inf)
        means[rows, assignments] = np.inf
        between = means.min(axis=1)
        widths = np.nan_to_num((between - within) / np.maximum(within, between))
    return np.where(assignments == NOISE, np.nan, np.where(fellows > 0, widths, 0))


def _mean(widths: Floats, weights: Floats) -> float:
    total = weights[~np.isnan(widths)].sum()
    return float(np.nan_to_num(widths) @ weights / total) if total else math.nan


def _paired(counts: Ints) -> Ints:
    """The class of each cluster, such that the most rows are in the cluster of their class."""
    wide = counts if counts.shape[0] <= counts.shape[1] else counts.T
    lines = np.arange(len(wide))
    if math.perm(wide.shape[1], len(wide)) <= MOST_TRIED:
        # Trying them all takes less time than loading scipy.
        choices = np.array(list(permutations(range(wide.shape[1]), len(wide))), np.int64)
        columns = choices[wide[lines, choices].sum(axis=1).argmax()]
    else:
        from scipy.optimize import linear_sum_assignment

        columns = linear_sum_assignment(wide, maximize=True)[1]
    labels, clusters = (lines, columns) if wide is counts else (columns, lines)
    classes = np.full(counts.shape[1], -1)
    classes[clusters] = np.where(counts[labels, clusters] > 0, labels, -1)
    return classes
