"""ReliefF and, for a numeric class, RReliefF.

Robnik-Šikonja and Kononenko, "Theoretical and empirical analysis of ReliefF and RReliefF" (2003).
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np

from saracura.compute.java_random import JavaRandom
from saracura.compute.jit import repeating
from saracura.compute.jobs import parallel_map
from saracura.data import Dataset
from saracura.data.columns import label_weights
from saracura.data.limits import check_feature_matrix_size
from saracura.data.matrix import count_labels, feature_matrix
from saracura.distance.metric import Distance
from saracura.distance.scan import QUERIES, Scan
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.messages import Message
from saracura.schemes import Option
from saracura.schemes.families.selection import AttributeEvaluator

CELLS_PER_TASK = 20_000_000
SLOTS_PER_TASK = 200_000


class Neighbours(NamedTuple):
    probes: Ints
    rows: Ints
    """What `Scan.find_nearest_by_class` gives for the probes."""


@dataclass(frozen=True)
class ReliefFAttributeEval(AttributeEvaluator):
    """Score each attribute by how well it tells a row from its nearest neighbours of other classes.

    Unlike the other rankers, it finds attributes that matter only together. Its time grows with the square of the
    number of rows, so give a long table a sample size.
    """

    measure = Message("Relief weight")

    sample: Annotated[
        int | None, Option("How many rows to try. Empty tries all.", flag="-M", low=-1, label="Sample size")
    ] = None
    seed: Annotated[int, Option("The same seed gives the same sample.", flag="-D")] = 1
    neighbours: Annotated[int, Option("How many neighbours to take of each class.", flag="-K", low=1)] = 10
    by_distance: Annotated[
        bool, Option("Let nearer neighbours count for more.", flag="-W", label="Weight by distance")
    ] = False
    sigma: Annotated[int, Option("Weighted by distance, about how many neighbours matter.", flag="-A", low=1)] = 2

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.sample is not None and self.sample < 1:
            object.__setattr__(self, "sample", None)

    def check(self, data: Dataset) -> None:
        super().check(data)
        check_feature_matrix_size(data)

    def _scores(self, data: Dataset) -> Floats:
        data = data if data.weights.all() else data.take(data.weights > 0)
        probes = np.arange(len(data))
        if self.sample and self.sample < len(data):
            # Weka draws by a remainder, and a row may come twice.
            random = JavaRandom(self.seed)
            probes = np.array([abs(random.next_int()) % len(data) for _ in range(self.sample)])
        return self._for_labels(data, probes) if data.class_attribute.is_nominal else self._for_numbers(data, probes)

    def _for_labels(self, data: Dataset, probes: Ints) -> Floats:
        """Differences from near misses count for an attribute, and differences from near hits against it."""

        def pull(near: Neighbours) -> Floats:
            own = data.target[near.probes]
            others = np.where(priors[own] < 1, 1 - priors[own], 1)
            shares = priors / others[:, None] if len(priors) > 2 else np.ones((len(own), len(priors)))
            shares[np.arange(len(own)), own] = -1
            return _sum_differences(scan, near, self._influence(near, data) * shares[:, :, None])

        scan, counts = _make_scan(data), label_weights(data, data.class_position)
        priors = counts / counts.sum()
        total = self._sum_over_neighbours(pull, scan, probes, data.target.copy(), len(priors))
        return total / float(data.weights[probes].sum())

    def _for_numbers(self, data: Dataset, probes: Ints) -> Floats:
        """How much an attribute differs when the class does, less how much when the class does not."""

        def pull(near: Neighbours) -> Floats:
            influence = self._influence(near, data)
            apart = influence * np.abs(target[near.rows] - target[near.probes, None, None])
            return np.array([np.append(_sum_differences(scan, near, each), each.sum()) for each in (influence, apart)])

        scan = _make_scan(data)
        target = np.nan_to_num(_make_scan(data.select([data.class_position]).with_class(None)).values[0])
        always, apart = self._sum_over_neighbours(pull, scan, probes, np.zeros(len(data), np.int32), 1)
        class_apart = apart[-1]
        class_alike = data.weights[probes].sum() - class_apart
        return apart[:-1] / (class_apart or 1) - (always - apart)[:-1] / (class_alike or 1)  # type: ignore[no-any-return]

    def _sum_over_neighbours(
        self, work: Callable[[Neighbours], Floats], scan: Scan, probes: Ints, classes: Ints, n_classes: int
    ) -> Floats:
        """The sum of what `work` makes of the neighbours, which it gets a few probes at a time."""

        def task(part: Ints) -> Floats:
            return work(Neighbours(part, scan.find_nearest_by_class(part, classes, n_classes, k)))

        k = min(self.neighbours, int(np.bincount(classes).max()))
        tiles = max(1, CELLS_PER_TASK // QUERIES // scan.values.size)
        step = max(1, min(QUERIES * tiles, SLOTS_PER_TASK // (n_classes * k)))
        parts = [probes[start : start + step] for start in range(0, len(probes), step)]
        with repeating(len(parts)):
            return np.asarray(sum(parallel_map(task, parts, Message("Finding neighbours"), len(parts), not parts[1:])))

    def _influence(self, near: Neighbours, data: Dataset) -> Floats:
        """How much each neighbour counts among those of its class."""
        weights = (near.rows >= 0) * 1.0
        if self.by_distance:
            weights *= np.exp(-np.square(np.arange(weights.shape[-1]) / self.sigma))
        weights /= np.maximum(weights.sum(axis=-1, keepdims=True), 1)
        return weights * data.weights[near.probes, None, None]


def _make_scan(data: Dataset) -> Scan:
    """The inputs under ReliefF's distance, in which two unknown labels differ as often as two drawn at random."""
    points = feature_matrix(data, finite=False)
    points[np.isinf(points)] = np.nan
    return Scan.manhattan(Distance.of(data, points), points.T, 1 - 1 / np.maximum(count_labels(data), 1))


def _sum_differences(scan: Scan, near: Neighbours, weights: Floats) -> Floats:
    """For each attribute, the weighted sum of the differences between the probes and their neighbours."""
    used = weights != 0
    return scan.sum_differences(near.probes[used.nonzero()[0]], near.rows[used], weights[used])
