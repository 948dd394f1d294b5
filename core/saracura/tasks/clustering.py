"""Clustering a table, and the metrics by which the clusters are judged."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations

import numpy as np

from saracura.compute.jobs import progress
from saracura.data import Attribute, Dataset
from saracura.distance.space import FeatureSpace, drop_ignored, release_class, sample_rows
from saracura.history.arguments import Table, as_dataset
from saracura.models.dendrogram import HierarchyModel
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.display import Reportable
from saracura.runtime.messages import Message
from saracura.runtime.stored import stored
from saracura.schemes.families.clusterer import NOISE, Clusterer, ClusterModel, compute_centres

# The silhouette needs the distance between every two rows, so past this many it comes from a sample.
SILHOUETTE_ROWS = 2500
SILHOUETTE_CELLS = 4_000_000
MAX_TRIED = 5040


@stored("classes_to_clusters")
@dataclass(frozen=True, eq=False)
class ClassesToClusters:
    """Counts of rows as (n_classes, n_clusters), and the best pairing of clusters with classes."""

    counts: Ints
    noise: Ints
    """Each class's rows that are in no cluster."""
    classes: Ints
    """The class of each cluster, or -1. No two clusters have the same."""

    @classmethod
    def of(cls, data: Dataset, assignments: Ints, count: int) -> "ClassesToClusters | None":
        if data.class_index is None or not data.class_attribute.is_nominal or (data.target < 0).all():
            return None
        size = len(data.class_attribute.labels) + 1, count + 1
        cells = np.bincount((data.target + 1) * size[1] + assignments + 1, minlength=size[0] * size[1]).reshape(size)
        return cls(cells[1:, 1:].copy(), cells[1:, 0].copy(), _pair_with_classes(cells[1:, 1:]))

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
class Clustering(Reportable):
    scheme: Clusterer
    data: Dataset
    model: ClusterModel
    centres: Floats
    """The clusters' means and modes, as (n_attributes, n_clusters)."""
    squared_error: float
    """The sum of each row's squared distance from its centre."""
    silhouettes: Floats
    """The mean silhouette of each cluster's rows."""
    silhouette: float
    silhouette_rows: int
    by_class: ClassesToClusters | None

    @property
    def assignments(self) -> Ints:
        return self.model.assignments

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.assignments + 1, minlength=self.model.n_clusters + 1)[1:]

    @property
    def noise(self) -> int:
        return len(self.data) - int(self.sizes.sum())

    @property
    def attribute(self) -> Attribute:
        """The clusters as a nominal attribute."""
        return Attribute.nominal(
            Message("Cluster"), (Message("Cluster {number}", number=k) for k in range(self.model.n_clusters))
        )


@dataclass(frozen=True, eq=False)
class Elbow(Reportable):
    counts: Ints
    squared_errors: Floats
    silhouettes: Floats


def cluster(scheme: Clusterer | str, data: Table, ignore: str = "") -> Clustering:
    """Cluster the rows by every input but those in `ignore`, such as "1-3,age"."""
    scheme, data = Clusterer.of(scheme), release_class(as_dataset(data))
    return _evaluate(scheme, data, scheme.fit(drop_ignored(data, ignore)))


def with_count(result: Clustering, count: int) -> Clustering:
    """The same rows in another number of clusters."""
    return _evaluate(result.scheme.with_count(count), result.data, _refit(result, count))


def elbow(result: Clustering, max_clusters: int | None = None) -> Elbow:
    """The squared error and the silhouette of 1 cluster, 2 clusters and so on, as far as the rows can be parted."""
    max_clusters = max_clusters or min(max(10, result.model.n_clusters + 3), 30)
    space, weights = result.model.space, result.data.weights
    values = space.values(result.data)
    rows = _silhouette_rows(values)
    distances = space.distance.pairwise(values[:, rows], values[:, rows])
    metrics = {}
    for count in range(1, min(max_clusters, len(weights)) + 1):
        progress(Message("Trying {count}", count=count), count - 1, max_clusters)
        model = _refit(result, count)
        widths = _silhouette_widths(distances, model.assignments[rows], weights[rows], model.n_clusters)
        if model.n_clusters == count or model.n_clusters not in metrics:
            metrics[model.n_clusters] = _spread(space, values, weights, model)[1], _mean(widths, weights[rows])
    errors, silhouettes = np.array([metrics[count] for count in sorted(metrics)]).T
    return Elbow(np.array(sorted(metrics)), errors, silhouettes)


def _refit(result: Clustering, count: int) -> ClusterModel:
    if isinstance(result.model, HierarchyModel):
        return result.model.cut(count)
    used = result.data.select(map(result.data.index, result.model.space.names))
    return result.scheme.with_count(count).fit(used)


def _evaluate(scheme: Clusterer, data: Dataset, model: ClusterModel) -> Clustering:
    progress(Message("Measuring the clusters"))
    space, values = model.space, model.space.values(data)
    rows = _silhouette_rows(values)
    assignments, weights, sample = model.assignments[rows], data.weights[rows], values[:, rows]
    widths = _silhouette_widths(space.distance.pairwise(sample, sample), assignments, weights, model.n_clusters)
    means = np.array([_mean(widths[assignments == k], weights[assignments == k]) for k in range(model.n_clusters)])
    centres, error = _spread(space, values, data.weights, model)
    by_class = ClassesToClusters.of(data, model.assignments, model.n_clusters)
    return Clustering(scheme, data, model, centres, error, means, _mean(widths, weights), len(rows), by_class)


def _spread(space: FeatureSpace, values: Floats, weights: Floats, model: ClusterModel) -> tuple[Floats, float]:
    """The centres, and the squared error about them."""
    if not model.n_clusters:
        return np.empty((len(values), 0)), math.nan
    assignments, weights = model.assignments.clip(0), np.where(model.assignments == NOISE, 0, weights)
    centres, error = compute_centres(space, values, weights, assignments, model.n_clusters), 0.0
    for column, centre, width, nominal in zip(
        values, np.nan_to_num(centres), space.distance.widths, space.nominal, strict=True
    ):
        error += weights @ (
            column != centre[assignments] if nominal else np.square((column - centre[assignments]) / width)
        )
    return centres, float(error)


def _silhouette_rows(values: Floats) -> Ints:
    return sample_rows(values.shape[1], min(SILHOUETTE_ROWS, max(500, SILHOUETTE_CELLS // len(values))))


def _silhouette_widths(distances: Floats, assignments: Ints, weights: Floats, count: int) -> Floats:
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


def _pair_with_classes(counts: Ints) -> Ints:
    """The class of each cluster, such that the most rows are in the cluster of their class."""
    wide = counts if counts.shape[0] <= counts.shape[1] else counts.T
    rows = np.arange(len(wide))
    if math.perm(wide.shape[1], len(wide)) <= MAX_TRIED:
        # Trying them all takes less time than loading scipy.
        choices = np.array(list(permutations(range(wide.shape[1]), len(wide))), np.int64)
        columns = choices[wide[rows, choices].sum(axis=1).argmax()]
    else:
        from scipy.optimize import linear_sum_assignment

        columns = linear_sum_assignment(wide, maximize=True)[1]
    labels, clusters = (rows, columns) if wide is counts else (columns, rows)
    classes = np.full(counts.shape[1], -1)
    classes[clusters] = np.where(counts[labels, clusters] > 0, labels, -1)
    return classes
