"""k-means: Lloyd (1982), "Least squares quantization in PCM", with the modes of Huang (1998) for labels."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated

import numpy as np

from saracura.compute.java_random import JavaRandom
from saracura.compute.jit import fast, kernel
from saracura.compute.jobs import progress, run_in_chunks
from saracura.data import Dataset
from saracura.distance.scan import Scan
from saracura.distance.space import FeatureSpace
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.messages import Message
from saracura.runtime.numbers import format_like_java
from saracura.runtime.stored import require, stored
from saracura.schemes import Option
from saracura.schemes.families.clusterer import MAX_CLUSTERS, Clusterer, ClusterModel, compute_modes
from saracura.text.centres import format_centroids, format_row


@stored("model.simple_k_means")
@dataclass(frozen=True, eq=False)
class KMeansModel(ClusterModel):
    centres: Floats
    """(n_attributes, n_clusters)."""
    initial_centres: Floats
    sizes: Floats
    iterations: int
    squared_error: float

    def validate(self) -> None:
        super().validate()
        require(self.space.fits(self.centres), self.centres.shape[1] == self.n_clusters > 0)

    def _assign(self, data: Dataset) -> Ints:
        distance = self.space.distance
        return Scan.euclidean(distance, self.space.values(data)).assign_nearest(distance.scale(self.centres))[0]

    def describe(self) -> str:
        starts = "\n".join(
            f"Cluster {k}: {format_row(self.space, start)}" for k, start in enumerate(self.initial_centres.T)
        )
        return (
            f"\nkMeans\n======\n\nNumber of iterations: {self.iterations}\n"
            f"Within cluster sum of squared errors: {format_like_java(self.squared_error)}\n\n"
            f"Initial starting points (random):\n\n{starts}\n\nMissing values globally replaced with mean/mode\n\n"
            f"Final cluster centroids:\n{format_centroids(self.space, self.centres, self.sizes)}\n\n\n"
        )


@dataclass(frozen=True)
class SimpleKMeans(Clusterer):
    """Put each row with the nearest of k centres, and move the centres until nothing changes.

    A centre holds its rows' means and commonest labels. Numbers are scaled by their range, and missing values are
    filled first. The centres start at rows drawn at random, so another seed may find better clusters: look for a
    smaller squared error. A cluster that loses all its rows is dropped.
    """

    weka_fixed = {"-init": "0", "-A": "weka.core.EuclideanDistance -R first-last"}  # noqa: RUF012
    weka_ignored = {  # noqa: RUF012
        **dict.fromkeys(("-max-candidates", "-periodic-pruning", "-min-density", "-t1", "-t2"), True),
        **dict.fromkeys(("-O", "-V", "-fast"), False),
    }

    clusters: Annotated[int, Option("How many clusters to find.", flag="-N", low=1, high=MAX_CLUSTERS)] = 2
    iterations: Annotated[
        int,
        Option(
            "Stop after this many rounds, even if rows still move.",
            flag="-I",
            low=1,
            limit=2**31 - 1,
            label="Most iterations",
        ),
    ] = 500
    seed: Annotated[int, Option("Decides at which rows the centres start.", flag="-S")] = 10

    def _fit(self, data: Dataset, space: FeatureSpace) -> KMeansModel:
        return self.fit_values(space, space.values(data), np.array(data.weights))

    def fit_values(self, space: FeatureSpace, values: Floats, weights: Floats) -> KMeansModel:
        scan, scale = Scan.euclidean(space.distance, values), space.distance.scale
        starts, order = _starts(values, self.clusters, self.seed)
        centres = starts
        assignments = np.zeros(len(weights), np.int64)
        for iteration in range(1, self.iterations + 1):
            progress(Message("Iteration {iteration}", iteration=iteration))
            before, (assignments, squares) = assignments, scan.assign_nearest(scale(centres))
            sizes = np.bincount(assignments, weights, centres.shape[1]).astype(np.float64)
            moved = _update_centres(space, values, weights, assignments, sizes, order)[:, sizes > 0]
            is_still, centres = np.array_equal(moved, centres), moved
            if np.array_equal(before, assignments):
                break
        if not is_still:
            assignments, squares = scan.assign_nearest(scale(centres))
        # Weka squares each distance again, and adds them up cluster by cluster.
        error = np.bincount(assignments[order], (np.square(np.sqrt(squares)) * weights)[order]).cumsum()[-1]
        count = centres.shape[1]
        return KMeansModel(space, count, assignments, centres, starts, sizes[sizes > 0], iteration, float(error))


def _starts(values: Floats, count: int, seed: int) -> tuple[Floats, Ints]:
    """The first distinct rows of a shuffle, read from its end, and the order in which drawing them leaves the rows.

    Weka adds up in that order, and the last bit of a mean can decide a tie.
    """
    rows = np.arange(values.shape[1])
    found: dict[bytes, int] = {}
    drawn = 0
    for row in JavaRandom(seed).shuffle(rows)[::-1]:
        if len(found) == count:
            break
        found.setdefault((values[:, row] + 0.0).tobytes(), row)
        drawn += 1
    return values[:, list(found.values())], JavaRandom(seed).shuffle(rows, min(drawn, len(rows) - 1))


def _update_centres(
    space: FeatureSpace, values: Floats, weights: Floats, assignments: Ints, sizes: Floats, order: Ints
) -> Floats:
    centres = np.zeros((len(values), len(sizes)))
    if not space.nominal.all():
        add_up = partial(fast(_add_up, values.size), values, weights, assignments, order, centres)
        run_in_chunks(add_up, len(values), values.size)
        centres /= np.where(sizes > 0, sizes, 1)
    for j in np.flatnonzero(space.nominal):
        centres[j] = compute_modes(
            values[j], weights, assignments, len(sizes), len(space.header.attributes[j].labels) or 1
        )
    return centres


@kernel
def _add_up(
    values: Floats, weights: Floats, assignments: Ints, order: Ints, sums: Floats, first: int, last: int
) -> None:
    own = np.zeros((sums.shape[1], last - first))
    columns = values[first:last]
    for i in order:
        k, weight = assignments[i], weights[i]
        for j in range(len(columns)):
            own[k, j] += weight * columns[j, i]
    for j in range(len(columns)):
        for k in range(len(own)):
            sums[first + j, k] = own[k, j]
