"""Principal components as a transform: new attributes in the place of all the inputs."""

from dataclasses import dataclass, replace

import numpy as np

from saracura.data.attribute import Attribute
from saracura.data.dataset import Dataset
from saracura.history.steps import Transform
from saracura.runtime.stored import stored
from saracura.stats.pca import Components


@stored("transform.projection")
@dataclass(frozen=True, eq=False)
class Projection(Transform):
    preparation: tuple[Transform, ...]
    """The transforms that turn the inputs into numbers with no missing values."""
    columns: tuple[str, ...]
    """The prepared attributes that vary, in the order of an axis's coordinates."""
    needed: tuple[str, ...]
    """The attributes from which the columns are made."""
    components: Components
    """Every variance is there, but only the axes that have `names`."""
    names: tuple[str, ...]

    def apply(self, data: Dataset) -> Dataset:
        prepared = data
        for transform in self.preparation:
            prepared = transform.apply(prepared)
        points = prepared.by_attribute([prepared.index(name) for name in self.columns]).T
        np.copyto(points, self.components.centre, where=~np.isfinite(points))
        made = zip(map(Attribute, self.names), self.components.project(points).T, strict=True)
        kept = data.select(non_inputs(data))
        columns = list(zip(kept.attributes, kept.stored, strict=True))
        start = len(columns) - (data.class_index is not None)
        columns[start:start] = made
        return data.with_columns(columns, None if data.class_index is None else len(columns) - 1)

    def sources(self, names: set[str], before: Dataset) -> set[str]:
        return names if names.isdisjoint(self.names) else names.difference(self.names).union(self.needed)

    def first(self, count: int) -> "Projection":
        components = replace(self.components, axes=self.components.axes[:count].copy())
        return replace(self, components=components, names=self.names[:count])


def non_inputs(data: Dataset) -> list[int]:
    """The attributes that are not inputs, with the class last."""
    others = sorted(set(range(len(data.attributes))) - {*data.inputs, data.class_index})
    return others if data.class_index is None else [*others, data.class_index]
