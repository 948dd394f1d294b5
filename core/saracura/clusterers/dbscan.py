"""DBSCAN, by scikit-learn: Ester, Kriegel, Sander and Xu (1996), "A density-based algorithm for discovering clusters
in large spatial databases with noise"."""

from dataclasses import dataclass
from decimal import ROUND_UP, Context
from typing import Annotated

import numpy as np

from saracura.compute.jobs import count_cores, progress
from saracura.data import Dataset
from saracura.data.validation import is_within
from saracura.distance.k_nearest import find_k_nearest
from saracura.distance.space import FeatureSpace, sample_fix, sample_rows
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message, join_messages
from saracura.runtime.stored import require, stored
from saracura.schemes import Option
from saracura.schemes.families.clusterer import MAX_CLUSTERS, NOISE, Clusterer, ClusterModel

# The library keeps every pair of neighbours, in 8 bytes.
MAX_PAIRS = 250_000_000
PROBES = 1000
# Rows exactly the radius apart are neighbours, however the distance was rounded.
SLACK = 1e-7


@stored("model.dbscan")
@dataclass(frozen=True, eq=False)
class DensityModel(ClusterModel):
    radius: float
    core_values: Floats
    core_clusters: Ints

    def validate(self) -> None:
        super().validate()
        require(self.space.fits(self.core_values), self.core_clusters.shape == self.core_values.shape[1:])
        require(is_within(self.core_clusters, 0, self.n_clusters))

    def _assign(self, data: Dataset) -> Ints:
        if not self.n_clusters:
            return np.full(len(data), NOISE)
        rows, distances = find_k_nearest(self.space.distance, self.core_values, self.space.values(data), 1)
        return np.where(distances[:, 0] <= self.radius + SLACK, self.core_clusters[rows[:, 0]], NOISE)

    def notes(self) -> list[str]:
        advice = Message("Every row is noise: try a larger radius, or fewer rows within it.")
        return [
            join_messages([Message("The radius is {radius:g}.", radius=self.radius), "" if self.n_clusters else advice])
        ]

    def describe(self) -> str:
        noise = np.count_nonzero(self.assignments == NOISE)
        core = len(self.core_clusters)
        return (
            f"DBSCAN\n\nRadius:       {self.radius:g}\nClusters:     {self.n_clusters}\nCore rows:    {core}\n"
            f"Border rows:  {len(self.assignments) - core - noise}\nNoise:        {noise}\n"
        )


@dataclass(frozen=True)
class DBSCAN(Clusterer):
    """Find dense regions of any shape, and leave the rows between them as noise.

    A row with enough rows within the radius is a core row. Core rows near each other form a cluster, together with
    the rows within their reach. Numbers are scaled from 0 to 1, so a radius of 0.1 is a tenth of an attribute's
    range. Missing values are filled first. A new row joins its nearest core row, if that is within the radius.

    It comes from scikit-learn, and takes up to 250 million pairs of neighbours.
    """

    leaves_noise = True
    weka_fixed = {"-A": "weka.core.EuclideanDistance -R first-last"}  # noqa: RUF012

    radius: Annotated[
        float | None,
        Option(
            "How near a neighbour must be. Left empty, it is put where the rows' distances to their neighbours turn "
            "sharply upwards.",
            flag="-E",
            low=0,
            label="Radius (epsilon)",
        ),
    ] = None
    min_points: Annotated[
        int,
        Option("A core row has this many within the radius, itself included.", flag="-M", low=1, label="Least rows"),
    ] = 6

    def _fit(self, data: Dataset, space: FeatureSpace) -> DensityModel:
        values = space.values(data)
        radius = _find_knee(space, values, self.min_points) if self.radius is None else self.radius
        self._check_pairs(space, values, radius)
        progress(Message("Growing clusters"))
        from sklearn.cluster import DBSCAN as Library

        found = Library(radius + SLACK, min_samples=self.min_points, n_jobs=count_cores() if len(data) > PROBES else 1)
        found.fit(space.points(values), sample_weight=data.weights if data.is_weighted else None)
        assignments, core = found.labels_.astype(np.int64), found.core_sample_indices_
        if (count := int(assignments.max()) + 1) > MAX_CLUSTERS:
            raise SaracuraError(
                Message(
                    "A radius of {radius:g} gives {count:,} clusters, and the limit is {limit:,}. Give a larger "
                    "radius, or ask for more rows within it.",
                    radius=radius,
                    count=count,
                    limit=MAX_CLUSTERS,
                )
            )
        return DensityModel(space, count, assignments, radius, values[:, core], assignments[core])

    def _check_pairs(self, space: FeatureSpace, values: Floats, radius: float) -> None:
        rows = values.shape[1]
        if rows**2 <= MAX_PAIRS:
            return
        probes = values[:, sample_rows(rows, 2 * PROBES)]
        pairs = (space.distance.pairwise(probes[:, ::2], probes[:, 1::2]) <= radius + SLACK).mean() * rows**2
        if pairs > MAX_PAIRS:
            raise SaracuraError(
                Message(
                    "With a radius of {radius:g}, the {rows:,} rows have about {pairs:,.0f} million pairs of "
                    "neighbours, and {name} takes {limit} million. Take a sample, or a smaller radius.",
                    radius=radius,
                    rows=rows,
                    pairs=pairs / 1000000.0,
                    name=self.name,
                    limit=MAX_PAIRS // 10**6,
                ),
                sample_fix(rows, int(rows * (MAX_PAIRS / pairs) ** 0.5 / 2)),
            )


def _find_knee(space: FeatureSpace, values: Floats, min_points: int) -> float:
    """The radius that the paper has one read off the sorted distances at which rows become core rows.

    The knee is the point of that curve that lies farthest below its chord.
    """
    rows = values.shape[1]
    distances = find_k_nearest(
        space.distance, values, values[:, sample_rows(rows, PROBES)], min(max(min_points, 2), rows)
    )[1]
    reach = np.sort(distances[:, -1])
    knee = reach[(np.linspace(reach[0], reach[-1], len(reach)) - reach).argmax()]
    radius = max(knee, np.median(reach))
    if not radius and np.count_nonzero(reach) > len(reach) / 100:
        # Most rows have copies, but far from all, as with whole numbers. Clusters must reach the next value.
        radius = reach[reach > 0][0] * np.sqrt(2)
    return float(Context(prec=3, rounding=ROUND_UP).create_decimal(f"{radius:.12g}"))
