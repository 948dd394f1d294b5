"""Agglomerative clustering, by scipy: Müllner (2011), "Modern hierarchical, agglomerative clustering algorithms"."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np

from saracura.compute.jobs import progress
from saracura.data import Dataset
from saracura.distance.k_nearest import find_k_nearest
from saracura.distance.space import FeatureSpace, sample_fix
from saracura.models.dendrogram import Dendrogram, HierarchyModel
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.runtime.stored import require, stored
from saracura.schemes import Option
from saracura.schemes.families.clusterer import MAX_CLUSTERS, Clusterer
from saracura.text.layout import english_count

# scipy holds the distances between all pairs twice, which for this many rows takes 1.8 GB.
MAX_ROWS = 15_000
MAX_LISTED = 10


@stored("model.hierarchical_clusterer")
@dataclass(frozen=True, eq=False)
class LinkageModel(HierarchyModel):
    values: Floats

    def validate(self) -> None:
        super().validate()
        require(self.space.fits(self.values), self.values.shape[1] == len(self.assignments) == len(self.tree.order))

    def _assign(self, data: Dataset) -> Ints:
        return self.assignments[find_k_nearest(self.space.distance, self.values, self.space.values(data), 1)[0][:, 0]]

    def describe(self) -> str:
        tree = self.tree
        lines = [
            "Hierarchical clustering",
            "",
            f"Cut into {english_count(self.n_clusters, 'cluster')}. The last merges:",
            "",
        ]
        lines.append(f"{'Clusters after':>14}{'Distance':>12}   Rows joined")
        for back in range(1, min(MAX_LISTED, len(tree.merges)) + 1):
            left, right = tree.sizes[tree.merges[-back]]
            lines.append(f"{back:>14}{tree.heights[-back]:>12.4f}   {left} + {right}")
        return "\n".join(lines) + "\n"


@dataclass(frozen=True)
class HierarchicalClusterer(Clusterer):
    """Start with each row alone, and join the two closest clusters again and again, into a tree that can be cut.

    The link says how close two clusters are: by their nearest rows (single, which follows chains), their farthest
    (complete), all pairs (average), their means (centroid), or by how little the squared error would grow (Ward,
    which gives round clusters of like size).

    It takes up to 15,000 rows. Each row counts once, whatever its weight, and a new row joins its nearest training
    row. The tree comes from scipy, and missing values are filled first, so the clusters may differ from Weka's.
    """

    weka_fixed = {"-A": "weka.core.EuclideanDistance -R first-last"}  # noqa: RUF012
    weka_ignored = {"-P": False, "-B": False}  # noqa: RUF012

    clusters: Annotated[int, Option("Into how many to cut the tree.", flag="-N", low=1, high=MAX_CLUSTERS)] = 2
    link: Annotated[
        Literal["single", "complete", "average", "centroid", "Ward"],
        Option(
            "How the distance between two clusters is measured.",
            flag="-L",
            words=("SINGLE", "COMPLETE", "AVERAGE", "CENTROID", "WARD"),
        ),
    ] = "single"

    def check(self, data: Dataset) -> None:
        super().check(data)
        if len(data) > MAX_ROWS:
            raise SaracuraError(
                Message(
                    "{name} keeps the distance between every two rows, so it takes up to {limit:,} rows, and there "
                    "are {rows:,}. Take a sample, or use SimpleKMeans.",
                    name=self.name,
                    limit=MAX_ROWS,
                    rows=len(data),
                ),
                sample_fix(len(data), MAX_ROWS // 3),
            )

    def _fit(self, data: Dataset, space: FeatureSpace) -> LinkageModel:
        from scipy.cluster.hierarchy import linkage
        from scipy.spatial.distance import pdist

        progress(Message("Joining clusters"))
        values = space.values(data)
        steps = np.empty((0, 4))
        if len(data) > 1:
            steps = linkage(pdist(np.ascontiguousarray(space.points(values))), self.link.lower())
        tree = Dendrogram.of(steps[:, :2].astype(np.int64), steps[:, 2])
        return LinkageModel(space, 1, tree.cut(1), tree, values).cut(self.clusters)
