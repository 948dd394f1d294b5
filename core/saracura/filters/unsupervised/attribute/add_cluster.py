"""The cluster as an attribute."""

from dataclasses import dataclass, field
from typing import Annotated

import numpy as np

from saracura.data import Attribute, Dataset
from saracura.distance.space import drop_ignored
from saracura.history import Applied
from saracura.history.transforms.appending import Append, unused_name
from saracura.runtime.arrays import Array, Ints
from saracura.runtime.stored import stored
from saracura.schemes import Filter, Option
from saracura.schemes.families.clusterer import NOISE, Clusterer, ClusterModel
from saracura.schemes.ignoring import Ignored


@stored("transform.add_cluster")
@dataclass(frozen=True, eq=False)
class AppendCluster(Append):
    model: ClusterModel

    def column(self, data: Dataset) -> Array:
        return self.codes(self.model.assign(data))

    def codes(self, assignments: Ints) -> Ints:
        return np.where(assignments == NOISE, self.model.n_clusters, assignments)


@dataclass(frozen=True)
class AddCluster(Filter):
    """Add an attribute that names each row's cluster.

    The class takes no part in the clustering. New rows are put into the clusters of the training data.
    """

    group = "unsupervised attribute"

    clusterer: Annotated[Clusterer, Option("What finds the clusters.", flag="-W")] = field(
        default_factory=lambda: Clusterer.parse("SimpleKMeans")
    )
    ignored: Ignored = ""
    from_zero: Annotated[
        bool, Option("Start at cluster0, as reports do, and not at cluster1.", flag="-from-zero", label="Number from 0")
    ] = False

    def check(self, data: Dataset) -> None:
        self.clusterer.check(drop_ignored(data, self.ignored))

    def _fit(self, data: Dataset) -> Applied:
        model = self.clusterer.fit(drop_ignored(data, self.ignored))
        labels = [f"cluster{k + (not self.from_zero)}" for k in range(model.n_clusters)]
        attribute = Attribute.nominal(unused_name("cluster", data), labels + ["noise"] * self.clusterer.leaves_noise)
        append = AppendCluster(attribute, tuple(model.space.names), model)
        return append.applied(data, append.codes(model.assignments))
